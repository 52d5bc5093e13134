import * as z from 'zod';
import { groupBy } from '../../core/collections.js';
import type { Conversation, Post, PostedReview, PullRequest, Thread } from '../../core/conversation.js';
import type { ApiOperation } from '../api/explain.js';
import { call, inRepository } from '../api/request.js';
import type { GitHub } from './client.js';
import { accountOrGhost, readRestViewer } from './identity.js';

export const readingPullRequest = (number: number): ApiOperation => ({
  action: `read pull request #${number}`,
  permission: 'pull-requests: read',
});

export const readingIssue = (number: number): ApiOperation => ({
  action: `read issue #${number}`,
  permission: 'issues: read',
});

export const reviewState = z.enum(['APPROVED', 'CHANGES_REQUESTED', 'COMMENTED', 'DISMISSED', 'PENDING']);

const branch = z.object({ sha: z.string(), ref: z.string(), repo: z.object({ full_name: z.string() }).nullish() });
const pullRequest = z.object({
  title: z.string(),
  body: z.string().nullish(),
  user: accountOrGhost,
  state: z.string(),
  draft: z.boolean().nullish(),
  head: branch,
  base: branch,
});

const post = z.object({ id: z.number(), body: z.string().nullish(), user: accountOrGhost });
const comment = post.extend({ created_at: z.string(), updated_at: z.string().nullish() });
const review = post.extend({ state: reviewState, commit_id: z.string().nullish(), submitted_at: z.string().nullish() });
const reviewComment = comment.extend({
  path: z.string(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  in_reply_to_id: z.number().nullish(),
});

/** REST does not say who edited a comment. */
function toPost({ id, body, user, created_at, updated_at }: z.output<typeof comment>): Post {
  const editedByOther = (updated_at ?? created_at) !== created_at;
  return { id, body: body ?? '', author: user, editedByOther, editorUnknown: true, createdAt: created_at };
}

export async function listConversation(github: GitHub, number: number): Promise<Conversation> {
  // First alone: when it fails, its error is the one that names the cause.
  const pullRequest = await readPullRequest(github, number);
  const [viewer, comments, reviews, threads] = await Promise.all([
    readRestViewer(github),
    listComments(github, number, readingPullRequest(number)),
    listReviews(github, number),
    listThreads(github, number),
  ]);
  return { pullRequest, viewer, comments, reviews, threads };
}

async function readPullRequest(github: GitHub, number: number): Promise<PullRequest> {
  const pull = await call(github, readingPullRequest(number), async () => {
    const { data } = await github.octokit.rest.pulls.get({ ...inRepository(github), pull_number: number });
    return pullRequest.parse(data);
  });
  const baseRepository = pull.base.repo?.full_name ?? `${github.owner}/${github.repo}`;
  return {
    number,
    title: pull.title,
    description: pull.body ?? '',
    author: pull.user,
    isOpen: pull.state === 'open',
    isDraft: pull.draft ?? false,
    isFork: pull.head.repo?.full_name !== baseRepository,
    headSha: pull.head.sha,
    baseRef: pull.base.ref,
    baseSha: pull.base.sha,
  };
}

export function listComments(github: GitHub, number: number, operation: ApiOperation): Promise<Post[]> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage, issue_number: number };
  return call(github, operation, async () =>
    z.array(comment.transform(toPost)).parse(await paginate(rest.issues.listComments, parameters)),
  );
}

export async function listReviews(github: GitHub, number: number): Promise<PostedReview[]> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage, pull_number: number };
  const reviews = await call(github, readingPullRequest(number), async () =>
    z.array(review).parse(await paginate(rest.pulls.listReviews, parameters)),
  );
  return reviews.map((review) => ({
    // A pending review has no date yet.
    ...toPost({ ...review, created_at: review.submitted_at ?? new Date().toISOString() }),
    state: review.state,
    commit: review.commit_id ?? null,
  }));
}

/** Whether a thread is resolved is known to GraphQL only. */
export async function listThreads(github: GitHub, number: number): Promise<Thread[]> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage, pull_number: number };
  const comments = await call(github, readingPullRequest(number), async () =>
    z.array(reviewComment).parse(await paginate(rest.pulls.listReviewComments, parameters)),
  );
  const oldestFirst = comments.toSorted((a, b) => a.id - b.id);
  const threads = groupBy(oldestFirst, (comment) => comment.in_reply_to_id ?? comment.id);
  return [...threads.values()].map((thread) => ({
    nodeId: null,
    path: thread[0]?.path ?? '',
    line: thread[0]?.line ?? thread[0]?.original_line ?? null,
    resolvedBy: null,
    canResolve: false,
    comments: thread.map(toPost),
  }));
}
