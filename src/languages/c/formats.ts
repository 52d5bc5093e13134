import type { FormatStyle, Slot } from '../formats.js';

const CONVERSION = /%%|%[-+#0-9.*' ]{0,12}(?:hh?|ll?|[jzt](?=[diuxX])|L|I64)?([a-zA-Z])/g;

function split(format: string, pattern: RegExp, slotOf: (match: RegExpExecArray) => Slot | string) {
  const pieces: (string | Slot)[] = [];
  let end = 0;
  for (const match of format.matchAll(pattern)) {
    pieces.push(format.slice(end, match.index), slotOf(match));
    end = match.index + match[0].length;
  }
  return [...pieces, format.slice(end)];
}

/** Only `%s` and SQLite's `%z` paste text as it is. SQLite's `%q`, `%Q` and `%w` escape it. */
export const printfStyle: FormatStyle = (format) => {
  let position = 0;
  return split(format, CONVERSION, ([written, letter]) => {
    if (!letter) return '%';
    // A star takes an argument of its own.
    position += written.split('*').length;
    return { key: position - 1, isNumeric: !/[sSz]/.test(letter) };
  });
};

/** Qt's `%1`. */
export const numberedStyle: FormatStyle = (format) =>
  split(format, /%(\d\d?)/g, ([, number]) => ({ key: Number(number) - 1, isNumeric: false }));
