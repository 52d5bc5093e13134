import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ChangedFile } from '../core/change.js';
import { UserError } from '../core/errors.js';
import { globMatcher } from '../core/globs.js';
import type { PathLimit } from '../review/limit.js';

/** The limit that `typed` sets: files, folders and globs, named from `cwd`. Undefined when it leaves nothing out. */
export function limitTo(
  typed: readonly string[],
  { cwd, root }: { cwd: string; root: string },
  files: readonly ChangedFile[],
): PathLimit | undefined {
  const parts = typed.map((name) => {
    const absolute = withRealFolder(resolve(cwd, name));
    const path = relative(realpathSync(root), absolute).split(sep).join('/');
    if (name === '' || path === '..' || path.startsWith('../') || isAbsolute(path)) {
      throw new UserError(`The path "${name}" is not in the repository at ${root}. Name a file or a folder in it.`);
    }
    const matches = matcherOf(path);
    const isChanged = files.some((file) => matches(file.path) || matches(file.oldPath ?? file.path));
    if (isChanged || exists(absolute)) return { path, matches };
    throw new UserError(`The path "${name}" matches no file. Check its spelling; a branch is named with --base.`);
  });
  if (parts.length === 0 || parts.some(({ path }) => path === '')) return undefined;
  const isNamed = (path: string) => parts.some(({ matches }) => matches(path));
  const renamed = new Set(files.flatMap(({ path, oldPath }) => (oldPath && isNamed(oldPath) ? path : [])));
  return { paths: parts.map(({ path }) => path), includes: (path) => isNamed(path) || renamed.has(path) };
}

function matcherOf(path: string): (candidate: string) => boolean {
  const name = path.normalize();
  const asGlob = /[*?]/.test(name) ? globMatcher([name]) : undefined;
  return (candidate) => `${candidate.normalize()}/`.startsWith(`${name}/`) || Boolean(asGlob?.(candidate));
}

/** The folders above a path may be reached through a symlink, as the temporary folder is on macOS. */
function withRealFolder(path: string): string {
  try {
    return join(realpathSync(dirname(path)), basename(path));
  } catch {
    return dirname(path) === path ? path : join(withRealFolder(dirname(path)), basename(path));
  }
}

function exists(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}
