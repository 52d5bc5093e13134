import type { Config } from '../config/schema.js';
import type { Report } from './report.js';

export type Outcome = 'pass' | 'blocked' | 'uncovered';

/** What a required check should say. */
export function outcomeOf(report: Report, config: Pick<Config, 'failOnCoverage'>): Outcome {
  if (report.findings.some((finding) => finding.blocking)) return 'blocked';
  const failing = { failed: ['failed'], partial: ['failed', 'partial'], never: [] as string[] }[config.failOnCoverage];
  return failing.includes(report.coverage) && !report.override ? 'uncovered' : 'pass';
}
