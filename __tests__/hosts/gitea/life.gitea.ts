// Runs against a real Gitea: `npm run test:gitea`, with `gitea` on the PATH.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { connectHost } from '../../../src/hosts/registry.js';
import { startModelServer } from '../../support/model-server.js';
import { createRepository } from '../../support/repository.js';
import { projectRoot, runCli } from '../../support/run.js';
import { answer, BUGGY, carefulModel, claim, EVAL, MENDED, SAFE } from '../../support/scenario.js';
import { eventually, startGitea } from './server.js';

jest.setTimeout(900_000);

let gitea: Awaited<ReturnType<typeof startGitea>>;
let [author, maintainer, reader, bot] = [];
beforeAll(async () => {
  gitea = await startGitea();
  [author, maintainer, reader, bot] = await Promise.all(['author', 'maintainer', 'reader', 'bot'].map(gitea.addPerson));
  await gitea.boss.api('POST', '/orgs', { username: 'acme' });
});
afterAll(() => gitea?.stop());

/** A private repository whose pull request #1 adds `head`. */
async function openPull(name: string, base: object, head: object, owner = 'acme') {
  const { api } = gitea.boss;
  const at = `/repos/${owner}/${name}`;
  await api('POST', owner === 'boss' ? '/user/repos' : `/orgs/${owner}/repos`, {
    name,
    private: true,
    default_branch: 'main',
  });
  for (const { login } of [author, maintainer, bot, reader]) {
    await api('PUT', `${at}/collaborators/${login}`, { permission: login === 'reader' ? 'read' : 'write' });
  }
  const repository = createRepository({ 'README.md': '# Shop\n', ...base });
  const remote = `${gitea.url.replace('//', `//author:${author.token}@`)}/${owner}/${name}.git`;
  repository.git('push', '--quiet', remote, 'main');
  repository.git('switch', '--quiet', '--create', 'feature');
  const commit = (files) => {
    const sha = repository.commit(files);
    repository.git('push', '--quiet', remote, 'feature');
    return sha;
  };
  commit(head);
  await eventually(() => author.api('POST', `${at}/pulls`, { base: 'main', head: 'feature', title: 'A change' }));

  async function look() {
    const reviews = await api('GET', `${at}/pulls/1/reviews`);
    const lists = await Promise.all(reviews.map(({ id }) => api('GET', `${at}/pulls/1/reviews/${id}/comments`)));
    const comments = await api('GET', `${at}/issues/1/comments`);
    return {
      verdicts: reviews.filter(({ state, dismissed }) => state !== 'COMMENT' && !dismissed).map(({ state }) => state),
      inline: lists.flat().sort((a, b) => a.path.localeCompare(b.path) || a.id - b.id),
      summaries: comments.filter(({ body }) => body.includes('ai-review:summary')),
      comments,
    };
  }
  return {
    at,
    look,
    async push(files) {
      const sha = commit(files);
      await eventually(async () => (await api('GET', `${at}/pulls/1`)).head.sha === sha);
      return sha;
    },
    comment: (person, body: string) => person.api('POST', `${at}/issues/1/comments`, { body }),
    cli: (person, ...args: string[]) =>
      runCli([...args, '--repo', `${owner}/${name}`, '--host', 'gitea'], {
        env: { GITHUB_SERVER_URL: gitea.url, GITHUB_TOKEN: person.token, OPENAI_API_KEY: 'a-key-for-the-tests' },
      }),
  };
}

