import { linesOf } from '../../core/tokens.js';
import { redact } from '../../secrets/redact.js';

export const MAX_LINE_LENGTH = 400;
/** A secret's name may stand a line or two above its value. */
const MARGIN_LINES = 2;
/** Far enough for any secret that starts in the part of a line that is shown. */
const EXAMINED_LINE_LENGTH = 10_000;
const MAY_HOLD_KEY = /PRIVATE KEY|Private-Lines:|^[ \t]*[A-Za-z0-9+/]{60,76}\r?$/m;

/** The lines from `first` to `last`, counted from 1. */
export type ShowLines = (first: number, last: number) => Promise<string[]>;

/**
 * Shows parts of a file with its secrets masked. What goes to a model is redacted again later, but by then a secret
 * may have lost what gives it away: its start, the name above it, the start of its line, or the file's format.
 */
export async function openForShowing(path: string, text = ''): Promise<{ length: number; show: ShowLines }> {
  const lines = linesOf(MAY_HOLD_KEY.test(text) ? await redact(text, [], path) : text);
  const show: ShowLines = async (first, last) => {
    const start = Math.max(1, first - MARGIN_LINES);
    const window = lines.slice(start - 1, last).map((line) => line.slice(0, EXAMINED_LINE_LENGTH));
    const masked = (await redact(window.join('\n'), [], path)).split('\n');
    return masked.slice(first - start, window.length).map(shortened);
  };
  return { length: lines.length, show };
}

export async function shownLines(path: string, text = '', first = 1, last = Infinity): Promise<string[]> {
  return (await openForShowing(path, text)).show(first, last);
}

function shortened(line: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const lastBreak = Math.max(...[' ', ',', ';', '('].map((mark) => line.lastIndexOf(mark, MAX_LINE_LENGTH)));
  return `${line.slice(0, lastBreak + 1)}…`;
}
