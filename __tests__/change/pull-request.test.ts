import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { openPullRequestChange, type PullRequestOptions } from '../../src/change/pull-request.js';
import { openRevision } from '../../src/change/revision.js';
import type { Change } from '../../src/core/change.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { closedAfterTest, editsOf, filesUnder, fingerprint, pathsOf, startGitServer } from './helpers.js';

const CONFIG = '.ai-review.yml';
const token = ['test', 'token', 'value'].join('-');

/** A fork's pull request, reachable only as refs/pull/7/head. Its base moved on before and after the event. */
function createOrigin() {
  const library = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`lib/${index}.js`, `${index}\n`]));
  const repository = createRepository({ ...library, 'a.js': 'one\n', [CONFIG]: 'start\n' });
  const { git, commit } = repository;
  const start = git('rev-parse', 'HEAD');
  git('checkout', '--quiet', '--detach');
  commit({ 'a.js': 'two\n' });
  const head = commit({ [CONFIG]: 'from the pull request\n' });
  git('update-ref', 'refs/pull/7/head', head);
  git('checkout', '--quiet', 'main');
  const snapshot = commit({ [CONFIG]: 'snapshot\n', 'other.js': 'other\n' });
  const tip = commit({ [CONFIG]: 'tip\n', '.gitattributes': 'lib/1.js linguist-generated\n' });
  return { ...repository, start, head, snapshot, tip };
}

const origin = createOrigin();

const open = (remoteUrl: string, options: Partial<PullRequestOptions> = {}) =>
  closedAfterTest(
    openPullRequestChange({
      env: cleanEnv,
      remoteUrl,
      number: 7,
      headRef: 'refs/pull/7/head',
      baseRef: 'main',
      baseSha: origin.snapshot,
      headSha: origin.head,
      mergeBase: async () => origin.start,
      prefetch: (path) => path === CONFIG,
      ...options,
    }),
  );

const noApi = { mergeBase: async () => undefined };

async function expectThePullRequest(change: Change, config = 'tip\n') {
  expect(change).toMatchObject({ base: origin.start, head: origin.head });
  expect(pathsOf(change)).toEqual([CONFIG, 'a.js']);
  expect(editsOf(change.files[1])).toEqual(['-1 one', '+1 two']);
  expect((await change.trusted.read([CONFIG])).get(CONFIG)).toBe(config);
  expect(change.notes).toHaveLength(config === 'tip\n' ? 0 : 1);
}

/** A checkout of the head, made before the base's last commit. */
function checkOut(...fetchOptions: string[]) {
  const workspace = createRepository();
  const from = ['--upload-pack=git -c uploadpack.allowFilter=true upload-pack', `file://${origin.dir}`];
  const refs = [`${origin.snapshot}:refs/remotes/origin/main`, `${origin.head}:refs/heads/feature`];
  workspace.git('remote', 'add', 'origin', `file://${origin.dir}`);
  workspace.git('fetch', '--quiet', ...fetchOptions, from[0] as string, 'origin', ...refs);
  workspace.git('update-ref', 'refs/remotes/origin/main', origin.snapshot);
  return workspace;
}

