import { UserError } from '../core/errors.js';
import { blocks, isFindingId } from '../core/finding.js';
import type { ReportedFinding } from '../core/report.js';
import type { FixTaskIssue } from '../hosts/fix-task.js';
import { hasWriteAccess } from '../hosts/issues.js';
import { reportRecord } from '../review/report.js';
import type { State } from '../review/state.js';
import { applyDismissals } from '../review/track/dismiss.js';
import type { Redact } from '../secrets/redact.js';
import { openFixTask } from './commands/fix-task.js';
import { withRedaction } from './publish/redacted-host.js';
import type { PullRequestTarget } from './request.js';
import { type PullRequestSnapshot, takeSnapshot } from './snapshot.js';

/** The findings as the last run left them, with the dismissals given since. */
export async function listFindings(target: PullRequestTarget): Promise<{ findings: ReportedFinding[]; state: State }> {
  const snapshot = await takeSnapshot(target);
  const { own } = snapshot;
  if (own.summaries.length === 0 && own.state.findings.length === 0) {
    throw new UserError(
      `ai-review has posted nothing on #${target.number}. To review it from here: ai-review review-pr ${target.number}`,
    );
  }
  return { findings: findingsOf(snapshot), state: own.state };
}

function findingsOf({ history, pullRequest }: PullRequestSnapshot): ReportedFinding[] {
  const { state, dismissals, texts } = history;
  const policy = { dismissBy: state.dismissBy ?? 'write', author: pullRequest.author };
  const records = applyDismissals(state.findings, dismissals, policy);
  return records.map((record) => reportRecord(record, texts.get(record.id)));
}

/** Posts the command as the person whose token this is, so that every run reads it like one that they typed. */
export async function giveCommand(
  target: PullRequestTarget,
  verb: 'dismiss' | 'accept',
  id: string,
  note: string,
  redact: Redact,
): Promise<string> {
  const snapshot = await snapshotAsWriter(target);
  const { pullRequest, viewer } = snapshot;
  // A fork's own runs store nothing, so an id from their annotations is not known here.
  const finding = pullRequest.isFork && isFindingId(id) ? lookUp(snapshot, id) : requireFinding(snapshot, id);
  if (verb === 'dismiss') {
    if (finding && finding.status !== 'open') return `${id} is already ${finding.status}.`;
    const isBlocker = !finding || blocks(finding.severity);
    if (isBlocker && !note.trim())
      throw new UserError(`Dismissing a blocker takes a note: add --note "why this is safe".`);
    if (isBlocker && snapshot.history.state.dismissBy === 'non-author' && viewer === pullRequest.author) {
      throw new UserError(
        'Here a blocker is dismissed by somebody other than the author (dismissBy). Ask a colleague.',
      );
    }
  }
  await withRedaction(target.host, target.number, redact).createComment(
    target.number,
    `/ai-review ${verb} ${id} ${note}`.trim(),
  );
  return `${verb === 'dismiss' ? 'Dismissed' : 'Accepted'} ${id}. The commands workflow, or else the next review, updates the pull request.`;
}

export async function requestFix(
  target: PullRequestTarget,
  id: string,
  assignee: string | undefined,
  redact: Redact,
): Promise<FixTaskIssue> {
  const snapshot = await snapshotAsWriter(target);
  const { pullRequest, viewer } = snapshot;
  const blobUrl = target.host.blobUrl(snapshot.history.state.head ?? pullRequest.headSha);
  return openFixTask(withRedaction(target.host, target.number, redact), target.number, {
    finding: requireFinding(snapshot, id),
    blobUrl,
    viewer,
    assignee,
  });
}

async function snapshotAsWriter(target: PullRequestTarget): Promise<PullRequestSnapshot> {
  const { host } = target;
  if (!host.token) throw new UserError('This takes your own token. Set GITHUB_TOKEN or GH_TOKEN.');
  const snapshot = await takeSnapshot(target);
  const { viewer } = snapshot;
  if (!(await hasWriteAccess(host, viewer))) {
    throw new UserError(`This takes write access to ${host.repository}, which ${viewer} lacks. Ask a maintainer.`);
  }
  return snapshot;
}

function lookUp(snapshot: PullRequestSnapshot, id: string): ReportedFinding | undefined {
  return findingsOf(snapshot).find((finding) => finding.id === id);
}

function requireFinding(snapshot: PullRequestSnapshot, id: string): ReportedFinding {
  const finding = lookUp(snapshot, id);
  if (finding) return finding;
  const { number } = snapshot.pullRequest;
  throw new UserError(
    `#${number} has no finding ${JSON.stringify(id)}. List the ids with: ai-review findings ${number}`,
  );
}
