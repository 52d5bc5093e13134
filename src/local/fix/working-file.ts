import {
  closeSync,
  constants,
  ftruncateSync,
  lstatSync,
  openSync,
  readFileSync,
  realpathSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { staysInside } from '../../change/git/attributes.js';
import { LIMITS } from '../../core/limits.js';
import type { Refusal } from '../../review/fixes/check.js';

interface WorkingFile {
  bytes: Buffer;
  mode: number;
  /** Gives the reason when the file is left as it was. */
  replaceWith(bytes: Buffer): Refusal | undefined;
}

/** A file that may be fixed. A path can come from a diff file or a pull request, so it is not trusted. */
export function openWorkingFile(root: string, path: string): WorkingFile | Refusal {
  if (!staysInside(path) || /(?:^|[/\\])\.git[. ]*(?:[/\\]|$)/i.test(path)) return 'it is outside the working tree';
  const file = join(realpathSync(root), path);
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink() || realpathSync(file) !== file) return 'it is reached through a symlink';
    if (!stats.isFile()) return 'it is not a file';
    if (stats.nlink > 1) return 'it is a hard link, so another file would change too';
    if (stats.size > LIMITS.addedBytesPerFile) return 'it is too large to check';
    const bytes = readFileSync(file);
    return { bytes, mode: stats.mode, replaceWith: (next) => overwrite(file, bytes, next) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR' ? 'it is not in the working tree' : `it cannot be read (${code})`;
  }
}

/** In place, so that the file keeps its owner and permissions. */
function overwrite(file: string, expected: Buffer, next: Buffer): Refusal | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDWR | (constants.O_NOFOLLOW ?? 0));
    if (!readFileSync(descriptor).equals(expected)) return 'it changed while its fixes were checked';
    for (let done = 0; done < next.length; ) done += writeSync(descriptor, next, done, next.length - done, done);
    ftruncateSync(descriptor, next.length);
    return undefined;
  } catch (error) {
    return `it cannot be written (${(error as NodeJS.ErrnoException).code})`;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
