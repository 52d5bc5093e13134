import { posix } from 'node:path';
import { openPullRequestChange } from '../change/pull-request.js';
import { CONFIG_PATHS } from '../config/load.js';
import { configSchema } from '../config/schema.js';
import type { Change } from '../core/change.js';
import type { PullRequest } from '../core/conversation.js';
import type { Job } from './job.js';
import { type Snapshot, silentSnapshot } from './listen.js';

/** Reads the conversation and fetches the code side by side, when the event already says which code. */
export async function openPullRequest(job: Job, listen: () => Promise<Snapshot>) {
  const { announced } = job;
  if (announced && !job.token) {
    const change = await fetchChange(job, announced);
    return { snapshot: silentSnapshot({ ...announced, headSha: change.head ?? announced.headSha }), change };
  }
  const [heard, early] = await Promise.allSettled([listen(), announced && fetchChange(job, announced)]);
  const fetched = early.status === 'fulfilled' ? early.value : undefined;
  if (heard.status === 'rejected') {
    await fetched?.close();
    throw heard.reason;
  }
  const snapshot = heard.value;
  const current = snapshot.conversation.pullRequest;
  // A re-run gets its old event again, and the pull request may have another base by now.
  if (announced && announced.baseRef === current.baseRef && announced.isOpen === current.isOpen) {
    if (fetched) return { snapshot, change: fetched };
    if (early.status === 'rejected') throw early.reason;
  }
  await fetched?.close();
  return { snapshot, change: await fetchChange(job, { ...current, headSha: announced?.headSha ?? current.headSha }) };
}

function fetchChange(job: Job, { number, baseRef, baseSha, headSha, isOpen }: PullRequest): Promise<Change> {
  const { host, token, workspace, access } = job;
  const configPaths = job.config.path ? [posix.normalize(job.config.path)] : [...CONFIG_PATHS];
  const policyNames = configSchema.shape.policyFiles.parse(undefined);
  // Once merged, the head is part of the base branch, and the diff against that would be empty.
  const base = isOpen ? baseRef : baseSha;
  return openPullRequestChange({
    env: access.env,
    workspace,
    token,
    number,
    baseRef,
    baseSha,
    headSha,
    remoteUrl: host.cloneUrl,
    mergeBase: async () => (token || !job.announced ? host.mergeBase(base, headSha) : undefined),
    prefetch: (path) => configPaths.includes(path) || policyNames.includes(posix.basename(path)),
  });
}
