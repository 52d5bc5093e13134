import type { Config } from '../config/schema.js';
import type { ChangedFile } from '../core/change.js';
import { messageOf } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { type HostError, isHostError } from '../hosts/errors.js';
import type { CodeHost } from '../hosts/host.js';
import type { PullRequestView } from '../render/summary.js';
import type { Review } from '../review/review.js';
import type { Redact } from '../secrets/redact.js';
import { commandsToAnswer } from './commands/authorise.js';
import { publish } from './publish/apply.js';
import { NOT_REVIEWED, withdrawApprovals } from './publish/approvals.js';
import { publishInput, viewOf } from './publish/input.js';
import { recordSpending } from './publish/unreviewed.js';
import type { PullRequestReviewOptions } from './request.js';
import type { PullRequestSnapshot } from './snapshot.js';

export interface PullRequestResult {
  report: Report;
  config: Config;
  files: readonly ChangedFile[];
  view?: PullRequestView;
  /** The pull request was passed over on purpose, so its coverage fails nothing. */
  passedOver?: boolean;
  /** Why the host did not take the finished review. The kind `forbidden` means a read-only token. */
  unpublished?: HostError;
}

/** The pull request as it was read before the review and after it. */
interface Standing {
  first: PullRequestSnapshot;
  latest: PullRequestSnapshot;
  writes: boolean;
  /** The reviewed commit is still the head. */
  isCurrent: boolean;
  mayLag: boolean;
  /** Why it could not be read again. */
  unpublished?: HostError;
}

interface Means {
  host: CodeHost;
  config: Config;
  answers: Map<string, string>;
  canReview: boolean;
  redact: Redact;
  reread(): Promise<PullRequestSnapshot>;
}

/** Publishes a finished review if its commit is still the head, and otherwise records only what it cost. */
export async function conclude(
  { number, instance, trigger, check, access, warn }: PullRequestReviewOptions,
  review: Review,
  { first, latest, writes, isCurrent, mayLag, unpublished }: Standing,
  { host, config, canReview, ...means }: Means,
): Promise<PullRequestResult> {
  const input = publishInput(review, latest, { host, config, instance, check });
  const result = { report: review.report, config, files: review.files, view: viewOf(input), unpublished };
  if (writes && !unpublished && isCurrent) {
    const commands = commandsToAnswer(first.commands, latest.commands, { canReview });
    const commandRun = trigger === undefined ? undefined : { runId: access.env.GITHUB_RUN_ID };
    try {
      const report = await publish(input, { ...means, host, commands, commandRun, warn, viewer: latest.viewer });
      return { ...result, report };
    } catch (error) {
      if (!isHostError(error)) throw error;
      return { ...result, unpublished: error };
    }
  }
  if (host.token && !isCurrent) {
    warn(
      mayLag
        ? `${host.name} does not show this commit on the pull request yet, so nothing was posted. Re-run this job.`
        : 'A newer commit has been pushed, so this run published nothing.',
    );
    if (writes && mayLag) await withdrawApprovals(host, number, latest.own.approvals, NOT_REVIEWED, warn);
    if (writes)
      await recordSpending(host, latest, instance, review.report.usage).catch((error) => warn(messageOf(error)));
  }
  return result;
}
