const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Undoes the C-style quoting that git and diff give to unusual paths, in which an octal escape is one byte. */
export function unquotePath(name: string): string {
  if (!name.startsWith('"') || !name.endsWith('"')) return name;
  const oneCharacterPerByte = Buffer.from(name.slice(1, -1)).toString('latin1');
  const unescaped = oneCharacterPerByte.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return Buffer.from(unescaped, 'latin1').toString();
}
