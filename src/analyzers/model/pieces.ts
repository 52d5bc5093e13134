import type { ChangedFile, Hunk } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { sizeOf } from '../../llm/budget.js';
import { renderFile, renderHunk, renderLine, type ShownFile } from './prompt/code.js';

/** A file's diff, or a run of its hunks, with its size in a request. */
export interface Piece extends ShownFile {
  bytes: number;
}

/** Below this, the instructions are what is too long, and a smaller part of a file would tell the model nothing. */
const SMALLEST_PART_BYTES = 1000;

export const bytesOf = (pieces: readonly Piece[]): number => pieces.reduce((total, piece) => total + piece.bytes, 0);

export const pathsOf = (pieces: readonly Piece[]): string[] => unique(pieces.map((piece) => piece.file.path));

export function wholeFile(file: ChangedFile): Piece {
  return { file, bytes: sizeOf(renderFile({ file })) };
}

/** Splits at hunks, and within a hunk only when it is too large alone. A single line is never cut. */
export function splitPiece(piece: Piece, maxBytes: number): Piece[] {
  if (piece.bytes <= maxBytes) return [piece];
  const hunks = piece.file.hunks.flatMap((hunk): Hunk[] =>
    runsWithin(maxBytes, hunk.lines, renderLine).map((lines) => ({ ...hunk, lines })),
  );
  const runs = runsWithin(maxBytes, hunks, renderHunk);
  if (runs.length < 2) return [piece];
  return runs.map((run) => ({ ...wholeFile({ ...piece.file, hunks: run }), isPart: true }));
}

/** Smaller batches in place of one that was too long, or none when it cannot be made smaller. */
export function halve(pieces: readonly Piece[]): Piece[][] {
  const [only] = pieces;
  if (!only) return [];
  if (pieces.length > 1) {
    const middle = Math.ceil(pieces.length / 2);
    return [pieces.slice(0, middle), pieces.slice(middle)];
  }
  // A little over half, so that the split does not leave a sliver.
  const parts = only.bytes < SMALLEST_PART_BYTES ? [] : splitPiece(only, only.bytes * 0.6);
  return parts.length > 1 ? parts.map((part) => [part]) : [];
}

function runsWithin<Item>(maxBytes: number, items: readonly Item[], render: (item: Item) => string): Item[][] {
  const runs: Item[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    const size = sizeOf(render(item));
    if (bytes + size > maxBytes) {
      runs.push([]);
      bytes = 0;
    }
    runs.at(-1)?.push(item);
    bytes += size;
  }
  return runs;
}
