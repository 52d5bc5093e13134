import { describe, expect, test } from '@jest/globals';
import { readConversation } from '../../../src/hosts/github/conversation.js';
import * as writes from '../../../src/hosts/github/writes.js';
import { ACTIONS_BOT } from '../../support/github/index.js';
import { inline, LOST_ANSWER, openScene } from './scene.js';

const review = (commit: string, fields = {}) => ({
  commit,
  event: 'REQUEST_CHANGES' as const,
  body: 'Blocked',
  comments: [inline(5)],
  ...fields,
});

describe('a review', () => {
  test('is anchored to the reviewed commit, on either side and on ranges', async () => {
    const { github, pull, repository } = await openScene();
    const reviewed = pull.head;
    repository.commit({ 'app.js': 'rewritten\n' });
    const comments = [inline(8, { startLine: 2 }), inline(30, { side: 'LEFT' }), inline(5, { startLine: 5 })];
    const id = await writes.createReview(github, 1, review(reviewed, { comments }));
    expect(pull.reviews).toMatchObject([{ id, commit: reviewed }]);
    expect(pull.threads.map(({ startLine, line, side }) => [startLine, line, side])).toEqual([
      [2, 8, 'RIGHT'],
      [undefined, 30, 'LEFT'],
      [undefined, 5, 'RIGHT'],
    ]);
  });

  test.each(['current', 'old'])('is refused whole for one bad anchor, in %s wording', async (anchorWording) => {
    const { github, pull } = await openScene({ anchorWording });
    for (const bad of [inline(9), inline(5, { path: 'other.js' }), inline(30, { startLine: 5 })]) {
      const posting = writes.createReview(github, 1, review(pull.head, { comments: [inline(5), bad] }));
      await expect(posting).rejects.toMatchObject({ kind: 'bad-anchor' });
    }
    expect([pull.reviews, pull.threads]).toEqual([[], []]);
  });

  test.each([
    ['APPROVE', 'author', 'Allow GitHub Actions to create and approve pull requests'],
    ['REQUEST_CHANGES', ACTIONS_BOT, 'someone other than the author'],
  ])('%s on a pull request by %s is a refused verdict', async (event, author, advice) => {
    const { github, pull } = await openScene({}, { author });
    await expect(writes.createReview(github, 1, review(pull.head, { event }))).rejects.toMatchObject({
      kind: 'verdict-refused',
      message: expect.stringContaining(advice),
    });
  });

  test('names a pending review and a force-pushed commit as causes', async () => {
    const { github, pull, repository } = await openScene();
    const reviewed = pull.head;
    repository.git('commit', '--quiet', '--amend', '--message', 'amended');
    await expect(writes.createReview(github, 1, review(reviewed))).rejects.toThrow('force-pushed');
    pull.review(ACTIONS_BOT, {});
    await expect(writes.createReview(github, 1, review(pull.head))).rejects.toThrow('discard the pending review');
  });

  test('stands through a comment, until it is dismissed, which may be repeated', async () => {
    const { github, hub, pull } = await openScene();
    const id = await writes.createReview(github, 1, review(pull.head));
    await writes.createReview(github, 1, review(pull.head, { event: 'COMMENT' }));
    expect(pull.verdict()).toBe('CHANGES_REQUESTED');

    hub.settings.restrictDismissals = true;
    await expect(writes.dismissReview(github, 1, id, 'Fixed')).rejects.toThrow('Restrict who can dismiss');
    hub.settings.restrictDismissals = false;
    hub.fail('pulls/dismiss-review', LOST_ANSWER);
    await writes.dismissReview(github, 1, id, 'Fixed');
    expect(pull.verdict()).toBeNull();
  });
});