test("the Action takes a pull request through open, block, re-run, fix and dismiss with a workflow's token", async () => {
  const workflow = (name) => readFileSync(join(projectRoot, 'examples/workflows', name), 'utf8');
  const base = {
    '.gitea/workflows/ai-review.yml': workflow('gitea.yml'),
    '.gitea/workflows/commands.yml': workflow('gitea-commands.yml'),
    '.ai-review.yml': 'checkRun: true\nmemory: {enabled: true}',
  };
  const pull = await openPull('shop', base, { 'src/average.js': BUGGY, 'src/run.js': EVAL });
  const nextJob = await gitea.addRunner('acme/shop');
  const model = await startModelServer(carefulModel);
  const inputs = { provider: 'openai', 'api-key': 'a-key-for-the-tests', 'base-url': model.url };
  try {
    const opened = await nextJob();
    const first = await opened(inputs);
    expect(first).toMatchObject({ code: 1, report: { decision: 'REQUEST_CHANGES', coverage: 'complete' } });
    const blocked = await pull.look();
    expect(blocked).toMatchObject({
      verdicts: ['REQUEST_CHANGES'],
      inline: [
        { path: 'src/average.js', position: 3, body: expect.stringContaining('invoice shows NaN') },
        { path: 'src/run.js', position: 2 },
      ],
      summaries: [{ body: expect.stringContaining('2 blocking findings') }],
    });

    expect((await opened(inputs)).report.findings).toEqual(first.report.findings);
    expect([model.requests.length, await pull.look()]).toEqual([1, blocked]);

    const head = await pull.push({ 'src/average.js': MENDED });
    const pushed = await nextJob();
    expect((await pushed(inputs)).report.findings).toMatchObject([
      { rule: 'no-eval', blocking: true },
      { status: 'fixed' },
    ]);
    expect(await pull.look()).toMatchObject({
      verdicts: ['REQUEST_CHANGES'],
      inline: [{ body: expect.stringContaining('Fixed') }, {}],
      summaries: [{ id: blocked.summaries[0].id }],
    });

    const { id } = first.report.findings.find(({ rule }) => rule === 'no-eval');
    await pull.comment(reader, `/ai-review dismiss ${id} trust me`);
    expect((await (await nextJob())(inputs)).code).toBe(1);
    await pull.comment(maintainer, `/ai-review dismiss ${id} the input is ours`);
    expect((await (await nextJob())(inputs)).code).toBe(0);
    const dismissed = await pull.look();
    expect(dismissed).toMatchObject({
      verdicts: [],
      inline: [{}, { body: expect.stringContaining('Dismissed by `maintainer`') }],
      summaries: [{ body: expect.stringContaining('No open findings') }],
    });
    expect(dismissed.comments.at(-1).body).toContain('Re-run the review job');
    const { statuses } = await gitea.boss.api('GET', `${pull.at}/commits/${head}/status`);
    expect(statuses).toContainEqual(expect.objectContaining({ context: 'ai-review findings', status: 'success' }));
    expect((await pull.cli(maintainer, 'memory', 'list')).stdout).toContain('the input is ours');

    expect((await pushed(inputs)).code).toBe(0);
    expect([model.requests.length, await pull.look()]).toEqual([2, dismissed]);
  } finally {
    await model.close();
  }
});

test("an account's token reads replies and resolved threads, and distrusts an edited summary", async () => {
  const config = 'rules: {debug-output: minor}';
  const pull = await openPull('cart', { '.ai-review.yml': config }, { 'a.js': EVAL, 'b.js': 'console.log(error);\n' });
  const review = async (person = bot) => {
    const { stdout, ...rest } = await pull.cli(person, 'review-pr', '1', '--post', '--format', 'json');
    return {
      ...rest,
      statuses: JSON.parse(stdout)
        .findings.map(({ path, status }) => `${path} ${status}`)
        .sort(),
    };
  };
  expect((await review()).code).toBe(1);
  const { inline, summaries } = await pull.look();
  const reply = (content: string) => {
    const place = {
      origin: 'timeline',
      side: 'proposed',
      line: 2,
      path: 'a.js',
      latest_commit_id: inline[0].commit_id,
    };
    const form = { ...place, content, reply: inline[0].pull_request_review_id, single_review: true };
    return maintainer.submit('/acme/cart/pulls/1/files/reviews/comments', form);
  };

  await reply('/ai-review dismiss');
  const resolution = { origin: 'timeline', action: 'Resolve', comment_id: inline[1].id };
  await maintainer.submit('/acme/cart/issues/resolve_conversation', resolution);
  expect((await review()).statuses).toEqual(['a.js open', 'b.js dismissed']);
  expect((await pull.look()).inline[2]).toMatchObject({
    path: 'a.js',
    position: 2,
    body: expect.stringContaining('needs a note'),
  });

  const edited = summaries[0].body.replace('Changes requested', 'All is well');
  await author.api('PATCH', `${pull.at}/issues/comments/${summaries[0].id}`, { body: edited });
  expect(await review()).toMatchObject({ code: 1, stderr: expect.stringContaining('Somebody edited the summary') });

  const [{ id }] = JSON.parse(
    (await pull.cli(maintainer, 'findings', '1', '--status', 'open', '--format', 'json')).stdout,
  );
  expect((await pull.cli(maintainer, 'autofix', '1', id, '--assign', 'author')).stdout).toContain('Opened #2');
  expect((await pull.cli(maintainer, 'autofix', '1', id)).stdout).toContain('Already open as #2');
  expect(await author.api('GET', `${pull.at}/issues/2`)).toMatchObject({ assignees: [{ login: 'author' }] });

  await reply('/ai-review dismiss the input is ours');
  expect(await review()).toMatchObject({ code: 0, statuses: ['a.js dismissed', 'b.js dismissed'] });
  expect((await pull.look()).verdicts).toEqual([]);
});

