import { readdirSync } from 'node:fs';
import type { Change } from '../core/change.js';
import type { Environment } from '../core/fetch.js';
import { earlierCommits } from './commits.js';
import { compare } from './compare.js';
import { isAttributesFile } from './git/attributes.js';
import { Remote } from './git/remote.js';
import { findRepository } from './git/repository.js';
import { ObjectStore } from './git/store.js';
import { storedTree } from './git/tree.js';
import { findCommits, type PullRequestNames } from './pull-request-commits.js';

export interface PullRequestOptions extends PullRequestNames {
  env: Environment;
  /** A folder that may hold a checkout of any depth. */
  workspace?: string;
  remoteUrl: string;
  token?: string;
  /** Picks the trusted files that will be read, so that they arrive together with the changed ones. */
  prefetch: (trustedPath: string) => boolean;
}

export async function openPullRequestChange(options: PullRequestOptions): Promise<Change> {
  const workspace = isEmptyFolder(options.workspace) ? undefined : await findRepository(options.workspace, options.env);
  const store = new ObjectStore(options.env, workspace);
  return store.closeOnFailure(async () => {
    const remote = new Remote(store, options.remoteUrl, options.token);
    const { base, head, tip, notes } = await findCommits(options, remote, workspace);
    await store.ensureTrees([base, head, tip]);
    const trusted = storedTree(store, tip);
    const alsoFetch = async () => {
      const wanted = (await trusted.list()).filter(({ path }) => isAttributesFile(path) || options.prefetch(path));
      // The head's commit is at hand, and is read with them to spare a process.
      return [head, ...wanted.map((entry) => entry.blob)];
    };
    const change = await compare(store, { from: base, to: head, trusted, alsoFetch });
    return { ...change, base, head, notes, earlierCommits: () => earlierCommits(store, { base, head, remote }) };
  });
}

/** As a runner leaves it when nothing is checked out. Asking git would hold up the fetch. */
function isEmptyFolder(path = ''): boolean {
  try {
    return readdirSync(path).length === 0;
  } catch {
    return false;
  }
}
