import { RULES } from '../../analyzers/rules/registry.js';
import { familyOf } from '../../core/finding.js';
import { codeSpan, terminalSafe } from '../../core/plain-text.js';
import type { ReportedFinding } from '../../core/report.js';
import { oneLine, paragraphs, truncate } from '../../core/text.js';
import { ensureFixTask, type FixTaskIssue } from '../../hosts/fix-task.js';
import type { CodeHost } from '../../hosts/host.js';
import { agentBlock } from '../../render/agent.js';
import { evidenceLinks, explanation, findingPlace, severityLabel, titleOf } from '../../render/finding.js';

interface FixTaskRequest {
  finding: ReportedFinding;
  blobUrl: string;
  viewer: string;
  assignee?: string;
}

/** The issue that asks for this finding to be fixed: a new one, or the one that already does. */
export function openFixTask(host: CodeHost, number: number, request: FixTaskRequest): Promise<FixTaskIssue> {
  const { finding, blobUrl, viewer, assignee } = request;
  // A rule's text is not stored, since the rule can say it again.
  const rule = RULES.find(({ id }) => finding.source === 'rule' && familyOf(finding.rule) === id);
  const explained = { ...finding, body: finding.body || (rule?.advice ?? '') };
  const body = paragraphs(
    `${severityLabel(finding.severity)} · ${titleOf(finding)}`,
    `${findingPlace(finding, blobUrl)} · ${codeSpan(finding.rule)} · finding \`${finding.id}\` of #${number}`,
    explanation(explained),
    evidenceLinks(finding, blobUrl),
    `**Scope:** change ${codeSpan(finding.path)} only, and no more of it than this finding needs.`,
    agentBlock([explained]),
  );
  // GitHub shows a title as text, except that a mention in it still notifies.
  const title = oneLine(terminalSafe(`Fix ${finding.path}: ${finding.title}`)).replaceAll('@', '＠');
  return ensureFixTask(host, { key: `${number}/${finding.id}`, title: truncate(title, 200), body, assignee, viewer });
}
