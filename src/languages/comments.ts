// Telling comments from code without a tree. In doubt the answer is no, and the tree decides.
import { type Located, textBefore } from './matches.js';
import type { Language } from './pack.js';

/** Longer text may be only the end of its line. */
const MAX_LINE = 250;
const MAX_BLOCK_COMMENT = 4000;

const OPENS_WITH_SLASH = /^(\s*\/\*|[^"'`/<>]*\/\/)/;
/** In Ruby, `/`, `%` and `?` may start a literal. */
const MAY_OPEN_LITERAL = /["'/%?]/;
/** What may end the comment, or the long literal or the markup that the line is really in. */
const MAY_RESUME_CODE = /\*\/|[{"'`<\r\u2028\u2029]|\?>/;
/** The start of a block comment, and its lines up to here. */
const OPEN_BLOCK = /(^|\n)[ \t]*\/\*.*(\n[ \t]*\*.*)*\n[ \t]*\*$/;

/** Whether the match stands in what looks like a comment. It may be the text of a long literal, but is never code. */
export function looksCommentedOut(text: string, match: Located, { lineComment }: Language): boolean {
  const before = textBefore(text, match);
  if (before.length > MAX_LINE || MAY_RESUME_CODE.test(before)) return false;
  if (lineComment !== '//') return before.split(MAY_OPEN_LITERAL, 1).join('').includes(lineComment);
  if (OPENS_WITH_SLASH.test(before)) return true;
  const star = /^\s*\*/.exec(before);
  if (!star) return false;
  // A line that starts with a star may also go on with a product.
  const above = text.slice(Math.max(0, match.lineStart - MAX_BLOCK_COMMENT), match.lineStart + star[0].length);
  const block = above.slice(Math.max(0, above.lastIndexOf('\n', above.lastIndexOf('/*'))));
  return !block.includes('*/') && OPEN_BLOCK.test(block);
}

/** The lines, counted from 1, that may open or close a literal of several lines. */
export function longQuoteLines(text: string, { longQuote, lineComment }: Language): number[] {
  const isComment = (line: string) => [lineComment, '* ', '/*'].some((sign) => line.trimStart().startsWith(sign));
  const isOdd = (line: string) => (line.match(longQuote)?.length ?? 0) % 2 === 1;
  return text.split('\n').flatMap((line, index) => (isOdd(line) && !isComment(line) ? [index + 1] : []));
}