describe('with no checkout', () => {
  test('takes five requests, in which the branch is looked up while the commits are fetched', async () => {
    const { dir, git, commit } = createRepository({ 'a.js': 'a\n', [CONFIG]: 'tip\n' });
    const baseSha = git('rev-parse', 'HEAD');
    git('checkout', '--quiet', '-b', 'feature');
    // Far more than a pipe or a packet holds.
    const large = randomBytes(400_000).toString('base64');
    const headSha = commit({ 'large.txt': large });
    const server = await startGitServer(dir);
    const change = await open(server.url, { baseSha, headSha, mergeBase: async () => baseSha });
    expect((await change.after?.read(['large.txt']))?.get('large.txt')).toBe(large);
    expect((await change.trusted.read([CONFIG])).get(CONFIG)).toBe('tip\n');
    expect(server.requests.map(({ method }) => method).sort()).toEqual(['GET', 'GET', 'POST', 'POST', 'POST']);
  });

  test('takes one more when the base has moved on, and brings its config and attributes too', async () => {
    const server = await startGitServer(origin.dir, { token });
    const change = await open(server.url, { token, baseSha: origin.start, workspace: temporaryFolder() });
    await expectThePullRequest(change);
    expect(await change.linguistAttributes(['lib/1.js', 'a.js'])).toEqual(new Map([['lib/1.js', 'generated']]));
    expect(server.requests).toHaveLength(6);
  });

  test('takes two more when the merge base is not the snapshot, and one for any other files, however late', async () => {
    const server = await startGitServer(origin.dir);
    const change = await open(server.url, { env: { ...cleanEnv, GIT_HTTP_LOW_SPEED_TIME: '3' } });
    await expectThePullRequest(change);
    expect(server.requests).toHaveLength(8);
    await sleep(3100);
    const paths = (await change.after?.list())?.map((entry) => entry.path) ?? [];
    expect((await change.after?.read(paths))?.size).toBe(152);
    expect(server.requests).toHaveLength(9);
  });

  test.each([
    ['the API cannot say', noApi],
    ['the API names a commit that is gone', { mergeBase: async () => 'e'.repeat(40) }],
    ['the snapshot is gone', { baseSha: 'f'.repeat(40) }],
    ['the event has refs only', { baseSha: undefined, headSha: 'feature', ...noApi }],
    ["the fork's branch is named like the base", { headSha: 'main' }],
    ['the workspace does not exist', { workspace: join(origin.dir, 'absent') }],
    ['the workspace holds another project', { workspace: createRepository({ 'x.js': 'x\n' }).dir }],
  ])('when %s', async (_, options) => {
    await expectThePullRequest(await open((await startGitServer(origin.dir)).url, options));
  });

  test('from a server without filters', async () => {
    await expectThePullRequest(await open((await startGitServer(origin.dir, { filters: false })).url));
  });

  test('from a server that speaks the old protocol', async () => {
    const intercept = (request) => void Reflect.deleteProperty(request.headers, 'git-protocol');
    await expectThePullRequest(await open((await startGitServer(origin.dir, { intercept })).url));
  });

  test("from where the user's settings send the URL", async () => {
    const server = await startGitServer(origin.dir);
    const rewrite = { GIT_CONFIG_KEY_0: `url.file://${origin.dir}.insteadOf`, GIT_CONFIG_VALUE_0: server.url };
    await expectThePullRequest(await open(server.url, { env: { ...cleanEnv, GIT_CONFIG_COUNT: '1', ...rewrite } }));
    expect(server.requests).toEqual([]);
  });

  test.each([[{}], [noApi]])('from a file URL, case %#', async (options) => {
    await expectThePullRequest(await open(`file://${origin.dir}`, options));
  });

  test('a base branch that was deleted falls back to the snapshot, and says so', async () => {
    await expectThePullRequest(await open(`file://${origin.dir}`, { baseRef: 'deleted' }), 'snapshot\n');
  });

  test('finds a merge base that is far down, and the change of a pull request that was merged', async () => {
    const { dir, git, commit } = createRepository({ 'a.js': 'a\n' });
    const start = git('rev-parse', 'HEAD');
    git('checkout', '--quiet', '-b', 'feature');
    const headSha = commit({ 'b.js': 'b\n' });
    git('checkout', '--quiet', 'main');
    for (let index = 0; index < 70; index++) git('commit', '--quiet', '--allow-empty', '--message', 'later');
    const names = { headSha, baseSha: start };
    expect((await open(`file://${dir}`, { ...names, ...noApi })).base).toBe(start);

    git('merge', '--quiet', 'feature');
    for (const workspace of [undefined, dir]) {
      const merged = await open(`file://${dir}`, { ...names, workspace, mergeBase: async () => headSha });
      expect(pathsOf(merged)).toEqual(['b.js']);
    }
  });
});

describe('with a checkout', () => {
  test.each([
    ['full', [], {}],
    ['full, and no API', [], noApi],
    ['shallow', ['--depth=1'], {}],
    ['shallow, and no API', ['--depth=1'], noApi],
    ['without blobs', ['--filter=blob:none'], {}],
    ['without trees', ['--filter=tree:0'], {}],
  ])('%s: trusts the current tip and changes nothing', async (_, fetchOptions, options) => {
    const { dir } = checkOut(...fetchOptions);
    const before = fingerprint(dir);
    const server = await startGitServer(origin.dir, { token });
    await expectThePullRequest(await open(server.url, { workspace: dir, token, ...options }));
    expect(fingerprint(dir)).toEqual(before);
  });

  test('one that is up to date needs no API request', async () => {
    const mergeBase = () => Promise.reject(new Error('asked'));
    await expectThePullRequest(await open(`file://${origin.dir}`, { workspace: origin.dir, mergeBase }));
  });

  test('a head that was never pushed', async () => {
    const { dir, git, commit } = checkOut();
    git('checkout', '--quiet', 'feature');
    const headSha = commit({ 'local.js': 'l\n' });
    const change = await open((await startGitServer(origin.dir)).url, { workspace: dir, headSha, ...noApi });
    expect(pathsOf(change)).toEqual([CONFIG, 'a.js', 'local.js']);
  });

  test.each([
    ['SHAs', { baseSha: origin.start }],
    ['refs', { baseSha: undefined, headSha: 'feature' }],
  ])('works offline with %s, on the newest base that it has', async (_, names) => {
    const server = await startGitServer(origin.dir);
    server.stop();
    await expectThePullRequest(await open(server.url, { workspace: checkOut().dir, ...names, ...noApi }), 'snapshot\n');
  });

  test('offline, a branch that is the pull request itself is not trusted', async () => {
    const { dir, git } = checkOut();
    git('update-ref', 'refs/remotes/origin/main', origin.head);
    await expectThePullRequest(
      await open(`file://${dir}/absent`, { workspace: dir, baseSha: origin.start }),
      'start\n',
    );
  });
});