describe.each([
  ['a 502 after the write', LOST_ANSWER],
  ['a 502 before it', { status: 502 }],
  ['a reset after it', { connection: 'reset' as const, afterEffect: true }],
  ['a cut-off answer', { connection: 'truncate' as const, afterEffect: true }],
])('%s', (_, fault) => {
  test('doubles nothing and loses nothing, although the same was said before', async () => {
    const { github, hub, pull } = await openScene();
    pull.comment(ACTIONS_BOT, 'Done');
    pull.review(ACTIONS_BOT, review(pull.head));
    const [thread] = pull.threads;
    pull.reply(ACTIONS_BOT, thread, 'Done');
    await readConversation(github, 1);
    for (const operation of ['issues/create-comment', 'pulls/create-review', 'pulls/create-reply-for-review-comment']) {
      hub.fail(operation, fault);
    }

    const commentId = await writes.createComment(github, 1, 'Done');
    const reviewId = await writes.createReview(github, 1, review(pull.head, { comments: [inline(30)] }));
    const replyId = await writes.replyInThread(github, 1, thread.comments[0].id, 'Done');
    expect(pull.comments).toMatchObject([{}, { id: commentId }]);
    expect(pull.reviews.filter(({ body }) => body)).toMatchObject([{}, { id: reviewId }]);
    expect(thread.comments).toMatchObject([{}, {}, { id: replyId }]);
  });
});

test('a write whose answer never comes is found', async () => {
  const { hub, pull, connect } = await openScene();
  hub.fail('issues/create-comment', { connection: 'hang', afterEffect: true });
  await writes.createComment(await connect(hub.token(), { answer: 1500 }), 1, 'Summary');
  expect(pull.comments).toHaveLength(1);
});

test("a stranger's copy is not taken for a lost write", async () => {
  const { github, hub, pull } = await openScene();
  pull.comment('stranger', 'Summary');
  hub.fail('issues/create-comment', { status: 502 });
  await writes.createComment(github, 1, 'Summary');
  expect(pull.comments.map(({ author }) => author)).toEqual(['stranger', ACTIONS_BOT]);
});

test('a write is not repeated when the look for it fails', async () => {
  const { github, hub, pull } = await openScene();
  hub.fail('issues/create-comment', LOST_ANSWER);
  hub.fail('issues/list-comments', { status: 502 }, Infinity);
  await expect(writes.createComment(github, 1, 'Summary')).rejects.toMatchObject({ kind: 'unavailable' });
  expect(pull.comments).toHaveLength(1);
});

test('refusals name the permission or the limit', async () => {
  const { github, hub, connect } = await openScene();
  await expect(
    writes.createComment(await connect(hub.token({ 'pull-requests': 'read' })), 1, 'x'),
  ).rejects.toMatchObject({
    kind: 'forbidden',
    message: expect.stringContaining('`pull-requests: write`'),
  });
  await expect(writes.createComment(github, 1, 'x'.repeat(65_537))).rejects.toThrow('Body is too long');
});

test('comments are updated, reacted to once, and deleted', async () => {
  const { github, hub, pull } = await openScene();
  const id = await writes.createComment(github, 1, 'First');
  await writes.createReview(github, 1, review(pull.head));
  const [first] = pull.threads[0].comments;
  await writes.updateComment(github, id, 'Second');
  await writes.updateReviewComment(github, first.id, 'Fixed');
  expect([pull.comments[0].body, first.body]).toEqual(['Second', 'Fixed']);

  for (const comment of [
    { id, inThread: false },
    { id: first.id, inThread: true },
  ]) {
    expect([await writes.thumbsUp(github, comment), await writes.thumbsUp(github, comment)]).toEqual([true, false]);
  }
  hub.fail('issues/delete-comment', LOST_ANSWER);
  await writes.deleteComment(github, id);
  expect(pull.comments).toEqual([]);
});

test('resolving a thread takes contents: write, and a refusal is quiet', async () => {
  const { github, hub, pull, connect } = await openScene();
  await writes.createReview(github, 1, review(pull.head));
  const [thread] = pull.threads;
  expect([await writes.setResolved(github, thread.nodeId, true), thread.resolvedBy]).toEqual([false, null]);

  const allowed = await connect(hub.token({ contents: 'write' }));
  expect([await writes.setResolved(allowed, thread.nodeId, true), thread.resolvedBy]).toEqual([true, ACTIONS_BOT]);
  expect([await writes.setResolved(allowed, thread.nodeId, false), thread.resolvedBy]).toEqual([true, null]);
});
