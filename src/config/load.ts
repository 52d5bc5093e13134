import { posix } from 'node:path';
import { type Change, pathBefore, type Tree } from '../core/change.js';
import { UserError } from '../core/errors.js';
import { decodeText } from '../core/text.js';
import { ConfigError } from './error.js';
import { applyOverrides, type Overrides } from './overrides.js';
import { type Config, configSchema } from './schema.js';

export const CONFIG_PATHS = ['.ai-review.yml', '.ai-review.yaml'] as const;

export interface ConfigRequest {
  trusted: Tree;
  change?: Change;
  /** The config's path in the repository, when it is not the usual one. */
  path?: string;
  /** A file that the user named, which takes the place of the repository's. */
  file?: { name: string; bytes: Uint8Array };
  ruleIds: readonly string[];
  overrides: Overrides;
}

export interface LoadedConfig {
  config: Config;
  /** Where the config is, or would be. */
  path: string;
  /** Why defaults stand in for an invalid config that this change repairs. It makes coverage partial. */
  repairing?: string;
}

/** Defaults, then the file, then inputs or flags. */
export async function loadConfig(request: ConfigRequest): Promise<LoadedConfig> {
  const { file, ruleIds, overrides } = request;
  const loaded = file
    ? { config: await parse(decodeText(file.bytes), file.name, ruleIds), path: posix.normalize(file.name) }
    : await loadTrusted(request);
  return { ...loaded, config: applyOverrides(loaded.config, overrides) };
}

async function loadTrusted({ trusted, change, path: typed, ruleIds }: ConfigRequest): Promise<LoadedConfig> {
  const named = typed?.trim() ? posix.normalize(typed.trim()) : undefined;
  const candidates = named ? [named] : CONFIG_PATHS;
  const texts = await trusted.read(candidates);
  const path = candidates.find((candidate) => texts.has(candidate));
  if (path === undefined) {
    const added = change?.files.find((file) => file.status !== 'deleted' && candidates.some((at) => at === file.path));
    if (named && !added) {
      throw new UserError(`The config file ${named} is not on the base branch. Correct config-path, or add the file.`);
    }
    return { config: configSchema.parse({}), path: added?.path ?? CONFIG_PATHS[0] };
  }
  try {
    return { config: await parse(texts.get(path) ?? '', path, ruleIds), path };
  } catch (error) {
    if (!(error instanceof ConfigError && change && (await repairs(change, path, ruleIds)))) throw error;
    const repairing = `The config on the base is invalid (${error.message}). This change repairs it, so it was reviewed with default settings.`;
    return { config: configSchema.parse({}), path, repairing };
  }
}

/** Rejects with the remaining fault when the change edits the config and leaves it invalid. */
async function repairs(change: Change, path: string, ruleIds: readonly string[]): Promise<boolean> {
  const edit = change.files.find((file) => pathBefore(file) === path);
  if (!edit) return false;
  const isMovedAway = edit.path !== path && !CONFIG_PATHS.some((usual) => usual === edit.path);
  if (edit.status === 'deleted' || isMovedAway) return true;
  const text = (await change.after?.read([edit.path]))?.get(edit.path);
  if (text === undefined) return false;
  await parse(text, edit.path, ruleIds);
  return true;
}

/** The YAML reader loads only when there is a file. */
async function parse(text: string, name: string, ruleIds: readonly string[]): Promise<Config> {
  const { parseConfig } = await import('./parse.js');
  return parseConfig(text, name, ruleIds);
}
