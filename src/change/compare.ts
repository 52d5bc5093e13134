import type { Change, ChangedFile, Tree } from '../core/change.js';
import { linguistAttributesOf } from './git/attributes.js';
import { changedBlobs, type DiffEntry, diffTrees, kindOfMode } from './git/diff.js';
import type { ObjectStore } from './git/store.js';
import { isRegularFile, storedTree } from './git/tree.js';
import type { Suspect } from './hidden-text.js';
import { HunkReader, noContent } from './hunks.js';

interface Comparison {
  /** Commits or trees. */
  from: string;
  to: string;
  trusted: Tree;
  /** Further objects to bring along if the changed ones have to be fetched. */
  alsoFetch?: () => Promise<string[]>;
}

/** The part of a change that is the same wherever its two sides came from. Closing it closes the store. */
export async function compare(store: ObjectStore, comparison: Comparison): Promise<Omit<Change, 'base' | 'head'>> {
  const { from, to, trusted, alsoFetch } = comparison;
  const wanted = store.source ? (await Promise.all([changedBlobs(store, from, to), alsoFetch?.() ?? []])).flat() : [];
  await store.ensure(wanted);
  const [{ files, entries }] = await Promise.all([
    readFiles(store, from, to, new HunkReader()),
    store.readAhead(wanted),
  ]);
  return {
    files,
    trusted,
    before: storedTree(store, from, blobsOn('before', entries)),
    after: storedTree(store, to, blobsOn('after', entries)),
    linguistAttributes: linguistAttributesOf(trusted, store.scratch.env),
    close: () => store.close(),
  };
}

/** The files that differ, or those among `paths`. A reader that is shared holds several diffs to one limit. */
export async function readFiles(store: ObjectStore, from: string, to: string, reader: HunkReader, paths?: string[]) {
  const files: ChangedFile[] = [];
  const entries: DiffEntry[] = [];
  const suspects: Suspect[] = [];
  for await (const [entry, patch] of diffTrees(store, from, to, paths)) {
    const kind = kindOfMode((entry.after ?? entry.before)?.mode);
    const isBinary = kind === 'text' && patch.includes('\nBinary files ');
    const content = isBinary ? { kind: 'binary' as const, ...noContent() } : { kind, ...reader.read(patch) };
    const file: ChangedFile = { ...identifyByPaths(entry.before?.path, entry.after?.path), ...content };
    files.push(file);
    entries.push(entry);
    if (isBinary) suspects.push({ file, entry });
  }
  if (suspects.length > 0) await (await import('./hidden-text.js')).revealHiddenText(store, reader, suspects);
  return { files, entries };
}

function blobsOn(side: keyof DiffEntry, entries: readonly DiffEntry[]): Map<string, string> {
  const versions = entries.flatMap((entry) => entry[side] ?? []);
  return new Map(versions.filter(({ mode }) => isRegularFile(mode)).map(({ path, id }) => [path, id]));
}

/** An added file has no path before, a deleted one none after. */
export function identifyByPaths(before?: string, after?: string): Pick<ChangedFile, 'path' | 'oldPath' | 'status'> {
  if (after === undefined) return { path: before ?? '', status: 'deleted' };
  if (before === undefined) return { path: after, status: 'added' };
  return before === after ? { path: after, status: 'modified' } : { path: after, oldPath: before, status: 'renamed' };
}
