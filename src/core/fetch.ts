import { UserError } from './errors.js';
import { postponeWasmOptimisation } from './wasm.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Node's fetch gives up on a server that is silent for this long. */
const NODE_TIMEOUT_MS = 300_000;

/**
 * A `fetch` that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY, which Node's own ignores.
 * A caller that waits longer than Node would says so with `timeoutMs`, and enforces it with its own signal.
 */
export async function proxyAwareFetch(env: Environment, { timeoutMs = 0 } = {}): Promise<typeof fetch> {
  const httpProxy = proxyUrl(env, 'HTTP_PROXY');
  const httpsProxy = proxyUrl(env, 'HTTPS_PROXY');
  const patience = timeoutMs > NODE_TIMEOUT_MS ? { headersTimeout: 0, bodyTimeout: 0 } : undefined;
  if (!httpProxy && !httpsProxy && !patience) return nodeFetch;
  const undici = (await import('undici')).default;
  const dispatcher =
    httpProxy || httpsProxy
      ? new undici.EnvHttpProxyAgent({ ...patience, httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY })
      : new undici.Agent(patience);
  const dispatched = (url: string, init?: object) => undici.fetch(url, { ...init, dispatcher });
  // undici's types and Node's copy of them differ in name only.
  return dispatched as unknown as typeof fetch;
}

/** Node loads its HTTP client during the first call, and starts the client's WebAssembly a moment later. */
const nodeFetch: typeof fetch = (url, init) => {
  const response = fetch(url, init);
  postponeWasmOptimisation();
  return response;
};

/** As curl reads it: without a scheme it is an HTTP proxy, on port 1080 unless it names another. */
function proxyUrl(env: Environment, name: string): string {
  const typed = env[name.toLowerCase()]?.trim() || env[name]?.trim();
  if (!typed) return '';
  const url = typed.includes('://')
    ? typed
    : `http://${typed.replace(/\/$/, '')}${/:\d+\/?$/.test(typed) ? '' : ':1080'}`;
  if (URL.canParse(url) && /^https?:/i.test(url)) return url;
  // The value is not quoted, since it may hold a password.
  throw new UserError(`${name} must name an HTTP or HTTPS proxy, such as http://proxy.example.com:3128.`);
}
