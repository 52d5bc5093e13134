import { posix } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { testSubject } from '../../languages/path-kind.js';
import { bytesOf, type Piece, splitPiece } from './pieces.js';

/** About 25,000 tokens of diff. Models take far more, but they read a longer diff less closely. */
export const BATCH_BYTES = 100_000;

/** Packs whole files, riskiest first, into batches in the same order. Related files stay together where they fit. */
export function packBatches(files: readonly Piece[]): Piece[][] {
  const batches: { pieces: Piece[]; bytes: number }[] = [];
  const place = (pieces: Piece[]) => {
    const bytes = bytesOf(pieces);
    const batch = batches.find((candidate) => candidate.bytes + bytes <= BATCH_BYTES);
    if (!batch) return void batches.push({ pieces, bytes });
    batch.pieces.push(...pieces);
    batch.bytes += bytes;
  };
  for (const related of groupRelated(files)) {
    if (bytesOf(related) <= BATCH_BYTES) place(related);
    else for (const piece of related.flatMap((file) => splitPiece(file, BATCH_BYTES))) place([piece]);
  }
  const rank = new Map(files.map((piece, index) => [piece.file.path, index]));
  const rankOf = (piece: Piece) => rank.get(piece.file.path) ?? 0;
  return batches.map((batch) => batch.pieces.sort((a, b) => rankOf(a) - rankOf(b)));
}

/** By folder, except that a test goes with the file that it is named after. */
function groupRelated(files: readonly Piece[]): Piece[][] {
  const folderByName = new Map(files.map(({ file }) => [posix.parse(file.path).name, posix.dirname(file.path)]));
  const groups = groupBy(files, ({ file }) => {
    const subjectFolder = folderByName.get(testSubject(file.path) ?? '');
    return subjectFolder ?? posix.dirname(file.path);
  });
  return [...groups.values()];
}
