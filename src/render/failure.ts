import type { Config } from '../config/schema.js';
import { checkResultOf } from '../core/check-result.js';
import { messageOf, UserError } from '../core/errors.js';
import { terminalSafe } from '../core/plain-text.js';
import type { Report } from '../core/report.js';
import { count } from '../core/text.js';
import { redact } from '../secrets/redact.js';

/** One line for a run that could not finish. */
export async function describeError(error: unknown, knownSecrets: readonly string[]): Promise<string> {
  const message =
    error instanceof UserError ? error.message : `Unexpected error: ${messageOf(error)}. Please report it as a bug.`;
  return terminalSafe(await redact(message, knownSecrets)).replace(/\s*\n\s*/g, ' ');
}

/** Why a pull request's check fails and the way out, or undefined when it passes. */
export function describeFailure(report: Report, config: Config): string | undefined {
  const outcome = checkResultOf(report, config);
  if (outcome === 'pass') return undefined;
  if (outcome === 'blocked') {
    const ids = report.findings.filter(({ blocking }) => blocking).map(({ id }) => id);
    return (
      `${count(ids.length, 'blocking finding')}. Push a fix or, if a finding is wrong, have somebody with write ` +
      `access comment: /ai-review dismiss ${ids.length === 1 ? ids[0] : '<id>'} <reason>`
    );
  }
  return terminalSafe(
    `Coverage is ${report.coverage}. ${report.gaps.join(' ')} Then re-run this job. To pass this commit as not reviewed, ` +
      `have somebody with write access comment: /ai-review override ${report.head?.slice(0, 12)} <reason>`,
  );
}
