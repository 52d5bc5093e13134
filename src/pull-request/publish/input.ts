import type { Config } from '../../config/schema.js';
import type { ChangedFile } from '../../core/change.js';
import type { PullRequest } from '../../core/conversation.js';
import type { Report, Usage } from '../../core/report.js';
import type { CodeHost } from '../../hosts/host.js';
import { inertLine } from '../../render/markdown/inert.js';
import type { PullRequestView } from '../../render/summary.js';
import type { Review } from '../../review/review.js';
import type { Spending, State } from '../../review/state.js';
import type { PullRequestSnapshot } from '../snapshot.js';
import { addSpending, type OwnPosts } from '../state/own-posts.js';

/** A finished review and the pull request as it stands: all that a plan is computed from. */
export interface PublishInput {
  report: Report;
  state: State;
  changeDigest: string;
  files: ReadonlyMap<string, ChangedFile>;
  config: Config;
  pullRequest: PullRequest;
  own: OwnPosts;
  instance: string;
  blobUrl: string;
  hasSuggestions: boolean;
  refused: Refusals;
}

/** What the host would not take in this run. */
export interface Refusals {
  /** The files on which it takes no inline comment. */
  paths: ReadonlySet<string>;
  /** Why it takes no verdict. */
  verdict?: string;
  /** Why it takes no review at all. */
  review?: string;
}

export function publishInput(
  { report, state, changeDigest, files }: Review,
  { pullRequest, own }: PullRequestSnapshot,
  { host, config, instance, check }: { host: CodeHost; config: Config; instance: string; check: State['job'] },
): PublishInput {
  return {
    report,
    changeDigest,
    config,
    pullRequest,
    own,
    instance,
    state: { ...state, job: check ?? state.job, dismissBy: config.dismissBy },
    files: new Map(files.map((file) => [file.path, file])),
    blobUrl: host.blobUrl(report.head ?? pullRequest.headSha),
    hasSuggestions: host.hasSuggestions,
    refused: { paths: new Set() },
  };
}

export function spendingOf({ inputTokens, outputTokens, dollars }: Usage): Spending {
  return { tokens: inputTokens + outputTokens, dollars: dollars ?? 0 };
}

/** `inline` are the findings that have a thread. */
export function viewOf(input: PublishInput, inline: ReadonlySet<string> = new Set()): PullRequestView {
  const { state, changeDigest, blobUrl, instance, own, report } = input;
  const fresh = new Set(state.findings.filter(({ openedIn }) => openedIn === changeDigest).map(({ id }) => id));
  return { blobUrl, instance, inline, fresh, total: addSpending(own.total, spendingOf(report.usage)) };
}

/** The report as it can be published: an approval that the host refused is none. */
export function publishedReport({ report, refused }: Pick<PublishInput, 'report' | 'refused'>): Report {
  const refusal = refused.review ?? refused.verdict;
  if (!refusal) return report;
  return report.decision === 'APPROVE'
    ? { ...report, decision: 'COMMENT', withheld: [inertLine(refusal, 600)] }
    : { ...report, notes: [refusal, ...report.notes] };
}
