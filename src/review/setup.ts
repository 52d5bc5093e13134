import { homedir } from 'node:os';
import { join } from 'node:path';
import { RULES } from '../analyzers/rules/registry.js';
import { type ConfigRequest, type LoadedConfig, loadConfig } from '../config/load.js';
import type { Config } from '../config/schema.js';
import type { Change } from '../core/change.js';
import type { Environment } from '../core/fetch.js';
import { digest } from '../core/text.js';
import type { ModelSession } from '../llm/session.js';
import { secretValues } from '../secrets/redact.js';
import type { Spending } from './state.js';

/** How to reach the model. It comes from inputs, flags and the environment, never from the config file. */
export interface ModelAccess {
  env: Environment;
  apiKey?: string;
  baseUrl?: string;
  progress?(line: string): void;
}

export function loadSettings(request: Omit<ConfigRequest, 'ruleIds'>): Promise<LoadedConfig> {
  return loadConfig({ ...request, ruleIds: RULES.map((rule) => rule.id) });
}

export function secretsOf({ env, apiKey }: ModelAccess, token?: string): string[] {
  const values = [token, apiKey, env.OPENAI_API_KEY, env.ANTHROPIC_API_KEY, env.GITHUB_TOKEN, env.GH_TOKEN];
  // A keyless server is given a word such as "none" or "ollama", which must not vanish from the code.
  return values.filter((value): value is string => value !== undefined && value.length >= 12);
}

/** `known`, and the secrets in the change: elsewhere a password stands without the name that gives it away. */
export async function secretsAround(change: Change, known: readonly string[]): Promise<string[]> {
  return [...known, ...(await secretValues(change.files))];
}

export async function openSession(
  config: Config,
  access: ModelAccess,
  knownSecrets = secretsOf(access),
  spent: Spending = { tokens: 0, dollars: 0 },
): Promise<ModelSession> {
  const { openModelSession } = await import('../llm/open-session.js');
  return openModelSession({ ...access, config, knownSecrets, spent });
}

/** As `openSession`, but undefined when no provider is named. */
export async function connectModel(...args: Parameters<typeof openSession>): Promise<ModelSession | undefined> {
  return args[0].provider === 'none' ? undefined : openSession(...args);
}

/** `repository` is its OWNER/NAME, or the folder of a local one. */
export function cacheDirFor(env: Environment, repository: string): string {
  const root =
    env.AI_REVIEW_CACHE_DIR || join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'), 'ai-review');
  return join(root, digest(repository));
}
