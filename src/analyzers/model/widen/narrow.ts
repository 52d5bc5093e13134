import type { Hunk } from '../../../core/change.js';
import { isProse, isTest } from '../../../languages/path-kind.js';
import type { Piece } from '../pieces.js';

const isSupporting = ({ file }: Piece) => isTest(file.path) || isProse(file.path);

/** Beside changed code, tests and documents only say what was meant, so they keep one line around each edit. */
export function narrowSupporting(pieces: readonly Piece[]): readonly Piece[] {
  if (pieces.every(isSupporting)) return pieces;
  return pieces.map((piece) =>
    isSupporting(piece) ? { ...piece, file: { ...piece.file, hunks: piece.file.hunks.map(narrow) } } : piece,
  );
}

function narrow({ heading, lines }: Hunk): Hunk {
  const first = lines.findIndex(({ kind }) => kind !== 'context');
  const last = lines.findLastIndex(({ kind }) => kind !== 'context');
  return { heading, lines: lines.slice(Math.max(0, first - 1), last + 2) };
}
