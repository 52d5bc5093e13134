import { type ChangedFile, lineNumberOn } from '../../core/change.js';
import type { Thread } from '../../core/conversation.js';
import { compareSeverity, SECRET_IN_HISTORY } from '../../core/finding.js';
import type { ReportedFinding } from '../../core/report.js';
import type { InlineComment } from '../../hosts/host.js';
import { type FindingGroup, groupRepeats } from '../../render/finding-list.js';
import { renderInlineComment } from '../../render/inline-comment.js';
import { type FindingRecord, isBlocking } from '../../review/state.js';
import { withMarker } from '../state/markers.js';
import type { OwnThread } from '../state/own-posts.js';
import { storeText } from '../state/texts.js';
import type { PublishInput } from './input.js';

/** More would not fit in a comment; the summary lists the rest. */
const MAX_FINDINGS_PER_THREAD = 50;

export interface NewThread {
  findings: FindingGroup;
  comment: InlineComment;
}

export interface ThreadUpdate {
  commentId: number;
  body: string;
  /** Set when the thread is to be resolved or reopened. */
  toggle?: { thread: Thread; resolve: boolean };
}

interface ThreadPlan {
  created: NewThread[];
  updates: ThreadUpdate[];
  /** The first comments of threads that repeat another. */
  duplicates: number[];
  /** The findings that have a thread already. */
  threaded: Set<string>;
}

/** The open findings that the pull request has not been told of, or not as blockers. */
export function unannounced({ report, own }: Pick<PublishInput, 'report' | 'own'>): ReportedFinding[] {
  const earlier = new Map(own.state.findings.map((record) => [record.id, record]));
  return report.findings.filter(({ id, status, blocking }) => {
    const record = earlier.get(id);
    return status === 'open' && (!record || own.unposted.has(id) || (blocking && !isBlocking(record)));
  });
}

