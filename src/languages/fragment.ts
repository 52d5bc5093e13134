// For packs: making a hunk parse more like the file that it was cut from.

/** Spaces in place of the text, with its line breaks kept. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** The middle of a block comment becomes one again. */
export function reopenBlockComment(text: string): string {
  const close = text.search(/\*\/[ \t]*$/m);
  const open = text.indexOf('/*');
  if (close >= 0 && (open < 0 || close < open)) return `/*${text}`;
  const isAllComment = text.split('\n').every((line) => /^\s*(\*( |$)|$)/.test(line)) && /\*.*\n.*\*/.test(text);
  if (isAllComment) return `/*${text}*/`;
  const lastOpen = text.lastIndexOf('/**');
  return lastOpen > text.lastIndexOf('*/') ? `${text}*/` : text;
}

/** A template literal that the hunk cuts gets its missing backtick. */
export function balanceBackticks(text: string): string {
  const pieces = text.split('`');
  if (pieces.length % 2 === 1) return text;
  return /^[ \t]*[,;)]/.test(pieces[1] ?? '') ? `\`${text}` : `${text}\``;
}
