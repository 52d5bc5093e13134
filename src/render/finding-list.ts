import { groupBy } from '../core/collections.js';
import { codeSpan } from '../core/plain-text.js';
import type { ReportedFinding } from '../core/report.js';
import { count, paragraphs } from '../core/text.js';
import {
  type BlobUrl,
  closingNote,
  dismissCommand,
  evidenceLinks,
  explanation,
  findingPlace,
  severityLabel,
  titleOf,
} from './finding.js';

const MIN_GROUP = 3;
const MAX_NAMED_IN_GROUP = 20;

export type FindingGroup = [ReportedFinding, ...ReportedFinding[]];

/** One rule that fires many times in a file is one thing to read. Each finding keeps its own id and status. */
export function groupRepeats(findings: readonly ReportedFinding[]): FindingGroup[] {
  const keyOf = ({ source, id, path, rule, severity, status, evidence }: ReportedFinding) =>
    source === 'model' || evidence?.length ? id : JSON.stringify([path, rule, severity, status]);
  return [...groupBy(findings, keyOf).values()].flatMap((group) =>
    group.length >= MIN_GROUP ? [group as FindingGroup] : group.map((finding): FindingGroup => [finding]),
  );
}

/** At most `limit` items, then a count of the rest. */
export function bulletList<Item>(items: readonly Item[], limit: number, render: (item: Item) => string): string {
  const shown = items.slice(0, limit).map((item) => `- ${render(item).replace(/\n(?=.)/g, '\n  ')}`);
  const rest = items.length - shown.length;
  return [...shown, ...(rest > 0 ? [`- … and ${rest} more, in the JSON report`] : [])].join('\n');
}

export interface ListStyle {
  blobUrl: BlobUrl;
  limit: number;
  /** Whether this finding's text stands nowhere else, so that the list has to give it. */
  explains(finding: ReportedFinding): boolean;
  /** Whether the reader can answer with a command. */
  commands: boolean;
}

export function findingList(findings: readonly ReportedFinding[], style: ListStyle): string {
  return bulletList(groupRepeats(findings), style.limit, (group) => listItem(group, style));
}

function listItem([first, ...others]: FindingGroup, { blobUrl, explains, commands }: ListStyle): string {
  const needsCommand = commands && first.blocking;
  const heading = [
    `${severityLabel(first.severity)} ${titleOf(first)}`,
    findingPlace(first, blobUrl),
    codeSpan(first.rule),
    `\`${needsCommand ? dismissCommand(first.id) : first.id}\``,
    first.status !== 'open' && closingNote(first),
  ];
  const named = others.slice(0, MAX_NAMED_IN_GROUP).map(({ line, id }) => `${line} (\`${id}\`)`);
  const more = others.length > named.length ? ', …' : '';
  return paragraphs(
    heading.filter(Boolean).join(' · ') +
      (others.length > 0 ? `\nAlso on ${count(others.length, 'other line')}: ${named.join(', ')}${more}` : ''),
    ...(first.status === 'open' && explains(first) ? [explanation(first), evidenceLinks(first, blobUrl)] : []),
  );
}

/** The longest rendering that fits, trying ever shorter lists. */
export function withinLength(maxLength: number, render: (limit: number) => string): string {
  let text = '';
  for (const limit of [1000, 300, 100, 50, 20, 10, 3, 0]) {
    text = render(limit);
    if (text.length <= maxLength) break;
  }
  return text;
}