export function planThreads(input: PublishInput): ThreadPlan {
  const current = new Map(input.report.findings.map((finding) => [finding.id, finding]));
  const records = new Map(input.state.findings.map((record) => [record.id, record]));
  const duplicates = duplicatesAmong(input.own.threads);
  const threads = input.own.threads.filter((own) => !duplicates.has(own));
  const threaded = new Set(threads.flatMap(({ findings }) => findings.map(({ id }) => id)));
  const updates = threads.flatMap((own): ThreadUpdate[] => {
    const [first, ...others] = own.findings.flatMap(({ id }) => current.get(id) ?? []);
    if (!first || !(isStale(own, records) || isReworded(own, first))) return [];
    // A suggestion replaces the lines that the thread was opened on, and those may have changed.
    const isSameCode = own.findings.every(({ id, verbatim }) => verbatim && records.get(id)?.verbatim === verbatim);
    const hasSuggestions = input.hasSuggestions && isSameCode && /^`{3,}suggestion$/m.test(own.comment.body);
    // A closed finding's comment keeps the advice that it gave.
    const advice = first.status === 'open' ? undefined : own.text?.body;
    const body = commentBody([{ ...first, body: advice ?? first.body }, ...others], records, {
      ...input,
      hasSuggestions,
    });
    return [{ commentId: own.comment.id, body, toggle: toggleFor(own, [first, ...others]) }];
  });
  const created = newThreads(input, threads, threaded, records);
  return { created, updates, threaded, duplicates: [...duplicates].map(({ comment }) => comment.id) };
}

/** The comment is where a model's text is kept, so it follows the latest one. */
function isReworded({ text }: OwnThread, { source, status, body, failure, fix }: ReportedFinding): boolean {
  if (!text || source !== 'model' || status !== 'open') return false;
  return text.body !== body || text.failure !== failure || text.fix !== fix;
}

/** Two first runs, or a write that landed late, leave a finding with two threads. One that somebody used is kept. */
function duplicatesAmong(threads: readonly OwnThread[]): Set<OwnThread> {
  const isUsed = ({ thread }: OwnThread) => thread.comments.length > 1 || thread.resolvedBy !== null;
  const covered = new Set<string>();
  const duplicates = new Set<OwnThread>();
  for (const own of [...threads.filter(isUsed), ...threads.filter((one) => !isUsed(one))]) {
    const { isTrusted, findings } = own;
    if (!isTrusted || findings.length === 0) continue;
    if (!isUsed(own) && findings.every(({ id }) => covered.has(id))) duplicates.add(own);
    for (const { id } of findings) covered.add(id);
  }
  return duplicates;
}

/** `maxInlineComments` counts the open threads of earlier runs too, so that a re-run does not post the overflow. */
function newThreads(
  input: PublishInput,
  threads: readonly OwnThread[],
  threaded: ReadonlySet<string>,
  records: ReadonlyMap<string, FindingRecord>,
) {
  const { config, files } = input;
  const open = threads.filter(({ findings }) => findings.some(({ id }) => records.get(id)?.status === 'open'));
  // The state may be too small to remember what a full thread left out, which would then look new on every run.
  const placeOf = ({ rule, path }: { rule: string; path: string }) => `${rule} ${path}`;
  const full = new Set(
    open.flatMap(({ findings }) => (findings.length >= MAX_FINDINGS_PER_THREAD ? findings.map(placeOf) : [])),
  );
  const worthy = unannounced(input).filter(
    (finding) =>
      !threaded.has(finding.id) &&
      finding.rule !== SECRET_IN_HISTORY &&
      !full.has(placeOf(finding)) &&
      compareSeverity(finding.severity, config.minSeverity) <= 0 &&
      !(finding.source === 'model' && finding.rule === 'style'),
  );
  const created: NewThread[] = [];
  for (const group of groupRepeats(worthy)) {
    if (open.length + created.length >= config.maxInlineComments) break;
    const anchor = anchorFor(group[0], files.get(group[0].path));
    const findings = group.slice(0, MAX_FINDINGS_PER_THREAD) as FindingGroup;
    if (anchor) created.push({ findings, comment: { ...anchor, body: commentBody(findings, records, input) } });
  }
  return created;
}

/** GitHub rejects a whole review for one line outside the diff, or one range that leaves its hunk. */
function anchorFor({ path, line, endLine, side }: ReportedFinding, file?: ChangedFile) {
  const holds = (wanted: number) => (hunk: ChangedFile['hunks'][number]) =>
    hunk.lines.some((diffLine) => lineNumberOn(side, diffLine) === wanted);
  const hunk = file?.hunks.find(holds(line));
  if (!hunk) return undefined;
  return endLine > line && holds(endLine)(hunk) ? { path, side, startLine: line, line: endLine } : { path, side, line };
}

/** A model's finding could not be found again from an old anchor, should the summary be lost. */
function isStale({ findings }: OwnThread, records: ReadonlyMap<string, FindingRecord>): boolean {
  return findings.some(({ id, status, severity, source, anchor }) => {
    const now = records.get(id);
    return now && (now.status !== status || now.severity !== severity || (source === 'model' && now.anchor !== anchor));
  });
}

function toggleFor({ thread, findings: shown }: OwnThread, now: readonly ReportedFinding[]): ThreadUpdate['toggle'] {
  if (!thread.canResolve) return undefined;
  const isClosed = (findings: readonly { status: string }[]) => findings.every(({ status }) => status !== 'open');
  const resolve = isClosed(now);
  const isResolved = thread.resolvedBy !== null;
  return resolve !== isClosed(shown) && resolve !== isResolved ? { thread, resolve } : undefined;
}

/** The lines of the diff that a finding is about. */
export function codeOf({ path, side, line, endLine }: ReportedFinding, files: PublishInput['files']): string[] {
  const lines = files.get(path)?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  return lines.flatMap((each) => {
    const number = lineNumberOn(side, each) ?? 0;
    return number >= line && number <= endLine ? each.text : [];
  });
}

function commentBody(group: FindingGroup, records: ReadonlyMap<string, FindingRecord>, input: PublishInput): string {
  const findings = group.flatMap(({ id }) => records.get(id) ?? []).map(({ body, addedLines, ...record }) => record);
  const shown = renderInlineComment(group, input.blobUrl, { suggest: input.hasSuggestions });
  const lead = group.find(({ status }) => status === 'open') ?? group[0];
  return withMarker('finding', input.instance, shown, {
    findings,
    text: storeText(lead, codeOf(lead, input.files), shown),
  });
}
