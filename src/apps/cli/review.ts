import type { Config } from '../../config/schema.js';
import type { ChangedFile } from '../../core/change.js';
import { checkResultOf } from '../../core/check-result.js';
import type { Format, Report } from '../../core/report.js';
import { type LocalChange, type LocalRequest, previewChange, reviewChange } from '../../index.js';
import { describeError } from '../../render/failure.js';
import { renderReport } from '../../render/format.js';
import { secretsOf } from '../../review/setup.js';
import { EXIT, type Io } from './io.js';
import { configSource, modelAccess, type ResultOptions, readSarifFiles, type SettingsOptions } from './options.js';

export async function review(change: LocalChange, options: SettingsOptions & ResultOptions, io: Io): Promise<void> {
  await printResult(await reviewChange(change, await requestFor(options, io)), options.format, io);
}

export async function preview(change: LocalChange, options: SettingsOptions, io: Io): Promise<void> {
  io.print(await previewChange(change, await requestFor(options, io)));
}

async function requestFor(options: SettingsOptions & Partial<ResultOptions>, io: Io): Promise<LocalRequest> {
  const [config, sarif] = await Promise.all([configSource(options, io), readSarifFiles(options, io)]);
  return { cwd: io.cwd, access: modelAccess(options, io), config, sarif };
}

export async function printResult(
  { report, config, files }: { report: Report; config: Config; files: readonly ChangedFile[] },
  format: Format,
  io: Io,
): Promise<void> {
  io.print(await renderReport(report, format, { files, knownSecrets: secretsOf(io), colour: io.colour }));
  const outcome = checkResultOf(report, config);
  if (outcome === 'uncovered') {
    io.warn(`Coverage is ${report.coverage}. ${report.gaps.join(' ')} To accept that, pass --fail-on-coverage never.`);
  }
  io.exitWith(EXIT[outcome]);
}

export async function printError(error: unknown, io: Io): Promise<void> {
  io.warn(await describeError(error, secretsOf(io)));
}
