import type { ChangedFile } from '../../core/change.js';
import { unique } from '../../core/collections.js';

const MAX_EDITS = 60;
const FARTHEST = 3000;

/** The head's lines at which a file's runs of changed lines start and end. */
export function editsOf({ hunks }: ChangedFile): number[] {
  const edges = hunks.flatMap(({ lines }) => {
    let at = lines.find(({ newLine }) => newLine)?.newLine ?? 1;
    return lines.flatMap(({ kind, newLine }, index) => {
      at = newLine ?? at;
      return kind !== 'context' && (lines[index - 1]?.kind !== kind || lines[index + 1]?.kind !== kind) ? at : [];
    });
  });
  return unique(edges).slice(0, MAX_EDITS);
}

export function distanceTo(edits: readonly number[], line: number): number {
  return edits.reduce((least, edit) => Math.min(least, Math.abs(edit - line)), FARTHEST);
}
