import { type Command, Option } from 'commander';
import { STATUSES } from '../../../core/report.js';
import type { Io } from '../io.js';
import { addCommand, HOST_FLAG, pullRequestNumber, REPO_FLAG, withHostFlags, withResultOptions } from '../options.js';

const handlers = () => import('../pull-request.js');

export function addPullRequestCommands(program: Command, io: Io): void {
  const command = (name: string, description: string, ...examples: string[]) =>
    withHostFlags(addCommand(program, name, description, ...examples)).argument(
      '<number>',
      'the pull request',
      pullRequestNumber,
    );

  withResultOptions(
    command(
      'review-pr',
      'review a pull request, with GITHUB_TOKEN or GH_TOKEN',
      'review-pr 42 --repo acme/shop --post',
    ),
  )
    .option('--post', 'publish the review; without it nothing is written')
    .action(async (number, options) => (await handlers()).reviewPr(number, options, io));

  command('findings', "list a pull request's findings", 'findings 42 --status open')
    .addOption(new Option('--status <status>', 'only these').choices(STATUSES))
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(async (number, options) => (await handlers()).findings(number, options, io));

  command('dismiss', 'dismiss a finding, or accept it as right', 'dismiss 42 3fa91c --note "the input is a constant"')
    .argument('<id>', 'the finding')
    .option('--note <text>', 'why; a blocker needs one', '')
    .option('--accept', 'record that the finding is right instead; it stays open')
    .action(async (number, id, options) => (await handlers()).dismiss(number, id, options, io));

  command('autofix', 'turn a finding into an issue', 'autofix 42 3fa91c --assign octocat')
    .argument('<id>', 'the finding')
    .option('--assign <login>', 'a person or a bot to assign it to')
    .action(async (number, id, options) => (await handlers()).autofix(number, id, options, io));

  const memory = addCommand(program, 'memory', 'read or prune the team memory', 'memory list --repo acme/shop');
  addCommand(memory, 'list', 'list the entries', 'memory list --repo acme/shop')
    .option(...REPO_FLAG)
    .option(...HOST_FLAG)
    .action(async (options) => (await handlers()).showMemory('text', options, io));
  addCommand(memory, 'export', 'print the entries as JSON', 'memory export > memory.json')
    .option(...REPO_FLAG)
    .option(...HOST_FLAG)
    .action(async (options) => (await handlers()).showMemory('json', options, io));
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
    .option(...HOST_FLAG)
    .action(async (names, options) => (await handlers()).forget(names, options, io));
}
