import { groupBy } from '../core/collections.js';
import { codeSpan } from '../core/plain-text.js';
import type { Report, ReportedFile, ReportedFinding } from '../core/report.js';
import { count, paragraphs, withThousands } from '../core/text.js';
import { type BlobUrl, collapsed, placeLink } from './finding.js';
import { bulletList, findingList, type ListStyle, withinLength } from './finding-list.js';
import { footerParts } from './footer.js';
import { unplacedHeadline } from './headline.js';
import { inertLine, inertMarkdown } from './markdown/inert.js';
import { remarkSections, walkthrough } from './remarks.js';

/** With this many findings, their explanations would bury the list. */
const MAX_EXPLAINED = 30;
const MAX_FILES_PER_RISK = 3;
const HOW_TO_UNBLOCK =
  'Critical and major findings block the merge. Push a fix, or, if a finding is wrong, ask somebody with write access ' +
  'to post the command beside it as a comment.';

/** What a summary can say on a pull request and not elsewhere. */
export interface PullRequestView {
  blobUrl: BlobUrl;
  /** The findings that these patches brought. */
  fresh: ReadonlySet<string>;
  /** The findings that an inline comment explains. */
  inline: ReadonlySet<string>;
  instance: string;
  /** What all runs on the pull request have spent, this one included. */
  total: { tokens: number; dollars: number };
}

/** The summary comment without its marker, the job summary, and `--format markdown`. */
export function renderSummary(report: Report, view?: PullRequestView, maxLength = Number.POSITIVE_INFINITY): string {
  return withinLength(maxLength, (limit) =>
    paragraphs(
      `### ${headline(report)}${report.paths ? ` in ${report.paths.map(codeSpan).join(', ')}` : ''}`,
      ...coverage(report, view, limit),
      report.withheld.length > 0 && `Not auto-approved:\n\n${bulletList(report.withheld, 20, (reason) => reason)}`,
      ...findings(report, view, limit),
      ...remarkSections(report, view?.blobUrl, limit),
      silenced(report, view, limit),
      ...overview(report, limit),
      walkthrough(report, limit),
      ...report.notes.slice(0, Math.min(limit, 10)).map((note) => inertLine(note, 500)),
      background(report, limit),
      footer(report, view),
    ),
  );
}

export function headline(report: Report): string {
  const open = report.findings.filter((finding) => finding.status === 'open');
  const blockers = open.filter((finding) => finding.blocking).length;
  const blocked = `❌ Changes requested: ${count(blockers, 'blocking finding')}`;
  const found = count(open.length, 'finding');
  if (report.coverage !== 'complete') {
    const state = report.coverage === 'partial' ? '**Partial review**' : '**Not reviewed by the model**';
    if (blockers > 0) return `${state} · ${blocked}`;
    return `⚠️ ${state}${open.length > 0 ? ` · ${found} so far` : ''}`;
  }
  if (blockers > 0) return blocked;
  if (report.decision === 'APPROVE') return `✅ Auto-approved${open.length > 0 ? `, with ${found}` : ''}`;
  if (open.length > 0) return `💬 ${found}, none blocking`;
  if (report.unplaced.length > 0) return `⚠️ ${unplacedHeadline(report)}`;
  if (report.files.length + report.findings.length === 0) return 'Nothing to review: the change is empty';
  if (report.files.every((file) => file.status === 'skipped')) return 'Nothing to review: every file was skipped';
  return report.findings.length > 0 ? '✅ No open findings' : '✅ No findings';
}

function coverage(report: Report, view: PullRequestView | undefined, limit: number) {
  if (report.coverage === 'complete') return [];
  const { override, head } = report;
  const uncovered = report.files.filter((file) => file.uncovered);
  const sha = head?.slice(0, 12);
  const retry = report.model ? `\`/ai-review review ${sha}\` to try again with a fresh budget, or ` : '';
  const waysOut =
    `Somebody with write access can comment ${retry}\`/ai-review override ${sha} <reason>\` to let this commit ` +
    'pass as not reviewed.';
  return [
    ...report.gaps.slice(0, 5).map((gap) => inertLine(gap, 600)),
    uncovered.length > 0 && `**Not covered by this review**\n\n${filesByReason(uncovered, limit * 20)}`,
    override
      ? `**Passed as not reviewed** by an override from ${codeSpan(override.by)}: ${inertLine(override.reason)}`
      : view && head && waysOut,
  ];
}

