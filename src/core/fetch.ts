export type Environment = Readonly<Record<string, string | undefined>>;

/** Node's fetch gives up on a server that is silent for this long. */
const NODE_TIMEOUT_MS = 300_000;

/**
 * A `fetch` that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY, which Node's own ignores.
 * A caller that waits longer than Node would says so with `timeoutMs`, and enforces it with its own signal.
 */
export async function proxyAwareFetch(env: Environment, { timeoutMs = 0 } = {}): Promise<typeof fetch> {
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  const patience = timeoutMs > NODE_TIMEOUT_MS ? { headersTimeout: 0, bodyTimeout: 0 } : undefined;
  if (!httpProxy && !httpsProxy && !patience) return fetch;
  const undici = (await import('undici')).default;
  const dispatcher =
    httpProxy || httpsProxy
      ? new undici.EnvHttpProxyAgent({ ...patience, httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY })
      : new undici.Agent(patience);
  const dispatched = (url: string, init?: object) => undici.fetch(url, { ...init, dispatcher });
  // undici's types and Node's copy of them differ in name only.
  return dispatched as unknown as typeof fetch;
}
