import { createHash } from 'node:crypto';
import type { Change, ChangedFile } from '../core/change.js';
import { UserError } from '../core/errors.js';
import type { Environment } from '../core/fetch.js';
import { earlierCommits } from './commits.js';
import { compare } from './compare.js';
import { defaultBranchTips } from './default-branch.js';
import { openLocalStore } from './git/fetch.js';
import { openRepository, type Repository, requireCommit, resolveCommit } from './git/repository.js';
import { snapshotIndex, snapshotWorkingTree, type UncommittedTree } from './git/snapshot.js';
import type { ObjectStore } from './git/store.js';
import { storedTree } from './git/tree.js';
import { noContent } from './hunks.js';
import { ownWork } from './merge.js';
import { UNREADABLE } from './unread.js';
import { workingTree } from './working-tree.js';

const MAX_MESSAGES = 50;

export interface LocalOptions {
  cwd: string;
  env: Environment;
  base?: string;
  head?: string;
  staged?: boolean;
  workingTree?: boolean;
}

/** The title and description come from the commit messages. */
export type LocalChange = Change & { title: string; description: string };

/**
 * With `base` or `head`, the commits from their merge base to the head. With `staged` or `workingTree`, uncommitted
 * work against HEAD, or against its merge base with `base`. With none, all work since the default branch.
 */
export async function openLocalChange(options: LocalOptions): Promise<LocalChange> {
  const isUncommitted = options.staged || options.workingTree;
  if (options.head !== undefined && isUncommitted) {
    throw new UserError('--head names a commit, so it cannot be combined with uncommitted work. Leave one out.');
  }
  const repository = await openRepository(options.cwd, options.env);
  const store = openLocalStore(repository);
  const isCommits = !isUncommitted && (options.base !== undefined || options.head !== undefined);
  return store.closeOnFailure(() => (isCommits ? openCommits : openUncommitted)(repository, store, options));
}

async function openCommits(repository: Repository, store: ObjectStore, options: LocalOptions): Promise<LocalChange> {
  const [head, branch] = await Promise.all([
    requireCommit(repository, options.head ?? 'HEAD'),
    findBaseBranch(repository, options.base),
  ]);
  const tip = branch?.tips[0];
  if (!tip) throw new UserError('There is no default branch to compare with. Name a base with --base REF.');
  const base = await findMergeBase(repository, head, branch);
  await store.ensureTrees([base, head, tip]);
  const [change, messages] = await Promise.all([
    compare(store, { from: base, to: head, trusted: storedTree(store, tip) }),
    readMessages(repository, base, head),
  ]);
  return { ...change, ...messages, base, head, earlierCommits: () => earlierCommits(store, { base, head }) };
}

async function openUncommitted(repository: Repository, store: ObjectStore, options: LocalOptions) {
  if (!repository.root) throw new UserError('There is no working tree here. Name commits with --base and --head.');
  const startsAtHead = options.base === undefined && (options.staged || options.workingTree);
  const [head, merging, branch, snapshot] = await Promise.all([
    resolveCommit(repository, 'HEAD'),
    repository.isMerging ? resolveCommit(repository, 'MERGE_HEAD') : undefined,
    startsAtHead ? undefined : findBaseBranch(repository, options.base),
    (options.staged ? snapshotIndex : snapshotWorkingTree)(repository, store),
  ]);
  const baseAfterMerge =
    head &&
    merging &&
    branch?.tips[0] &&
    (await repository.git.optional(['merge-base', branch.tips[0], head, merging]));
  const base = baseAfterMerge || (head && branch ? await findMergeBase(repository, head, branch) : head);
  if (options.base === undefined && !startsAtHead && head && base === head) await requireKnownStart(repository, branch);
  const tip = options.base === undefined ? undefined : branch?.tips[0];
  await store.ensureTrees([base ?? [], tip ?? []].flat());
  const trusted = tip ? storedTree(store, tip) : workingTree(repository.root, repository);
  const [change, messages] = await Promise.all([
    compare(store, { from: base ?? emptyTree(repository), to: snapshot.tree, trusted }),
    readMessages(repository, base, head),
  ]);
  let { files } = change;
  if (merging && !branch) {
    await store.ensureTrees([merging]);
    files = ownWork(files, (await compare(store, { from: merging, to: snapshot.tree, trusted })).files);
  }
  const commits =
    base && head ? { earlierCommits: () => earlierCommits(store, { base, head, includesHead: true }) } : {};
  return { ...change, ...messages, ...commits, files: withUnreadable(files, snapshot), base: base ?? null, head: null };
}

/** A checkout made by CI often lacks the history that would show its commits to be work in need of review. */
async function requireKnownStart({ git, isShallow }: Repository, branch?: BaseBranch): Promise<void> {
  if (branch && !isShallow) return;
  const isDetached = (await git.optional(['symbolic-ref', '--quiet', 'HEAD'])) === undefined;
  if (!isDetached && (branch || !isShallow)) return;
  const problem = `Cannot tell where the change starts, because this checkout is ${isShallow ? 'shallow' : 'detached'}`;
  const advice = 'Fetch the base branch and name it with --base, or pass --working-tree for uncommitted work alone.';
  throw new UserError(`${problem}. ${advice}`);
}

interface BaseBranch {
  name: string;
  tips: string[];
}

async function findBaseBranch(repository: Repository, name?: string): Promise<BaseBranch | undefined> {
  return name === undefined ? defaultBranchTips(repository) : { name, tips: [await requireCommit(repository, name)] };
}

async function findMergeBase(repository: Repository, head: string, { name, tips }: BaseBranch): Promise<string> {
  const mergeBase = await repository.git.optional(['merge-base', head, ...tips]);
  if (mergeBase) return mergeBase;
  throw new UserError(
    repository.isShallow
      ? `This shallow clone does not reach back to where the change left ${name}. Run git fetch --unshallow.`
      : `The change shares no history with ${name}. Name the branch that it started from with --base.`,
  );
}

async function readMessages({ git }: Repository, base?: string, head?: string) {
  if (base === head) return { title: '', description: '' };
  const options = ['-z', '--format=%B', '--encoding=UTF-8', '--no-show-signature', '--no-merges', '--reverse'];
  const messages = await git.records(['log', ...options, `--max-count=${MAX_MESSAGES}`, `${base}..${head}`, '--']);
  const [title = '', ...rest] = messages.join('\n').split('\n');
  return { title, description: rest.join('\n').trim() };
}

/** Git knows this tree without storing it. */
function emptyTree({ objectFormat }: Repository): string {
  return createHash(objectFormat).update('tree 0\0').digest('hex');
}

function withUnreadable(files: ChangedFile[], { unreadable }: UncommittedTree): ChangedFile[] {
  const unread = UNREADABLE.locked;
  return [
    ...files.filter((file) => !unreadable.includes(file.path)),
    ...unreadable.map((path): ChangedFile => ({ path, status: 'modified', kind: 'text', ...noContent(), unread })),
  ];
}
