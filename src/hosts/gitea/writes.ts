import { MARKER_OPENING, type Thread } from '../../core/conversation.js';
import { createPost } from '../api/posts.js';
import { call } from '../api/request.js';
import { ignoring, isHostError } from '../errors.js';
import type { CheckRun, InlineComment, NewReview } from '../host.js';
import { readViewer } from './access.js';
import { type Gitea, send } from './client.js';
import { listComments, listInlineComments, listReviews } from './conversation.js';

const EVENTS = { APPROVE: 'APPROVED', COMMENT: 'COMMENT', REQUEST_CHANGES: 'REQUEST_CHANGES' } as const;

const onPull = (action: string) => ({ action, permission: 'write:repository' });
const onComment = (action: string) => ({ action, permission: 'write:issue' });

/** A verdict is a review of its own, so that deleting it takes no inline comment along. */
export async function createReview(gitea: Gitea, number: number, review: NewReview): Promise<void> {
  if (review.event === 'COMMENT' || review.comments.length === 0) return submit(gitea, number, review);
  await submit(gitea, number, { ...review, event: 'COMMENT', body: '' });
  await submit(gitea, number, { ...review, comments: [] });
}

async function submit(gitea: Gitea, number: number, { commit, event, body, comments }: NewReview): Promise<void> {
  const fields = { commit_id: commit, event: EVENTS[event], body, comments: comments.map(toGiteaComment) };
  await createPost(gitea, onPull('post the review'), {
    kind: 'review',
    body,
    viewer: () => readViewer(gitea),
    send: async () => {
      await discardUnfinished(gitea, number);
      return send(gitea, `POST pulls/${number}/reviews`, fields);
    },
    alike: async () => (await listReviews(gitea, number)).filter(({ state }) => state !== 'PENDING'),
  });
}

/** Gitea has no ranges, so a comment goes on the first line of one. */
function toGiteaComment({ path, line, startLine = line, side, body }: InlineComment) {
  return { path, body, [side === 'RIGHT' ? 'new_position' : 'old_position']: startLine };
}

/** A request that fails halfway leaves its comments pending, and the next review would publish them too. */
async function discardUnfinished(gitea: Gitea, number: number): Promise<void> {
  const pending = (await listReviews(gitea, number)).filter(({ state }) => state === 'PENDING');
  if (pending.length === 0) return;
  const viewer = await readViewer(gitea);
  const comments = await listInlineComments(
    gitea,
    number,
    pending.filter(({ author }) => author === viewer),
  );
  for (const { id, body } of comments) if (body?.startsWith(MARKER_OPENING)) await deleteComment(gitea, id);
}

/** Dismissing takes an administrator, but anyone may delete a review of their own. */
export async function dismissReview(gitea: Gitea, number: number, id: number, message: string): Promise<void> {
  const operation = onPull('take back the earlier review');
  const review = `pulls/${number}/reviews/${id}`;
  const dismissed = await call(gitea, operation, () => send(gitea, `POST ${review}/dismissals`, { message })).catch(
    ignoring('forbidden', 'not-found'),
  );
  if (!dismissed) await call(gitea, operation, () => send(gitea, `DELETE ${review}`)).catch(ignoring('not-found'));
}

export function createComment(gitea: Gitea, number: number, body: string): Promise<number> {
  return createPost(gitea, onComment(`comment on #${number}`), {
    kind: 'comment',
    body,
    viewer: () => readViewer(gitea),
    send: () => send(gitea, `POST issues/${number}/comments`, { body }),
    alike: () => listComments(gitea, number),
  });
}

/** The API cannot reply, but a comment on the same line is shown with the thread. That line's file may be gone. */
export async function replyInThread(gitea: Gitea, number: number, thread: Thread, body: string): Promise<void> {
  const comment = { path: thread.path, line: thread.line ?? 1, side: thread.side ?? 'RIGHT', body };
  try {
    await submit(gitea, number, { commit: '', event: 'COMMENT', body: '', comments: [comment] });
  } catch (error) {
    if (!isHostError(error, 'unavailable', 'invalid')) throw error;
    await createComment(gitea, number, body);
  }
}

/** Inline comments too. */
export async function updateComment(gitea: Gitea, id: number, body: string): Promise<void> {
  await call(gitea, onComment('update a comment'), () => send(gitea, `PATCH issues/comments/${id}`, { body }));
}

export async function deleteComment(gitea: Gitea, id: number): Promise<void> {
  const remove = () => send(gitea, `DELETE issues/comments/${id}`);
  await call(gitea, onComment('delete a comment'), remove).catch(ignoring('not-found'));
}

export function thumbsUp(gitea: Gitea, id: number): Promise<unknown> {
  const react = () => send(gitea, `POST issues/comments/${id}/reactions`, { content: '+1' });
  return call(gitea, onComment('react to a comment'), react);
}

/** A commit status is the nearest thing to a check run. It has one line of text and no annotations. */
export async function publishStatus(gitea: Gitea, { name, head, conclusion, title }: CheckRun): Promise<void> {
  const status = { context: name, state: conclusion === 'failure' ? 'failure' : 'success', description: title };
  await call(gitea, onPull('publish the commit status'), () => send(gitea, `POST statuses/${head}`, status));
}
