import { compare } from '../../src/change/compare.js';
import { ObjectStore } from '../../src/change/git/store.js';
import { storedTree } from '../../src/change/git/tree.js';
import type { Change } from '../../src/core/change.js';
import { cleanEnv } from './repository.js';

/** Null deletes a file. */
export type Files = Record<string, string | null>;

function commitCommands(mark: number, files: Files) {
  const edits = Object.entries(files).map(([path, text]) =>
    text === null
      ? `D ${JSON.stringify(path)}\n`
      : `M 644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const header = `commit refs/heads/main\nmark :${mark}\ncommitter test <test@example.com> 0 +0000\ndata 0\n`;
  return `${header}${edits.join('')}\nget-mark :${mark}\n`;
}

/**
 * The change between two real commits, for tests of what comes after a change is opened. One git process writes both,
 * where making a repository and finding its branches takes over a dozen.
 */
export async function changeBetween(before: Files, edits: Files): Promise<Change> {
  const store = new ObjectStore(cleanEnv);
  const importer = store.git.withConfig([
    ['fastimport.unpackLimit', '0'],
    ['core.fsync', 'none'],
  ]);
  const input = commitCommands(1, before) + commitCommands(2, edits);
  const [base, head] = (await importer.text(['fast-import', '--quiet'], { input })).split('\n');
  return { ...(await compare(store, { from: base, to: head, trusted: storedTree(store, base) })), base, head };
}
