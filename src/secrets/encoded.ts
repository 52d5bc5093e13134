// Credentials that an encoding hides from the other finders.
import { type Match, partsOf, type TextRange } from './match.js';
import { runFinder } from './runs.js';

type Finder = (text: string) => Promise<Match[]>;

const findBase64Runs = runFinder(/[A-Za-z0-9+/]/, 40);
/** The next line of wrapped base64. */
const NEXT_LINE = /(\r?\n[ \t]{0,40})([A-Za-z0-9+/]+)(?==*["']?\r?(?:\n|$))/y;
const WRAP_WIDTHS = [60, 64, 76];
const NOT_TEXT = /[^\t\r\n -~]/;
/** Only the escapes of printable ASCII, so that each stands for one character on the same line. */
const PERCENT_ESCAPE = /%(?:25)?([2-6][\dA-F]|7[\dA-E])/gi;

/** Undefined unless it holds text. */
export function decodeBase64(encoded: string): string | undefined {
  const decode = (part: string) => Buffer.from(part, 'base64').toString('latin1');
  return NOT_TEXT.test(decode(encoded.slice(0, 40))) ? undefined : decode(encoded);
}

/** Base64 whose text holds a credential, as a service account's file or a Kubernetes secret does. All of it is secret. */
export async function findInBase64(text: string, find: Finder): Promise<Match[]> {
  const matches: Match[] = [];
  let done = 0;
  for (const run of findBase64Runs(text)) {
    // The parts of a JSON Web Token are judged together.
    if (run.start < done || text[run.start - 1] === '.' || /^\.[\w-]{20}/.test(text.slice(run.end, run.end + 21)))
      continue;
    const parts = linesFrom(run, text);
    done = parts.at(-1)?.end ?? run.end;
    const decoded = decodeBase64(parts.map(({ start, end }) => text.slice(start, end)).join(''));
    const inner = decoded ? await find(decoded) : [];
    const surest = ['certain', 'likely', 'suspected', 'possible'].flatMap(
      (level) => inner.find((each) => each.confidence === level) ?? [],
    );
    if (surest[0]) matches.push({ ...surest[0], start: run.start, end: done, parts });
  }
  return matches;
}

/** A run of base64 with the lines that continue it, and its padding. */
function linesFrom(first: TextRange, text: string): TextRange[] {
  const lines: TextRange[] = [];
  let line = first;
  while (WRAP_WIDTHS.includes(line.end - line.start)) {
    NEXT_LINE.lastIndex = line.end;
    const [, gap, next] = NEXT_LINE.exec(text) ?? [];
    if (!gap || !next) break;
    lines.push(line);
    line = { start: line.end + gap.length, end: line.end + gap.length + next.length };
  }
  const padding = /^=*/.exec(text.slice(line.end, line.end + 2))?.[0].length ?? 0;
  return [...lines, { ...line, end: line.end + padding }];
}

/** What the finder sees once percent escapes are decoded, at its place in the text as written. */
export async function findInEscapes(text: string, find: Finder): Promise<Match[]> {
  const matches: Match[] = [];
  let lineEnd = 0;
  for (const { index } of text.matchAll(PERCENT_ESCAPE)) {
    if (index < lineEnd) continue;
    const lineStart = text.lastIndexOf('\n', index) + 1;
    lineEnd = (text.indexOf('\n', index) + 1 || text.length + 1) - 1;
    const { decoded, offsets } = unescapeLine(text.slice(lineStart, lineEnd));
    const written = ({ start, end }: TextRange) => ({
      start: lineStart + (offsets[start] ?? 0),
      end: lineStart + (offsets[end] ?? 0),
    });
    for (const match of await find(decoded))
      matches.push({ ...match, ...written(match), parts: partsOf(match).map(written) });
  }
  return matches;
}

/** `offsets` has the place in the line of each decoded character, and of the end. */
function unescapeLine(line: string): { decoded: string; offsets: number[] } {
  const offsets: number[] = [];
  let next = 0;
  const copyUntil = (index: number) => {
    while (next <= index) offsets.push(next++);
  };
  const decoded = line.replace(PERCENT_ESCAPE, (written, code: string, index: number) => {
    copyUntil(index);
    next = index + written.length;
    return String.fromCharCode(Number.parseInt(code, 16));
  });
  copyUntil(line.length);
  return { decoded, offsets };
}
