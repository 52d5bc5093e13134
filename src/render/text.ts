import picocolors from 'picocolors';
import type { ChangedFile } from '../core/change.js';
import { groupBy } from '../core/collections.js';
import { compareSeverity, type Place, SEVERITIES } from '../core/finding.js';
import { terminalSafe } from '../core/plain-text.js';
import type { Report, ReportedFile, ReportedFinding } from '../core/report.js';
import { count } from '../core/text.js';
import { codeFrames, type FrameLine } from './code-frame.js';
import { footerParts } from './footer.js';
import { unplacedHeadline } from './headline.js';

type Colours = ReturnType<typeof picocolors.createColors>;

const SEVERITY_COLOURS = { critical: 'red', major: 'red', minor: 'yellow', info: 'cyan' } as const;
const MAX_SKIPPED_NAMED = 5;

/** The report for a terminal. `files` are already redacted. */
export function renderText(report: Report, files: readonly ChangedFile[], { colour }: { colour: boolean }): string {
  const colours = picocolors.createColors(colour);
  const open = report.findings
    .filter((finding) => finding.status === 'open')
    .sort((a, b) => compareSeverity(a.severity, b.severity));
  const blocks = [
    [verdict(report, open, colours) + limitOf(report), ...prose(report.model?.summary ?? '')],
    ...findingBlocks(open, codeFrames(files, report.findings), colours),
    ...sections(report).map(([heading, lines]) => section(heading, lines, colours)),
    [colours.dim(safeLine(footer(report)))],
  ].filter((lines) => lines.length > 0);
  return `${blocks.map((lines) => lines.join('\n')).join(blocks.length > 2 ? '\n\n' : '\n')}\n`;
}

function verdict(report: Report, open: ReportedFinding[], { bold, green, red, yellow }: Colours): string {
  const bySeverity = groupBy(open, (finding) => finding.severity);
  const amounts = SEVERITIES.flatMap((severity) => {
    const amount = bySeverity.get(severity)?.length;
    return amount ? [`${amount} ${severity}`] : [];
  });
  const found = open.length > 0 ? `${count(open.length, 'finding')} (${amounts.join(', ')})` : undefined;
  const gap = { complete: '', partial: 'Partial review', failed: 'Not reviewed by the model' }[report.coverage];

  if (open.some((finding) => finding.blocking)) return bold(red(`✖ Changes requested: ${found}${gap && `. ${gap}`}`));
  if (gap) return bold(yellow(`! ${gap}: ${found ? `${found} in the checks that ran` : 'see what is missing below'}`));
  if (!found && report.unplaced.length > 0) return bold(yellow(`! ${unplacedHeadline(report)}`));
  if (report.files.length + report.findings.length === 0) return bold('Nothing to review: the change is empty');
  if (!found && report.files.every(isSkipped)) return bold('Nothing reviewed: every changed file is skipped');
  if (report.decision === 'APPROVE') return bold(green(`✔ Auto-approved${found ? `, with ${found}` : ''}`));
  return bold(green(found ? `✔ Nothing blocks: ${found}` : '✔ No findings'));
}

function limitOf({ paths }: Report): string {
  return paths ? safeLine(` in ${paths.join(', ')}`) : '';
}

function findingBlocks(open: ReportedFinding[], frameOf: (finding: ReportedFinding) => FrameLine[], colours: Colours) {
  const explained = new Set<string>();
  return open.map((finding) => {
    const paint = colours[SEVERITY_COLOURS[finding.severity]];
    const where = `${place(finding)}${finding.side === 'LEFT' ? ' (removed code)' : ''}`;
    const label = safeLine(`${finding.rule} [${finding.id}]`);
    // A rule gives the same advice each time it fires.
    const body = explained.has(finding.body) ? '' : finding.body;
    explained.add(finding.body);
    const details = [
      ...frame(frameOf(finding), paint, colours),
      ...prose(body),
      ...prose(finding.failure ? `Failure: ${finding.failure}` : ''),
      ...(finding.evidence ?? []).map((evidence) => `See ${safeLine(place(evidence))}`),
      ...(finding.fix === '' ? ['Proposed fix: delete the line.'] : []),
      ...(finding.fix ? ['Proposed fix:', ...indent(prose(finding.fix))] : []),
    ];
    // Our own word comes first, since a workflow command can only start a line.
    const heading = `${paint(finding.severity)}  ${colours.bold(safeLine(where))}  ${colours.dim(label)}`;
    return [heading, ...indent([colours.bold(safeLine(finding.title)), ...details])];
  });
}

