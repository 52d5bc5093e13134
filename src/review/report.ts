import { groupBy } from '../core/collections.js';
import { compareSeverity, isSecret } from '../core/finding.js';
import { type Report, type ReportedFile, type ReportedFinding, STATUSES, type Usage } from '../core/report.js';
import type { Surroundings } from '../core/surroundings.js';
import type { Conclusion } from './conclude.js';
import { worstOf } from './decide.js';
import type { ModelReview } from './model-review.js';
import type { History, Run } from './request.js';
import type { Scan } from './scan.js';
import { type FindingRecord, isBlocking } from './state.js';

const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, toolCalls: 0, toolTokens: 0, dollars: null };
const ROTATE_ADVICE = 'The secret was removed, but git history still holds it: rotate it.';

interface Results {
  history: History;
  scan: Scan;
  model: ModelReview;
  surroundings: Surroundings;
  conclusion: Conclusion;
}

export function buildReport(run: Run, { history, scan, model, surroundings, conclusion }: Results): Report {
  const { decision, lane, coverage, gaps, withheld, state } = conclusion;
  const files = reportFiles(run, scan, model);
  const findings = conclusion.records.map((record) => {
    const sighted = conclusion.sighted.get(record.id);
    const { sameAs, ...text } = sighted ?? {};
    return { ...reportRecord(record, history.explanations.get(record.id)), ...text };
  });
  const worst = worstOf(model.verdicts);
  return {
    version: 1,
    base: run.change.base,
    head: run.change.head,
    decision,
    lane,
    coverage,
    findings: findings.sort(readingOrder(files, run.memory?.favoured ?? [])),
    dropped: model.dropped,
    demoted: model.demoted,
    silenced: scan.silenced,
    muted: [...groupBy(conclusion.muted, ({ rule }) => rule)].map(([rule, muted]) => ({ rule, count: muted.length })),
    files,
    checks: [...scan.checks, ...scan.tools],
    mode: model.mode ?? surroundings.mode,
    usage: run.session ? { ...run.session.usage } : NO_USAGE,
    model: state.model
      ? {
          names: state.model.names,
          summary: (model.unchanged.size === 0 ? model.summary : undefined) ?? state.model.summary ?? null,
          recommendation: worst.recommendation ?? null,
          score: worst.score ?? null,
        }
      : null,
    gaps,
    withheld,
    override: history.directives.override ?? null,
    notes: [...(run.change.notes ?? []), ...(surroundings.notes ?? []), ...scan.notes, ...model.notes],
  };
}

/** A finding as far as it is remembered. `explanation` is its text in an inline comment. */
export function reportRecord(record: FindingRecord, explanation?: string): ReportedFinding {
  const { id, rule, source, severity, path, line, endLine, side, title, status, dismissal } = record;
  return {
    id,
    rule,
    source,
    severity,
    path,
    line,
    endLine,
    side,
    title,
    body: status === 'fixed' && isSecret(record) ? ROTATE_ADVICE : (explanation ?? record.body ?? ''),
    status,
    blocking: isBlocking(record),
    evidence: record.evidence?.map((place) => ({ path: place.path, line: place.line })),
    dismissal,
  };
}

/** The report of a run that looked at nothing. It is partial, so that nobody takes it for a clean one. */
export function unreviewedReport(why: string): Report {
  return {
    version: 1,
    base: null,
    head: null,
    decision: 'COMMENT',
    lane: 'review',
    coverage: 'partial',
    findings: [],
    dropped: [],
    demoted: [],
    silenced: [],
    muted: [],
    files: [],
    checks: [],
    mode: { asked: 'diff', used: 'diff', reason: null },
    usage: NO_USAGE,
    model: null,
    gaps: [why],
    withheld: [],
    override: null,
    notes: [],
  };
}

function reportFiles({ selection, session }: Run, scan: Scan, model: ModelReview): ReportedFile[] {
  const unscanned = new Map(scan.uncovered.map(({ path, reason }) => [path, reason]));
  const reviewed = selection.reviewed.map(({ file: { path, added, removed }, risks }): ReportedFile => {
    const gap = model.uncovered.get(path) ?? unscanned.get(path);
    const wasRead = session !== undefined && !model.uncovered.has(path);
    const reason = gap ?? (wasRead ? null : 'no model is configured');
    return {
      path,
      status: wasRead ? 'reviewed' : 'rules-only',
      reason,
      added,
      removed,
      risks,
      uncovered: gap !== undefined,
    };
  });
  const skipped = selection.skipped.map(
    ({ file: { path, added, removed }, reason, gap }): ReportedFile => ({
      path,
      status: 'skipped',
      reason,
      added,
      removed,
      risks: [],
      uncovered: gap !== undefined || unscanned.has(path),
    }),
  );
  return [...reviewed, ...skipped];
}

/** Open before closed, blockers first, then what the team keeps accepting, severity, and the riskiest file. */
function readingOrder(files: readonly ReportedFile[], favoured: readonly string[]) {
  const risk = new Map(files.map((file, index) => [file.path, index]));
  const fileRank = ({ path }: ReportedFinding) => risk.get(path) ?? files.length;
  const ruleRank = ({ rule }: ReportedFinding) => (favoured.includes(rule) ? favoured.indexOf(rule) : favoured.length);
  return (a: ReportedFinding, b: ReportedFinding) =>
    STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
    Number(b.blocking) - Number(a.blocking) ||
    ruleRank(a) - ruleRank(b) ||
    compareSeverity(a.severity, b.severity) ||
    fileRank(a) - fileRank(b) ||
    a.line - b.line ||
    (a.id < b.id ? -1 : 1);
}
