import { type ChangedFile, lineNumberOn } from '../../core/change.js';
import type { Thread } from '../../core/conversation.js';
import { compareSeverity, SECRET_IN_HISTORY } from '../../core/finding.js';
import type { ReportedFinding } from '../../core/report.js';
import type { InlineComment } from '../../hosts/host.js';
import { type FindingGroup, groupRepeats } from '../../render/finding-list.js';
import { renderInlineComment } from '../../render/inline-comment.js';
import { type FindingRecord, isBlocking } from '../../review/state.js';
import { withMarker } from '../state/markers.js';
import type { OwnThread } from '../state/recall.js';
import type { Draft } from './draft.js';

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

/** The open findings that the pull request has not heard of, or not as blockers. */
export function unannounced({ report, recalled }: Draft): ReportedFinding[] {
  const earlier = new Map(recalled.state.findings.map((record) => [record.id, record]));
  return report.findings.filter((finding) => {
    const record = earlier.get(finding.id);
    return finding.status === 'open' && (!record || (finding.blocking && !isBlocking(record)));
  });
}

export function threadedIds({ recalled }: Draft): Set<string> {
  return new Set(recalled.threads.flatMap(({ findings }) => findings.map(({ id }) => id)));
}

/** `maxInlineComments` counts the open threads of earlier runs too, so that a re-run does not post the overflow. */
export function newThreads(draft: Draft): NewThread[] {
  const { config, report, recalled } = draft;
  const threaded = threadedIds(draft);
  const open = new Set(report.findings.filter(({ status }) => status === 'open').map(({ id }) => id));
  const openThreads = recalled.threads.filter(({ findings }) => findings.some(({ id }) => open.has(id)));
  const files = new Map(draft.files.map((file) => [file.path, file]));
  const worthy = unannounced(draft).filter(
    ({ id, severity, source, rule }) =>
      !threaded.has(id) &&
      rule !== SECRET_IN_HISTORY &&
      compareSeverity(severity, config.minSeverity) <= 0 &&
      !(source === 'model' && rule === 'style'),
  );
  return groupRepeats(worthy)
    .flatMap((group) => {
      const anchor = anchorFor(group[0], files.get(group[0].path));
      return anchor ? [{ anchor, findings: group.slice(0, MAX_FINDINGS_PER_THREAD) as FindingGroup }] : [];
    })
    .slice(0, Math.max(0, config.maxInlineComments - openThreads.length))
    .map(({ anchor, findings }) => ({ findings, comment: { ...anchor, body: commentBody(findings, draft) } }));
}

/** GitHub rejects a whole review for one line outside the diff, or one range that leaves its hunk. */
function anchorFor({ path, line, endLine, side }: ReportedFinding, file?: ChangedFile) {
  const holds = (wanted: number) => (hunk: ChangedFile['hunks'][number]) =>
    hunk.lines.some((diffLine) => lineNumberOn(side, diffLine) === wanted);
  const hunk = file?.hunks.find(holds(line));
  if (!hunk) return undefined;
  return endLine > line && holds(endLine)(hunk) ? { path, side, startLine: line, line: endLine } : { path, side, line };
}

export function threadUpdates(draft: Draft): ThreadUpdate[] {
  const current = new Map(draft.report.findings.map((finding) => [finding.id, finding]));
  const records = new Map(draft.state.findings.map((record) => [record.id, record]));
  return draft.recalled.threads.flatMap((own) => {
    const [first, ...others] = own.findings.flatMap(({ id }) => current.get(id) ?? []);
    // A model's finding could not be found again from an old anchor, should the summary be lost.
    const isStale = own.findings.some(({ id, status, severity, source, anchor }) => {
      const now = records.get(id);
      return (
        now && (now.status !== status || now.severity !== severity || (source === 'model' && now.anchor !== anchor))
      );
    });
    if (!first || !isStale) return [];
    const group = [first, ...others].map((finding) => ({ ...finding, body: own.explanation ?? finding.body }));
    // The comment keeps the text that people answered; a fix for code that has moved on is not offered again.
    const kept = own.explanation ? group.map(({ failure, fix, ...finding }) => finding) : group;
    return [
      { commentId: own.comment.id, body: commentBody(kept as FindingGroup, draft), toggle: toggleFor(own, group) },
    ];
  });
}

function toggleFor({ thread, findings: shown }: OwnThread, now: readonly ReportedFinding[]): ThreadUpdate['toggle'] {
  if (!thread.canResolve) return undefined;
  const isClosed = (findings: readonly { status: string }[]) => findings.every(({ status }) => status !== 'open');
  const resolve = isClosed(now);
  const isResolved = thread.resolvedBy !== null;
  return resolve !== isClosed(shown) && resolve !== isResolved ? { thread, resolve } : undefined;
}

function commentBody(group: FindingGroup, { state, instance, blobUrl }: Draft): string {
  const records = group.flatMap(({ id }) => state.findings.find((record) => record.id === id) ?? []);
  const findings = records.map(({ body, addedLines, ...record }): FindingRecord => record);
  return withMarker('finding', instance, renderInlineComment(group, blobUrl), { findings });
}
