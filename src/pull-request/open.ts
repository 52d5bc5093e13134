import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { openPullRequestChange } from '../change/pull-request.js';
import { CONFIG_PATHS, DEFAULT_POLICY_FILES } from '../config/files.js';
import type { Change } from '../core/change.js';
import type { PullRequest } from '../core/conversation.js';
import type { PullRequestReviewOptions } from './request.js';

type Source = Pick<PullRequestReviewOptions, 'host' | 'announced' | 'workspace' | 'access' | 'config'>;

/** The code that the event names, which can be fetched while the pull request is still being read. */
export async function fetchAnnounced(source: Source): Promise<Change | undefined> {
  return source.announced && fetchChange(source, source.announced);
}

/** Takes what `fetchAnnounced` brings if that is still the pull request's code. */
export async function openChangeOf(
  source: Source,
  reading: Promise<{ pullRequest: PullRequest }>,
  fetching: Promise<Change | undefined>,
): Promise<Change> {
  const { announced } = source;
  const [read, early] = await Promise.allSettled([reading, fetching]);
  const fetched = early.status === 'fulfilled' ? early.value : undefined;
  if (read.status === 'rejected') {
    await fetched?.close();
    throw read.reason;
  }
  const current = read.value.pullRequest;
  // A re-run gets its old event again, and the pull request may have another base by now.
  if (announced && announced.baseRef === current.baseRef && announced.isOpen === current.isOpen) {
    if (fetched) return fetched;
    if (early.status === 'rejected') throw early.reason;
  }
  await fetched?.close();
  return fetchChange(source, { ...current, headSha: announced?.headSha ?? current.headSha });
}

function fetchChange(source: Source, { number, baseRef, baseSha, headSha, isOpen }: PullRequest): Promise<Change> {
  const { host, workspace, access, config, announced } = source;
  const configPaths = config.path ? [posix.normalize(config.path)] : [...CONFIG_PATHS];
  // Once merged, the head is part of the base branch, and the diff against that would be empty.
  const base = isOpen ? baseRef : baseSha;
  return openPullRequestChange({
    env: access.env,
    workspace,
    token: host.token,
    number,
    baseRef,
    baseSha,
    headSha,
    headRef: host.headRef(number),
    remoteUrl: host.cloneUrl,
    // Git's first request goes out before Node loads its HTTP client, which takes a while.
    mergeBase: () => setImmediate().then(() => (host.token || !announced ? host.mergeBase(base, headSha) : undefined)),
    prefetch: (path) => configPaths.includes(path) || DEFAULT_POLICY_FILES.includes(posix.basename(path)),
  });
}
