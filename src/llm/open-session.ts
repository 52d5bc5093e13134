import { randomBytes } from 'node:crypto';
import type { Config } from '../config/schema.js';
import { UserError } from '../core/errors.js';
import type { Environment } from '../core/fetch.js';
import type { Provider } from '../providers/provider.js';
import type { ProviderName } from '../providers/registry.js';
import { createSender } from '../providers/wire/transport.js';
import { Budget } from './budget.js';
import { createEmbedder } from './embed.js';
import { type Model, type ProviderAccess, resolveModels } from './models.js';
import { createRedactor } from './redaction.js';
import type { ModelSession } from './session.js';

/** Within what Node's own fetch will wait for, so that the usual run loads no other. */
const SILENCE_MS = 290_000;
/** The example workflows stop at 20 minutes, and what was found until now must be published before that. */
const RUN_MS = 15 * 60_000;
/** Other work would hold up a request that has not left yet. */
const SENDING_MS = 100;

export interface SessionOptions extends ProviderAccess {
  config: Config;
  /** Only those that the config names are read. */
  providers: Record<ProviderName, Provider>;
  /** What earlier runs on this pull request used of the caps. */
  spent: { tokens: number; dollars: number };
  knownSecrets: readonly string[];
  progress?: (line: string) => void;
  meanwhile?: () => void;
}

/** Cheap: no SDK loads until a call is made. */
export function openModelSession(options: SessionOptions): ModelSession {
  const { config, env } = options;
  const models = resolveModels(config, options.providers, options);
  // A keyless server is given a word such as "ollama", which must not vanish from the code.
  const keys = models.map((model) => model.endpoint.apiKey).filter((key) => !/^[a-z]{0,11}$/i.test(key));
  const secrets = [...options.knownSecrets, ...keys];
  const patienceMs = models.length > 0 ? chosenTimeoutMs(env) : undefined;
  const deadline = Date.now() + Math.max(RUN_MS, 4 * (patienceMs ?? 0));
  const budget = new Budget(config.budget, options.spent);
  const sender = createSender(env, patienceMs ?? SILENCE_MS, deadline);
  const session: ModelSession = {
    ...createRedactor(secrets),
    config,
    models,
    missing: whatIsMissing(models),
    budget,
    usage: budget.usage,
    today: new Date().toISOString().slice(0, 10),
    delimiter: `data-${randomBytes(8).toString('hex')}`,
    deadline,
    send(request) {
      if (options.meanwhile) setTimeout(options.meanwhile, SENDING_MS).unref();
      return sender(request);
    },
    embed: (texts) => embedder(texts),
    progress: options.progress ?? (() => {}),
  };
  const embedder = createEmbedder(session);
  return session;
}

function chosenTimeoutMs(env: Environment): number | undefined {
  if (!env.AI_REVIEW_TIMEOUT_SECONDS?.trim()) return undefined;
  const seconds = Number(env.AI_REVIEW_TIMEOUT_SECONDS);
  if (seconds > 0 && seconds <= 86_400) return Math.ceil(seconds * 1000);
  throw new UserError('AI_REVIEW_TIMEOUT_SECONDS must be a number of seconds above 0 and up to 86400, such as 600.');
}

function whatIsMissing(models: readonly Model[]): string | undefined {
  if (models.some((model) => !model.dead)) return undefined;
  return models[0]?.dead?.advice ?? 'No provider is named. Set `provider` or --provider.';
}
