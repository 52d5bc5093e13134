import type { Coverage } from '../core/report.js';
import { count, truncate } from '../core/text.js';
import { decide, type Ruling } from './decide.js';
import type { ModelReview } from './model-review.js';
import type { History, ReviewRequest, Run } from './request.js';
import type { Scan } from './scan.js';
import type { FindingRecord, State } from './state.js';
import { applyDismissals, type DismissalPolicy } from './track/dismiss.js';
import { withoutSource } from './track/sighting.js';
import { type Tracked, track } from './track/track.js';

const MAX_STORED_SUMMARY = 700;

export interface Conclusion extends Tracked, Ruling {
  coverage: Coverage;
  gaps: string[];
  /** What the next run starts from. */
  state: State;
}

function dismissalPolicy({ settings, pullRequest }: ReviewRequest): DismissalPolicy {
  return { dismissBy: settings.config.dismissBy, author: pullRequest?.author };
}

/** The findings before this run. A command is applied first, since it is about the finding that its author saw. */
export function earlierRecords(run: Run, { state, directives }: History): FindingRecord[] {
  // Whatever the run began with stays, even if the summary was deleted meanwhile.
  const byId = new Map([...run.history.state.findings, ...state.findings].map((record) => [record.id, record]));
  const commanded = directives.dismissals.filter((dismissal) => dismissal.how === 'command');
  return applyDismissals([...byId.values()], commanded, dismissalPolicy(run));
}

/** Track and decide: a pure function of what was known, what people said and what this run found. */
export function conclude(run: Run, history: History, scan: Scan, model: ModelReview): Conclusion {
  const { selection, settings } = run;
  const unread = selection.skipped.filter(({ gap }) => gap).map(({ file }) => file.path);
  const unscanned = new Set([...unread, ...scan.uncovered.map(({ path }) => path)]);
  const tracked = track(earlierRecords(run, history), {
    change: run.map,
    changeDigest: run.changeDigest,
    findings: [...scan.findings, ...model.findings],
    unscanned,
    wasImported: (rule) => scan.tools.some((tool) => rule.startsWith(`${tool}/`)),
    unchanged: model.unchanged,
    read: model.read,
    resolved: model.resolved,
    evidence: model.evidence,
    unread: new Set(model.uncovered.keys()),
    isMuted: (finding) => run.memory?.isMuted(finding) ?? false,
    resolvedThreads: history.directives.resolvedThreads,
  });
  const records = applyDismissals(tracked.records, history.directives.dismissals, dismissalPolicy(run));

  const gaps = [
    ...(settings.repairing ? [settings.repairing] : []),
    ...(unscanned.size > 0 ? [unscannedAdvice(unscanned.size)] : []),
    ...(model.uncovered.size > 0 ? modelAdvice(model) : []),
    ...(run.modelWithheld && !run.session ? [run.modelWithheld.advice] : []),
  ];
  const coverage = model.failed ? 'failed' : gaps.length > 0 ? 'partial' : 'complete';
  const ruling = decide({
    config: settings.config,
    configPath: settings.path,
    files: run.change.files,
    records,
    coverage,
    verdicts: model.verdicts,
    pullRequest: run.pullRequest,
    everyFileSkipped: selection.reviewed.length === 0,
    addsIgnoreComment: scan.addsIgnoreComment,
    unseen: selection.unseen,
    overridden: history.directives.override !== undefined,
    otherBlockStands: history.otherBlockStands,
  });
  return { ...tracked, ...ruling, records, coverage, gaps, state: nextState(run, history.state, records, model) };
}

function unscannedAdvice(files: number): string {
  return `${count(files, 'file')} could not be checked in full. Review by hand, split the change, or list data files under "skip".`;
}

function modelAdvice({ advice, uncovered }: ModelReview): string[] {
  return advice.length > 0 ? advice : [`The model did not read ${count(uncovered.size, 'file')}.`];
}

function nextState(run: Run, earlier: State, findings: FindingRecord[], model: ModelReview): State {
  if (!run.session) return { ...earlier, findings, model: run.modelWithheld && earlier.model };
  const { usage } = run.session;
  const before = hasFreshBudget(run) ? { tokens: 0, dollars: 0 } : earlier.spent;
  // A summary of some files does not replace one of the whole change.
  const summary = (model.unchanged.size > 0 ? earlier.model?.summary : undefined) ?? model.summary;
  return {
    ...earlier,
    findings,
    verdicts: model.verdicts,
    spent: {
      tokens: before.tokens + usage.inputTokens + usage.outputTokens,
      dollars: before.dollars + (usage.dollars ?? 0),
    },
    model: {
      names: model.names.length > 0 ? model.names : (earlier.model?.names ?? []),
      summary: summary && truncate(withoutSource(summary), MAX_STORED_SUMMARY),
    },
  };
}

function hasFreshBudget({ history, modelWithheld }: Run): boolean {
  return history.directives.fullPass && !modelWithheld;
}
