import pLimit from 'p-limit';
import * as z from 'zod';
import { groupBy } from '../../core/collections.js';
import {
  type Conversation,
  type Post,
  type PostedReview,
  type PullRequest,
  THREAD_OPENING,
  type Thread,
} from '../../core/conversation.js';
import { markSeen } from '../api/posts.js';
import { readViewer } from './access.js';
import { account, type Gitea, listAll, request } from './client.js';

const PARALLEL_READS = 6;
const STATES: Record<string, PostedReview['state']> = {
  APPROVED: 'APPROVED',
  REQUEST_CHANGES: 'CHANGES_REQUESTED',
  COMMENT: 'COMMENTED',
  PENDING: 'PENDING',
};

const reading = (number: number) => ({ action: `read #${number}`, permission: 'read:repository` and `read:issue' });

const branch = z.object({ sha: z.string(), ref: z.string(), repo_id: z.number() });
const pullFields = z.object({
  title: z.string(),
  body: z.string().nullish(),
  user: account,
  state: z.string(),
  draft: z.boolean().nullish(),
  merge_base: z.string().nullish(),
  head: branch,
  base: branch,
});
const postFields = z.object({ id: z.number(), body: z.string().nullish(), user: account });
const commentFields = postFields.extend({ created_at: z.string(), updated_at: z.string() });
const reviewFields = postFields.extend({
  state: z.string(),
  dismissed: z.boolean().nullish(),
  commit_id: z.string().nullish(),
  comments_count: z.number(),
  submitted_at: z.string(),
});
const inlineFields = commentFields.extend({
  pull_request_review_id: z.number(),
  path: z.string(),
  /** The line in the new file, or 0. */
  position: z.number(),
  /** The line in the old file, or 0. */
  original_position: z.number(),
  resolver: z.unknown().transform((user) => (user ? account.parse(user) : null)),
});
type Inline = z.output<typeof inlineFields>;

/** Gitea does not say who edited a comment. */
function toPost({ id, body, user, created_at, updated_at }: z.output<typeof commentFields>): Post {
  const editedByOther = updated_at !== created_at;
  return { id, body: body ?? '', author: user, editedByOther, editorUnknown: true, createdAt: created_at };
}

export async function readConversation(gitea: Gitea, number: number): Promise<Conversation> {
  // First alone: when it fails, its error is the one that names the cause.
  const pullRequest = await readPullRequest(gitea, number);
  const [viewer, comments, listed] = await Promise.all([
    readViewer(gitea),
    listComments(gitea, number),
    listReviews(gitea, number),
  ]);
  const submitted = listed.filter(({ state }) => state !== 'PENDING');
  const threads = threadsOf(await listInlineComments(gitea, number, submitted));
  const conversation = { pullRequest, viewer, comments, reviews: listed, threads };
  markSeen(gitea, conversation);
  return conversation;
}

async function readPullRequest(gitea: Gitea, number: number): Promise<PullRequest> {
  const pull = await request(gitea, reading(number), `GET pulls/${number}`, pullFields);
  const isOpen = pull.state === 'open';
  return {
    number,
    title: pull.title,
    description: pull.body ?? '',
    author: pull.user,
    isOpen,
    isDraft: pull.draft ?? false,
    // Anyone who can read may open a pull request by pushing to `refs/for/`, and its head is then no branch.
    isFork: pull.head.repo_id !== pull.base.repo_id || (isOpen && pull.head.ref.startsWith('refs/pull/')),
    headSha: pull.head.sha,
    baseRef: pull.base.ref,
    // `base.sha` is the branch's tip, which holds the head once that is merged.
    baseSha: pull.merge_base || pull.base.sha,
  };
}

export async function listComments(gitea: Gitea, number: number): Promise<Post[]> {
  return (await listAll(gitea, reading(number), `issues/${number}/comments`, commentFields)).map(toPost);
}

type GiteaReview = PostedReview & { hasComments: boolean };

/** Without requests for a review, which Gitea lists among them. */
export async function listReviews(gitea: Gitea, number: number): Promise<GiteaReview[]> {
  const listed = await listAll(gitea, reading(number), `pulls/${number}/reviews`, reviewFields);
  return listed
    .sort((a, b) => a.id - b.id)
    .flatMap(({ id, body, user, state, dismissed, commit_id, comments_count, submitted_at }) => {
      const known = STATES[state];
      if (!known) return [];
      const post = { id, body: body ?? '', author: user, editedByOther: false, createdAt: submitted_at };
      return {
        ...post,
        state: dismissed ? 'DISMISSED' : known,
        commit: commit_id || null,
        hasComments: comments_count > 0,
      };
    });
}

export async function listInlineComments(gitea: Gitea, number: number, reviews: readonly GiteaReview[]) {
  const lists = await pLimit(PARALLEL_READS).map(
    reviews.filter(({ hasComments }) => hasComments),
    ({ id }) => request(gitea, reading(number), `GET pulls/${number}/reviews/${id}/comments`, z.array(inlineFields)),
  );
  return lists.flat().sort((a, b) => a.id - b.id);
}

/**
 * Gitea has no threads: comments on one line are shown together, and a reply from the web page joins the review that
 * it answers. A reply that could answer either of two findings answers neither.
 */
function threadsOf(comments: readonly Inline[]): Thread[] {
  const places = groupBy(
    comments,
    ({ path, position, original_position }) => `${position} ${original_position} ${path}`,
  );
  return [...places.values()].flatMap((atPlace) => {
    const openings: Inline[] = [];
    const threads = groupBy(atPlace, (comment) => {
      if (comment.body?.startsWith(THREAD_OPENING)) {
        openings.push(comment);
        return comment;
      }
      const inReview = openings.filter((first) => first.pull_request_review_id === comment.pull_request_review_id);
      const answered = inReview.length > 0 ? inReview : openings;
      return answered.length === 1 ? answered[0] : undefined;
    });
    return [...threads.values()].map((thread) => toThread(thread as [Inline, ...Inline[]]));
  });
}

function toThread(comments: [Inline, ...Inline[]]): Thread {
  const { path, position, original_position, resolver } = comments[0];
  return {
    nodeId: null,
    path,
    line: position || original_position,
    side: position ? 'RIGHT' : 'LEFT',
    resolvedBy: resolver,
    canResolve: false,
    comments: comments.map(toPost),
  };
}
