import type { Change } from '../core/change.js';
import type { Environment } from '../core/fetch.js';
import { linguistAttributesOf } from './git/attributes.js';
import { readPatch } from './patch/read.js';
import { openWorkingTree } from './working-tree.js';

interface DiffOptions {
  cwd: string;
  env: Environment;
  bytes: Uint8Array;
  /** What to call the diff in messages. */
  name: string;
}

export async function openDiffChange({ cwd, env, bytes, name }: DiffOptions): Promise<Change> {
  const files = readPatch(bytes, name);
  const { tree: trusted } = await openWorkingTree({ cwd, env });
  const linguistAttributes = linguistAttributesOf(trusted, env);
  return { base: null, head: null, files, trusted, linguistAttributes, close: async () => {} };
}
