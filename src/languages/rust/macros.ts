// The grammar reads a macro's arguments as loose tokens, so the macros that build strings are rewritten as calls.

const MAX_ARGUMENTS_LENGTH = 1000;

/** The macro up to its format, which is a raw string or a plain one. */
const FORMATTING =
  /\b(format|formatdoc|write|writeln)!(\(\s*(?:[\w&. ]{1,60},\s*)?)(?:r(#{0,4})"(.{0,5000}?)"\3|"((?:[^"\\]|\\.){0,5000})")/gs;
const CAPTURE = /\{\{|\{([a-z_]\w*)(:[^{}\n]{0,20})?\}/gi;

/** `format!("a {b}")` becomes `format("a " + b + "")`, and `vec![a]` becomes `[a]`. Every line keeps its number. */
export function expandMacros(text: string): string {
  const expand = (all: string, name: string, start: string, hashes = '', raw = '', plain = '', at = 0) => {
    const [open, close] = raw ? [`r${hashes}"`, `"${hashes}`] : ['"', '"'];
    const [rest = ''] = text.slice(at + all.length, at + all.length + MAX_ARGUMENTS_LENGTH).split(';', 1);
    const format = (raw || plain).replace(CAPTURE, (slot, variable) =>
      !variable || new RegExp(`,\\s*${variable}\\s*=[^=]`).test(rest) ? slot : `${close} + ${variable} + ${open}`,
    );
    return `${name}${start}${open}${format}${close}`;
  };
  return text.replace(FORMATTING, expand).replace(/\bvec!\[/g, '[');
}
