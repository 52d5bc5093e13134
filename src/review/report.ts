import type { Selection } from '../change/select/select.js';
import type { Change, ChangedFile } from '../core/change.js';
import { groupBy, unique } from '../core/collections.js';
import { compareSeverity, isSecret } from '../core/finding.js';
import { type Ledger, MODEL_CHECK } from '../core/ledger.js';
import { type Report, type ReportedFile, type ReportedFinding, STATUSES, type Usage } from '../core/report.js';
import { worstOf } from './decide.js';
import type { FindingText, History, TeamMemory } from './history.js';
import type { PathLimit } from './limit.js';
import type { ModelReview } from './model/types.js';
import type { Judged } from './policy/ignore.js';
import { type FindingRecord, isBlocking, type State } from './state.js';
import type { Tracked } from './track/track.js';

const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, toolCalls: 0, toolTokens: 0, dollars: null };
const ROTATE_ADVICE = 'The secret was removed, but git history still holds it: rotate it.';

interface Results {
  change: Pick<Change, 'base' | 'head'>;
  limit?: PathLimit;
  selection: Selection;
  ledger: Ledger;
  tracked: Tracked;
  model: ModelReview;
  state: State;
  scanned: Pick<Judged, 'silenced'>;
  notes: string[];
}

export function buildReport(
  outcome: Pick<Report, 'decision' | 'lane' | 'withheld' | 'coverage'>,
  { change, limit, selection, ledger, tracked, model, state, scanned, notes }: Results,
  history: Pick<History, 'texts' | 'override'>,
  memory?: TeamMemory,
): Report {
  const files = reportFiles(selection, ledger);
  const findings = tracked.records.map((record) => {
    const { sameAs, traits, ...text } = tracked.reported.get(record.id) ?? {};
    return {
      ...reportRecord(record, tracked.reported.has(record.id) ? undefined : history.texts.get(record.id)),
      ...text,
    };
  });
  const worst = worstOf(model.assessments);
  return {
    version: 1,
    base: change.base,
    head: change.head,
    paths: limit?.paths,
    decision: outcome.decision,
    lane: outcome.lane,
    coverage: outcome.coverage,
    findings: findings.sort(readingOrder(files, memory?.favoured ?? [])),
    dropped: model.dropped,
    demoted: model.demoted,
    ...model.remarks,
    silenced: [...scanned.silenced.map(({ use }) => use), ...(state.silenced ?? [])],
    muted: [...groupBy(tracked.muted, ({ rule }) => rule)].map(([rule, muted]) => ({ rule, count: muted.length })),
    files,
    checks: ledger.checks(),
    mode: model.mode,
    usage: model.usage ?? NO_USAGE,
    model: state.model
      ? {
          names: state.model.names,
          summary: state.model.summary ?? null,
          recommendation: worst.recommendation ?? null,
          score: worst.score ?? null,
        }
      : null,
    gaps: unique(ledger.gaps().map(({ advice }) => advice)),
    withheld: outcome.withheld,
    override: history.override ?? null,
    notes,
  };
}

/** A finding as far as it is remembered. */
export function reportRecord(record: FindingRecord, text?: FindingText): ReportedFinding {
  const { id, rule, source, severity, path, line, endLine, side, title, status, closedBecause, dismissal } = record;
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
    ...text,
    body:
      status === 'fixed' && isSecret(record) && closedBecause !== 'silenced'
        ? ROTATE_ADVICE
        : (text?.body ?? record.body ?? ''),
    status,
    blocking: isBlocking(record),
    evidence: record.evidence?.map((place) => ({ path: place.path, line: place.line })),
    closedBecause,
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
    questions: [],
    unplaced: [],
    changes: [],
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

function reportFiles({ reviewed, skipped }: Selection, ledger: Ledger): ReportedFile[] {
  const describe = ({ path, added, removed }: ChangedFile) => ({
    path,
    added,
    removed,
    checks: ledger.checksOn(path),
    uncovered: ledger.gaps(path).length > 0,
  });
  return [
    ...reviewed.map(({ file, risks }): ReportedFile => {
      const wasRead = ledger.covers(file.path, MODEL_CHECK);
      const reason = ledger.gaps(file.path).at(-1)?.reason ?? (wasRead ? null : 'no model is configured');
      return { ...describe(file), status: wasRead ? 'reviewed' : 'rules-only', reason, risks };
    }),
    ...skipped.map(({ file, reason }): ReportedFile => ({ ...describe(file), status: 'skipped', reason, risks: [] })),
  ];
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
