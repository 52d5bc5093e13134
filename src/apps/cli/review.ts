import type { LocalChange } from '../../change/local.js';
import { openWorkingTree } from '../../change/working-tree.js';
import type { Config } from '../../config/schema.js';
import type { ChangedFile } from '../../core/change.js';
import { outcomeOf } from '../../core/check-result.js';
import type { Format, Report } from '../../core/report.js';
import { describeError } from '../../render/failure.js';
import { renderReport } from '../../render/format.js';
import type { ReviewRequest } from '../../review/request.js';
import { reviewChange } from '../../review/review.js';
import { cacheDirFor, connectModel, loadSettings, openSession, secretsAround, secretsOf } from '../../review/setup.js';
import { EXIT, type Io } from './io.js';
import { configSource, modelAccess, type ResultOptions, readSarifFiles, type SettingsOptions } from './options.js';

export async function review(change: LocalChange, options: SettingsOptions & ResultOptions, io: Io): Promise<void> {
  const request = await requestFor(change, options, io);
  const { config } = request.settings;
  const session = await connectModel(config, modelAccess(options, io), request.knownSecrets);
  const { report } = await reviewChange({ ...request, session });
  await printResult({ report, config, files: change.files }, options.format, io);
}

export async function preview(change: LocalChange, options: SettingsOptions, io: Io): Promise<void> {
  const { previewReview } = await import('../../review/preview.js');
  const request = await requestFor(change, options, io, true);
  const session = await openSession(request.settings.config, modelAccess(options, io), request.knownSecrets);
  io.print(await previewReview(request, session));
}

async function requestFor(
  change: LocalChange,
  options: SettingsOptions & Partial<ResultOptions>,
  io: Io,
  isPreview = false,
): Promise<ReviewRequest> {
  const [source, logs] = await Promise.all([configSource(options, io), readSarifFiles(options, io)]);
  const settings = await loadSettings({ ...source, trusted: change.trusted, change });
  // Finding the root and the secrets' values takes time, and a plain review has no use for either.
  const needsRoot = logs.length > 0 || settings.config.review.mode !== 'diff';
  const repeatsText = logs.length > 0 || settings.config.provider !== 'none' || isPreview;
  const root = needsRoot ? (await openWorkingTree(io)).root : io.cwd;
  return {
    change,
    settings,
    title: change.title,
    description: change.description,
    sarif: { logs, root },
    cacheDir: cacheDirFor(io.env, root),
    knownSecrets: repeatsText ? await secretsAround(change, secretsOf(io)) : secretsOf(io),
  };
}

export async function printResult(
  { report, config, files }: { report: Report; config: Config; files: readonly ChangedFile[] },
  format: Format,
  io: Io,
): Promise<void> {
  io.print(await renderReport(report, format, { files, knownSecrets: secretsOf(io), colour: io.colour }));
  const outcome = outcomeOf(report, config);
  if (outcome === 'uncovered') {
    io.warn(`Coverage is ${report.coverage}. ${report.gaps.join(' ')} To accept that, pass --fail-on-coverage never.`);
  }
  io.exitWith(EXIT[outcome]);
}

export async function printError(error: unknown, io: Io): Promise<void> {
  io.warn(await describeError(error, secretsOf(io)));
}
