import { type Command, Option } from 'commander';
import { openDiffChange } from '../change/diff-file.js';
import { type LocalChange, openLocalChange } from '../change/local.js';
import { openWorkingTree } from '../change/working-tree.js';
import type { Config } from '../config/schema.js';
import type { ChangedFile } from '../core/change.js';
import { readNamedFile } from '../core/files.js';
import type { Report } from '../core/report.js';
import { outcomeOf } from '../decide/outcome.js';
import type { ReviewRequest } from '../pipeline/request.js';
import { reviewChange } from '../pipeline/review.js';
import { cacheDirFor, connectModel, loadSettings, openSession, secretsAround, secretsOf } from '../pipeline/setup.js';
import { type Format, renderReport } from '../render/format.js';
import { EXIT, type Io } from './io.js';
import {
  addCommand,
  configSource,
  modelAccess,
  type ResultOptions,
  readSarifFiles,
  type SettingsOptions,
  withResultOptions,
  withSettingsOptions,
} from './options.js';

interface ChangeOptions extends SettingsOptions {
  base?: string;
  head?: string;
  staged?: boolean;
  workingTree?: boolean;
  diff?: string;
}

export function addReviewCommands(program: Command, io: Io): void {
  const review = addCommand(
    program,
    'review',
    'review this branch with its uncommitted work, or the change that the flags name',
    'review',
    'review --base main --format json',
    'review --staged',
    'review --diff change.patch --provider anthropic',
  );
  withResultOptions(withChangeOptions(review)).action((options: ChangeOptions & ResultOptions) =>
    withRequest(options, io, async (request) => {
      const { config } = request.settings;
      const session = await connectModel(config, modelAccess(options, io), request.knownSecrets);
      const { report } = await reviewChange({ ...request, session });
      await printResult({ report, config, files: request.change.files }, options.format, io);
    }),
  );

  const context = addCommand(
    program,
    'context',
    'print what a review would send to the model, and its size, sending nothing',
    'context --base main --mode context',
  );
  withSettingsOptions(withChangeOptions(context)).action((options: ChangeOptions) =>
    withRequest(options, io, async (request) => {
      const { previewReview } = await import('../pipeline/preview.js');
      const knownSecrets = await secretsAround(request.change, secretsOf(io));
      const session = await openSession(request.settings.config, modelAccess(options, io), knownSecrets);
      io.print(await previewReview({ ...request, knownSecrets }, session));
    }),
  );
}

function withChangeOptions(command: Command): Command {
  const diff = new Option('--diff <file>', 'a unified diff, or - for standard input');
  return command
    .option('--base <ref>', 'the branch that the change goes into; config and policy files come from it')
    .option('--head <ref>', 'the commit to review (default: HEAD)')
    .addOption(new Option('--staged', 'what the next commit would hold').conflicts('workingTree'))
    .option('--working-tree', 'uncommitted work, staged or not, new files included')
    .addOption(diff.conflicts(['base', 'head', 'staged', 'workingTree']));
}

async function withRequest(
  options: ChangeOptions & Partial<ResultOptions>,
  io: Io,
  use: (request: ReviewRequest) => Promise<void>,
): Promise<void> {
  const [source, logs] = await Promise.all([configSource(options, io), readSarifFiles(options, io)]);
  const change = await openChange(options, io);
  try {
    const settings = await loadSettings({ ...source, trusted: change.trusted, change });
    // It takes a process to find the root, and a plain review has no use for it.
    const needsRoot = logs.length > 0 || settings.config.review.mode !== 'diff';
    const root = needsRoot ? (await openWorkingTree(io)).root : io.cwd;
    const repeatsText = logs.length > 0 || settings.config.provider !== 'none';
    await use({
      change,
      settings,
      title: change.title,
      description: change.description,
      sarif: { logs, root },
      cacheDir: cacheDirFor(io.env, root),
      knownSecrets: repeatsText ? await secretsAround(change, secretsOf(io)) : secretsOf(io),
    });
  } finally {
    await change.close();
  }
}

async function openChange({ diff, base, head, staged, workingTree }: ChangeOptions, io: Io): Promise<LocalChange> {
  const { cwd, env } = io;
  if (diff === undefined) return openLocalChange({ cwd, env, base, head, staged, workingTree });
  const file =
    diff === '-' ? { name: 'standard input', bytes: await io.stdin() } : await readNamedFile(cwd, diff, 'diff');
  return { ...(await openDiffChange({ cwd, env, ...file })), title: '', description: '' };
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
