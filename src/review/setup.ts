import { homedir } from 'node:os';
import { join } from 'node:path';
import { RULES } from '../analyzers/rules/registry.js';
import { type ConfigRequest, type LoadedConfig, loadConfig } from '../config/load.js';
import type { Config } from '../config/schema.js';
import type { Change } from '../core/change.js';
import type { Environment } from '../core/fetch.js';
import { digest } from '../core/text.js';
import { SyntaxParser } from '../languages/parser.js';
import type { ModelSession } from '../llm/session.js';
import { loadProviders } from '../providers/registry.js';
import { secretValues } from '../secrets/redact.js';
import type { PathLimit } from './limit.js';
import type { Spending } from './state.js';

/** How to reach the model. It comes from inputs, flags and the environment, never from the config file. */
export interface ModelAccess {
  env: Environment;
  apiKey?: string;
  baseUrl?: string;
  progress?(line: string): void;
  /** Called while each answer is awaited. */
  meanwhile?(): void;
}

/** Other tools' results, and the folder that their paths start from. */
export interface Imports {
  logs: { name: string; bytes: Uint8Array }[];
  root: string;
}

/** A change, and the means to review it. */
export interface Run {
  change: Change;
  settings: LoadedConfig;
  /** Absent when no provider is named. */
  session?: ModelSession;
  imports?: Imports;
  limit?: PathLimit;
  parser: SyntaxParser;
  cacheDir: string;
  /** The run's token and keys and the secrets in the change, which no output may hold. */
  knownSecrets: string[];
}

export interface RunOptions extends Pick<Run, 'change' | 'settings' | 'imports' | 'limit'> {
  access: ModelAccess;
  /** OWNER/NAME, or the folder of a local repository. It names the cache. */
  repository: string;
  /** The host's token. */
  token?: string;
  /** What earlier runs have used of the caps. */
  spent?: Spending;
  /** People's words will be repeated, and may quote a secret of the change. */
  quotesPeople?: boolean;
}

/** The one way in which the Action, the command line, the library and `eval` prepare a review. */
export async function setUpRun(options: RunOptions): Promise<Run> {
  const { change, settings, imports, limit, access } = options;
  const { config } = settings;
  // Elsewhere a password stands without the name that gives it away. Rules quote nothing, so they can do without.
  const quotesOthers = options.quotesPeople || config.provider !== 'none' || Boolean(imports?.logs.length);
  const knownSecrets = [...secretsOf(access, options.token), ...(quotesOthers ? await secretValues(change.files) : [])];
  return {
    change,
    settings,
    imports,
    limit,
    knownSecrets,
    session: await connectModel(config, access, knownSecrets, options.spent),
    parser: new SyntaxParser(),
    cacheDir: cacheDirFor(access.env, options.repository),
  };
}

export function loadSettings(request: Omit<ConfigRequest, 'ruleIds'>): Promise<LoadedConfig> {
  return loadConfig({ ...request, ruleIds: RULES.map((rule) => rule.id) });
}

/** The variables in which hosts, providers and clouds keep their credentials. */
const CREDENTIAL_VARIABLE =
  /_API_KEY$|_(ACCESS|AUTH|SESSION)_TOKEN$|^AWS_(SECRET_ACCESS_KEY|ACCESS_KEY_ID|BEARER_TOKEN_\w+)$|^(GITHUB|GH)_TOKEN$/;

export function secretsOf({ env, apiKey }: ModelAccess, token?: string): string[] {
  const values = [
    token,
    apiKey,
    ...Object.keys(env)
      .filter((name) => CREDENTIAL_VARIABLE.test(name))
      .map((name) => env[name]),
  ];
  // A keyless server is given a word such as "none" or "ollama", which must not vanish from the code.
  return values.filter((value): value is string => value !== undefined && value.length >= 12);
}

export async function openSession(
  config: Config,
  access: ModelAccess,
  knownSecrets = secretsOf(access),
  spent: Spending = { tokens: 0, dollars: 0 },
): Promise<ModelSession> {
  const named = [config, ...config.fallbackModels].flatMap((entry) =>
    typeof entry === 'string' || entry.provider === 'none' ? [] : entry.provider,
  );
  const { openModelSession } = await import('../llm/open-session.js');
  const providers = await loadProviders(named);
  return openModelSession({ ...access, config, providers, knownSecrets, spent });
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