test("on one's own pull request the review is a comment, and its inline comments are posted once", async () => {
  const pull = await openPull('own', {}, { 'a.js': EVAL });
  for (const _ of [1, 2]) expect((await pull.cli(author, 'review-pr', '1', '--post')).code).toBe(1);
  expect(await pull.look()).toMatchObject({ verdicts: [], inline: [{}], summaries: [{}] });
});

test.each(['bot', 'boss'])(
  "in a person's repository, %s blocks, approves and withdraws the approval",
  async (login) => {
    const config = 'suggestions: true\nautoApprove: {enabled: true}\nprovider: openai';
    const pull = await openPull(login, { '.ai-review.yml': config }, { 'src/average.js': BUGGY }, 'boss');
    const second = claim({
      category: 'performance',
      severity: 'minor',
      title: 'The length is read on every call',
      body: 'Cache it.',
      failure: 'A hot loop reads the length a million times.',
    });
    const model = await startModelServer(() =>
      answer([claim({ fix: '  return total / (items.length || 1);' }), second]),
    );
    const review = () =>
      pull.cli(
        login === 'bot' ? bot : gitea.boss,
        'review-pr',
        '1',
        '--post',
        '--format',
        'json',
        '--base-url',
        model.url,
      );
    try {
      const { findings } = JSON.parse((await review()).stdout);
      const { inline } = await pull.look();
      expect(inline).toMatchObject([{ position: 3, body: expect.stringContaining('Proposed fix') }, { position: 3 }]);
      await pull.comment(reader, `/ai-review dismiss ${findings[1].id}`);
      await pull.comment(maintainer, `/ai-review dismiss ${findings[0].id} lists are never empty`);
      expect(JSON.parse((await review()).stdout).findings).toMatchObject([
        { id: findings[1].id, status: 'open' },
        { status: 'dismissed' },
      ]);
      expect(await pull.look()).toMatchObject({ verdicts: [], inline: [{}, {}] });

      model.script = carefulModel;
      await pull.push({ 'src/average.js': MENDED });
      await review();
      expect((await pull.look()).verdicts).toEqual(['APPROVED']);
      await pull.push({ 'src/run.js': EVAL });
      await review();
      expect((await pull.look()).verdicts).toEqual(['REQUEST_CHANGES']);
    } finally {
      await model.close();
    }
  },
);

test('a member of a team that only reads is never taken for a writer, and files are read at trusted refs only', async () => {
  const pull = await openPull('teams', { 'policy.yml': 'base\n' }, { 'policy.yml': 'proposed\n', 'a.js': SAFE });
  const { api } = gitea.boss;
  const team = await api('POST', '/orgs/acme/teams', {
    name: 'readers',
    units_map: { 'repo.code': 'read', 'repo.pulls': 'read' },
  });
  await api('PUT', `/teams/${team.id}/repos/acme/teams`);
  await api('PUT', `/teams/${team.id}/members/reader`);
  const connect = ({ token }) =>
    connectHost('gitea', { env: { GITHUB_SERVER_URL: gitea.url }, token, repository: 'acme/teams' });
  const [asAdmin, asBot] = await Promise.all([gitea.boss, bot].map(connect));
  expect([...(await asAdmin.writersAmong(['reader', 'maintainer', 'nobody']))]).toEqual(['maintainer']);
  expect([...(await asBot.writersAmong(['reader', 'maintainer']))]).toEqual([]);
  expect([...asBot.warnings].join()).toContain('token of a repository administrator');

  const { base, head } = await api('GET', `${pull.at}/pulls/1`);
  const read = async (ref?: string) => (await asBot.readFile('acme/teams', 'policy.yml', ref))?.toString();
  expect(await Promise.all([undefined, base.sha, 'feature', 'missing'].map(read))).toEqual([
    'base\n',
    'base\n',
    'proposed\n',
    undefined,
  ]);
  await api('DELETE', `${pull.at}/branches/feature`);
  for (const ref of [head.sha, 'refs/pull/1/head']) await expect(read(ref)).rejects.toThrow('is not a branch or tag');
});
