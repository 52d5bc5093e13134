import { codeSpan } from '../core/plain-text.js';
import type { ReportedFinding } from '../core/report.js';
import { count, paragraphs } from '../core/text.js';
import { agentBlock } from './agent.js';
import {
  type BlobUrl,
  closingNote,
  collapsed,
  dismissCommand,
  evidenceLinks,
  explanation,
  severityLabel,
  titleOf,
} from './finding.js';
import type { FindingGroup } from './finding-list.js';

/** The first comment of a thread, without its marker. It is written again whenever a finding's status changes. */
export function renderInlineComment(group: FindingGroup, blobUrl: BlobUrl, { suggest = true } = {}): string {
  const open = group.filter((finding) => finding.status === 'open');
  const lead = open[0] ?? group[0];
  const text = paragraphs(
    explanation(lead, { suggest: suggest && open.length > 0 }),
    evidenceLinks(lead, blobUrl),
    group.length > 1 && `Found on ${count(group.length, 'line')} of this file:`,
    group.length > 1 && group.map((finding) => occurrence(finding, lead)).join('\n'),
  );
  const title = titleOf(lead);
  if (open.length === 0) {
    const closed = group.find((finding) => finding.status === 'dismissed') ?? lead;
    const icon = closed.status === 'fixed' ? '✅' : '☑️';
    return paragraphs(
      `${icon} ${closingNote(closed)}`,
      collapsed(`${lead.severity} · ${lead.id}`, paragraphs(title, text)),
    );
  }
  const command = group.length > 1 ? '/ai-review dismiss <reason>' : dismissCommand(lead.id);
  const footer = [
    codeSpan(lead.rule),
    lead.blocking
      ? `blocks the merge until it is fixed; if it is wrong, somebody with write access can reply \`${command}\``
      : `does not block · id \`${lead.id}\``,
  ];
  return paragraphs(
    `${severityLabel(lead.severity)} · ${title}`,
    text,
    agentBlock(open),
    `<sub>${footer.join(' · ')}</sub>`,
  );
}

function occurrence(finding: ReportedFinding, lead: ReportedFinding): string {
  const parts = [
    `line ${finding.line}`,
    `\`${finding.id}\``,
    finding.title !== lead.title && titleOf(finding, 120),
    finding.status !== 'open' && closingNote(finding),
  ];
  return `- ${parts.filter(Boolean).join(' · ')}`;
}