describe('the token', () => {
  test("is in no argument, trace or file, and replaces the user's own header", async () => {
    const server = await startGitServer(origin.dir, { token });
    const folder = temporaryFolder();
    const realGit = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
    writeFileSync(join(folder, 'git'), `#!/bin/sh\necho "$@" >> ${folder}/arguments\nexec ${realGit} "$@"\n`, {
      mode: 0o755,
    });
    writeFileSync(join(folder, 'config'), '[http]\nextraHeader = Authorization: Basic other\n');
    const tracing = { GIT_TRACE_CURL: join(folder, 'trace'), GIT_TRACE_REDACT: '0' };
    const env = { PATH: `${folder}:${cleanEnv.PATH}`, GIT_CONFIG_GLOBAL: join(folder, 'config'), TMPDIR: folder };
    await expectThePullRequest(await open(server.url, { token, env: { ...env, ...tracing } }));

    const written = filesUnder(folder).map((file) => readFileSync(file, 'latin1'));
    expect(written.join()).toContain('remote-http');
    expect(written.join()).not.toContain(token);
    expect(written.join()).not.toContain(btoa(`x-access-token:${token}`));
  });

  test.each([
    ['wrong', /refused access.*token is valid.*contents: read/],
    [undefined, /refused access.*private repository needs a token/],
  ])('that is %s gets the way out', async (given, message) => {
    const server = await startGitServer(origin.dir, { token });
    await expect(open(server.url, { token: given })).rejects.toThrow(message);
  });
});

describe('a server in trouble', () => {
  test('is given up on when it hangs, leaving nothing behind', async () => {
    const server = await startGitServer(origin.dir, { intercept: () => true });
    const env = { ...cleanEnv, GIT_HTTP_LOW_SPEED_TIME: '1', TMPDIR: temporaryFolder() };
    await expect(open(server.url, { env })).rejects.toThrow(/^Cannot fetch from .*run again\.$/);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
    await expectThePullRequest(await open(server.url, { env, workspace: checkOut().dir }), 'snapshot\n');
  });

  test('is waited for only once when it hangs after the greeting', async () => {
    const server = await startGitServer(origin.dir, { intercept: ({ method }) => method === 'POST' });
    const env = { ...cleanEnv, GIT_HTTP_LOW_SPEED_TIME: '2' };
    await expect(open(server.url, { env, ...noApi })).rejects.toThrow(/no answer for 2 seconds/);
    expect(server.requests).toHaveLength(4);
  });

  test.each([
    ['nothing', ''],
    ['an error', '000dERR busy\n0000'],
    ['a page', '<html>Sign in</html>'],
    ['half a packet', '00ffhalf'],
  ])('that answers with %s is not taken to lack the branch or the commits', async (_, body) => {
    for (const revision of ['main', origin.tip]) {
      let posts = 0;
      const intercept = ({ method }, response) => method === 'POST' && ++posts === 1 && Boolean(response.end(body));
      const { url } = await startGitServer(origin.dir, { intercept });
      const { tree } = await closedAfterTest(openRevision({ env: cleanEnv, revision, remoteUrl: url }));
      expect((await tree.read([CONFIG])).get(CONFIG)).toBe('tip\n');
    }
  });

  test('is asked again after a 502', async () => {
    let requests = 0;
    const intercept = (_, response) => [1, 6].includes(++requests) && Boolean(response.writeHead(502).end());
    await expectThePullRequest(await open((await startGitServer(origin.dir, { intercept })).url));
  });

  test.each([
    [{ headSha: 'd'.repeat(40) }, /head d+ of #7 is not on the server/],
    [{ baseRef: 'a:b', baseSha: undefined }, /base branch "a:b" was not found/],
  ])('that lacks %j is named', async (names, message) => {
    await expect(open((await startGitServer(origin.dir)).url, names)).rejects.toThrow(message);
  });
});

describe('one revision', () => {
  test.each([origin.tip, 'main', 'HEAD'])('is fetched when there is no checkout, case %#', async (revision) => {
    const server = await startGitServer(origin.dir, { token });
    const opened = await closedAfterTest(openRevision({ env: cleanEnv, revision, remoteUrl: server.url, token }));
    expect(opened.commit).toBe(origin.tip);
    expect((await opened.tree.read([CONFIG, 'a.js'], 4)).get(CONFIG)).toBe('tip\n');
    expect(await opened.tree.read([CONFIG], 3)).toEqual(new Map());
  });

  test('comes from the checkout when it is there', async () => {
    const server = await startGitServer(origin.dir);
    const options = { cwd: origin.dir, env: cleanEnv, revision: origin.tip, remoteUrl: server.url };
    expect((await (await closedAfterTest(openRevision(options))).tree.read([CONFIG])).size).toBe(1);
    expect(server.requests).toEqual([]);
  });
});
