import { RULES } from '../analyzers/rules/registry.js';
import { unique } from '../core/collections.js';
import { compareSeverity, familyOf, type Severity } from '../core/finding.js';
import { terminalSafe } from '../core/plain-text.js';
import type { Report, ReportedFinding } from '../core/report.js';
import { digest } from '../core/text.js';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const LEVELS: Record<Severity, string> = { critical: 'error', major: 'error', minor: 'warning', info: 'note' };
/** GitHub code scanning refuses a run with more. */
const MOST_RESULTS = 25_000;

/** The open findings as a SARIF 2.1.0 log. */
export function renderSarif(report: Report): string {
  const findings = report.findings
    .filter((finding) => finding.status === 'open')
    .sort((a, b) => compareSeverity(a.severity, b.severity))
    .slice(0, MOST_RESULTS);
  const ruleIds = unique(findings.map((finding) => finding.rule));
  const run = {
    tool: { driver: { name: 'ai-review', rules: ruleIds.map(describeRule) } },
    // No results must not read as "clean" when nothing was reviewed.
    invocations: [
      {
        executionSuccessful: report.coverage !== 'failed',
        toolExecutionNotifications: [
          ...report.gaps.map((gap) => ({ level: 'warning', message: plainMessage(gap) })),
          ...(report.paths ? [{ level: 'note', message: plainMessage(`Limited to ${report.paths.join(', ')}.`) }] : []),
        ],
      },
    ],
    results: findings.map((finding) => toResult(finding, ruleIds.indexOf(finding.rule))),
    properties: { decision: report.decision, coverage: report.coverage },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}

function describeRule(id: string): object {
  const doc = RULES.find((rule) => rule.id === familyOf(id));
  if (!doc) {
    // Code scanning wants these of every rule.
    const about = { text: `Findings of the kind "${terminalSafe(id)}", as ai-review reports them.` };
    const help = { text: "Each result's message says what is wrong and what to do about it." };
    return { id, shortDescription: { text: id }, fullDescription: about, help };
  }
  return {
    id,
    shortDescription: { text: doc.title },
    fullDescription: { text: doc.rationale },
    help: { text: doc.advice, markdown: doc.advice },
  };
}

function toResult(finding: ReportedFinding, ruleIndex: number): object {
  const { id, rule, source, severity, blocking, path, line, endLine, side } = finding;
  // SARIF knows only the files after the change.
  const isRemoved = side === 'LEFT';
  const region = isRemoved ? { startLine: 1 } : { startLine: line, endLine };
  const removedAt = isRemoved && `This is about line ${line} before the change, which removed it.`;
  const uri = path.split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: rule,
    ruleIndex,
    level: LEVELS[severity],
    message: plainMessage([finding.title, finding.failure, finding.body, removedAt].filter(Boolean).join('\n\n')),
    locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } }],
    fingerprints: { 'aiReviewId/v1': id },
    // Code scanning matches alerts across commits by this key alone, and fills it in only from a checkout.
    partialFingerprints: { 'aiReviewId/v1': id, primaryLocationLineHash: `${digest([rule, id], 16)}:1` },
    properties: { severity, source, blocking },
  };
}

/** Even in SARIF's plain text, `[words](target)` is a link. */
function plainMessage(text: string): { text: string } {
  return { text: terminalSafe(text).replaceAll('](', '] (') };
}
