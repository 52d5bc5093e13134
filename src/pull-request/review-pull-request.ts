import { setImmediate } from 'node:timers/promises';
import type { Change } from '../core/change.js';
import type { Conversation } from '../core/conversation.js';
import type { PullRequestResult } from './conclude.js';
import { conversationReader } from './conversation.js';
import { fetchAnnounced, openChangeOf } from './open.js';
import { NOT_REVIEWED, withdrawApprovals } from './publish/approvals.js';
import type { PullRequestReviewOptions } from './request.js';
import { snapshotTaker } from './snapshot.js';
import { findOwnPosts } from './state/own-posts.js';

/**
 * Reviews a pull request and, outside log-only mode, brings it up to date. The first requests go out before the engine
 * has loaded, so nothing that this file imports at its top may import the engine.
 */
export async function reviewPullRequest(options: PullRequestReviewOptions): Promise<PullRequestResult> {
  const { host, number, access, warn } = options;
  const reader = conversationReader(options, access.env);
  const snapshotOf = snapshotTaker(options);
  const fetching = fetchAnnounced(options);
  // Git goes first, since Node takes a while to load its HTTP client.
  const conversation = setImmediate().then(reader.read);
  const reading = conversation.then(snapshotOf);
  const loading = loadAhead(options);
  // Until the config is read, only an input can say that this run must not write.
  let isLogOnly = !/^false$/i.test(String(options.config.overrides?.logOnly ?? false));
  let hasFailed = true;
  let change: Change | undefined;
  try {
    change = await openChangeOf(options, reading, fetching);
    const snapshot = await reading;
    const { loadSettings, setUpRun } = await import('../review/setup.js');
    const settings = await loadSettings({ ...options.config, trusted: change.trusted, change });
    const { config } = settings;
    isLogOnly = config.logOnly;
    if (snapshot.pullRequest.isDraft && !config.review.drafts && !snapshot.isReviewRequested) {
      hasFailed = false;
      if (!isLogOnly)
        await withdrawApprovals(host, number, snapshot.own.approvals, 'A draft is not auto-approved.', warn);
      const why = 'Drafts are not reviewed here (review.drafts). Mark the pull request ready for review.';
      const { unreviewedReport } = await import('../review/report.js');
      return { report: unreviewedReport(why), config, files: [], passedOver: true };
    }
    const { fullPass, state } = snapshot.history;
    const run = await setUpRun({
      change,
      settings,
      access: { ...access, meanwhile: () => loadEnding(options) },
      token: host.token,
      repository: host.repository,
      spent: fullPass ? undefined : state.spent,
      imports: await options.readImports?.(),
      quotesPeople: true,
    });
    const { reviewHead } = await import('./review-head.js');
    const result = await reviewHead(options, run, snapshot, reader, () => reader.read().then(snapshotOf));
    hasFailed = result.unpublished?.kind === 'unavailable' && result.report.decision !== 'APPROVE';
    return result;
  } finally {
    await loading;
    await change?.close();
    // Where not even the conversation could be read, the first error is the one to report.
    if (hasFailed && !isLogOnly) await conversation.then((read) => withdrawAfterFailure(options, read)).catch(() => {});
    for (const warning of host.warnings) warn(warning);
  }
}

/** The time that the server takes goes to loading the code that the review will need. */
async function loadAhead(options: PullRequestReviewOptions): Promise<void> {
  const { config, access } = options;
  const provider = config.overrides?.provider;
  try {
    const { loadModelCode } = await import('../review/model/stage.js');
    await import('../config/overrides.js');
    await import('./review-head.js');
    if (provider ? provider !== 'none' : access.apiKey) await loadModelCode(provider);
    else await loadEnding(options);
  } catch {
    // Code that cannot load fails where it is needed.
  }
}

/** What is needed only after the review loads while the model is awaited, if there is one. */
function loadEnding({ loadOutput }: PullRequestReviewOptions): Promise<unknown> {
  return Promise.allSettled([import('./conclude.js'), loadOutput?.()]);
}

/** An approval of the present head outlives the failure of a command's run or of an older head's, and no other. */
function withdrawAfterFailure(
  {
    host,
    number,
    instance,
    announced,
    warn,
  }: Pick<PullRequestReviewOptions, 'host' | 'number' | 'instance' | 'announced' | 'warn'>,
  conversation: Conversation,
): Promise<void> {
  const { headSha } = conversation.pullRequest;
  const { approvals } = findOwnPosts(conversation, conversation.viewer, instance);
  const stale = approvals.filter(({ commit }) => commit !== headSha || announced?.headSha === headSha);
  return withdrawApprovals(host, number, stale, NOT_REVIEWED, warn);
}
