import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Git, GitError } from '../../change/git/command.js';
import { Scratch } from '../../change/git/scratch.js';
import type { Environment } from '../../core/fetch.js';

/** `git apply` refuses a patch with no context at all. */
const CONTEXT_LINES = [3, 1];

interface Versions {
  path: string;
  mode: number;
  before: Buffer;
  after: Buffer;
}

/** A patch that `git apply` takes, in the file's own bytes. Undefined when even the shortest is not `isFitToShow`. */
export async function patchFor(
  { path, mode, before, after }: Versions,
  env: Environment,
  isFitToShow: (patch: Buffer) => boolean,
): Promise<Buffer | undefined> {
  const scratch = new Scratch(env);
  try {
    const folder = scratch.newFolder();
    for (const [side, bytes] of Object.entries({ a: before, b: after })) {
      mkdirSync(dirname(join(folder, side, path)), { recursive: true });
      writeFileSync(join(folder, side, path), bytes, { mode });
    }
    const git = new Git(folder, scratch.isolatedGit(scratch.newRepository()).env);
    for (const lines of CONTEXT_LINES) {
      const patch = await differences(git, lines);
      if (isFitToShow(patch)) return patch;
    }
    return undefined;
  } finally {
    await scratch.remove();
  }
}

async function differences(git: Git, contextLines: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  const args = ['diff', '--no-index', '--no-prefix', '--text', `--unified=${contextLines}`, 'a', 'b'];
  try {
    for await (const chunk of git.stream(args)) chunks.push(chunk);
  } catch (error) {
    // Git reports a difference by failing without a word.
    if (!(error instanceof GitError) || error.stderr !== '' || chunks.length === 0) throw error;
  }
  // After a hunk's numbers git repeats some line from further up, which could be any line at all.
  const patch = Buffer.concat(chunks).toString('latin1');
  return Buffer.from(patch.replace(/(?<=\n@@ [-+\d, ]+ @@)[^\n]*/g, ''), 'latin1');
}
