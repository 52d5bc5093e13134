import { UserError } from '../core/errors.js';
import { isObjectId } from './git/command.js';
import { type Remote, RemoteError } from './git/remote.js';
import { isAncestor, type Repository, resolveCommit } from './git/repository.js';
import { fullName } from './revision.js';

/** How long a silent server is waited for when the workspace could stand in for it. */
const SHORT_SILENCE_SECONDS = 10;

export interface PullRequestNames {
  number: number;
  baseRef: string;
  /** A snapshot of the base branch: neither its current tip nor the merge base, though often both. */
  baseSha?: string;
  /** A commit id, or a branch name. */
  headSha: string;
  /** The server's own ref for the head. */
  headRef: string;
  /** Asks the API. Undefined when it cannot say. */
  mergeBase: () => Promise<string | undefined>;
}

interface Commits {
  /** The merge base. */
  base: string;
  head: string;
  /** The base branch's current tip. */
  tip: string;
  notes: string[];
}

/** Finds a pull request's commits, and fetches those that the workspace lacks. */
export async function findCommits(names: PullRequestNames, remote: Remote, workspace?: Repository): Promise<Commits> {
  const head = workspace && (await resolveCommit(workspace, ...localNames(names.headSha)));
  if (!workspace || !head) return fetchAll(names, remote);

  let tip: string | undefined;
  try {
    const branch = fullName(names.baseRef);
    tip = (await remote.fetchCommits([branch], SHORT_SILENCE_SECONDS)).get(branch);
  } catch (error) {
    const local = error instanceof RemoteError && (await findInWorkspace(names, workspace, head));
    if (local) return local;
    throw error;
  }
  if (!tip) return (await findInWorkspace(names, workspace, head)) ?? fetchAll(names, remote);

  // A shallow history can give a merge base that is too old.
  const local = workspace.isShallow ? undefined : await workspace.git.optional(['merge-base', tip, head]);
  if (local && local !== head) return { base: local, head, tip, notes: [] };
  const stated = await fetchStatedMergeBase(names, remote, (commit) => resolveCommit(workspace, commit));
  if (stated && stated !== head) return { base: stated, head, tip, notes: [] };
  // A head that was never pushed, as in a trial run, is unknown to the server.
  const isUnpushed = !(await remote.fetchCommits([head])).has(head);
  const unpushed = isUnpushed ? await findInWorkspace(names, workspace, head) : undefined;
  return { base: unpushed?.base ?? (await searchMergeBase(names, remote, tip, head)), head, tip, notes: [] };
}

/** One fetch brings the tip, the head and the likeliest merge base, while the API names the real one. */
async function fetchAll(names: PullRequestNames, remote: Remote): Promise<Commits> {
  const { number, baseRef, baseSha, headSha, headRef } = names;
  const branch = fullName(baseRef);
  // A fork's branch name means nothing in the base repository, or worse, something else.
  const [headName, otherHeadName] = isObjectId(headSha) ? [headSha, headRef] : [headRef, fullName(headSha)];
  const snapshot = baseSha ? fullName(baseSha) : branch;
  const fetching = remote.fetchCommits([branch, headName, snapshot]);
  const atHand = async (commit: string) => (commit === snapshot ? (await fetching).get(commit) : undefined);
  const [commits, stated] = await Promise.all([fetching, fetchStatedMergeBase(names, remote, atHand)]);

  const tip = commits.get(branch) ?? commits.get(snapshot);
  if (!tip) throw new UserError(`The base branch "${baseRef}" was not found. Change the pull request's base.`);
  const head = commits.get(headName) ?? (await remote.fetchCommits([otherHeadName])).get(otherHeadName);
  if (!head || (isObjectId(headSha) && head !== headSha)) {
    throw new UserError(`The head ${headSha} of #${number} is not on the server. Run again on the latest push.`);
  }
  const base = stated && stated !== head ? stated : await searchMergeBase(names, remote, tip, head);
  const notes = commits.has(branch) ? [] : [staleSettingsNote(names, tip)];
  return { base, head, tip, notes };
}

async function fetchStatedMergeBase(
  names: PullRequestNames,
  remote: Remote,
  atHand: (commit: string) => Promise<string | undefined>,
): Promise<string | undefined> {
  const stated = await names.mergeBase();
  if (!stated || !isObjectId(stated)) return undefined;
  return (await atHand(stated)) ?? (await remote.fetchCommits([stated])).get(stated);
}

async function searchMergeBase({ baseRef, baseSha }: PullRequestNames, remote: Remote, tip: string, head: string) {
  let base = await remote.findMergeBase(tip, head);
  // Once a pull request is merged, its head is part of the branch, and only the snapshot tells what it changed.
  if (base === head && baseSha && isObjectId(baseSha)) base = await remote.findMergeBase(baseSha, head);
  if (base) return base;
  throw new UserError(`The pull request shares no history with ${baseRef}. Rebase it onto that branch.`);
}

/** Without the server, the newest state of the base branch that the workspace knows has to serve as its tip. */
async function findInWorkspace(names: PullRequestNames, workspace: Repository, head: string) {
  const [branch, snapshot] = await Promise.all([
    resolveCommit(workspace, ...localNames(names.baseRef)),
    names.baseSha && resolveCommit(workspace, names.baseSha),
  ]);
  let tip = snapshot || branch;
  if (snapshot && branch && (await isAncestor(workspace, snapshot, branch))) {
    // In a checkout of a fork, a branch of the same name can be the pull request itself.
    if (!(await isAncestor(workspace, head, branch))) tip = branch;
  }
  const base = tip && (await workspace.git.optional(['merge-base', tip, head]));
  return tip && base ? { base, head, tip, notes: [staleSettingsNote(names, tip)] } : undefined;
}

function localNames(name: string): string[] {
  return isObjectId(name) ? [name] : [`refs/remotes/origin/${name}`, fullName(name), name];
}

function staleSettingsNote({ baseRef }: PullRequestNames, commit: string): string {
  return `The current tip of ${baseRef} could not be fetched, so the settings are those of ${commit.slice(0, 7)}.`;
}
