import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Tree, TreeEntry } from '../core/change.js';
import { UserError } from '../core/errors.js';
import type { Environment } from '../core/fetch.js';
import { LIMITS } from '../core/limits.js';
import { decodeText } from '../core/text.js';
import { staysInside } from './git/attributes.js';
import { findRepository, type Repository } from './git/repository.js';
import { isRegularFile } from './git/tree.js';

/** The files on disk, from the top of the repository, or from `cwd` outside one. */
export async function openWorkingTree(options: { cwd: string; env: Environment }) {
  const repository = await findRepository(options.cwd, options.env);
  const root = repository?.root ?? options.cwd;
  return { root, tree: workingTree(root, repository?.root ? repository : undefined) };
}

export function workingTree(folder: string, repository?: Repository): Tree {
  const root = realpathSync(folder);
  return {
    // A folder that is no repository could be a whole home folder, so only its top level is listed.
    list: async () => (repository ? listRepository(root, repository) : hashFiles(root, readdirSync(root), 'sha1')),
    async read(paths, maxBytes = LIMITS.changeBytes) {
      const texts = new Map<string, string>();
      for (const path of paths) {
        const bytes = readRegularFile(root, path, maxBytes);
        if (bytes) texts.set(path, decodeText(bytes));
      }
      return texts;
    },
  };
}

/** The index knows the ids of the files that are unchanged, so only the others are read. */
async function listRepository(root: string, { git, objectFormat }: Repository): Promise<TreeEntry[]> {
  const list = (...options: string[]) => git.records(['ls-files', '-z', '--full-name', ...options, ':/']);
  const [staged, changed] = await Promise.all([list('--stage'), list('--modified', '--others', '--exclude-standard')]);
  const changedPaths = new Set(changed);
  const unchanged = staged.flatMap((record): TreeEntry[] => {
    const [mode = '', blob = ''] = record.split(' ', 2);
    const path = record.slice(record.indexOf('\t') + 1);
    return isRegularFile(mode) && !changedPaths.has(path) ? [{ path, blob }] : [];
  });
  return [...unchanged, ...hashFiles(root, [...changedPaths], objectFormat)];
}

function hashFiles(root: string, paths: string[], algorithm: string): TreeEntry[] {
  return paths.flatMap((path) => {
    const bytes = readRegularFile(root, path, LIMITS.fileBytes);
    if (!bytes) return [];
    return [{ path, blob: createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex') }];
  });
}

/** Follows no symlink, so that a cloned repository cannot point at the user's other files. */
function readRegularFile(root: string, path: string, maxBytes: number): Buffer | undefined {
  if (!staysInside(path)) return undefined;
  const file = join(root, path);
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    const isPlain = stats?.isFile() && stats.size <= maxBytes && realpathSync(dirname(file)) === dirname(file);
    return isPlain ? readFileSync(file) : undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTDIR' || code === 'ENAMETOOLONG' || code === 'ELOOP') return undefined;
    throw new UserError(`Cannot read ${file} (${code}). Check its permissions.`);
  }
}