function findings(report: Report, view: PullRequestView | undefined, limit: number) {
  const byStatus = groupBy(report.findings, (finding) => finding.status);
  const open = byStatus.get('open') ?? [];
  const style: ListStyle = {
    blobUrl: view?.blobUrl,
    limit,
    commands: view !== undefined,
    explains: (finding) =>
      !view?.inline.has(finding.id) &&
      (finding.source !== 'rule' || finding.severity !== 'info') &&
      (finding.blocking ? limit >= 20 : open.length <= MAX_EXPLAINED && limit >= 50),
  };
  const isFresh = (finding: ReportedFinding) => view?.fresh.has(finding.id) ?? true;
  const [fresh, carried] = [open.filter(isFresh), open.filter((finding) => !isFresh(finding))];
  const section = (label: string, listed: ReportedFinding[]) =>
    listed.length > 0 && `**${label}**\n\n${findingList(listed, style)}`;
  const closed = (label: string, listed: ReportedFinding[] = []) =>
    listed.length > 0 && collapsed(`${label} (${listed.length})`, findingList(listed, style));
  const sections = [section(view ? 'New' : 'Findings', fresh), section('Still open', carried)];
  // A blocker is never listed below findings that do not block.
  if (carried[0]?.blocking && !fresh[0]?.blocking) sections.reverse();
  const advice = view && open.some(({ blocking }) => blocking) && HOW_TO_UNBLOCK;
  return [...sections, advice, closed('Fixed', byStatus.get('fixed')), closed('Dismissed', byStatus.get('dismissed'))];
}

function silenced(report: Report, view: PullRequestView | undefined, limit: number) {
  const list = bulletList(report.silenced, limit, (use) => {
    const where = `${placeLink(use, view?.blobUrl)} · ${codeSpan(use.rule)}`;
    return `${where}${use.isNew ? ' (new comment)' : ''}: ${inertLine(use.reason)}`;
  });
  return list && `**Silenced by \`ai-review-ignore\`**\n\n${list}`;
}

function overview({ files, model }: Report, limit: number) {
  if (files.length === 0) return [];
  const total = (side: 'added' | 'removed') => withThousands(files.reduce((sum, file) => sum + file[side], 0));
  const risky = files.flatMap((file) => file.risks.map((risk) => ({ risk, path: file.path })));
  const risks = [...groupBy(risky, ({ risk }) => risk)].map(
    ([risk, group]) => `${risk} (${pathList(group, Math.min(limit, MAX_FILES_PER_RISK))})`,
  );
  return [
    `**Changes:** ${count(files.length, 'file')}, +${total('added')} −${total('removed')}`,
    model?.summary && inertMarkdown(model.summary, 1500),
    risks.length > 0 && `**Risks:** ${risks.join(', ')}`,
  ];
}

function background(report: Report, limit: number) {
  const skipped = report.files.filter((file) => file.status === 'skipped' && !file.uncovered);
  const muted = report.muted.reduce((sum, rule) => sum + rule.count, 0);
  const claims = (verb: string, meaning: string, rejected: Report['dropped']): [string, string] | false =>
    rejected.length > 0 && [
      `${count(rejected.length, 'model claim')} ${verb}`,
      // A rejected claim is not shown: it would be noise at best.
      paragraphs(
        meaning,
        bulletList(
          [...groupBy(rejected, ({ reason }) => reason)],
          limit,
          ([reason, all]) => `${all.length} × ${inertLine(reason)}`,
        ),
      ),
    ];
  const candidates: ([label: string, content: string] | false)[] = [
    report.checks.length > 0 && [
      `${count(report.checks.length, 'check')} run`,
      report.checks.slice(0, limit).map(codeSpan).join(', '),
    ],
    skipped.length > 0 && [`${count(skipped.length, 'file')} skipped`, filesByReason(skipped, Math.min(limit, 100))],
    claims('dropped', 'The model made these claims, but they were not accepted as findings.', report.dropped),
    claims('demoted', 'These are shown with a lower severity than the model gave them.', report.demoted),
    muted > 0 && [
      `${count(muted, 'finding')} muted by team memory`,
      bulletList(report.muted, limit, ({ rule, count: amount }) => `${amount} × ${codeSpan(rule)}`),
    ],
  ];
  const parts = candidates.filter((part) => part !== false);
  const content = parts.map(([label, text]) => `**${label}**\n\n${text}`);
  return parts.length > 0 && collapsed(parts.map(([label]) => label).join(' · '), paragraphs(...content));
}

function filesByReason(files: readonly ReportedFile[], limit: number): string {
  const groups = [...groupBy(files, (file) => file.reason ?? file.status)];
  return bulletList(groups, Math.max(limit, 5), ([reason, group]) => `${inertLine(reason)}: ${pathList(group, limit)}`);
}

function pathList(files: readonly { path: string }[], limit: number): string {
  if (limit === 0) return count(files.length, 'file');
  const named = files.slice(0, limit).map((file) => codeSpan(file.path));
  return `${named.join(', ')}${files.length > limit ? ` and ${files.length - limit} more` : ''}`;
}

function footer(report: Report, view?: PullRequestView): string {
  const name = view?.instance ? `ai-review (${inertLine(view.instance)})` : 'ai-review';
  return `<sub>${[name, ...footerParts(report, view?.total).map((part) => inertLine(part))].join(' · ')}</sub>`;
}
