import type { Tree } from '../core/change.js';
import { UserError } from '../core/errors.js';
import type { Environment } from '../core/fetch.js';
import { isObjectId } from './git/command.js';
import { openLocalStore } from './git/fetch.js';
import { Remote } from './git/remote.js';
import { findRepository, openRepository, requireCommit, resolveCommit } from './git/repository.js';
import { ObjectStore } from './git/store.js';
import { storedTree } from './git/tree.js';

interface RevisionOptions {
  cwd?: string;
  env: Environment;
  revision: string;
  remoteUrl?: string;
  token?: string;
}

export interface OpenedCommit {
  tree: Tree;
  commit: string;
  close(): Promise<void>;
}

/** One commit's files: from the repository at `cwd` if it has them, else from `remoteUrl`. */
export async function openRevision({ cwd, env, revision, remoteUrl, token }: RevisionOptions): Promise<OpenedCommit> {
  if (!remoteUrl) {
    const repository = await openRepository(cwd ?? '.', env);
    const commit = await requireCommit(repository, revision);
    const store = openLocalStore(repository);
    return store.closeOnFailure(() => revisionOf(store, commit));
  }
  const workspace = await findRepository(cwd, env);
  const store = new ObjectStore(env, workspace);
  return store.closeOnFailure(async () => {
    const remote = new Remote(store, remoteUrl, token);
    const name = fullName(revision);
    const local = workspace && (await resolveCommit(workspace, revision));
    const commit = local ?? (await remote.fetchCommits([name])).get(name);
    if (!commit) throw new UserError(`The server has no branch or commit "${revision}". Check the spelling.`);
    return revisionOf(store, commit);
  });
}

/** A commit id or a full ref, for what may be a branch's short name. */
export function fullName(name: string): string {
  return isObjectId(name) || name === 'HEAD' || name.startsWith('refs/') ? name : `refs/heads/${name}`;
}

async function revisionOf(store: ObjectStore, commit: string): Promise<OpenedCommit> {
  await store.ensureTrees([commit]);
  return { tree: storedTree(store, commit), commit, close: () => store.close() };
}
