import type { Config } from '../../config/schema.js';
import type { ChangedFile } from '../../core/change.js';
import { checkResultOf } from '../../core/check-result.js';
import type { Format, Report } from '../../core/report.js';
import { describeError } from '../../render/failure.js';
import { renderReport } from '../../render/format.js';
import { secretsOf } from '../../review/setup.js';
import { redactResult } from '../../secrets/redact.js';
import { EXIT, type Io } from './io.js';
import { type RecheckOptions, recheckFor } from './recheck.js';

export async function printResult(
  { report, config, files }: { report: Report; config: Config; files: readonly ChangedFile[] },
  options: RecheckOptions & { format: Format },
  io: Io,
): Promise<void> {
  const display = { files, knownSecrets: secretsOf(io), colour: io.colour, recheck: recheckFor(options) };
  const shown = await redactResult(report);
  io.print(await renderReport(shown, options.format, display));
  exitAfter(shown, config, io);
}

export function exitAfter(report: Report, config: Config, io: Io): void {
  const outcome = checkResultOf(report, config);
  if (outcome === 'uncovered') {
    io.warn(`Coverage is ${report.coverage}. ${report.gaps.join(' ')} To accept that, pass --fail-on-coverage never.`);
  }
  io.exitWith(EXIT[outcome]);
}

export async function printError(error: unknown, io: Io): Promise<void> {
  io.warn(await describeError(error, secretsOf(io)));
}
