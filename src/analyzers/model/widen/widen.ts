import type { ChangedFile, DiffLine, Hunk } from '../../../core/change.js';
import { numbersFrom } from '../../../core/collections.js';
import { isProse, isTest } from '../../../languages/path-kind.js';
import { withGapsFilled } from '../../../repo/layout/gaps.js';
import { Layout } from '../../../repo/layout/layout.js';
import { isNotebook } from '../elide.js';
import type { Piece } from '../pieces.js';
import { RANK, wishesFor } from './wishes.js';

/** How many bytes of unchanged code may be added. What is only related to an edit gets what the functions leave. */
export interface Allowance {
  functions: number;
  related: number;
}

const MOST_FILES = 12;
/** A line's sign and break, and its share of the numbers. */
const BYTES_PER_LINE = 4;

/** The paths of the files that have more to show than their diff does. Riskiest first, as given. */
export function worthWidening(pieces: readonly Piece[]): string[] {
  const paths = pieces
    .filter(({ file, isPart }) => !isPart && file.hunks.length > 0 && file.kind === 'text')
    .map(({ file }) => file)
    .filter(({ path, status }) => (status === 'modified' || status === 'renamed') && !isNotebook(path))
    .map(({ path }) => path)
    .filter((path) => !isProse(path));
  const live = paths.filter((path) => !isTest(path));
  return (live.length > 0 ? live : paths).slice(0, MOST_FILES);
}

/** The pieces with more unchanged lines from `texts`, their files at the head, within the allowance. */
export function widen(pieces: readonly Piece[], texts: ReadonlyMap<string, string>, allowance: Allowance): Piece[] {
  const views = new Map<Piece, { lines: readonly string[]; shown: Set<number> }>();
  const wishes = [];
  for (const piece of pieces) {
    const text = texts.get(piece.file.path);
    if (text === undefined || piece.isPart) continue;
    const layout = new Layout(piece.file.path, text);
    const view = { lines: layout.lines, shown: linesShown(piece.file) };
    views.set(piece, view);
    wishes.push(...wishesFor(piece.file, layout).map((wish) => ({ ...wish, view })));
  }

  let used = 0;
  for (const { line, endLine, rank, view } of wishes.sort((a, b) => a.rank - b.rank)) {
    const missing = numbersFrom(line, endLine).filter((number) => !view.shown.has(number));
    const bytes = missing.reduce(
      (sum, number) => sum + Buffer.byteLength(view.lines[number - 1] ?? '') + BYTES_PER_LINE,
      0,
    );
    if (used + bytes > (rank < RANK.related ? allowance.functions : allowance.related)) continue;
    used += bytes;
    for (const number of missing) view.shown.add(number);
  }

  return pieces.map((piece) => {
    const view = views.get(piece);
    return view ? { ...piece, file: { ...piece.file, hunks: hunksOf(piece.file, view.lines, view.shown) } } : piece;
  });
}

/** The head's lines that a file's hunks span. */
export function linesShown({ hunks }: ChangedFile): Set<number> {
  return new Set(hunks.flatMap((hunk) => numbersFrom(...spanOf(hunk))));
}

/** The file's hunks among the other shown lines, joined where they touch. */
function hunksOf(file: ChangedFile, lines: readonly string[], shown: ReadonlySet<number>): Hunk[] {
  const unchanged = (newLine: number): DiffLine => ({ kind: 'context', text: lines[newLine - 1] ?? '', newLine });
  const inDiff = linesShown(file);
  const added = withGapsFilled(shown).filter((number) => !inDiff.has(number));
  const parts = [...file.hunks, ...added.map((number) => ({ heading: '', lines: [unchanged(number)] }))]
    .map((hunk) => ({ hunk, span: spanOf(hunk) }))
    .sort((a, b) => a.span[0] - b.span[0]);
  const hunks: Hunk[] = [];
  let end = -Infinity;
  for (const { hunk, span } of parts) {
    const previous = hunks.pop();
    if (previous && span[0] <= end + 1) {
      previous.lines = previous.lines.concat(hunk.lines);
      hunks.push(previous);
    } else {
      hunks.push(...(previous ? [previous] : []), { ...hunk, heading: hunk.heading || headingAbove(lines, span[0]) });
    }
    end = span[1];
  }
  return hunks;
}

/** As git does it: the nearest line above that starts with a letter, unless the hunk itself starts with one. */
function headingAbove(lines: readonly string[], line: number): string {
  const index = lines.findLastIndex((text, at) => at < line && /^[\p{L}_$]/u.test(text));
  return index === line - 1 ? '' : (lines[index] ?? '').slice(0, 80);
}

function spanOf({ lines }: Hunk): [first: number, last: number] {
  const numbers = lines.flatMap(({ newLine }) => newLine ?? []);
  return [numbers[0] ?? 1, numbers.at(-1) ?? 0];
}
