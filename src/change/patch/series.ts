import { type ChangedFile, type DiffLine, type Hunk, pathBefore } from '../../core/change.js';
import { identifyByPaths } from '../compare.js';
import { contentOf } from '../hunks.js';

/** One commit's change to one file. */
interface Step {
  file: ChangedFile;
  /** Abbreviated blob ids, before and after, where the diff gives them. */
  ids?: string[];
}

/** A line that the patch shows, or a number of unchanged lines that it does not. */
type Piece = Pick<DiffLine, 'kind' | 'text'> | number;

/**
 * The net effect of steps that may touch a file more than once, with the line numbers of its final state.
 * Undefined when a step does not start from what the one before it left.
 */
export function squash(steps: readonly Step[]): ChangedFile[] | undefined {
  const [present, deleted] = [new Map<string, Step>(), new Map<string, Step>()];
  for (const step of steps) {
    const { status, path, oldPath = path } = step.file;
    const earlier = present.get(oldPath) ?? deleted.get(oldPath);
    const file = earlier ? combine(earlier, step) : step.file;
    if (!present.delete(oldPath)) deleted.delete(oldPath);
    if (!file || present.has(path)) return undefined;
    // A file that the series both adds and deletes is no change at all.
    if (status === 'deleted' && earlier?.file.status === 'added') continue;
    (status === 'deleted' ? deleted : present).set(file.path, { file, ids: step.ids ?? earlier?.ids });
  }
  // A path has one entry, and the file that is there in the end is the one to review.
  const files = [...new Map([...deleted, ...present]).values()].map((step) => step.file);
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function combine(earlier: Step, later: Step): ChangedFile | undefined {
  const [first, second] = [earlier.file, later.file];
  const [left, found] = [earlier.ids?.[1] ?? '', later.ids?.[0] ?? ''];
  if (!left.startsWith(found) && !found.startsWith(left)) return undefined;
  if ((first.status === 'deleted') !== (second.status === 'added')) return undefined;
  const pieces = compose(toPieces(first.hunks), toPieces(second.hunks));
  if (!pieces) return undefined;

  const before = first.status === 'added' ? undefined : pathBefore(first);
  const after = second.status === 'deleted' ? undefined : second.path;
  const unread = second.unread ?? first.unread;
  const kind = second.hunks.length > 0 || second.kind !== 'text' ? second.kind : first.kind;
  return { ...identifyByPaths(before, after), kind, ...contentOf(toHunks(pieces)), ...(unread && { unread }) };
}

function toPieces(hunks: readonly Hunk[]): Piece[] {
  const pieces: Piece[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const line of hunks.flatMap((hunk) => hunk.lines)) {
    const gap = Math.max(0, line.oldLine === undefined ? (line.newLine ?? 0) - newLine : line.oldLine - oldLine);
    if (gap > 0) pieces.push(gap);
    pieces.push(line);
    oldLine += gap + (line.kind === 'add' ? 0 : 1);
    newLine += gap + (line.kind === 'del' ? 0 : 1);
  }
  return pieces;
}

/** Walks the version between the two patches: what the first leaves is what the second finds. */
function compose(first: Piece[], second: Piece[]): Piece[] | undefined {
  const result: Piece[] = [];
  // Reversed, so that the next piece is the last. Past its end, a patch leaves every line alone.
  const [left, right] = [first.toReversed(), second.toReversed()];
  while (left.length > 0 || right.length > 0) {
    const [a, b] = [left.at(-1) ?? Infinity, right.at(-1) ?? Infinity];
    if (typeof a !== 'number' && a.kind === 'del') {
      result.push(a);
      left.pop();
    } else if (typeof b !== 'number' && b.kind === 'add') {
      result.push(b);
      right.pop();
    } else {
      const length = typeof a === 'number' && typeof b === 'number' ? Math.min(a, b) : 1;
      consume(left, length);
      consume(right, length);
      if (typeof a === 'number') result.push(typeof b === 'number' ? length : b);
      else if (typeof b === 'number') result.push(a);
      else if (a.text !== b.text) return undefined;
      else if (b.kind === 'context') result.push(a);
      else if (a.kind === 'context') result.push(b);
      // What remains is a line that the first adds and the second deletes.
    }
  }
  return result;
}

function consume(pieces: Piece[], length: number): void {
  const piece = pieces.pop();
  if (typeof piece === 'number' && piece > length) pieces.push(piece - length);
}

function toHunks(pieces: readonly Piece[]): Hunk[] {
  const runs: DiffLine[][] = [[]];
  let [oldLine, newLine] = [1, 1];
  for (const piece of pieces) {
    if (typeof piece === 'number') {
      oldLine += piece;
      newLine += piece;
      runs.push([]);
      continue;
    }
    const line: DiffLine = { kind: piece.kind, text: piece.text };
    if (piece.kind !== 'add') line.oldLine = oldLine++;
    if (piece.kind !== 'del') line.newLine = newLine++;
    runs.at(-1)?.push(line);
  }
  return runs.filter((lines) => lines.some((line) => line.kind !== 'context')).map((lines) => ({ heading: '', lines }));
}
