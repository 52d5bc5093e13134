import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { describe, expect, test } from '@jest/globals';
import { startModelServer } from '../support/model-server.js';
import { FOUND, httpError, KEY, PROVIDERS, useModel } from './harness.js';

const model = useModel();
const modelsCalled = () => model.server.requests.map((request) => request.model);

describe('keys and endpoints', () => {
  test.each([
    [{ provider: 'none' }, {}, /No provider is named/],
    [{ provider: 'openai' }, { apiKey: ' ' }, /No API key for openai.*OPENAI_API_KEY/],
    [{ provider: 'anthropic' }, { apiKey: undefined, env: { OPENAI_API_KEY: KEY } }, /ANTHROPIC_API_KEY/],
    [{}, { baseUrl: undefined }, /No base URL/],
    [{}, { baseUrl: 'localhost:1' }, /must start with http/],
    [{ provider: 'gemini' }, { apiKey: undefined }, /GEMINI_API_KEY/],
    [{ provider: 'bedrock' }, { env: { AWS_REGION: '' } }, /No AWS region/],
    [{ provider: 'vertex' }, { env: { GOOGLE_CLOUD_PROJECT: '' } }, /No Google Cloud project/],
    [{ provider: 'vertex' }, { env: { GOOGLE_CLOUD_LOCATION: 'Europe West' } }, /must name a location/],
    [{ model: undefined }, {}, /No model is named/],
    [{}, { apiKey: 'two\nlines' }, /line break/],
  ])('%j with %j calls nothing and says why', async (settings, options, why) => {
    expect(model.open(settings, options).missing).toMatch(why);
    expect(await model.review(settings, {}, options)).toMatchObject({
      uncovered: [{ cause: 'failure' }],
      usage: { calls: 0 },
    });
  });

  test('a timeout that is not a number is refused', () => {
    expect(() => model.open({}, { env: { AI_REVIEW_TIMEOUT_SECONDS: '5m' } })).toThrow(/number of seconds/);
  });

  test('a keyless server gets no Authorization header, however long it may take', async () => {
    const env = { AI_REVIEW_TIMEOUT_SECONDS: '900', OPENAI_ORG_ID: 'org-1' };
    expect((await model.review({}, {}, { apiKey: undefined, env })).readings).toHaveLength(1);
    expect(model.server.requests[0].headers).not.toHaveProperty('authorization');
    expect(model.server.requests[0].headers).not.toHaveProperty('openai-organization');
  });

  test.each([
    ['openai-compatible', '/chat/completions?api-version=1', '/v1/chat/completions?api-version=1'],
    ['openai', '/ ', '/v1/responses'],
    ['anthropic', '/messages', '/v1/messages'],
  ])('%s takes a base URL that ends in %j', async (provider, end, path) => {
    await model.review({ provider }, {}, { baseUrl: model.server.url + end, apiKey: `${KEY}\n` });
    expect(model.server.requests.map((request) => request.url)).toEqual([path]);
  });

  test("a fallback on another provider uses its own variables, never the primary's key or URL", async () => {
    const other = await startModelServer(() => FOUND);
    model.server.script = () => httpError(401);
    const settings = { fallbackModels: [{ provider: 'anthropic', model: 'spare' }] };
    const keyless = await model.review(settings, {}, { env: { ANTHROPIC_BASE_URL: other.url } });
    const pass = await model.review(
      settings,
      {},
      { env: { ANTHROPIC_BASE_URL: other.url, ANTHROPIC_API_KEY: 'its-own' } },
    );
    await other.close();
    expect(keyless.advice).toEqual([
      expect.stringMatching(/key was rejected.*No API key for anthropic\. Set ANTHROPIC_API_KEY\.$/),
    ]);
    expect(pass.readings[0].model).toBe('spare');
    expect(modelsCalled()).toEqual(['main', 'main']);
    expect(other.requests.map((request) => request.headers.authorization)).toEqual(['Bearer its-own']);
    expect(JSON.stringify(other.requests)).not.toContain(KEY);
  });

  test('a proxy that cannot be used is named, without its password', async () => {
    const review = model.review({}, {}, { env: { HTTPS_PROXY: 'socks5://me:sesame@127.0.0.1:1' } });
    await expect(review).rejects.toThrow(/^HTTPS_PROXY must name an HTTP or HTTPS proxy(?!.*sesame)/);
  });

  test.each(['http://', '', 'me:sesame@'])('an https endpoint is reached through HTTPS_PROXY=%sHOST', async (start) => {
    const tunnels = new Set();
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.add(request.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    const env = { HTTPS_PROXY: `${start}127.0.0.1:${(proxy.address() as AddressInfo).port}` };
    const { advice } = await model.review({}, {}, { env, baseUrl: model.server.url.replace('http', 'https') });
    proxy.close();
    expect(tunnels).toEqual(new Set([new URL(model.server.url).host]));
    expect(advice).toEqual([expect.stringMatching(/could not be reached.*403/)]);
  });

  test.each(PROVIDERS)('%s goes through a proxy, unless NO_PROXY says otherwise', async (provider) => {
    const port = Number(new URL(model.server.url).port);
    const tunnels: unknown[] = [];
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .on('error', () => {})
        .pipe(connect(port, '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    });
    await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    const env = { HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, NO_PROXY: 'example.test' };
    const direct = await model.review({ provider }, {}, { env: { ...env, NO_PROXY: '127.0.0.1' } });
    const proxied = await model.review({ provider }, {}, { env });
    proxy.close();
    expect([...direct.readings, ...proxied.readings]).toHaveLength(2);
    expect(tunnels).toEqual([`127.0.0.1:${port}`]);
  });
});
