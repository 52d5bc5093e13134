import { type ChangedFile, type DiffLine, diffLines, type Hunk } from '../core/change.js';
import { contentOf } from './hunks.js';

/**
 * A merge commit's own work: what differs from both parents. `ours` and `theirs` are its changes against each, and the
 * result keeps the line numbers of `ours`.
 */
export function ownWork(ours: readonly ChangedFile[], theirs: readonly ChangedFile[]): ChangedFile[] {
  const byPath = new Map(theirs.map((file) => [file.path, file]));
  return ours.flatMap((file) => {
    const other = byPath.get(file.path);
    if (!other) return [];
    if (file.hunks.length === 0 || file.unread || other.unread) return [file];
    const edits = new Set(diffLines(other).map(keyOf));
    const hunks = file.hunks.flatMap((hunk) => keepLines(hunk, (line) => edits.has(keyOf(line))));
    return hunks.length > 0 ? [{ ...file, ...contentOf(hunks) }] : [];
  });
}

/** Both diffs end in the same file, so an added line has one number. A deleted one has only its text in common. */
function keyOf({ kind, text, newLine }: DiffLine): string {
  return `${kind} ${newLine ?? text}`;
}

/** Cuts the hunk at each edit that is left out, so that the lines of every part stay consecutive. */
function keepLines({ heading, lines }: Hunk, isKept: (edit: DiffLine) => boolean): Hunk[] {
  const parts: DiffLine[][] = [[]];
  for (const line of lines) {
    if (line.kind === 'context' || isKept(line)) parts.at(-1)?.push(line);
    else parts.push([]);
  }
  return parts.filter((part) => part.some(({ kind }) => kind !== 'context')).map((part) => ({ heading, lines: part }));
}
