import * as z from 'zod';
import type { Conversation, Post, Thread } from '../../core/conversation.js';
import type { ApiOperation } from '../api/explain.js';
import { call, inRepository } from '../api/request.js';
import { type GitHub, graphql } from './client.js';
import { account, accountOrGhost } from './identity.js';
import { readingIssue, readingPullRequest, reviewState } from './rest-conversation.js';

// `databaseId` is a 32-bit integer, which today's ids exceed.
const POST = 'fullDatabaseId body createdAt lastEditedAt author { __typename login } editor { __typename login }';
const postFields = z.object({
  fullDatabaseId: z.union([z.string(), z.number()]).transform(Number),
  body: z.string().nullish(),
  createdAt: z.string(),
  lastEditedAt: z.string().nullish(),
  author: accountOrGhost,
  editor: account.nullish(),
});

function toPost({ fullDatabaseId, body, createdAt, lastEditedAt, author, editor }: z.output<typeof postFields>): Post {
  const editedByOther = editor ? editor !== author : Boolean(lastEditedAt);
  return { id: fullDatabaseId, body: body ?? '', author, editedByOther, createdAt };
}

interface Page<Item> {
  items: Item[];
  /** The cursor of the next page, if there is one. */
  next?: string;
}

/** A paged list: how to ask for a page, and how to read it. */
interface List<Item> {
  select(after?: string): string;
  page: z.ZodType<Page<Item>>;
}

function list<Item>(name: string, fields: string, item: z.ZodType<Item>): List<Item> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });
  return {
    select: (after) =>
      `${name}(first: 100${after ? `, after: ${after}` : ''}) { pageInfo { hasNextPage endCursor } nodes { ${fields} } }`,
    page: z.object({ pageInfo, nodes: z.array(item.nullable()).nullish() }).transform(({ pageInfo, nodes }) => ({
      items: (nodes ?? []).filter((node) => node !== null),
      next: (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
    })),
  };
}

const comments = list('comments', POST, postFields.transform(toPost));

const reviews = list(
  'reviews',
  `${POST} state commit { oid }`,
  postFields
    .extend({ state: reviewState, commit: z.object({ oid: z.string() }).nullish() })
    .transform((review) => ({ ...toPost(review), state: review.state, commit: review.commit?.oid ?? null })),
);

const threadFields = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number().nullish(),
  originalLine: z.number().nullish(),
  isResolved: z.boolean(),
  resolvedBy: accountOrGhost,
  viewerCanResolve: z.boolean().nullish(),
  viewerCanUnresolve: z.boolean().nullish(),
  comments: comments.page,
});
const threads = list(
  'reviewThreads',
  `id path line originalLine isResolved resolvedBy { login } viewerCanResolve viewerCanUnresolve ${comments.select()}`,
  threadFields,
);

const inParent = (parent: 'pullRequest' | 'issue', fields: string) =>
  `repository(owner: $owner, name: $repo) { ${parent}(number: $number) { ${fields} } }`;
const VARIABLES = '$owner: String!, $repo: String!, $number: Int!';

const CONVERSATION = `query (${VARIABLES}) { viewer { login } ${inParent(
  'pullRequest',
  `title body state isDraft isCrossRepository headRefOid baseRefName baseRefOid author { __typename login }
  ${comments.select()} ${reviews.select()} ${threads.select()}`,
)} }`;

const conversationAnswer = z.object({
  viewer: account,
  repository: z.object({
    pullRequest: z.object({
      title: z.string(),
      body: z.string().nullish(),
      state: z.string(),
      isDraft: z.boolean(),
      isCrossRepository: z.boolean(),
      headRefOid: z.string(),
      baseRefName: z.string(),
      baseRefOid: z.string(),
      author: accountOrGhost,
      comments: comments.page,
      reviews: reviews.page,
      reviewThreads: threads.page,
    }),
  }),
});

/** One request, and one more for each further hundred of any list. */
export async function queryConversation(github: GitHub, number: number): Promise<Conversation> {
  const operation = readingPullRequest(number);
  const { viewer, repository } = await call(github, operation, async () =>
    conversationAnswer.parse(await graphql(github, CONVERSATION, { ...inRepository(github), number })),
  );
  const pull = repository.pullRequest;
  const complete = <Item>(of: List<Item>, first: Page<Item>) =>
    allItems(first, (after) => readPage(github, 'pullRequest', number, of, after));
  const [allComments, allReviews, allThreads] = await Promise.all([
    complete(comments, pull.comments),
    complete(reviews, pull.reviews),
    complete(threads, pull.reviewThreads),
  ]);
  return {
    pullRequest: {
      number,
      title: pull.title,
      description: pull.body ?? '',
      author: pull.author,
      isOpen: pull.state === 'OPEN',
      isDraft: pull.isDraft,
      isFork: pull.isCrossRepository,
      headSha: pull.headRefOid,
      baseRef: pull.baseRefName,
      baseSha: pull.baseRefOid,
    },
    viewer,
    comments: allComments,
    reviews: allReviews,
    threads: await Promise.all(allThreads.map((thread) => completeThread(github, operation, thread))),
  };
}

export async function queryIssueComments(github: GitHub, number: number): Promise<Post[]> {
  const read = (after?: string) => readPage(github, 'issue', number, comments, after);
  return allItems(await read(), read);
}

async function allItems<Item>(first: Page<Item>, readAfter: (cursor: string) => Promise<Page<Item>>): Promise<Item[]> {
  const items = [...first.items];
  for (let { next } = first; next; ) {
    const page = await readAfter(next);
    items.push(...page.items);
    next = page.next;
  }
  return items;
}

function readPage<Item>(
  github: GitHub,
  parent: 'pullRequest' | 'issue',
  number: number,
  of: List<Item>,
  after?: string,
): Promise<Page<Item>> {
  const query = `query (${VARIABLES}, $after: String) { ${inParent(parent, of.select('$after'))} }`;
  const answer = z.object({ repository: onlyField(onlyField(of.page)) });
  const operation = parent === 'issue' ? readingIssue(number) : readingPullRequest(number);
  return call(github, operation, async () => {
    return answer.parse(await graphql(github, query, { ...inRepository(github), number, after })).repository;
  });
}

/** Reads the value of an object's single field, whatever its name. */
function onlyField<Value>(value: z.ZodType<Value>): z.ZodType<Value> {
  return z
    .record(z.string(), z.unknown())
    .transform((fields) => Object.values(fields)[0])
    .pipe(value);
}

const THREAD_COMMENTS = `query ($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { ${comments.select('$after')} } }
}`;
const threadCommentsAnswer = z.object({ node: z.object({ comments: comments.page }) });

async function completeThread(
  github: GitHub,
  operation: ApiOperation,
  thread: z.output<typeof threadFields>,
): Promise<Thread> {
  const readAfter = (after: string) =>
    call(github, operation, async () => {
      return threadCommentsAnswer.parse(await graphql(github, THREAD_COMMENTS, { id: thread.id, after })).node.comments;
    });
  return {
    nodeId: thread.id,
    path: thread.path,
    line: thread.line ?? thread.originalLine ?? null,
    resolvedBy: thread.isResolved ? thread.resolvedBy : null,
    canResolve: Boolean(thread.viewerCanResolve || thread.viewerCanUnresolve),
    comments: await allItems(thread.comments, readAfter),
  };
}
