import { type Command, Option } from 'commander';
import { readNamedFile } from '../../core/files.js';
import { openChange } from '../../index.js';
import type { Io } from './io.js';
import {
  addCommand,
  type ResultOptions,
  type SettingsOptions,
  withResultOptions,
  withSettingsOptions,
} from './options.js';
import { preview, review } from './review.js';

interface ChangeOptions extends SettingsOptions {
  base?: string;
  head?: string;
  staged?: boolean;
  workingTree?: boolean;
  diff?: string;
}

export function addReviewCommands(program: Command, io: Io): void {
  const reviewCommand = addCommand(
    program,
    'review',
    'review this branch with its uncommitted work, or the change that the flags name',
    'review',
    'review --base main --format json',
    'review --staged',
    'review --diff change.patch --provider anthropic',
  );
  withResultOptions(withChangeOptions(reviewCommand)).action((options: ChangeOptions & ResultOptions) =>
    withChange(review, options, io),
  );

  const context = addCommand(
    program,
    'context',
    'print what a review would send to the model, and its size, sending nothing',
    'context --base main --mode context',
  );
  withSettingsOptions(withChangeOptions(context)).action((options: ChangeOptions & ResultOptions) =>
    withChange(preview, options, io),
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

async function withChange(handler: typeof review, options: ChangeOptions & ResultOptions, io: Io): Promise<void> {
  const { diff, base, head, staged, workingTree } = options;
  const { cwd, env } = io;
  const change = await openChange({ cwd, env, base, head, staged, workingTree, diff: await readDiff(diff, io) });
  await handler(change, options, io).finally(change.close);
}

async function readDiff(name: string | undefined, io: Io) {
  if (name === '-') return { name: 'standard input', bytes: await io.stdin() };
  return name === undefined ? undefined : readNamedFile(io.cwd, name, 'diff');
}
