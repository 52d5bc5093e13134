import type { Decision } from '../../core/report.js';
import { digest } from '../../core/text.js';
import type { NewReview } from '../../hosts/host.js';
import { renderReviewBody } from '../../render/review-body.js';
import { isBlocking } from '../../review/state.js';
import { fitState } from '../state/fit.js';
import { MAX_TEXT_LENGTH, withMarker } from '../state/markers.js';
import type { PublishInput } from './input.js';
import { planSummary, type SummaryWrite } from './summary.js';
import { type NewThread, planThreads, type ThreadUpdate, unannounced } from './threads.js';

const MAX_REVIEW_MARKER_LENGTH = 40_000;

/** Every write that brings the pull request up to date. It is empty when the run learned nothing new. */
interface PublishPlan {
  staleApprovals: number[];
  review?: NewReview;
  threads: ThreadUpdate[];
  duplicateInlineComments: number[];
  liftedBlocks: number[];
  /** It also records the commands that were acknowledged meanwhile, each with its head. */
  summary(acknowledged: Record<string, string>): SummaryWrite | undefined;
  duplicateComments: number[];
}

export function planPublication(input: PublishInput): PublishPlan {
  const { report, own, refused } = input;
  const { created, updates, duplicates, threaded } = planThreads(input);
  const anchored = created.filter(({ comment }) => !refused.paths.has(comment.path));
  const inline = new Set([...threaded, ...(refused.review ? [] : findingsIn(anchored).map(({ id }) => id))]);
  const review = refused.review ? undefined : planReview(input, created, anchored, inline);
  const unposted = refused.review ? findingsIn(created).map(({ id }) => id) : [];
  const idOf = ({ id }: { id: number }) => id;
  return {
    staleApprovals: wantedVerdict(input) === 'APPROVE' ? [] : own.approvals.map(idOf),
    review,
    threads: updates,
    duplicateInlineComments: [...duplicates, ...own.repeatedReplies.filter(({ inThread }) => inThread).map(idOf)],
    liftedBlocks: report.decision === 'REQUEST_CHANGES' ? [] : own.blocks.map(idOf),
    summary: (acknowledged) => {
      const state = { ...input.state, commands: { ...input.state.commands, ...acknowledged } };
      return planSummary({ ...input, state }, { inline, unposted, followsReview: review !== undefined });
    },
    duplicateComments: [...own.summaries.slice(1), ...own.repeatedReplies.filter(({ inThread }) => !inThread)].map(
      idOf,
    ),
  };
}

function findingsIn(threads: readonly NewThread[]) {
  return threads.flatMap(({ findings }) => findings);
}

/** A fork's own runs could not lift a verdict, and a closed pull request needs none. */
function wantedVerdict({ report, pullRequest }: PublishInput): Decision {
  return pullRequest.isFork || !pullRequest.isOpen ? 'COMMENT' : report.decision;
}

/** `anchored` are those of the new `threads` that the host takes, and `inline` all findings that will have one. */
function planReview(
  input: PublishInput,
  threads: readonly NewThread[],
  anchored: readonly NewThread[],
  inline: ReadonlySet<string>,
): NewReview | undefined {
  const { report, state, own, changeDigest, refused, blobUrl } = input;
  const wanted = wantedVerdict(input);
  const fresh = unannounced(input);
  const blockers = digest(state.findings.flatMap((record) => (isBlocking(record) ? record.id : [])).sort());
  const last = own.reviews.at(-1)?.payload;
  const hasNewBlocker = fresh.some((finding) => finding.blocking) && last?.blockers !== blockers;
  const needsVerdict = wanted !== 'COMMENT' && (hasNewBlocker || !verdictStands(input, wanted));
  const saidAlready = refused.verdict !== undefined && last?.wanted === wanted;
  if (threads.length === 0 && !hasNewBlocker && (!needsVerdict || saidAlready)) return undefined;

  const event = needsVerdict && !refused.verdict ? wanted : 'COMMENT';
  // With these a lost summary is rebuilt. A comment keeps its own findings, but blockers are worth two copies.
  const kept = state.findings.filter(
    (record) => record.status !== 'fixed' && (isBlocking(record) || !inline.has(record.id)),
  );
  const { revision, spent } = state;
  const { findings } = fitState(
    { revision, spent, verdicts: [], commands: {}, findings: kept },
    MAX_REVIEW_MARKER_LENGTH,
  );
  const payload = { revision: revision + 1, wanted, change: changeDigest, blockers, spent, findings };
  const unanchored = findingsIn(threads.filter((thread) => !anchored.includes(thread)));
  const wrap = (text: string) => withMarker('review', input.instance, text, payload);
  const text = renderReviewBody(
    { report, event, fresh, unanchored, refusal: refused.verdict, blobUrl },
    MAX_TEXT_LENGTH - wrap('').length,
  );
  return {
    commit: input.pullRequest.headSha,
    event,
    body: wrap(text),
    comments: anchored.map(({ comment }) => comment),
  };
}

function verdictStands({ own, changeDigest }: PublishInput, verdict: Decision): boolean {
  if (verdict === 'REQUEST_CHANGES') return own.countedVerdict === 'CHANGES_REQUESTED' && own.blocks.length > 0;
  return own.countedVerdict === 'APPROVED' && own.approvals.at(-1)?.payload?.change === changeDigest;
}
