import type { Language } from './languages.js';

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** The middle of a block comment becomes one again. */
function reopenBlockComment(text: string): string {
  const close = text.search(/\*\/[ \t]*$/m);
  const open = text.indexOf('/*');
  if (close >= 0 && (open < 0 || close < open)) return `/*${text}`;
  const isAllComment = text.split('\n').every((line) => /^\s*(\*( |$)|$)/.test(line));
  if (isAllComment) return `/*${text}*/`;
  const lastOpen = text.lastIndexOf('/**');
  return lastOpen > text.lastIndexOf('*/') ? `${text}*/` : text;
}

/** Prose before the closing quotes of a docstring is dropped, and a docstring that the hunk cuts short is closed. */
function balanceDocstrings(text: string): string {
  const first = text.indexOf('"""');
  if (first < 0) return text;
  const before = text.slice(0, first).trimEnd();
  const endsLine = /^[ \t]*(\)|\n|$)/.test(text.slice(first + 3, first + 100));
  const closes = endsLine && before !== '' && !/([:=(,]|\b[rfb]{1,2}|return)$/.test(before.slice(-10));
  const rest = closes ? blank(text.slice(0, first + 3)) + text.slice(first + 3) : text;
  return rest.split('"""').length % 2 === 0 ? `${rest}"""` : rest;
}

/** A template literal that the hunk cuts gets its missing backtick. */
function balanceBackticks(text: string): string {
  const pieces = text.split('`');
  if (pieces.length % 2 === 1) return text;
  return /^[ \t]*[,;)]/.test(pieces[1] ?? '') ? `\`${text}` : `${text}\``;
}

/** Makes a hunk parse more like the file that it was cut from. Every line keeps its number. */
export function mendFragment(text: string, language: Language): string {
  return language === 'python' ? balanceDocstrings(text) : balanceBackticks(reopenBlockComment(text));
}
