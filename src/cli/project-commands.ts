import { type Command, Option } from 'commander';
import { openWorkingTree } from '../change/working-tree.js';
import { cacheDirFor, loadSettings } from '../pipeline/setup.js';
import { renderJson } from '../render/json.js';
import type { Io } from './io.js';
import { addCommand, configSource, modelAccess, type SettingsOptions, withSettingsOptions } from './options.js';

export function addProjectCommands(program: Command, io: Io): void {
  const openProject = async (options: SettingsOptions) => {
    const { root, tree } = await openWorkingTree(io);
    return { root, config: (await loadSettings({ ...(await configSource(options, io)), trusted: tree })).config };
  };

  addCommand(
    program,
    'init',
    'write the workflow and a short config, overwriting nothing',
    'init --comments --commands',
  )
    .option('--comments', 'post reviews from the start, instead of only logging them', false)
    .option('--commands', 'also write the workflow that answers /ai-review comments', false)
    .option('--action <owner/repo@ref>', 'where the Action is published')
    .action(async (options: { comments: boolean; commands: boolean; action?: string }) => {
      const [{ initProject }, { root }] = await Promise.all([import('../init/init.js'), openWorkingTree(io)]);
      io.print(await initProject({ ...options, root }));
    });

  withSettingsOptions(addCommand(program, 'config', 'validate the config and print the effective settings', 'config'))
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(async (options: SettingsOptions & { format: string }) => {
      const { config } = await openProject(options);
      io.print(
        options.format === 'json' ? renderJson(config) : (await import('../render/config.js')).renderConfig(config),
      );
    });

  addCommand(program, 'rules', 'list the rules, or explain one', 'rules', 'rules sql-concat')
    .argument('[id]', 'the rule to explain')
    .action(async (id?: string) => {
      const { renderRule, renderRuleList } = await import('../rules/catalogue.js');
      io.print(id === undefined ? renderRuleList() : renderRule(id));
    });

  withSettingsOptions(addCommand(program, 'index', 'refresh the stored index that context and deep modes use', 'index'))
    .option('--head <ref>', 'the commit to index', 'HEAD')
    .action(async (options: SettingsOptions & { head: string }) => {
      const [{ openRevision }, { indexRevision }, { root, config }] = await Promise.all([
        import('../change/revision.js'),
        import('../pipeline/refresh-index.js'),
        openProject(options),
      ]);
      const revision = await openRevision({ cwd: io.cwd, env: io.env, revision: options.head });
      const indexing = indexRevision(revision, config, modelAccess(options, io), cacheDirFor(io.env, root));
      const { summary, warnings } = await indexing.finally(revision.close);
      for (const warning of warnings) io.warn(warning);
      io.print(summary);
    });
}
