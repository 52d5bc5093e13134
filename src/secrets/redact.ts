import type { ChangedFile, DiffLine, Hunk } from '../core/change.js';
import { groupBy, unique } from '../core/collections.js';
import { holdsExamples, isProse } from '../languages/path-kind.js';
import { exactFinder } from './exact.js';
import { findSecrets } from './find.js';
import { HunkText } from './lines.js';
import { type Match, partsOf, type TextRange } from './match.js';
import { findNameless } from './nameless.js';
import { findTokens } from './tokens.js';
import { looksRandom, wordShare } from './values.js';

export const REDACTED = '[REDACTED]';

/** Git cuts a hunk's heading at 80 bytes, and the start of a secret that it cuts matches no pattern. */
const CUT_HEADING_BYTES = 78;

/** What it takes to assign, call or end a statement. Base64 ends in `=`. */
const CODE_SIGN = /[;(]|=[^=]/;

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
    const findRepeats = exactFinder(distinctiveValues(matches, text, path));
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

/**
 * A copy of a result, as JSON holds it, to show to people and programs. Its texts were masked as they were made, but its
 * paths stay real for posting and fixing, and a file's name can hold a token.
 */
export async function redactResult<Result extends object>(result: Result): Promise<Result> {
  const json = JSON.stringify(result);
  const tokens = (await findTokens(json)).filter(({ confidence }) => confidence !== 'possible');
  if (tokens.length === 0) return JSON.parse(json);
  const findExact = exactFinder(tokens.map(({ start, end }) => json.slice(start, end)));
  return JSON.parse(json, (_, value: unknown) => (typeof value === 'string' ? mask(value, findExact(value)) : value));
}

/**
 * The values of the secrets in these files. As `known`, they keep a password out of titles, answers and other tools'
 * messages, where it stands without the name that gave it away.
 */
export async function secretValues(files: readonly ChangedFile[]): Promise<string[]> {
  return unique((await examineFiles(files)).flatMap(valuesIn));
}

/**
 * The files of live code in which the mask hides added text that may be code: a value that could be a statement, or
 * words that are masked only because they are a password elsewhere. A model that reads those has not seen the change.
 */
export async function pathsWithMaskedCode(files: readonly ChangedFile[], known: readonly string[]): Promise<string[]> {
  const findKnown = exactFinder(known);
  const hidesCode = ({ side, matches }: ExaminedHunk['sides'][number]) => {
    const named = matches.flatMap(partsOf);
    const starts = new Set(named.map(({ start }) => start));
    return [...named, ...findKnown(side.text)].some((span) => {
      const value = side.text.slice(span.start, span.end);
      const mayBeCode = CODE_SIGN.test(value) || (!starts.has(span.start) && !looksRandom(value));
      return mayBeCode && side.locate(span).line.kind === 'add';
    });
  };
  const examined = await examineFiles(files.filter(({ path }) => !holdsExamples(path) && !isProse(path)));
  return examined.filter(({ hunks }) => hunks.some(({ sides }) => sides.some(hidesCode))).map(({ file }) => file.path);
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
  const sides = texts.map(async (side) => ({
    side,
    matches: [...(await findSecrets(side.text, path, { eager: true })), ...findNameless(side.text, hunk, path)],
  }));
  return { lines, sides: await Promise.all(sides) };
}

function valuesIn({ file, hunks }: ExaminedFile): string[] {
  return hunks
    .flatMap((hunk) => hunk.sides)
    .flatMap(({ side, matches }) => distinctiveValues(matches, side.text, file.path));
}

function redactHunk({ lines, sides }: ExaminedHunk, findExact: (text: string) => TextRange[]): Hunk {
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

/**
 * Masking a password such as `postgres` wherever it stands would tear up ordinary code. So would masking a statement
 * that a test calls a password, and no finding would point at that test.
 */
function distinctiveValues(matches: Match[], text: string, path: string): string[] {
  const isStatement = (value: string) => CODE_SIGN.test(value) && wordShare(value) >= 0.6 && holdsExamples(path);
  return matches.flatMap((match) =>
    partsOf(match)
      .map((part) => text.slice(part.start, part.end))
      .filter((value) => (match.confidence === 'possible' ? isUnlikeCode(value) : /[^a-z]/.test(value)))
      .filter((value) => !isStatement(value)),
  );
}

/** The longer a random value is, the more of it can look like words before it might be a name. */
function isUnlikeCode(value: string): boolean {
  return (
    (value.length >= 12 && looksRandom(value)) ||
    (/^(?=.*[a-z])(?=.*[A-Z])[a-zA-Z\d]{16,}$/.test(value) && wordShare(value) < 0.85)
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

function mask(text: string, spans: TextRange[]): string {
  let result = '';
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
