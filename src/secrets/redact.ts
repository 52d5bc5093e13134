import type { ChangedFile, DiffLine, Hunk } from '../core/change.js';
import { groupBy, unique } from '../core/collections.js';
import { exactFinder } from './exact.js';
import { findSecrets } from './find.js';
import { HunkText } from './lines.js';
import type { Match, Span } from './match.js';
import { looksRandom } from './values.js';

export const REDACTED = '[REDACTED]';

/** Git cuts a hunk's heading at 80 bytes, and the start of a secret that it cuts matches no pattern. */
const CUT_HEADING_BYTES = 78;

/**
 * Masks credentials, and every other place where their values stand. It keeps the number of lines.
 * `known` are exact values to mask as well. `path` says which file the text is from, if any.
 */
export async function redact(text: string, known: readonly string[] = [], path = ''): Promise<string> {
  const matches = await findSecrets(text, path, { eager: true });
  const findExact = exactFinder([...known, ...distinctiveValues(matches, text)]);
  return mask(text, [...matches.flatMap(partsOf), ...findExact(text)]);
}

/** `redact` for every line and heading of a file's hunks. */
export async function redactFile(file: ChangedFile, known: readonly string[] = []): Promise<ChangedFile> {
  const hunks = file.hunks.map(withHeadingAsLine);
  const { places, values } = await examine(hunks, file.path);
  const findExact = exactFinder([...known, ...values]);
  const placesByLine = groupBy(places, (place) => place.line);
  const redactLine = (line: DiffLine): DiffLine => {
    const spans = [...(placesByLine.get(line) ?? []).map((place) => place.span), ...findExact(line.text)];
    return spans.length === 0 ? line : { ...line, text: mask(line.text, spans) };
  };
  return {
    ...file,
    hunks: hunks.map(({ heading, lines }) => {
      const [first, ...rest] = lines.map(redactLine);
      const masked = first?.text ?? '';
      return { heading: Buffer.byteLength(heading) >= CUT_HEADING_BYTES ? maskCutEnd(masked) : masked, lines: rest };
    }),
  };
}

/**
 * The values of the secrets in these files. As `known`, they keep a password out of other files, titles and answers,
 * where it stands without the name that gave it away.
 */
export async function secretValues(files: readonly ChangedFile[]): Promise<string[]> {
  const values: string[][] = [];
  for (const file of files) values.push((await examine(file.hunks.map(withHeadingAsLine), file.path)).values);
  return unique(values.flat());
}

/** The heading is an earlier line of the file: in the middle of a key, a line of that key. */
function withHeadingAsLine({ heading, lines }: Hunk): Hunk {
  return { heading, lines: [{ kind: 'context', text: heading }, ...lines] };
}

async function examine(hunks: readonly Hunk[], path: string) {
  const sides = hunks.flatMap((hunk) =>
    hunk.lines.some((line) => line.kind === 'del')
      ? [HunkText.after(hunk), HunkText.before(hunk)]
      : HunkText.after(hunk),
  );
  const found: { side: HunkText; matches: Match[] }[] = [];
  for (const side of sides) found.push({ side, matches: await findSecrets(side.text, path, { eager: true }) });
  return {
    places: found.flatMap(({ side, matches }) => matches.flatMap(partsOf).map((part) => side.locate(part))),
    values: found.flatMap(({ side, matches }) => distinctiveValues(matches, side.text)),
  };
}

function partsOf(match: Match): Span[] {
  return match.parts ?? [match];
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
