import { type Command, InvalidArgumentError, Option } from 'commander';
import { PULL_REQUEST_NUMBER } from '../../core/conversation.js';
import { readNamedFile } from '../../core/files.js';
import { FORMATS, type Format } from '../../core/report.js';
import { HOST_NAMES, remoteReader } from '../../hosts/registry.js';
import { PROVIDER_NAMES } from '../../providers/registry.js';
import type { ModelAccess } from '../../review/setup.js';
import type { Io } from './io.js';

export interface SettingsOptions {
  config?: string;
  provider?: string;
  model?: string;
  baseUrl?: string;
  mode?: string;
  effort?: string;
}

export interface ResultOptions {
  format: Format;
  sarif?: string[];
  failOnCoverage?: string;
}

export interface HostFlags {
  repo?: string;
  host?: string;
  id?: string;
}

export const REPO_FLAG = [
  '--repo <owner/name>',
  'the repository (default: GITHUB_REPOSITORY, else the origin remote)',
] as const;

export const HOST_FLAG = ['--host <name>', `the kind of server: ${HOST_NAMES.join(', ')} (default: github)`] as const;

export function addCommand(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  ai-review ${example}`);
  return parent
    .command(usage)
    .description(description)
    .addHelpText('after', `\nExample${examples.length > 1 ? 's' : ''}:\n${lines.join('\n')}`);
}

export function withSettingsOptions(command: Command): Command {
  return command
    .option('--config <file>', 'read this config file instead of .ai-review.yml')
    .option('--provider <name>', `${PROVIDER_NAMES.join(', ')} or none; keys come from the environment`)
    .option('--model <name>', 'the model to ask')
    .option('--base-url <url>', "the provider's endpoint")
    .option('--mode <mode>', 'how much is seen: diff, context or deep')
    .option('--effort <level>', 'how hard the model thinks: none, minimal, low, medium, high, xhigh or max');
}

export function withResultOptions(command: Command): Command {
  return withSettingsOptions(command)
    .addOption(new Option('--format <format>', 'how to print the result').choices(FORMATS).default('text'))
    .option('--sarif <file>', "import another tool's results (repeatable)", (file, files: string[] = []) => [
      ...files,
      file,
    ])
    .option('--fail-on-coverage <level>', 'exit 2 when coverage is failed, also when it is partial, or never');
}

export function withHostFlags(command: Command): Command {
  return command
    .option(...REPO_FLAG)
    .option(...HOST_FLAG)
    .option('--id <id>', "the workflow's id input, where it has one");
}

export function pullRequestNumber(typed: string): number {
  if (!PULL_REQUEST_NUMBER.test(typed)) throw new InvalidArgumentError("Give the pull request's number, such as 42.");
  return Number(typed.replace('#', ''));
}

export async function configSource(options: SettingsOptions & Partial<ResultOptions> & { host?: string }, io: Io) {
  const { config, provider, model, mode, effort, failOnCoverage } = options;
  return {
    file: config === undefined ? undefined : await readNamedFile(io.cwd, config, 'config file'),
    readRemote: remoteReader(options.host, io.env),
    overrides: { provider, model, mode, effort, failOnCoverage },
  };
}

export function modelAccess({ baseUrl }: SettingsOptions, io: Io): ModelAccess {
  return { env: io.env, baseUrl, progress: io.progress };
}

export function readSarifFiles({ sarif = [] }: Partial<ResultOptions>, io: Io) {
  return Promise.all(sarif.map((name) => readNamedFile(io.cwd, name, 'SARIF file')));
}
