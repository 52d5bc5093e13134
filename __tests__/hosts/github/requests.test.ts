import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect as connectSocket } from 'node:net';
import { describe, expect, test } from '@jest/globals';
import { rateLimitWait } from '../../../src/hosts/api/failure.js';
import { openGitHub } from '../../../src/hosts/github/client.js';
import { readConversation } from '../../../src/hosts/github/conversation.js';
import { mergeBase, writersAmong } from '../../../src/hosts/github/repository.js';
import { listReviews } from '../../../src/hosts/github/rest-conversation.js';
import { createComment } from '../../../src/hosts/github/writes.js';
import { openScene } from './scene.js';

const connectWith = (env: Record<string, string>, token?: string) => openGitHub({ env, token, repository: 'o/r' });

describe('connecting', () => {
  test.each([
    [{}, 'https://api.github.com/graphql'],
    [{ GITHUB_API_URL: 'https://git.example/api/v3/' }, 'https://git.example/api/graphql'],
    [{ GITHUB_API_URL: 'https://git.example', GITHUB_GRAPHQL_URL: ' https://q.example/x\n' }, 'https://q.example/x'],
  ])('%j', async (env, graphqlUrl) => {
    expect(await connectWith(env)).toMatchObject({ graphqlUrl, token: undefined });
  });

  test('names a malformed URL or token without quoting it', async () => {
    await expect(connectWith({ GITHUB_API_URL: 'git.example/api' })).rejects.toThrow(/^GITHUB_API_URL must be/);
    await expect(connectWith({}, 'first\nsecond')).rejects.toThrow(/^The GitHub token holds [^\n]*again\.$/);
  });

  test('goes through HTTP_PROXY, except for NO_PROXY', async () => {
    const { hub } = await openScene();
    const tunnels: unknown[] = [];
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.push(request.url);
      const upstream = connectSocket(Number(new URL(hub.url).port), '127.0.0.1').on('error', () => {});
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(upstream).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
    const HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const read = async (env: object) =>
      readConversation(
        await openGitHub({ repository: 'acme/shop', token: hub.token(), env: { ...hub.env, HTTP_PROXY, ...env } }),
        1,
      );

    await read({ NO_PROXY: '127.0.0.1' });
    expect(tunnels).toEqual([]);
    await read({});
    expect(tunnels).toEqual([new URL(hub.url).host]);
    proxy.close();
  });

  test('takes a token that was pasted with its line break', async () => {
    const { hub, connect } = await openScene();
    expect((await readConversation(await connect(`${hub.addPerson('alice')}\r\n`), 1)).viewer).toBe('alice');
  });
});

describe('reads', () => {
  test.each([
    { status: 503 },
    { connection: 'reset' as const },
    { connection: 'truncate' as const },
    { body: '<html>Sign in to the network</html>' },
    { status: 200 },
  ])('are repeated after %j', async (fault) => {
    const { github, hub, pull } = await openScene();
    pull.review('alice', { event: 'APPROVE' });
    hub.fail('pulls/list-reviews', fault, 2);
    expect(await listReviews(github, 1)).toHaveLength(1);
  });

  test('give up on a lasting outage, in one line', async () => {
    const { github, hub } = await openScene();
    hub.fail('pulls/list-reviews', { status: 502, body: '<html>\nUnicorn!\n</html>' }, Infinity);
    await expect(listReviews(github, 1)).rejects.toMatchObject({
      kind: 'unavailable',
      message: 'Could not read pull request #1 in acme/shop (GitHub: 502). Run again when GitHub is back.',
    });
    expect(hub.requests).toHaveLength(3);
  });

  test('time out on a server that hangs', async () => {
    const { hub, connect } = await openScene();
    hub.intercept(() => ({ connection: 'hang' }));
    await expect(readConversation(await connect(hub.token(), { answer: 300 }), 1)).rejects.toThrow('no answer in time');
  });

  test('are not repeated when the server is unreachable', async () => {
    const { hub, connect } = await openScene();
    const github = await connect(hub.token(), { retry: 600_000 });
    await hub.close();
    await expect(readConversation(github, 1)).rejects.toThrow(/ECONNREFUSED.*GITHUB_API_URL/);
  });
});

describe('rate limits', () => {
  const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1030', date: new Date(1_000_000).toUTCString() };

  test.each([
    [403, 'You have exceeded a secondary rate limit', { 'retry-after': '7' }, 0, 7000],
    [403, 'API rate limit exceeded for installation', spent, 0, 31_000],
    [403, 'You have exceeded a secondary rate limit', {}, 0, 60_000],
    [429, '', {}, 1, 120_000],
    [403, 'Resource not accessible by integration', spent, 0, undefined],
  ])('%d %s %j', (status, detail, headers, earlierWaits, wait) => {
    expect(rateLimitWait({ how: 'refused', status, detail, headers }, earlierWaits)).toBe(wait);
  });

  test('a short one is waited out', async () => {
    const { github, hub, pull } = await openScene();
    hub.fail('issues/create-comment', { status: 429, headers: { 'retry-after': '0' } }, 3);
    await createComment(github, 1, 'Hello');
    expect(pull.comments).toHaveLength(1);
  });

  test("so is GraphQL's, which comes with status 200", async () => {
    const { github, hub, operations } = await openScene();
    const errors = [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }];
    hub.fail('graphql', { body: { errors }, headers: { 'retry-after': '0' } });
    await readConversation(github, 1);
    expect(operations()).toEqual(['graphql', 'graphql']);
  });

  test.each([
    ['1800', '30 minutes', 1],
    ['0', '1 minute', 6],
  ])('one that lasts (retry-after %s) is reported', async (seconds, advice, attempts) => {
    const { github, hub } = await openScene();
    hub.fail('issues/create-comment', { status: 403, headers: { 'retry-after': seconds } }, Infinity);
    await expect(createComment(github, 1, 'Hello')).rejects.toMatchObject({
      kind: 'rate-limited',
      message: expect.stringContaining(`Run again in ${advice}.`),
    });
    expect(hub.requests).toHaveLength(attempts);
  });
});

test('the merge base is found after the base moved on, whatever its name', async () => {
  const { github, hub, pull, repository } = await openScene();
  const forkPoint = repository.git('rev-parse', 'main');
  repository.git('switch', '--quiet', '--create', 'release/1.x#é', 'main');
  repository.commit({ 'other.js': 'x' });
  expect(await mergeBase(github, 'release/1.x#é', pull.head)).toBe(forkPoint);
  expect(await mergeBase(github, 'missing', pull.head)).toBeUndefined();
  hub.fail('repos/compare-commits-with-basehead', { status: 500 });
  expect(await mergeBase(github, 'main', pull.head)).toBeUndefined();
});

test('write access is what the permission API says', async () => {
  const { github, hub, connect } = await openScene();
  for (const role of ['admin', 'maintain', 'write', 'triage', 'read'] as const) hub.addPerson(role, role);
  const logins = ['admin', 'maintain', 'write', 'triage', 'read', 'stranger', 'other[bot]', 'ghost'];
  const answers = await Promise.all(logins.map((login) => writersAmong(github, [login])));
  expect(answers.flatMap((writers) => [...writers])).toEqual(['admin', 'maintain', 'write']);
  expect([...(await writersAmong(github, logins))]).toEqual(['admin', 'maintain', 'write']);
  expect(await writersAmong(await connect(), ['admin'])).toEqual(new Set());

  hub.fail('repos/get-collaborator-permission-level', { status: 500 }, Infinity);
  await expect(writersAmong(github, ['admin'])).rejects.toMatchObject({ kind: 'unavailable' });
});
