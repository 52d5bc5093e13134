import * as z from 'zod';
import type { Side } from '../../core/change.js';
import type { Post } from '../../core/conversation.js';
import type { Decision } from '../../core/report.js';
import type { GitHub, PostKind } from './client.js';
import { ignoring, isGitHubError, type Operation } from './errors.js';
import { readViewer } from './identity.js';
import { call, graphql, inRepository } from './request.js';
import { listComments, listReviews, listThreads } from './rest-conversation.js';

export interface InlineComment {
  path: string;
  /** The last line of a range. */
  line: number;
  side: Side;
  startLine?: number;
  body: string;
}

export interface NewReview {
  commit: string;
  event: Decision;
  body: string;
  comments: InlineComment[];
}

/** Comments on both share their routes, but not their permission. */
export type CommentPlace = 'pull-requests' | 'issues';

const writing = (action: string, place: CommentPlace = 'pull-requests'): Operation => ({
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
    send: () => github.octokit.rest.pulls.createReplyForReviewComment(parameters),
    alike: async () => {
      const threads = await listThreads(github, number);
      return threads.find(({ comments }) => comments[0]?.id === firstComment)?.comments.slice(1) ?? [];
    },
  });
}

interface NewPost {
  kind: PostKind;
  body: string;
  send(): Promise<{ data: unknown }>;
  /** The posts among which this one would be, had it been made. */
  alike(): Promise<Post[]>;
}

const created = z.object({ id: z.number() });

async function createPost(github: GitHub, operation: Operation, { kind, body, send, alike }: NewPost): Promise<number> {
  const id = await call(
    github,
    operation,
    async () => created.parse((await send()).data).id,
    async () => findOwn(github, kind, await alike(), body),
  );
  github.seen[kind].add(id);
  return id;
}

async function findOwn(github: GitHub, kind: PostKind, posts: Post[], body: string): Promise<number | undefined> {
  const asStored = (text: string) => text.replaceAll('\r\n', '\n').trim();
  const matching = posts.filter((post) => !github.seen[kind].has(post.id) && asStored(post.body) === asStored(body));
  if (matching.length === 0) return undefined;
  const viewer = await readViewer(github);
  return matching.findLast(({ author }) => author === viewer)?.id;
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
    if (!isGitHubError(error) || !/dismiss a dismissed/i.test(error.failure.detail)) throw error;
  }
}

export type Reaction = '+1' | '-1' | 'laugh' | 'confused' | 'heart' | 'hooray' | 'rocket' | 'eyes';

/** Returns false when the reaction was already there. */
export async function addReaction(
  github: GitHub,
  comment: { id: number; inThread: boolean },
  content: Reaction,
): Promise<boolean> {
  const { reactions } = github.octokit.rest;
  const react = comment.inThread ? reactions.createForPullRequestReviewComment : reactions.createForIssueComment;
  const parameters = { ...inRepository(github), comment_id: comment.id, content };
  const { status } = await call<{ status: number }>(github, writing('react to a comment'), () => react(parameters));
  return status === 201;
}

/** Returns false when GitHub refuses: it takes `contents: write`, which a reviewer need not have. */
export function resolveThread(github: GitHub, nodeId: string): Promise<boolean> {
  return changeThread(github, 'resolveReviewThread', nodeId);
}

export function unresolveThread(github: GitHub, nodeId: string): Promise<boolean> {
  return changeThread(github, 'unresolveReviewThread', nodeId);
}

async function changeThread(github: GitHub, mutation: string, id: string): Promise<boolean> {
  const query = `mutation ($id: ID!) { ${mutation}(input: { threadId: $id }) { thread { id } } }`;
  const operation = { action: 'resolve or reopen a thread', permission: 'contents: write' };
  const answer = await call(github, operation, () => graphql(github, query, { id })).catch(
    ignoring('forbidden', 'not-found', 'invalid'),
  );
  return answer !== undefined;
}
