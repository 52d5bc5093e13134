import { MAX_BODY_LENGTH } from '../../core/conversation.js';
import type { Decision, Report } from '../../core/report.js';
import { digest } from '../../core/text.js';
import type { NewReview } from '../../hosts/host.js';
import { renderReviewBody } from '../../render/review-body.js';
import { type PullRequestView, renderSummary } from '../../render/summary.js';
import { isBlocking, type State } from '../../review/state.js';
import { fitState } from '../state/fit.js';
import { withMarker } from '../state/markers.js';
import type { Draft } from './draft.js';
import { type NewThread, newThreads, type ThreadUpdate, threadedIds, threadUpdates, unannounced } from './threads.js';

const MAX_REVIEW_MARKER_LENGTH = 40_000;

/** Every write that brings the pull request up to date. It is empty when the run learned nothing new. */
export interface Plan {
  staleApprovals: number[];
  review?: NewReview;
  threads: ThreadUpdate[];
  liftedBlocks: number[];
  /** Without an id, the summary is still to be created. */
  summary?: { id?: number; body: string };
  duplicateSummaries: number[];
}

export function planPublication(draft: Draft): Plan {
  const { report, standing, recalled } = draft;
  const threads = newThreads(draft);
  const inline = new Set([...threadedIds(draft), ...(draft.anchorsRefused ? [] : idsIn(threads))]);
  const review = planReview(draft, threads, inline);
  const idOf = (own: { review: { id: number } }) => own.review.id;
  return {
    staleApprovals: wantedVerdict(draft) === 'APPROVE' ? [] : standing.approvals.map(idOf),
    review,
    threads: threadUpdates(draft),
    liftedBlocks: report.decision === 'REQUEST_CHANGES' ? [] : standing.blocks.map(idOf),
    summary: planSummary(draft, inline, review !== undefined),
    duplicateSummaries: recalled.summaries.slice(1).map(({ id }) => id),
  };
}

function idsIn(threads: readonly NewThread[]): string[] {
  return threads.flatMap(({ findings }) => findings.map(({ id }) => id));
}

/** A fork's own runs could not lift a verdict, and a closed pull request needs none. */
function wantedVerdict({ report, pullRequest }: Draft): Decision {
  return pullRequest.isFork || !pullRequest.isOpen ? 'COMMENT' : report.decision;
}

function planReview(draft: Draft, threads: readonly NewThread[], inline: ReadonlySet<string>): NewReview | undefined {
  const { report, state, recalled, changeDigest, verdictRefusal, anchorsRefused } = draft;
  const wanted = wantedVerdict(draft);
  const fresh = unannounced(draft);
  const blockers = digest(
    state.findings
      .filter(isBlocking)
      .map(({ id }) => id)
      .sort(),
  );
  const last = recalled.reviews.at(-1)?.payload;
  const hasNewBlocker = fresh.some((finding) => finding.blocking) && last?.blockers !== blockers;
  const needsVerdict = wanted !== 'COMMENT' && (hasNewBlocker || !verdictStands(draft, wanted));
  const saidAlready = verdictRefusal !== undefined && last?.wanted === wanted;
  if (threads.length === 0 && !hasNewBlocker && (!needsVerdict || saidAlready)) return undefined;

  const event = needsVerdict && !verdictRefusal ? wanted : 'COMMENT';
  // With these a lost summary is rebuilt. A comment keeps its own findings, but blockers are worth two copies.
  const kept = state.findings.filter(
    (record) => record.status !== 'fixed' && (isBlocking(record) || !inline.has(record.id)),
  );
  const { findings } = fitState({ ...state, verdicts: [], commands: {}, findings: kept }, MAX_REVIEW_MARKER_LENGTH);
  const payload = {
    revision: state.revision + 1,
    wanted,
    change: changeDigest,
    blockers,
    spent: state.spent,
    findings,
  };
  const unanchored = anchorsRefused ? threads.flatMap((thread) => thread.findings) : [];
  const wrap = (text: string) => withMarker('review', draft.instance, text, payload);
  const text = renderReviewBody(
    { report, event, fresh, unanchored, refusal: verdictRefusal, blobUrl: draft.blobUrl },
    MAX_BODY_LENGTH - wrap('').length,
  );
  const comments = anchorsRefused ? [] : threads.map(({ comment }) => comment);
  return { commit: draft.pullRequest.headSha, event, body: wrap(text), comments };
}

function verdictStands({ standing, changeDigest }: Draft, verdict: Decision): boolean {
  if (verdict === 'REQUEST_CHANGES')
    return standing.counted?.state === 'CHANGES_REQUESTED' && standing.blocks.length > 0;
  return standing.counted?.state === 'APPROVED' && standing.approvals.at(-1)?.payload?.change === changeDigest;
}

/** The report as it can be published: an approval that GitHub refused is none. */
export function publishedReport({ report, verdictRefusal }: Pick<Draft, 'report' | 'verdictRefusal'>): Report {
  if (!verdictRefusal) return report;
  return report.decision === 'APPROVE'
    ? { ...report, decision: 'COMMENT', withheld: [verdictRefusal] }
    : { ...report, notes: [...report.notes, verdictRefusal] };
}

export function viewOf(draft: Draft, inline: ReadonlySet<string> = new Set()): PullRequestView {
  const fresh = draft.state.findings.filter(({ openedIn }) => openedIn === draft.changeDigest);
  return { blobUrl: draft.blobUrl, instance: draft.instance, inline, fresh: new Set(fresh.map(({ id }) => id)) };
}

function planSummary(draft: Draft, inline: ReadonlySet<string>, followsReview: boolean): Plan['summary'] {
  const { recalled, pullRequest } = draft;
  const report = publishedReport(draft);
  const findings = draft.state.findings.map((record) =>
    inline.has(record.id) ? { ...record, body: undefined } : record,
  );
  const fitted = fitState({ ...draft.state, findings, head: pullRequest.headSha, revision: draft.state.revision + 1 });
  const shown = substanceOf(report, fitted);
  if (shown === recalled.state.shown && !followsReview && recalled.summaries.length === 1) return undefined;

  const wrap = (text: string) => withMarker('summary', draft.instance, text, { ...fitted, shown });
  const text = renderSummary(report, viewOf(draft, inline), MAX_BODY_LENGTH - wrap('').length);
  return { id: recalled.summaries[0]?.id, body: wrap(text) };
}

/**
 * A digest of what is worth a write. The head is no part of it, so an amend writes nothing, except where coverage is
 * incomplete: an override holds for the head that the summary names.
 */
function substanceOf(report: Report, state: State): string {
  const { decision, coverage, gaps, withheld, override, silenced, muted, checks, files } = report;
  const findings = report.findings.map(({ id, status, severity, path, line }) => [id, status, severity, path, line]);
  const records = state.findings.map(({ id, anchor, scope, resolvedBeforeRelapse }) => [
    id,
    anchor,
    scope,
    resolvedBeforeRelapse,
  ]);
  return digest([
    [decision, coverage, gaps, withheld, override, silenced, muted, checks, files, findings],
    [records.sort(), state.verdicts, state.spent, Object.keys(state.commands).sort()],
    coverage === 'complete' ? null : state.head,
  ]);
}
