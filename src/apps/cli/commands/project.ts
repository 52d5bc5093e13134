import { type Command, Option } from 'commander';
import type { Io } from '../io.js';
import { addCommand, withSettingsOptions } from '../options.js';

const handlers = () => import('../project.js');

export function addProjectCommands(program: Command, io: Io): void {
  addCommand(
    program,
    'init',
    'write the workflow and a short config, overwriting nothing',
    'init --provider anthropic',
    'init --comments --commands',
  )
    .option(
      '--provider <name>',
      'write everything for a model review with this provider, the commands workflow included',
    )
    .option('--model <name>', 'the model to ask')
    .option('--base-url <url>', 'the endpoint of an openai-compatible server')
    .addOption(new Option('--log-only', 'with --provider, only log reviews at first').conflicts('comments'))
    .option('--comments', 'post reviews from the start, instead of only logging them', false)
    .option('--commands', 'also write the workflow that answers /ai-review comments', false)
    .option('--action <owner/repo@ref>', 'where the Action is published')
    .action(async (options) => (await handlers()).init(options, io));

  withSettingsOptions(addCommand(program, 'config', 'validate the config and print the effective settings', 'config'))
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(async (options) => (await handlers()).showConfig(options, io));

  addCommand(program, 'rules', 'list the rules, or explain one', 'rules', 'rules sql-concat')
    .argument('[id]', 'the rule to explain')
    .action(async (id) => (await handlers()).showRules(id, io));

  withSettingsOptions(addCommand(program, 'index', 'refresh the stored index that context and deep modes use', 'index'))
    .option('--head <ref>', 'the commit to index', 'HEAD')
    .action(async (options) => (await handlers()).index(options, io));
}
