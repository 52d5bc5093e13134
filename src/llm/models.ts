import type { Config } from '../config/schema.js';
import type { Environment } from '../core/fetch.js';
import { ModelFailure } from './failure.js';
import type { Endpoint, Provider, Quirk } from './wire/protocol.js';

/** One model, and what this run has learned about it. */
export interface Model {
  name: string;
  endpoint: Endpoint;
  quirks: Set<Quirk>;
  /** Why it is not to be called again. */
  dead?: ModelFailure;
  /** The size in bytes of the smallest request that was too long for it. */
  tooLongAt: number;
  /** It refused a prompt that could not be made smaller, so splitting for its sake may never end well. */
  refusedSmallest?: boolean;
  inFlight: number;
  successes: number;
  /** Set while one call finds out, on behalf of all, whether the model is coming back. */
  recovery?: Promise<void>;
}

const PROVIDERS: Record<Provider, { keyVariable: string; urlVariable: string; url?: string; model?: string }> = {
  openai: {
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    model: 'gpt-6.1-sol',
  },
  anthropic: {
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
    model: 'claude-sonnet-5-5',
  },
  'openai-compatible': { keyVariable: 'OPENAI_API_KEY', urlVariable: 'OPENAI_BASE_URL' },
};

export function primaryModelName({ provider, model }: Config): string | undefined {
  return provider === 'none' ? undefined : (model ?? PROVIDERS[provider].model);
}

export function newModel(name: string, endpoint: Endpoint, dead?: ModelFailure): Model {
  return { name, endpoint, dead, quirks: new Set(), tooLongAt: Infinity, inFlight: 0, successes: 0 };
}

export interface Access {
  /** The `api-key` and `base-url` inputs. They belong to the primary provider and reach no other. */
  apiKey?: string;
  baseUrl?: string;
  env: Environment;
}

/** The primary model, then its fallbacks. One that lacks a key, URL or name is dead from the start. */
export function resolveModels(config: Config, access: Access): Model[] {
  const primary = config.provider;
  if (primary === 'none') return [];
  const wanted = [primaryModelName(config) ?? '', ...config.fallbackModels].map((entry) =>
    typeof entry === 'string' ? { provider: primary, model: entry } : entry,
  );
  const distinct = new Map(wanted.map((entry) => [`${entry.provider} ${entry.model}`, entry]));
  return [...distinct.values()].map(({ provider, model }) => {
    const isPrimary = provider === primary;
    const endpoint = resolveEndpoint(provider, isPrimary ? access : { env: access.env });
    const gap = setupGap(model, endpoint, isPrimary);
    return newModel(model, endpoint, gap ? new ModelFailure('setup', gap) : undefined);
  });
}

function resolveEndpoint(provider: Provider, { apiKey, baseUrl, env }: Access): Endpoint {
  const { keyVariable, urlVariable, url = '' } = PROVIDERS[provider];
  return {
    provider,
    apiKey: apiKey?.trim() || env[keyVariable]?.trim() || '',
    baseUrl: baseUrl?.trim() || env[urlVariable]?.trim() || url,
  };
}

function setupGap(name: string, { provider, apiKey, baseUrl }: Endpoint, isPrimary: boolean): string | undefined {
  const { keyVariable, urlVariable } = PROVIDERS[provider];
  const keySource = isPrimary ? `the \`api-key\` input or ${keyVariable}` : keyVariable;
  const urlSource = isPrimary ? `the \`base-url\` input, --base-url or ${urlVariable}` : urlVariable;
  if (!baseUrl) return `No base URL for ${provider}. Set ${urlSource}.`;
  if (!isPlainHttpUrl(baseUrl)) {
    return `The base URL for ${provider} must start with http:// or https:// and hold no password. Check ${urlSource}.`;
  }
  if (!name) return `No model is named, and ${provider} has no default. Set \`model\` or --model.`;
  if (!apiKey && provider !== 'openai-compatible') return `No API key for ${provider}. Set ${keySource}.`;
  if (/[^!-~]/.test(apiKey)) {
    return `The API key for ${provider} holds a space, a line break or a character outside ASCII. Check ${keySource}.`;
  }
  return undefined;
}

function isPlainHttpUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password;
}
