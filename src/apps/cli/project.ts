import { renderRule, renderRuleList } from '../../analyzers/rules/catalogue.js';
import { openRevision } from '../../change/revision.js';
import { openWorkingTree } from '../../change/working-tree.js';
import { renderConfig } from '../../render/config.js';
import { renderJson } from '../../render/json.js';
import { cacheDirFor, loadSettings } from '../../review/setup.js';
import { type InitOptions, initProject } from '../init/init.js';
import type { Io } from './io.js';
import { configSource, modelAccess, type SettingsOptions } from './options.js';

export async function init(options: Omit<InitOptions, 'root'>, io: Io): Promise<void> {
  const { root } = await openWorkingTree(io);
  io.print(await initProject({ ...options, root }));
}

export async function showConfig(options: SettingsOptions & { format: 'text' | 'json' }, io: Io): Promise<void> {
  const { config, layers } = await openProject(options, io);
  io.print(options.format === 'json' ? renderJson(config) : renderConfig(config, layers));
}

export function showRules(id: string | undefined, io: Io): void {
  io.print(id === undefined ? renderRuleList() : renderRule(id));
}

export async function index(options: SettingsOptions & { head: string }, io: Io): Promise<void> {
  const { indexRevision } = await import('../../review/refresh-index.js');
  const { root, config } = await openProject(options, io);
  const revision = await openRevision({ cwd: io.cwd, env: io.env, revision: options.head });
  const indexing = indexRevision(revision, config, modelAccess(options, io), cacheDirFor(io.env, root));
  const { summary, warnings } = await indexing.finally(revision.close);
  for (const warning of warnings) io.warn(warning);
  io.print(summary);
}

export async function openProject(options: SettingsOptions, io: Io) {
  const { root, tree } = await openWorkingTree(io);
  return { ...(await loadSettings({ ...(await configSource(options, io)), trusted: tree })), root, tree };
}
