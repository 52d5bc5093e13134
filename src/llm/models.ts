import type { Config } from '../config/schema.js';
import type { Environment } from '../core/fetch.js';
import { type Endpoint, firstSet, type Provider } from '../providers/provider.js';
import type { ProviderName } from '../providers/registry.js';
import type { Quirk } from '../providers/wire/protocol.js';
import { ModelFailure } from './failure.js';

/** One model, and what this run has learned about it. */
export interface Model {
  name: string;
  provider: Provider;
  endpoint: Endpoint;
  quirks: Set<Quirk>;
  /** Why it is not to be called again. */
  dead?: ModelFailure;
  /** In tokens, as far as its refusals have told. */
  window: number;
  maxOutput: number;
  /** The size in bytes of the smallest request that was too long for it. */
  tooLongAt: number;
  /** How it failed on a prompt that could not be made smaller, so that splitting for its sake may never end well. */
  failedSmallest?: 'too-long' | 'cut-off';
  inFlight: number;
  successes: number;
  /** Set while one call finds out, on behalf of all, whether the model is coming back. */
  recovery?: Promise<void>;
}

export function newModel(name: string, provider: Provider, endpoint: Endpoint, dead?: ModelFailure): Model {
  return {
    name,
    provider,
    endpoint,
    dead,
    quirks: new Set(),
    window: Infinity,
    maxOutput: Infinity,
    tooLongAt: Infinity,
    inFlight: 0,
    successes: 0,
  };
}

export interface ProviderAccess {
  /** The `api-key` and `base-url` inputs. They belong to the primary provider and reach no other. */
  apiKey?: string;
  baseUrl?: string;
  env: Environment;
}

/** The primary model, then its fallbacks. One that lacks a key, URL or name is dead from the start. */
export function resolveModels(
  config: Config,
  providers: Record<ProviderName, Provider>,
  access: ProviderAccess,
): Model[] {
  const primary = config.provider;
  if (primary === 'none') return [];
  const wanted = [config.model ?? providers[primary].defaultModel ?? '', ...config.fallbackModels].map((entry) =>
    typeof entry === 'string' ? { provider: primary, model: entry } : entry,
  );
  const distinct = new Map(wanted.map((entry) => [`${entry.provider} ${entry.model}`, entry]));
  return [...distinct.values()].map(({ provider, model }) => {
    const isPrimary = provider === primary;
    const endpoint = resolveEndpoint(providers[provider], isPrimary ? access : { env: access.env });
    const gap = setupGap(model, provider, providers[provider], endpoint, isPrimary);
    return newModel(model, providers[provider], endpoint, gap ? new ModelFailure('setup', gap) : undefined);
  });
}

function resolveEndpoint(provider: Provider, { apiKey, baseUrl, env }: ProviderAccess): Endpoint {
  return {
    env,
    apiKey: apiKey?.trim() || firstSet(env, provider.keyVariables),
    baseUrl: baseUrl?.trim() || firstSet(env, provider.urlVariables) || provider.defaultUrl || '',
  };
}

function setupGap(
  name: string,
  provider: ProviderName,
  { keyVariables, urlVariables, needsKey, needsUrl, setupGap: ownGap }: Provider,
  endpoint: Endpoint,
  isPrimary: boolean,
): string | undefined {
  const { apiKey, baseUrl } = endpoint;
  const keySource = `${isPrimary ? 'the `api-key` input or ' : ''}${keyVariables[0]}`;
  const urlSource = `${isPrimary ? 'the `base-url` input, --base-url or ' : ''}${urlVariables[0]}`;
  if (!baseUrl && needsUrl) return `No base URL for ${provider}. Set ${urlSource}.`;
  if (baseUrl && !isPlainHttpUrl(baseUrl)) {
    return `The base URL for ${provider} must start with http:// or https:// and hold no password. Check ${urlSource}.`;
  }
  if (!name) return `No model is named, and ${provider} has no default. Set \`model\` or --model.`;
  if (!apiKey && needsKey) return `No API key for ${provider}. Set ${keySource}.`;
  if (/[^!-~]/.test(apiKey)) {
    return `The API key for ${provider} holds a space, a line break or a character outside ASCII. Check ${keySource}.`;
  }
  return ownGap?.(endpoint);
}

function isPlainHttpUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password;
}
