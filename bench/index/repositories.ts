import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { digest } from '../../src/core/text.js';

/** A folder as it is, or a clone of a URL, which is kept for the next run. */
export function folderOf(repository: string): string {
  if (existsSync(repository)) return resolve(repository);
  const folder = join(tmpdir(), `ai-review-bench-${digest(repository)}`);
  if (!existsSync(folder)) execFileSync('git', ['clone', '--quiet', '--no-checkout', '--', repository, folder]);
  return folder;
}
