import { describe, expect, test } from '@jest/globals';
import { readConversation } from '../../../src/hosts/github/conversation.js';
import { ACTIONS_BOT } from '../../support/github/index.js';
import { inline, openScene } from './scene.js';

async function discussedScene() {
  const scene = await openScene({}, { title: 'Rename', body: 'Why', author: 'dependabot[bot]', draft: true });
  const { pull } = scene;
  const summary = pull.comment(ACTIONS_BOT, 'Summary');
  pull.comment('ghost', 'From a deleted account');
  pull.review(ACTIONS_BOT, { event: 'REQUEST_CHANGES', body: 'No', comments: [inline(5), inline(30)] });
  pull.reply('alice', pull.threads[0], 'Really?');
  return { ...scene, summary };
}

test('an ordinary pull request takes one request', async () => {
  const { github, pull, summary, repository, operations } = await discussedScene();
  pull.resolve('alice', pull.threads[1]);
  const conversation = await readConversation(github, pull.number);

  expect(operations()).toEqual(['graphql']);
  expect(summary.id).toBeGreaterThan(2 ** 32);
  expect(conversation).toMatchObject({
    viewer: ACTIONS_BOT,
    pullRequest: {
      number: 1,
      title: 'Rename',
      description: 'Why',
      author: 'dependabot[bot]',
      isOpen: true,
      isDraft: true,
      isFork: false,
      headSha: pull.head,
      baseRef: 'main',
      baseSha: repository.git('rev-parse', 'main'),
    },
    comments: [{ id: summary.id, author: ACTIONS_BOT, body: 'Summary', editedByOther: false }, { author: 'ghost' }],
    reviews: [
      { state: 'CHANGES_REQUESTED', commit: pull.head, author: ACTIONS_BOT },
      { state: 'COMMENTED', body: '' },
    ],
    threads: [
      { path: 'app.js', line: 5, resolvedBy: null, canResolve: false, comments: [{}, { author: 'alice' }] },
      { line: 30, resolvedBy: 'alice' },
    ],
  });
});

test.each([
  [ACTIONS_BOT, false],
  ['alice', true],
  ['github-actions', true],
  ['ghost', true],
])("an edit of the bot's comment by %s is somebody else's: %s", async (editor, editedByOther) => {
  const { github, hub, pull, summary } = await discussedScene();
  hub.edit(editor, summary, 'Changed');
  expect((await readConversation(github, pull.number)).comments[0]).toMatchObject({ editedByOther });
});

test('a thread follows its line, and keeps the original one once outdated', async () => {
  const { github, pull, repository, lines } = await discussedScene();
  repository.commit({ 'app.js': ['new\n', 'new\n', ...lines.with(4, 'changed again\n')].join('') });
  const { threads } = await readConversation(github, pull.number);
  expect(threads.map(({ line }) => line)).toEqual([5, 32]);
  expect(pull.threads.map(pull.lineOf)).toEqual([null, 32]);
});

test.each([
  ['GraphQL', true],
  ['REST', false],
])('%s reads every page of a long conversation', async (_, withToken) => {
  const { hub, pull, connect } = await openScene();
  const bodies = (length: number) => Array.from({ length }, (_, index) => `text ${index}`);
  for (const body of bodies(500)) pull.comment('alice', body);
  pull.review('bob', { event: 'COMMENT', comments: bodies(120).map((body) => inline(5, { body })) });
  for (const body of bodies(130)) pull.reply('alice', pull.threads[110], body);

  const { comments, reviews, threads } = await readConversation(await connect(withToken ? hub.token() : ''), 1);
  expect(comments.map(({ body }) => body)).toEqual(bodies(500));
  expect(reviews).toHaveLength(131);
  expect(threads.map(({ comments }) => comments[0].body)).toEqual(bodies(120));
  expect(threads[110].comments.slice(1).map(({ body }) => body)).toEqual(bodies(130));
});

describe('through REST', () => {
  test.each([
    ['no GraphQL', { status: 404 }],
    ['an outage', { status: 502, body: '<html>Bad gateway</html>' }],
    ['an unknown field', { body: { errors: [{ message: "Field 'fullDatabaseId' doesn't exist" }] } }],
    ['a partial answer', { body: { data: { viewer: null, repository: null } } }],
  ])('%s gives the same conversation', async (_, fault) => {
    const { github, hub, pull } = await discussedScene();
    const expected = await readConversation(github, pull.number);
    hub.fail('graphql', fault, Infinity);
    const threads = expected.threads.map((thread) => ({ ...thread, nodeId: null }));
    expect(await readConversation(github, pull.number)).toMatchObject({ ...expected, threads });
    expect([...github.warnings]).toEqual([expect.stringContaining('GraphQL API did not answer')]);
  });

  test('without a token any edit counts as foreign', async () => {
    const { hub, pull, summary, connect, operations } = await discussedScene();
    hub.edit(ACTIONS_BOT, summary, 'Changed');
    const { viewer, comments } = await readConversation(await connect(), pull.number);
    expect([viewer, comments[0].editedByOther]).toEqual([ACTIONS_BOT, true]);
    expect(operations()).not.toContain('graphql');
  });

  test('a person and a fork are recognised', async () => {
    const { hub, pull, connect } = await openScene({}, { fork: true });
    hub.fail('graphql', { status: 404 });
    const conversation = await readConversation(await connect(hub.addPerson('alice')), pull.number);
    expect(conversation).toMatchObject({ viewer: 'alice', pullRequest: { isFork: true, description: '' } });
  });
});

test('says what to do when the pull request cannot be read', async () => {
  const { github, hub, connect } = await openScene({ private: true });
  const failure = async (token?: string) => readConversation(await connect(token), 1).catch((error) => error);
  await expect(readConversation(github, 9)).rejects.toThrow(/pull request #9 in acme\/shop .* Check that it exists/);
  expect(await failure()).toMatchObject({ kind: 'not-found', message: expect.stringContaining('give a token') });
  expect(await failure('expired')).toMatchObject({ kind: 'unauthorized' });
  expect(await failure(hub.token({ contents: 'read' }))).toMatchObject({
    kind: 'forbidden',
    message: expect.stringContaining('`pull-requests: read`'),
  });
});
