import { canPush, requirePush, requireRead } from './access.js';
import { lineTracker } from './anchors.js';
import type { Json } from './openapi.js';
import { type Caller, type Issue, type Post, type Pull, Refusal, type Thread, type World } from './world.js';

/** A bot's login loses its `[bot]`, except as the viewer. */
function actor(login: string | undefined) {
  if (login === undefined || login === 'ghost') return null;
  return login.endsWith('[bot]') ? { __typename: 'Bot', login: login.slice(0, -5) } : { __typename: 'User', login };
}

function connection<Item>(items: Item[], toNode: (item: Item) => object) {
  return ({ first, after }: { first?: number; after?: string }) => {
    if (!first || first > 100) throw new Error('A connection needs a `first` between 1 and 100.');
    const start = Number(after ?? 0);
    const nodes = items.slice(start, start + first).map(toNode);
    const end = start + nodes.length;
    const pageInfo = { hasNextPage: end < items.length, endCursor: nodes.length > 0 ? String(end) : null };
    return { nodes, pageInfo, totalCount: items.length };
  };
}

function resolved<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Refusal(404, `Could not resolve to ${what}.`);
  return value;
}

/** The objects that queries and mutations run against. */
export function graphqlRoot(world: World, caller: Caller) {
  const post = ({ id, author, body, createdAt, updatedAt, editor }: Post) => ({
    id: `N_${id}`,
    // Too large for an Int, so that asking for it fails.
    databaseId: id,
    fullDatabaseId: String(id),
    body,
    createdAt,
    updatedAt,
    lastEditedAt: editor ? updatedAt : null,
    author: actor(author),
    editor: actor(editor),
    viewerDidAuthor: author === caller.login,
  });

  const issue = (issue: Issue) => ({
    ...post(issue),
    number: issue.number,
    title: issue.title,
    state: issue.state.toUpperCase(),
    comments: connection(issue.comments, post),
  });

  const thread = (pull: Pull, thread: Thread, lineOf = lineTracker(world, pull)) => ({
    __typename: 'PullRequestReviewThread',
    id: thread.nodeId,
    path: thread.path,
    line: () => lineOf(thread),
    isOutdated: () => lineOf(thread) === null,
    originalLine: thread.line,
    isResolved: thread.resolvedBy !== null,
    resolvedBy: thread.resolvedBy && { login: thread.resolvedBy },
    viewerCanResolve: thread.resolvedBy === null && mayResolve(pull),
    viewerCanUnresolve: thread.resolvedBy !== null && mayResolve(pull),
    comments: connection(thread.comments, post),
  });

  const mayResolve = (pull: Pull) =>
    caller.permissions
      ? caller.permissions.contents === 'write'
      : caller.login === pull.author || canPush(world, caller.login);

  const pullRequest = (pull: Pull) => {
    const lineOf = lineTracker(world, pull);
    const reviews = pull.reviews.filter(({ state, author }) => state !== 'PENDING' || author === caller.login);
    return {
      ...issue(pull),
      isDraft: pull.draft,
      isCrossRepository: pull.fork,
      headRefName: pull.headRef,
      headRefOid: pull.staleHeadSha ?? pull.headSha,
      baseRefName: pull.baseRef,
      baseRefOid: pull.baseSha,
      reviews: connection(reviews, (made) => ({ ...post(made), state: made.state, commit: { oid: made.commit } })),
      reviewThreads: connection(pull.threads, (listed) => thread(pull, listed, lineOf)),
    };
  };

  const locateThread = (id: string) => {
    const all = world.pulls.flatMap((pull) => pull.threads.map((found) => ({ pull, found })));
    return resolved(
      all.find(({ found }) => found.nodeId === id),
      `a node with the global id of '${id}'`,
    );
  };

  const setResolver =
    (login: string | null) =>
    ({ input }: Json) => {
      const { pull, found } = locateThread(input.threadId);
      requirePush(world, caller, 'contents', pull.author);
      found.resolvedBy = login;
      return { thread: thread(pull, found) };
    };

  const numbered = <Item extends Issue>(items: Item[], number: number, kind: string) =>
    resolved(
      items.find((item) => item.number === number),
      `${kind} with the number of ${number}`,
    );

  return {
    viewer: { login: caller.login },
    repository: ({ owner, name }: Json) => {
      resolved(`${owner}/${name}` === world.fullName || undefined, `a Repository with the name '${owner}/${name}'`);
      requireRead(world, caller);
      return {
        pullRequest: ({ number }: Json) => {
          requireRead(world, caller, 'pull-requests');
          return pullRequest(numbered(world.pulls, number, 'a PullRequest'));
        },
        issue: ({ number }: Json) => {
          requireRead(world, caller, 'issues');
          return issue(numbered(world.issues, number, 'an Issue'));
        },
      };
    },
    node: ({ id }: Json) => {
      requireRead(world, caller, 'pull-requests');
      const { pull, found } = locateThread(id);
      return thread(pull, found);
    },
    resolveReviewThread: setResolver(caller.login),
    unresolveReviewThread: setResolver(null),
  };
}
