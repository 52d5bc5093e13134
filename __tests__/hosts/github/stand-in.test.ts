import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { graphql } from '../../../src/hosts/github/client.js';
import { createComment } from '../../../src/hosts/github/writes.js';
import { cleanEnv, temporaryFolder } from '../../support/repository.js';
import { inline, openScene } from './scene.js';

test.each([
  ['a misspelt field', { event: 'COMMENT', body: 'x', commitId: 'y' }, 'request.commitId is not described'],
  ['a value outside its enum', { event: 'APPROVED' }, 'request/event must be equal to one of'],
  ['a file-level comment', { comments: [{ path: 'app.js', body: 'x', subject_type: 'file' }] }, 'subject_type'],
])('%s is refused, and fails the test', async (_, body, complaint) => {
  const { hub, github } = await openScene();
  const posting = github.octokit.request('POST /repos/acme/shop/pulls/1/reviews', body);
  await expect(posting).rejects.toMatchObject({ status: 422 });
  await expect(hub.close()).rejects.toThrow(complaint);
});

test('so does a query outside the schema, or an answer outside its description', async () => {
  const { hub, github, pull } = await openScene();
  await expect(graphql(github, '{ viewer { handle } }')).rejects.toThrow('handle');
  Object.assign(pull.state, { state: 'merged' });
  await github.octokit.request('GET /repos/acme/shop/pulls/1');
  await expect(hub.close()).rejects.toThrow(/Cannot query field "handle".*\n.*answer\/state must be/);
});

test("a private repository's git needs a token that may read its contents", async () => {
  const { hub, pull, repository } = await openScene({ private: true });
  const pushed = repository.commit({ 'new.js': 'x' });
  const list = (token?: string) => {
    const header = `http.extraheader=Authorization: Basic ${btoa(`x-access-token:${token}`)}`;
    const args = [...(token ? ['-c', header] : []), 'ls-remote', hub.remoteUrl, `refs/pull/${pull.number}/head`];
    return promisify(execFile)('git', args, { cwd: temporaryFolder(), env: { ...cleanEnv, GIT_TERMINAL_PROMPT: '0' } });
  };
  expect((await list(hub.token())).stdout).toContain(pushed);
  await expect(list()).rejects.toThrow('could not read Username');
  await expect(list(hub.token({ issues: 'write' }))).rejects.toThrow('403');
});

test('a renamed file is anchored by its own hunks', async () => {
  const { pull, repository } = await openScene();
  repository.git('mv', 'app.js', 'new [name].js');
  repository.commit();
  const on = (line: number) => () =>
    pull.review('alice', { event: 'COMMENT', comments: [inline(line, { path: 'new [name].js' })] });
  expect(on(5)).not.toThrow();
  expect(on(15)).toThrow('Unprocessable Entity');
});

test('calls back after the nth write has taken effect', async () => {
  const { hub, github, pull } = await openScene();
  const seen: number[] = [];
  hub.afterWrite(2, () => seen.push(pull.comments.length));
  for (const body of ['a', 'b', 'c']) await createComment(github, 1, body);
  expect(seen).toEqual([2]);
});

test('events carry what a runner would give', async () => {
  const { hub, pull } = await openScene({}, { fork: true });
  const payload = (name: string, options = {}) =>
    JSON.parse(readFileSync(hub.event(name, { pull, ...options }).env.GITHUB_EVENT_PATH, 'utf8'));
  expect(payload('pull_request').pull_request.head).toMatchObject({
    sha: pull.head,
    repo: { full_name: 'author/shop' },
  });
  expect(payload('issue_comment', { comment: pull.comment('alice', 'Hi') })).toMatchObject({
    issue: { number: 1, pull_request: {} },
    sender: { login: 'alice' },
  });
  pull.review('alice', { event: 'COMMENT', comments: [inline(5)] });
  const comment = pull.reply('bob', pull.threads[0], 'Hi');
  expect(payload('pull_request_review_comment', { comment }).comment.in_reply_to_id).toBe(
    pull.threads[0].comments[0].id,
  );
});
