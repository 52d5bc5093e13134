/** A place in a format string that an argument fills. */
export interface Slot {
  /** A position among the arguments, or a keyword. */
  key: number | string;
  /** The format accepts only numbers here, or escapes what it is given. */
  isNumeric: boolean;
}

/** A pack may bring a function that cuts its own kind of format. */
export type FormatStyle = 'percent' | 'braces' | ((format: string) => (string | Slot)[]);

/** `%s`, with Python's `%(name)s`, Ruby's `%<name>s` and `%{name}`, Go's `%[1]s` and Java's `%1$s`. */
const PERCENT =
  /%%|%(?:[(<{](\w{1,80})(?:[)>]|(?=\}))|\[(\d{1,3})\]|(\d{1,3})\$)?[-+#0-9.]{0,9}([a-zA-Z]|(?<=%\{\w{1,80})\})/g;
/** Python's `{}`, `{0}` and `{name.field!r:>4}`. */
const BRACES = /\{\{|\}\}|\{(\w{0,80})([^{}]{0,80})\}/g;

/** Cuts a format string into its text and its slots. */
export function splitFormat(format: string, style: FormatStyle): (string | Slot)[] {
  if (typeof style === 'function') return style(format);
  const pieces: (string | Slot)[] = [];
  let [end, position] = [0, 0];
  for (const match of format.matchAll(style === 'percent' ? PERCENT : BRACES)) {
    const [written, name] = match;
    if (/^(%%|%n|\{\{|\}\})$/.test(written)) continue;
    const fromOne = style === 'percent' ? (match[2] ?? match[3]) : undefined;
    let key: Slot['key'];
    if (fromOne) key = Number(fromOne) - 1;
    else if (name) key = /^\d+$/.test(name) ? Number(name) : name;
    else key = position++;
    const isNumeric = style === 'percent' ? /[difegt]$/.test(written) : /:[^:]*[df]\}$/.test(written);
    pieces.push(format.slice(end, match.index), { key, isNumeric });
    end = match.index + written.length;
  }
  return [...pieces, format.slice(end)];
}
