import { execFileSync } from 'node:child_process';
import { compare } from '../../src/change/compare.js';
import { ObjectStore } from '../../src/change/git/store.js';
import { storedTree } from '../../src/change/git/tree.js';
import type { Change } from '../../src/core/change.js';
import { cleanEnv, type Files } from './repository.js';

function commitCommands(mark: number, files: Files) {
  const edits = Object.entries(files).flatMap(([path, content]) =>
    content === null
      ? `D ${JSON.stringify(path)}\n`
      : [`M 644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(content)}\n`, content, '\n'],
  );
  const header = `commit refs/heads/main\nmark :${mark}\ncommitter test <test@example.com> 0 +0000\ndata 0\n`;
  return [header, ...edits, `\nget-mark :${mark}\n`].map((part) => Buffer.from(part));
}

/**
 * The change between two real commits, for tests of what comes after a change is opened. One git process writes both,
 * where making a repository and finding its branches takes over a dozen.
 */
export async function changeBetween(before: Files, edits: Files): Promise<Change> {
  const store = new ObjectStore(cleanEnv);
  const { cwd, env } = store.git.withConfig([
    ['fastimport.unpackLimit', '0'],
    ['core.fsync', 'none'],
  ]);
  const input = Buffer.concat([...commitCommands(1, before), ...commitCommands(2, edits)]);
  const [base, head] = execFileSync('git', ['fast-import', '--quiet'], { cwd, env, input }).toString().split('\n');
  return { ...(await compare(store, { from: base, to: head, trusted: storedTree(store, base) })), base, head };
}
