import type { ChangedFile, DiffLine, Hunk } from '../core/change.js';
import { groupBy, unique } from '../core/collections.js';
import { exactFinder } from './exact.js';
import { findSecrets } from './find.js';
import { HunkText } from './lines.js';
import { type Match, partsOf, type Span } from './match.js';
import { looksRandom } from './values.js';

export const REDACTED = '[REDACTED]';

/** Git cuts a hunk's heading at 80 bytes, and the start of a secret that it cuts matches no pattern. */
const CUT_HEADING_BYTES = 78;

/**
 * Masks credentials, and every other place where their values stand. It keeps the number of lines.
 * `path` says which file the text is from, if any.
 */
export type Redact = (text: string, path?: string) => Promise<string>;

/** `known` are exact values to mask as well. They are compiled here, so make one redactor for many texts. */
export function redactor(known: readonly string[]): Redact {
  const findKnown = exactFinder(known);
  return async (text, path = '') => {
    const matches = await findSecrets(text, path, { eager: true });
    const findRepeats = exactFinder(distinctiveValues(matches, text));
    return mask(text, [...matches.flatMap(partsOf), ...findKnown(text), ...findRepeats(text)]);
  };
}

/** For a single text. */
export function redact(text: string, known: readonly string[] = [], path = ''): Promise<string> {
  return redactor(known)(text, path);
}

/** `redact` for every line and heading of these files. A value found in one of them is masked in all. */
export async function redactFiles(
  files: readonly ChangedFile[],
  known: readonly string[] = [],
): Promise<ChangedFile[]> {
  const examined = await examineFiles(files);
  const findExact = exactFinder([...known, ...examined.flatMap(valuesIn)]);
  return examined.map(({ file, hunks }) => ({ ...file, hunks: hunks.map((hunk) => redactHunk(hunk, findExact)) }));
}

export async function redactFile(file: ChangedFile, known: readonly string[] = []): Promise<ChangedFile> {
  const [redacted] = await redactFiles([file], known);
  return redacted as ChangedFile;
}

/**
 * The values of the secrets in these files. As `known`, they keep a password out of titles, answers and other tools'
 * messages, where it stands without the name that gave it away.
 */
export async function secretValues(files: readonly ChangedFile[]): Promise<string[]> {
  return unique((await examineFiles(files)).flatMap(valuesIn));
}

interface ExaminedHunk {
  /** The heading comes first. It is an earlier line of the file: in the middle of a key, a line of that key. */
  lines: DiffLine[];
  sides: { side: HunkText; matches: Match[] }[];
}

interface ExaminedFile {
  file: ChangedFile;
  hunks: ExaminedHunk[];
}

async function examineFiles(files: readonly ChangedFile[]): Promise<ExaminedFile[]> {
  const examined: ExaminedFile[] = [];
  for (const file of files) {
    const hunks: ExaminedHunk[] = [];
    for (const hunk of file.hunks) hunks.push(await examineHunk(hunk, file.path));
    examined.push({ file, hunks });
  }
  return examined;
}

async function examineHunk(hunk: Hunk, path: string): Promise<ExaminedHunk> {
  const lines: DiffLine[] = [{ kind: 'context', text: hunk.heading }, ...hunk.lines];
  const removes = lines.some((line) => line.kind === 'del');
  const texts = removes ? [HunkText.after(lines), HunkText.before(lines)] : [HunkText.after(lines)];
  const sides = texts.map(async (side) => ({ side, matches: await findSecrets(side.text, path, { eager: true }) }));
  return { lines, sides: await Promise.all(sides) };
}

function valuesIn({ hunks }: ExaminedFile): string[] {
  return hunks.flatMap((hunk) => hunk.sides).flatMap(({ side, matches }) => distinctiveValues(matches, side.text));
}

function redactHunk({ lines, sides }: ExaminedHunk, findExact: (text: string) => Span[]): Hunk {
  const places = sides.flatMap(({ side, matches }) =>
    [...matches.flatMap(partsOf), ...findExact(side.text)].map((span) => side.locate(span)),
  );
  const placesByLine = groupBy(places, (place) => place.line);
  const masked = lines.map((line) => {
    const spans = placesByLine.get(line)?.map((place) => place.span);
    return spans ? { ...line, text: mask(line.text, spans) } : line;
  });
  const heading = masked[0]?.text ?? '';
  const wasCut = Buffer.byteLength(lines[0]?.text ?? '') >= CUT_HEADING_BYTES;
  return { heading: wasCut ? maskCutEnd(heading) : heading, lines: masked.slice(1) };
}

/** Masking a password such as `postgres` wherever it stands would tear up ordinary code. */
function distinctiveValues(matches: Match[], text: string): string[] {
  return matches.flatMap((match) =>
    partsOf(match)
      .map((part) => text.slice(part.start, part.end))
      .filter((value) =>
        match.confidence === 'possible' ? value.length >= 12 && looksRandom(value) : /[^a-z]/.test(value),
      ),
  );
}

function maskCutEnd(heading: string): string {
  const end = heading.split(/[\s"'`=:]/).at(-1) ?? '';
  const lead = heading.slice(0, heading.length - end.length);
  const isValue = /(?:pass|pwd|secret|token|key)\w*\W{1,5}["'`]$|:\/\/[^\s/]*:$/i.test(lead.slice(-80));
  return end !== '' && !end.includes(REDACTED) && (isValue || (looksRandom(end) && !/[(,]/.test(end)))
    ? lead + REDACTED
    : heading;
}

function mask(text: string, spans: Span[]): string {
  let result = '';
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