function frame(lines: FrameLine[], paint: (text: string) => string, { dim }: Colours): string[] {
  const width = String(lines.at(-1)?.number).length;
  return lines.map(({ number, text, marked }) => {
    const row = safeLine(`${String(number).padStart(width)} | ${text}`);
    return marked ? `${paint('>')} ${row}` : dim(`  ${row}`);
  });
}

function sections(report: Report): [heading: string, lines: string[]][] {
  const uncovered = report.files.filter((file) => file.uncovered);
  const skipped = report.files.filter((file) => isSkipped(file) && !file.uncovered);
  const closed = report.findings.filter((finding) => finding.status !== 'open');
  const override = report.override ? [`${report.override.by} let it pass unreviewed: ${report.override.reason}`] : [];
  return [
    [
      'Claims with no place in the diff',
      report.unplaced.flatMap((claim) => [
        `${at(claim)}${claim.title} (${claim.severity}; ${claim.reason})`,
        ...(claim.body ? [`  ${claim.body}`] : []),
      ]),
    ],
    [
      'Open questions',
      report.questions.flatMap((asked) => [
        at(asked) + asked.question,
        ...(asked.check ? [`  To settle it: ${asked.check}`] : []),
      ]),
    ],
    ['Not covered', [...report.gaps, ...byReason(uncovered, Infinity), ...override]],
    ['Approval withheld', report.withheld],
    ['Closed', closed.map(closedLine)],
    ['Silenced by a comment', report.silenced.map((use) => `${place(use)} ${use.rule}: ${use.reason}`)],
    ['Muted by team memory', report.muted.map((muted) => `${muted.rule}: ${count(muted.count, 'finding')}`)],
    ['Skipped', byReason(skipped, MAX_SKIPPED_NAMED)],
    ['Notes', report.notes],
  ];
}

function section(heading: string, lines: string[], { bold }: Colours): string[] {
  return lines.length > 0 ? [bold(heading), ...indent(lines.map(safeLine))] : [];
}

function byReason(files: ReportedFile[], maxNamed: number): string[] {
  return [...groupBy(files, (file) => file.reason ?? file.status)].map(([reason, group]) => {
    const named = group.slice(0, maxNamed).map((file) => file.path);
    const rest = group.length - named.length;
    return `${reason}: ${named.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
  });
}

function closedLine(finding: ReportedFinding): string {
  const { dismissal } = finding;
  const how = dismissal ? `dismissed by ${dismissal.by}${dismissal.note && `: ${dismissal.note}`}` : finding.status;
  return `${place(finding)} ${finding.title} [${finding.id}], ${how}`;
}

function footer(report: Report): string {
  const { files, dropped, demoted } = report;
  return [
    `${count(files.filter((file) => !isSkipped(file)).length, 'file')} checked`,
    ...footerParts(report),
    dropped.length > 0 && `${count(dropped.length, 'claim')} dropped`,
    demoted.length > 0 && `${count(demoted.length, 'claim')} demoted`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function isSkipped(file: ReportedFile): boolean {
  return file.status === 'skipped';
}

function place({ path, line }: Place): string {
  return `${path}:${line}`;
}

/** The model may leave out a remark's line, or its file. */
function at({ path, line }: Place): string {
  return path && `${path}${line > 0 ? `:${line}` : ''} `;
}

function safeLine(text: string): string {
  return terminalSafe(text.replace(/[\r\n]+/g, ' '));
}

function prose(text: string): string[] {
  return text.trim() === '' ? [] : terminalSafe(text.trimEnd()).split('\n');
}

function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
