import type { ApiOperation } from '../api/explain.js';
import { createPost } from '../api/posts.js';
import { call, inRepository } from '../api/request.js';
import { ignoring, isHostError } from '../errors.js';
import type { InlineComment, NewReview } from '../host.js';
import { type GitHub, graphql } from './client.js';
import { readViewer } from './identity.js';
import { listComments, listReviews, listThreads } from './rest-conversation.js';

/** Comments on both share their routes, but not their permission. */
type CommentPlace = 'pull-requests' | 'issues';

const writing = (action: string, place: CommentPlace = 'pull-requests'): ApiOperation => ({
  action,
  permission: `${place}: write`,
});

const STATE_AFTER = { APPROVE: 'APPROVED', COMMENT: 'COMMENTED', REQUEST_CHANGES: 'CHANGES_REQUESTED' } as const;

/**
 * Returns the review's id. One bad anchor refuses the whole review, and GitHub does not say which. The body of a
 * refused review has been seen to survive, so read the conversation again before posting another.
 */
export function createReview(github: GitHub, number: number, review: NewReview): Promise<number> {
  const { commit, event, body } = review;
  const comments = review.comments.map(toRestComment);
  const parameters = { ...inRepository(github), pull_number: number, commit_id: commit, event, body, comments };
  return createPost(github, writing('post the review'), {
    kind: 'review',
    body,
    viewer: () => readViewer(github),
    send: () => github.octokit.rest.pulls.createReview(parameters),
    alike: async () => {
      const reviews = await listReviews(github, number);
      return reviews.filter((made) => made.commit === commit && made.state === STATE_AFTER[event]);
    },
  });
}

/** GitHub refuses a range that starts on its last line. */
function toRestComment({ path, line, side, startLine = line, body }: InlineComment) {
  return { path, line, side, body, ...(startLine < line && { start_line: startLine, start_side: side }) };
}

/** Returns the comment's id. */
export function createComment(github: GitHub, number: number, body: string, place?: CommentPlace): Promise<number> {
  const operation = writing(`comment on #${number}`, place);
  return createPost(github, operation, {
    kind: 'comment',
    body,
    viewer: () => readViewer(github),
    send: () => github.octokit.rest.issues.createComment({ ...inRepository(github), issue_number: number, body }),
    alike: () => listComments(github, number, operation),
  });
}

/** `firstComment` is the id of the thread's first comment. Returns the reply's id. */
export function replyInThread(github: GitHub, number: number, firstComment: number, body: string): Promise<number> {
  const parameters = { ...inRepository(github), pull_number: number, comment_id: firstComment, body };
  return createPost(github, writing('reply in a thread'), {
    kind: 'review-comment',
    body,
    viewer: () => readViewer(github),
    send: () => github.octokit.rest.pulls.createReplyForReviewComment(parameters),
    alike: async () => {
      const threads = await listThreads(github, number);
      return threads.find(({ comments }) => comments[0]?.id === firstComment)?.comments.slice(1) ?? [];
    },
  });
}

export async function updateComment(github: GitHub, id: number, body: string): Promise<void> {
  const parameters = { ...inRepository(github), comment_id: id, body };
  await call(github, writing('update a comment'), () => github.octokit.rest.issues.updateComment(parameters));
}

/** A comment that is already gone is no error. */
export async function deleteComment(github: GitHub, id: number, place?: CommentPlace): Promise<void> {
  const send = () => github.octokit.rest.issues.deleteComment({ ...inRepository(github), comment_id: id });
  await call(github, writing('delete a comment', place), send).catch(ignoring('not-found'));
}

export async function updateReviewComment(github: GitHub, id: number, body: string): Promise<void> {
  const send = () => github.octokit.rest.pulls.updateReviewComment({ ...inRepository(github), comment_id: id, body });
  await call(github, writing('update an inline comment'), send);
}

export async function deleteReviewComment(github: GitHub, id: number): Promise<void> {
  const send = () => github.octokit.rest.pulls.deleteReviewComment({ ...inRepository(github), comment_id: id });
  await call(github, writing('delete an inline comment'), send).catch(ignoring('not-found'));
}

/** A review that is already dismissed is no error. */
export async function dismissReview(github: GitHub, number: number, id: number, message: string): Promise<void> {
  const operation = {
    ...writing('dismiss the earlier review'),
    // Restricted dismissal has been reported as 403, 404 and 422.
    whenRefused:
      'Give the token `pull-requests: write`, and allow it under "Restrict who can dismiss pull request reviews" ' +
      'in the branch protection, or dismiss the review by hand.',
  };
  const parameters = { ...inRepository(github), pull_number: number, review_id: id, message };
  try {
    await call(github, operation, () => github.octokit.rest.pulls.dismissReview(parameters));
  } catch (error) {
    if (!isHostError(error) || !/dismiss a dismissed/i.test(error.failure.detail)) throw error;
  }
}

/** Returns false when the reaction was already there. */
export async function thumbsUp(github: GitHub, comment: { id: number; inThread: boolean }): Promise<boolean> {
  const { reactions } = github.octokit.rest;
  const react = comment.inThread ? reactions.createForPullRequestReviewComment : reactions.createForIssueComment;
  const parameters = { ...inRepository(github), comment_id: comment.id, content: '+1' as const };
  const { status } = await call<{ status: number }>(github, writing('react to a comment'), () => react(parameters));
  return status === 201;
}

/** Returns false when GitHub refuses: it takes `contents: write`, which a reviewer need not have. */
export async function setResolved(github: GitHub, id: string, resolved: boolean): Promise<boolean> {
  const mutation = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
  const query = `mutation ($id: ID!) { ${mutation}(input: { threadId: $id }) { thread { id } } }`;
  const operation = { action: 'resolve or reopen a thread', permission: 'contents: write' };
  const answer = await call(github, operation, () => graphql(github, query, { id })).catch(
    ignoring('forbidden', 'not-found', 'invalid'),
  );
  return answer !== undefined;
}
