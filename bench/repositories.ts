import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { digest } from '../src/core/text.js';
import { CACHE } from './packages.js';

export const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** A folder as it is, or a clone of a URL that is kept for the next run. */
export function folderOf(source: string): string {
  if (existsSync(source)) return resolve(source);
  const folder = join(CACHE, 'repositories', `${basename(source, '.git')}-${digest(source, 6)}`);
  if (!existsSync(folder)) git('.', 'clone', '--bare', '--single-branch', '--', source, folder);
  return folder;
}
