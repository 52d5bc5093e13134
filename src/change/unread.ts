import type { Gap } from '../core/ledger.js';
import { inMegabytes, LIMITS } from '../core/limits.js';
import { count } from '../core/text.js';

/** The values of `ChangedFile.unread`: a limit was reached. */
export const OVER_LIMIT = {
  addedBytes: `over the limit of ${inMegabytes(LIMITS.addedBytesPerFile)} of added text a file`,
  fileBytes: `over the limit of ${inMegabytes(LIMITS.fileBytes)} a file`,
  changeBytes: `past the limit of ${inMegabytes(LIMITS.changeBytes)} a change`,
  changeLines: `past the limit of ${count(LIMITS.changeLines, 'line')} a change`,
  files: `past the limit of ${count(LIMITS.files, 'file')} a change`,
};

/** The other values: the text could not be had. */
export const UNREADABLE = {
  binary: 'named like source, but holds binary data',
  binaryInDiff: 'named like source, but the diff shows it as binary',
  notInDiff: 'left out of the diff; make it with diff -ruN',
  renamedInDiff: 'new to review under this name, but the diff leaves out its text; make it with --no-renames',
  locked: 'could not be opened',
  inLfs: 'stored in Git LFS',
  linked: 'replaced by a symlink',
};

export function gapFor(reason: string): Gap {
  const isLimit = Object.values(OVER_LIMIT).includes(reason);
  const advice = isLimit
    ? 'Some files are too large or too many to check in full. Review by hand, split the change, or list data files under "skip".'
    : 'Some files could not be read as text. Review them by hand, or list them under "skip".';
  return { cause: isLimit ? 'limit' : 'unreadable', reason, advice };
}
