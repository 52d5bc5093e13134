import type { Environment } from '../core/fetch.js';
import type { Protocol } from './wire/protocol.js';
import type { Connection } from './wire/transport.js';

/** Where a provider is, and with what to sign in. None of it comes from the config file. */
export interface Endpoint {
  /** Empty where the provider works it out. */
  baseUrl: string;
  /** Empty where none is needed. */
  apiKey: string;
  env: Environment;
}

export interface Delivery<Body> extends Endpoint, Connection {
  model: string;
  body: Body;
  streams: boolean;
}

export interface ModelApi<Body = object> {
  protocol: Protocol<Body>;
  /** Makes one request through `delivery.fetch`, which keeps the response. Only a binary stream's events are returned. */
  send(delivery: Delivery<Body>): Promise<unknown[] | undefined>;
}

export interface Provider {
  /** The first that is set counts. A name that ends in `_API_KEY` is also masked where no model is called. */
  keyVariables: readonly string[];
  urlVariables: readonly string[];
  defaultUrl?: string;
  defaultModel?: string;
  needsKey?: boolean;
  needsUrl?: boolean;
  /** For a cloud that takes no key: the workflow steps that sign in, and the repository variables that they read. */
  signIn?: { steps: string; variables: string[] };
  /** What else is missing, with the way out. */
  setupGap?(endpoint: Endpoint): string | undefined;
  /** Lets the SDK load before the first call needs it. */
  loadSdk?(): Promise<unknown>;
  apiFor(model: string): ModelApi;
  embed?(delivery: Delivery<{ input: string[] }>): Promise<undefined>;
}

export function firstSet(env: Environment, names: readonly string[]): string {
  return names.map((name) => env[name]?.trim()).find(Boolean) ?? '';
}

/** People paste the URL of the endpoint itself as often as that of the API. */
export function apiRoot(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname.replace(/\/$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
}

/** For the clients of OpenAI and Anthropic, which are built alike. */
export function clientOptions({ baseUrl, fetch }: Delivery<unknown>) {
  return {
    fetch,
    defaultQuery: Object.fromEntries(new URL(baseUrl).searchParams),
    // Retries and time limits are ours, in one layer for all providers.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    // Debug logs would go to stdout, among the results.
    logLevel: 'off',
  } as const;
}
