import { type Command, Option } from 'commander';
import { readNamedFile } from '../../core/files.js';
import { type LocalChange, type LocalRequest, openChange } from '../../index.js';
import type { Io } from './io.js';
import { configSource, modelAccess, type ResultOptions, readSarifFiles, type SettingsOptions } from './options.js';

export interface ChangeOptions {
  base?: string;
  head?: string;
  staged?: boolean;
  workingTree?: boolean;
  diff?: string;
}

export interface CacheOptions {
  cache?: boolean;
}

export function withChangeOptions(command: Command): Command {
  const diff = new Option('--diff <file>', 'a unified diff, or - for standard input');
  return command
    .option('--base <ref>', 'the branch that the change goes into; config and policy files come from it')
    .option('--head <ref>', 'the commit to review (default: HEAD)')
    .addOption(new Option('--staged', 'what the next commit would hold').conflicts('workingTree'))
    .option('--working-tree', 'uncommitted work, staged or not, new files included')
    .addOption(diff.conflicts(['base', 'head', 'staged', 'workingTree']));
}

export function withCacheOptions(command: Command): Command {
  return command
    .option('--cache', 'remember this review, and pay only for the patches that changed since the last')
    .option('--no-cache', 'neither read nor write the cache, whatever the config says');
}

/** Opens the change that the flags name, for as long as `use` takes. */
export async function withChange<Result>(
  options: ChangeOptions & CacheOptions & SettingsOptions & Partial<ResultOptions>,
  io: Io,
  use: (change: LocalChange, request: LocalRequest) => Promise<Result>,
): Promise<Result> {
  const { base, head, staged, workingTree, cache } = options;
  const { cwd, env } = io;
  const flags = { cwd, env, base, head, staged, workingTree, diff: await readDiff(options.diff, io) };
  const change = await openChange(flags);
  try {
    const [config, sarif] = await Promise.all([configSource(options, io), readSarifFiles(options, io)]);
    return await use(change, { cwd, access: modelAccess(options, io), config, sarif, cache: { flags, use: cache } });
  } finally {
    await change.close();
  }
}

async function readDiff(name: string | undefined, io: Io) {
  if (name === '-') return { name: 'standard input', bytes: await io.stdin() };
  return name === undefined ? undefined : readNamedFile(io.cwd, name, 'diff');
}
