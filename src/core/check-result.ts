import type { Report } from './report.js';

export type CheckResult = 'pass' | 'blocked' | 'uncovered';

/** What a required check should say. */
export function checkResultOf(report: Report, config: { failOnCoverage: 'failed' | 'partial' | 'never' }): CheckResult {
  if (report.findings.some((finding) => finding.blocking)) return 'blocked';
  const failing = { failed: ['failed'], partial: ['failed', 'partial'], never: [] as string[] }[config.failOnCoverage];
  return failing.includes(report.coverage) && !report.override ? 'uncovered' : 'pass';
}
