export type Environment = Readonly<Record<string, string | undefined>>;

/** A `fetch` that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY, which Node's own ignores. */
export async function proxyAwareFetch(env: Environment): Promise<typeof fetch> {
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  if (!httpProxy && !httpsProxy) return fetch;
  const undici = (await import('undici')).default;
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY });
  const proxied = (url: string, init?: object) => undici.fetch(url, { ...init, dispatcher });
  // undici's types and Node's copy of them differ in name only.
  return proxied as unknown as typeof fetch;
}
