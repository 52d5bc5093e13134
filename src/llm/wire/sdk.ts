import { type Environment, proxyAwareFetch } from '../../core/fetch.js';
import { parseJson } from '../../core/text.js';
import type { Endpoint } from './protocol.js';

/** What came back, whatever its status. The body is its JSON, or its text when it has none. */
export interface Received {
  status: number;
  headers: Headers;
  body: unknown;
}

/** Makes exactly one request. It rejects only when no whole response arrives. */
export type Sender = (endpoint: Endpoint, path: string, body: object) => Promise<Received>;

export class RequestTimeout extends Error {}

export function createSender(env: Environment, timeoutMs: number): Sender {
  let sharedFetch: Promise<typeof fetch> | undefined;
  return async (endpoint, path, body) => {
    sharedFetch ??= proxyAwareFetch(env, { timeoutMs });
    const fetchOnce = await sharedFetch;
    let failed: Response | undefined;
    // The SDKs keep only error bodies in their own maker's shape, and compatible servers have many others.
    const keepingFailures: typeof fetch = async (url, init) => {
      const response = await fetchOnce(url, init);
      if (!response.ok) failed = response.clone();
      return response;
    };
    const client = await openClient(endpoint, env, keepingFailures, timeoutMs);
    // The OpenAI SDK's own timeout ends at the headers; this one covers the body too.
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await client
        .post(path, { body, signal })
        .asResponse()
        .catch((error: unknown) => failed ?? Promise.reject(error));
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: parseJson(text) ?? text };
    } catch (error) {
      throw signal.aborted ? new RequestTimeout() : error;
    }
  };
}

interface Client {
  post(path: string, options: { body: object; signal: AbortSignal }): { asResponse(): Promise<Response> };
}

/** Every option that an SDK would take from the process's environment is given, so that no stray key or URL is used. */
async function openClient(
  endpoint: Endpoint,
  env: Environment,
  send: typeof fetch,
  timeoutMs: number,
): Promise<Client> {
  const { provider, apiKey } = endpoint;
  const url = new URL(endpoint.baseUrl);
  // People paste the URL of the endpoint itself as often as that of the API.
  const root = url.origin + url.pathname.replace(/\/$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  const options = {
    fetch: send,
    defaultQuery: Object.fromEntries(url.searchParams),
    // Retries happen in one layer, ours, and our timeout comes first.
    maxRetries: 0,
    timeout: timeoutMs + 1000,
    // Debug logs would go to stdout, among the results.
    logLevel: 'off',
  } as const;
  if (provider === 'anthropic') {
    const { Anthropic } = await import('@anthropic-ai/sdk');
    return new Anthropic({ ...options, apiKey, baseURL: root.replace(/\/v1$/, ''), openTelemetry: false });
  }
  const { OpenAI } = await import('openai');
  const account = provider === 'openai' ? env : {};
  return new OpenAI({
    ...options,
    baseURL: root,
    // The SDK insists on a key, so a keyless server gets a placeholder that is never sent.
    apiKey: apiKey || 'none',
    defaultHeaders: apiKey ? {} : { Authorization: null },
    adminAPIKey: null,
    organization: account.OPENAI_ORG_ID || null,
    project: account.OPENAI_PROJECT_ID || null,
  });
}
