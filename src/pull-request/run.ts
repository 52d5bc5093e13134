import type { Config } from '../config/schema.js';
import type { ChangedFile } from '../core/change.js';
import { messageOf } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { type HostError, isHostError } from '../hosts/errors.js';
import type { PullRequestView } from '../render/summary.js';
import type { Background } from '../review/background.js';
import { unreviewedReport } from '../review/report.js';
import { runReview } from '../review/review.js';
import { loadSettings, type Run } from '../review/setup.js';
import type { Order } from './commands/directives.js';
import { deliver } from './deliver.js';
import type { Job } from './job.js';
import { listenTo, redactNotes, type Snapshot } from './listen.js';
import { openPullRequest } from './open.js';
import { viewOf } from './publish/plan.js';
import { answerQuestions } from './questions.js';
import { requestFor } from './request.js';

export interface Result {
  report: Report;
  config: Config;
  files: readonly ChangedFile[];
  view?: PullRequestView;
  /** The pull request was passed over on purpose, so its coverage fails nothing. */
  passedOver?: boolean;
  /** Why the host did not take the finished review. The kind `forbidden` means a read-only token. */
  unpublished?: HostError;
}

/** Reviews a pull request and, outside log-only mode, brings it up to date. */
export async function reviewPullRequest(job: Job): Promise<Result> {
  const listen = listenTo(job);
  const { snapshot, change } = await openPullRequest(job, listen);
  try {
    const settings = await loadSettings({ ...job.config, trusted: change.trusted, change });
    const { config } = settings;
    if (snapshot.conversation.pullRequest.isDraft && !config.review.drafts && !snapshot.directives.headReleased) {
      const report = unreviewedReport(
        'Drafts are not reviewed here (review.drafts). Mark the pull request ready for review.',
      );
      if (!config.logOnly) await withdrawApprovals(job, snapshot);
      return { report, config, files: [], passedOver: true };
    }
    return await reviewAndPublish(job, await requestFor(job, snapshot, change, settings), snapshot, listen);
  } finally {
    await change.close();
  }
}

async function withdrawApprovals({ host, number, warn }: Job, { standing }: Snapshot): Promise<void> {
  for (const { review } of standing.approvals) {
    await host
      .dismissReview(number, review.id, 'A draft is not auto-approved.')
      .catch((error) => warn(messageOf(error)));
  }
}

async function reviewAndPublish(
  job: Job,
  { run, background }: { run: Run; background: Background },
  first: Snapshot,
  listen: () => Promise<Snapshot>,
) {
  const { change, knownSecrets } = run;
  const { config } = run.settings;
  const isCurrent = ({ conversation }: Snapshot) => conversation.pullRequest.headSha === change.head;
  const publishes = !config.logOnly && Boolean(job.token) && isCurrent(first);
  const answers = publishes ? await answerQuestions(run, background.modelBarred, first) : new Map<string, string>();

  let latest = first;
  let unpublished: HostError | undefined;
  const refreshHistory = async () => {
    try {
      if (publishes) latest = await listen();
    } catch (error) {
      unpublished = fromHost(error);
    }
    return redactNotes((isCurrent(latest) ? latest : first).history, knownSecrets);
  };
  const { report, state, changeDigest, files } = await runReview(run, { ...background, refreshHistory });

  const { pullRequest, viewer } = latest.conversation;
  const draft = {
    report,
    changeDigest,
    config,
    pullRequest,
    recalled: latest.recalled,
    standing: latest.standing,
    state: { ...state, job: job.check ?? state.job, dismissBy: config.dismissBy },
    files,
    instance: job.instance,
    blobUrl: job.host.blobUrl(pullRequest.headSha),
  };
  const result: Result = { report, config, files, view: viewOf(draft), unpublished };
  if (!publishes || unpublished || !isCurrent(latest)) {
    if (job.token && !isCurrent(latest)) job.warn('A newer commit has been pushed, so this run published nothing.');
    return result;
  }
  try {
    const orders = handledOrders(run, background, first, latest);
    return { ...result, report: await deliver({ ...job, knownSecrets }, { draft, viewer, answers, orders, listen }) };
  } catch (error) {
    return { ...result, unpublished: fromHost(error) };
  }
}

function fromHost(error: unknown): HostError {
  if (isHostError(error)) return error;
  throw error;
}

/** A command that came during the review is left to the run that it starts, and `review` to a run that has the key. */
function handledOrders({ session }: Run, { modelBarred }: Background, first: Snapshot, latest: Snapshot): Order[] {
  const seen = new Set(first.directives.orders.map(({ key }) => key));
  const lacksKey = session?.missing !== undefined && modelBarred !== undefined;
  return latest.directives.orders.filter(
    ({ key, verb, acknowledged }) => !acknowledged && seen.has(key) && !(verb === 'review' && lacksKey),
  );
}
