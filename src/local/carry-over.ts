/** What one local review takes from the last, and leaves for the next. */
import type { ReportedFinding } from '../core/report.js';
import { type History, historyOf } from '../review/history.js';
import type { PathLimit } from '../review/limit.js';
import { limitAssessments } from '../review/model/plan.js';
import type { Review } from '../review/review.js';
import { emptyState, type FindingRecord, type State } from '../review/state.js';
import type { CachedReview } from './cache-file.js';

/** What a run looks at. */
interface Viewpoint extends Pick<CachedReview, 'base' | 'view'> {
  limit?: PathLimit;
  hasModel: boolean;
}

/** Findings outside the limit are held back, so that this run can say nothing of them. */
export function historyFrom(cached: CachedReview | undefined, { limit }: Viewpoint): History {
  if (!cached) return historyOf();
  const { state, texts, summarised } = cached;
  const isSameSubject = summarised.join('\0') === (limit?.paths ?? []).join('\0');
  const included = {
    ...state,
    findings: state.findings.filter(({ path }) => limit?.includes(path) ?? true),
    silenced: state.silenced?.filter(({ path }) => limit?.includes(path) ?? true),
    model: state.model && { names: state.model.names, summary: isSameSubject ? state.model.summary : undefined },
  };
  return { ...historyOf(included), texts: new Map(Object.entries(texts)) };
}

/** The findings to report, and what to keep. */
export function carryOver(
  cached: CachedReview | undefined,
  { state, report }: Pick<Review, 'state' | 'report'>,
  viewpoint: Viewpoint,
): { findings: ReportedFinding[]; next: CachedReview } {
  const { base, view, limit, hasModel } = viewpoint;
  const earlier = cached?.state ?? emptyState();
  const whole = limit ? withHeldBack(state, earlier, limit) : state;
  const departed = new Set(whole.findings.filter(hasDeparted(cached, viewpoint)).map(({ id }) => id));
  // While an assessment of a former patch is kept, so is what the model found in it, in case that patch returns.
  const mayReturn = ({ source }: FindingRecord) => source === 'model' && (limit !== undefined || !hasModel);
  const records = whole.findings.filter((record) => !departed.has(record.id) || mayReturn(record));

  const reported = new Map(report.findings.map((finding) => [finding.id, finding]));
  // A rule says the same again for nothing.
  const texts = records.flatMap(({ id, source }) => {
    const text = source === 'rule' ? undefined : (reported.get(id) ?? cached?.texts[id]);
    if (!text) return [];
    const { title, body, failure, fix, committable } = text;
    return [[id, { title, body, failure, fix, committable }]];
  });
  return {
    findings: report.findings.filter(({ id }) => !departed.has(id)),
    next: {
      state: { ...whole, findings: records },
      texts: Object.fromEntries(texts),
      base,
      view,
      summarised: limit?.paths ?? [],
      departed: records.map(({ id }) => id).filter((id) => departed.has(id)),
    },
  };
}

function withHeldBack(state: State, earlier: State, limit: PathLimit): State {
  const isHeldBack = ({ path }: { path: string }) => !limit.includes(path);
  const assessed = new Set(state.verdicts.flatMap(({ patches }) => patches));
  return {
    ...state,
    findings: [...state.findings, ...earlier.findings.filter(isHeldBack)],
    verdicts: [...state.verdicts, ...limitAssessments(earlier.verdicts, (patch) => !assessed.has(patch))],
    changedLines: { ...earlier.changedLines, ...state.changedLines },
    silenced: [...(state.silenced ?? []), ...(earlier.silenced ?? []).filter(isHeldBack)],
  };
}

/** Code also leaves a change by being committed, merged or left unstaged, and none of these is a fix. */
function hasDeparted(cached: CachedReview | undefined, { base, view }: Viewpoint) {
  const before = new Set(cached?.departed);
  return ({ id, status, closedBecause }: FindingRecord) =>
    status !== 'open' &&
    (before.has(id) || base !== cached?.base || (view !== cached.view && closedBecause === 'code-gone'));
}
