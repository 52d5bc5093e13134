/** A match of a pattern, with the line that it starts on, counted from 1. */
export interface Located {
  text: string;
  index: number;
  line: number;
  lineStart: number;
}

export function* locate(text: string, pattern: RegExp): Generator<Located> {
  let [line, lineStart] = [1, 0];
  let lineEnd = text.indexOf('\n');
  for (const match of text.matchAll(pattern)) {
    while (lineEnd >= 0 && lineEnd < match.index) {
      line++;
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf('\n', lineStart);
    }
    yield { text: match[0], index: match.index, line, lineStart };
  }
}

/** Enough to judge a match by, and little enough that a huge line with many matches stays cheap. */
const NEIGHBOURHOOD = 300;

/** What precedes the match on its line. */
export function textBefore(text: string, match: Located): string {
  return text.slice(Math.max(match.lineStart, match.index - NEIGHBOURHOOD), match.index);
}

/** The match and the rest of its line. */
export function textFrom(text: string, match: Located): string {
  return text.slice(match.index, match.index + NEIGHBOURHOOD).split('\n', 1)[0] ?? '';
}

/** Every line that the match touches. */
export function linesOf(match: Located): number[] {
  // A blank line added inside old code brings no fault.
  return match.text.split('\n').flatMap((text, offset) => (text.trim() ? [match.line + offset] : []));
}

/** One global pattern that matches what any of these does. */
export function anyOf(patterns: readonly RegExp[], flags = 'g'): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'), flags);
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
