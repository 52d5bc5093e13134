import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import { type Git, GitError } from './command.js';
import type { Repository } from './repository.js';
import type { ObjectStore } from './store.js';

/** Uncommitted work as a tree object in the store. */
export interface UncommittedTree {
  tree: string;
  /** Files that could not be opened, and so are not in the tree as they are on disk. */
  unreadable: string[];
}

export async function snapshotIndex(repository: Repository, store: ObjectStore): Promise<UncommittedTree> {
  return { tree: await writeTree(withPrivateIndex(repository, store)), unreadable: [] };
}

/** What `git add --all` would stage, untracked files included. */
export async function snapshotWorkingTree(repository: Repository, store: ObjectStore): Promise<UncommittedTree> {
  const git = withPrivateIndex(repository, store);
  const addedAll = (await git.optional(['add', '--all', '--ignore-errors'])) !== undefined;
  const listLeftovers = ['ls-files', '-z', '--full-name', '--modified', '--others', '--exclude-standard', ':/'];
  const leftovers = addedAll ? [] : await git.records(listLeftovers);
  // A folder here is another repository, which is never followed.
  return { tree: await writeTree(git), unreadable: unique(leftovers).filter((path) => !path.endsWith('/')) };
}

function withPrivateIndex({ git, indexFile }: Repository, store: ObjectStore): Git {
  const copy = join(store.scratch.newFolder(), 'index');
  const original = statSync(indexFile, { throwIfNoEntry: false });
  if (original) {
    copyFileSync(indexFile, copy);
    // Git rereads the files that are as new as the index, so a copy with a later time would hide a quick edit.
    const seconds = Math.floor(original.mtimeMs / 1000);
    utimesSync(copy, seconds, seconds);
  }
  return git.withEnv({ ...store.objectEnv, GIT_INDEX_FILE: copy }).withConfig([
    ['core.splitIndex', 'false'],
    ['core.safecrlf', 'false'],
    ['core.compression', '0'],
    ['core.looseCompression', '0'],
  ]);
}

async function writeTree(git: Git): Promise<string> {
  try {
    return await git.text(['write-tree', '--missing-ok']);
  } catch (error) {
    if (!(error instanceof GitError && error.stderr.includes('unmerged'))) throw error;
    throw new UserError('Some files have unresolved merge conflicts. Resolve and stage them, then run this again.');
  }
}
