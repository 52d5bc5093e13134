import { redact } from '../../secrets/redact.js';
import { linesOf } from './tokens.js';

const MAX_LINE_LENGTH = 400;

/**
 * A file's lines, safe to show in part. What goes to a model is redacted later, but a secret that has lost its
 * start or its end would no longer be recognised there.
 */
export async function shownLines(text: string): Promise<string[]> {
  return linesOf(text.includes('PRIVATE KEY') ? await redact(text) : text).map(shortened);
}

function shortened(line: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const lastBreak = Math.max(...[' ', ',', ';', '('].map((mark) => line.lastIndexOf(mark, MAX_LINE_LENGTH)));
  return `${line.slice(0, lastBreak + 1)}…`;
}
