import { isSecret, type Place, type Severity } from '../core/finding.js';
import { codeBlock, codeSpan } from '../core/plain-text.js';
import type { ClosingReason, ReportedFinding } from '../core/report.js';
import { oneLine, paragraphs } from '../core/text.js';
import { inertLine, inertMarkdown, inertPlainText } from './markdown/inert.js';

const MAX_FIX_LENGTH = 4000;
const ICONS: Record<Severity, string> = { critical: '🛑', major: '🔴', minor: '🟡', info: '🔵' };

/** Where files of the reviewed commit can be seen, such as https://github.com/o/r/blob/SHA. */
export type BlobUrl = string | undefined;

export function severityLabel(severity: Severity): string {
  return `${ICONS[severity]} **${severity}**`;
}

export function placeLink({ path, line }: Place, blobUrl: BlobUrl): string {
  const label = codeSpan(`${path}:${line}`);
  if (!blobUrl) return label;
  const escaped = encodeURIComponent(path.replace(/\p{Surrogate}/gu, '')).replaceAll('%2F', '/');
  return `[${label}](${blobUrl}/${escaped.replaceAll('(', '%28').replaceAll(')', '%29')}#L${line})`;
}

/** Removed and closed code is not at the head, so it gets no link. */
export function findingPlace(finding: ReportedFinding, blobUrl: BlobUrl): string {
  return placeLink(finding, finding.status === 'open' && finding.side === 'RIGHT' ? blobUrl : undefined);
}

/** An imported tool writes plain text, in which `*args` starts no emphasis. */
export function titleOf({ source, title }: ReportedFinding, maxLength = 300): string {
  return source === 'sarif' ? inertPlainText(oneLine(title), maxLength) : inertLine(title, maxLength);
}

export function bodyOf({ source, body }: ReportedFinding): string {
  return source === 'sarif' ? inertPlainText(body) : inertMarkdown(body);
}

export function dismissCommand(id: string): string {
  return `/ai-review dismiss ${id} <reason>`;
}

/** Why the finding matters and what to do. Only a fix that was checked may be offered for commit. */
export function explanation(finding: ReportedFinding, { suggest = false } = {}): string {
  const { failure, fix } = finding;
  const showsFix = fix !== undefined && fix.length <= MAX_FIX_LENGTH;
  const block = showsFix && codeBlock(fix);
  // A suggestion is committed as it stands, so one that had to be made safe is only shown.
  const isExact = showsFix && (fix === '' || block.toString().includes(`\n${fix}\n`));
  return paragraphs(
    bodyOf(finding),
    failure && `**How it fails:** ${inertLine(failure, 1000)}`,
    showsFix && suggest && finding.committable && isExact
      ? codeBlock(fix, 'suggestion').replace(/\n\n(`+)$/, fix === '' ? '\n$1' : '$&')
      : fix && block && `**Proposed fix:**\n\n${block}`,
  );
}

export function evidenceLinks({ evidence = [] }: ReportedFinding, blobUrl: BlobUrl): string | undefined {
  const links = evidence.slice(0, 10).map((place) => placeLink(place, blobUrl));
  return links.length > 0 ? `See ${links.join(', ')}` : undefined;
}

const FIXED_BECAUSE: Partial<Record<ClosingReason, string>> = {
  'code-gone': 'Fixed: the code was changed or removed.',
  'not-reported': 'Fixed: the new code was checked, and the problem is gone.',
  'fixed-elsewhere': 'Fixed by a change elsewhere in this pull request.',
};

/** Why a finding is no longer open. */
export function closingNote(finding: ReportedFinding): string {
  const { dismissal, closedBecause } = finding;
  if (closedBecause === 'silenced') return 'Silenced by an `ai-review-ignore` comment. The code is not fixed.';
  if (closedBecause === 'settings') return "No longer checked: the base branch's settings now exempt this code.";
  if (dismissal) return `Dismissed by ${codeSpan(dismissal.by)}${dismissal.note && `: ${inertLine(dismissal.note)}`}`;
  if (isSecret(finding)) return 'Fixed. Git history still holds the secret, so rotate it.';
  return (closedBecause && FIXED_BECAUSE[closedBecause]) ?? 'Fixed';
}

/** `label` is the product's own text. */
export function collapsed(label: string, content: string): string {
  return `<details><summary>${label}</summary>\n\n${content}\n\n</details>`;
}
