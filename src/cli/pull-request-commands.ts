import { type Command, Option } from 'commander';
import { UserError } from '../core/errors.js';
import { STATUSES, type Status } from '../core/report.js';
import { count } from '../core/text.js';
import { renderJson } from '../render/json.js';
import { renderFindingRows, renderMemoryRows } from '../render/rows.js';
import type { Io } from './io.js';
import {
  addCommand,
  configSource,
  modelAccess,
  pullRequestNumber,
  type ResultOptions,
  readSarifFiles,
  type SettingsOptions,
  withResultOptions,
} from './options.js';
import { printResult } from './review-commands.js';
import type { RepositoryOptions } from './target.js';

const REPO_FLAG = [
  '--repo <owner/name>',
  'the repository (default: GITHUB_REPOSITORY, else the origin remote)',
] as const;

// The GitHub client loads only for these commands.
const connect = async (options: RepositoryOptions, io: Io) => (await import('./target.js')).connect(options, io);
const manage = () => import('../pull-request/manage.js');

export function addPullRequestCommands(program: Command, io: Io): void {
  const command = (name: string, description: string, ...examples: string[]) =>
    addCommand(program, name, description, ...examples)
      .argument('<number>', 'the pull request', pullRequestNumber)
      .option(...REPO_FLAG)
      .option('--id <id>', "the workflow's id input, where it has one");

  withResultOptions(
    command(
      'review-pr',
      'review a pull request, with GITHUB_TOKEN or GH_TOKEN',
      'review-pr 42 --repo acme/shop --post',
    ),
  )
    .option('--post', 'publish the review; without it nothing is written')
    .action((number, options) => reviewPr(number, options, io));

  command('findings', "list a pull request's findings", 'findings 42 --status open')
    .addOption(new Option('--status <status>', 'only these').choices(STATUSES))
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(async (number: number, options: RepositoryOptions & { status?: Status; format: string }) => {
      const all = await (await manage()).listFindings({ ...(await connect(options, io)), number });
      const findings = all.filter(({ status }) => !options.status || status === options.status);
      io.print(options.format === 'json' ? renderJson(findings) : renderFindingRows(findings));
    });

  command('dismiss', 'dismiss a finding, or accept it as right', 'dismiss 42 3fa91c --note "the input is a constant"')
    .argument('<id>', 'the finding')
    .option('--note <text>', 'why; a blocker needs one', '')
    .option('--accept', 'record that the finding is right instead; it stays open')
    .action(async (number: number, id: string, options: RepositoryOptions & { note: string; accept?: boolean }) => {
      const target = { ...(await connect(options, io)), number };
      io.print(
        await (await manage()).giveCommand(
          target,
          options.accept ? 'accept' : 'dismiss',
          id.toLowerCase(),
          options.note,
        ),
      );
    });

  command('autofix', 'turn a finding into an issue', 'autofix 42 3fa91c --assign octocat')
    .argument('<id>', 'the finding')
    .option('--assign <login>', 'a person or a bot to assign it to')
    .action(async (number: number, id: string, options: RepositoryOptions & { assign?: string }) => {
      const target = { ...(await connect(options, io)), number };
      const task = await (await manage()).requestFix(target, io.env, id.toLowerCase(), options.assign);
      if (task.warning) io.warn(task.warning);
      io.print(`${task.created ? 'Opened' : 'Already open as'} #${task.number}: ${task.url}`);
    });

  addMemoryCommands(program, io);
}

async function reviewPr(
  number: number,
  options: RepositoryOptions & SettingsOptions & ResultOptions & { post?: boolean },
  io: Io,
): Promise<void> {
  const target = await connect(options, io);
  if (options.post && !target.token) throw new UserError('--post takes a token. Set GITHUB_TOKEN or GH_TOKEN.');
  const { file, overrides } = await configSource(options, io);
  const { reviewPullRequest } = await import('../pull-request/run.js');
  const result = await reviewPullRequest({
    ...target,
    number,
    onlooker: !options.post,
    access: modelAccess(options, io),
    config: { file, overrides: { ...overrides, logOnly: !options.post } },
    sarif: { logs: await readSarifFiles(options, io), root: io.cwd },
    workspace: io.cwd,
    warn: io.warn,
  });
  await printResult(result, options.format, io);
  if (result.readOnly) throw result.readOnly;
}

function addMemoryCommands(program: Command, io: Io): void {
  const memory = addCommand(program, 'memory', 'read or prune the team memory', 'memory list --repo acme/shop');
  const open = async (options: RepositoryOptions) => {
    const [{ github }, store, { readViewer }] = await Promise.all([
      connect(options, io),
      import('../memory/store.js'),
      import('../github/identity.js'),
    ]);
    const viewer = await readViewer(github);
    return {
      entries: async () => (await store.readMemory(github, viewer)).entries,
      remove: (keys: string[] | 'all') => store.deleteMemory(github, viewer, keys),
    };
  };
  addCommand(memory, 'list', 'list the entries', 'memory list --repo acme/shop')
    .option(...REPO_FLAG)
    .action(async (options) => io.print(renderMemoryRows(await (await open(options)).entries())));
  addCommand(memory, 'export', 'print the entries as JSON', 'memory export > memory.json')
    .option(...REPO_FLAG)
    .action(async (options) => io.print(renderJson({ version: 1, entries: await (await open(options)).entries() })));
  addCommand(
    memory,
    'delete',
    'delete entries',
    'memory delete 5c0e71ab',
    'memory delete no-inner-html',
    'memory delete --all',
  )
    .argument('[keys...]', 'the keys that `memory list` shows, or rule ids')
    .option('--all', 'delete every entry')
    .option(...REPO_FLAG)
    .action(async (names: string[], options: RepositoryOptions & { all?: boolean }) => {
      if (names.length === 0 && !options.all)
        throw new UserError('Name the entries or rules to delete, or pass --all.');
      const { entries, remove } = await open(options);
      const known = await entries();
      const keysOf = (name: string) => known.filter(({ rule }) => rule === name).map(({ key }) => key);
      const keys = names.flatMap((name) => (keysOf(name).length > 0 ? keysOf(name) : [name]));
      io.print(`Deleted ${count((await remove(options.all ? 'all' : keys)).length, 'entry', 'entries')}.`);
    });
}
