import { canPush } from './access.js';
import {
  ACTIONS_BOT,
  type Issue,
  isPull,
  type Post,
  type Pull,
  type Review,
  type Thread,
  type World,
} from './world.js';

// The fields of REST answers and event payloads that carry meaning. openapi.ts adds the other required ones.

export function user(login: string) {
  return { login, id: login === ACTIONS_BOT ? 41898282 : 1, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
}

export function repository({ settings, url }: World, owner = settings.owner) {
  const fullName = `${owner}/${settings.repo}`;
  return {
    name: settings.repo,
    full_name: fullName,
    owner: user(owner),
    private: settings.private,
    fork: owner !== settings.owner,
    default_branch: settings.defaultBranch,
    html_url: `${url}/${fullName}`,
    clone_url: `${url}/${fullName}.git`,
  };
}

const pageOf = (world: World, issue: Issue) =>
  `${world.url}/${world.fullName}/${isPull(issue) ? 'pull' : 'issues'}/${issue.number}`;

function post(world: World, { id, author, body }: Post) {
  const association = canPush(world, author) ? 'COLLABORATOR' : 'NONE';
  return { id, node_id: `N_${id}`, user: user(author), body, author_association: association };
}

const dated = (world: World, written: Post) => ({
  ...post(world, written),
  created_at: written.createdAt,
  updated_at: written.updatedAt,
});

function topic(world: World, issue: Issue) {
  const { number, title, state, body } = issue;
  return { ...dated(world, issue), body: body || null, number, title, state, html_url: pageOf(world, issue) };
}

export function issue(world: World, issue: Issue) {
  return {
    ...topic(world, issue),
    labels: issue.labels.map((name) => ({ name })),
    assignees: issue.assignees.map(user),
    comments: issue.comments.length,
    pull_request: isPull(issue) ? { html_url: pageOf(world, issue) } : undefined,
  };
}

export function pullRequest(world: World, pull: Pull) {
  const headOwner = pull.fork ? pull.author.replace('[bot]', '') : undefined;
  return {
    ...topic(world, pull),
    draft: pull.draft,
    head: { ref: pull.headRef, sha: pull.headSha, repo: repository(world, headOwner) },
    base: { ref: pull.baseRef, sha: pull.baseSha, repo: repository(world) },
  };
}

export function comment(world: World, parent: Issue, written: Post) {
  return { ...dated(world, written), html_url: `${pageOf(world, parent)}#issuecomment-${written.id}` };
}

export function review(world: World, pull: Pull, review: Review) {
  return {
    ...post(world, review),
    state: review.state,
    commit_id: review.commit,
    submitted_at: review.state === 'PENDING' ? undefined : review.createdAt,
    html_url: `${pageOf(world, pull)}#pullrequestreview-${review.id}`,
  };
}

/** `line` is the thread's line at the head, or null when it is outdated. */
export function reviewComment(world: World, pull: Pull, thread: Thread, written: Post, line: number | null) {
  const [first] = thread.comments;
  return {
    ...dated(world, written),
    pull_request_review_id: thread.comments.find(({ id }) => id === written.id)?.reviewId,
    in_reply_to_id: first.id === written.id ? undefined : first.id,
    path: thread.path,
    side: thread.side,
    line: line ?? undefined,
    original_line: thread.line,
    original_start_line: thread.startLine ?? null,
    commit_id: line === null ? thread.commit : pull.headSha,
    original_commit_id: thread.commit,
    html_url: `${pageOf(world, pull)}#discussion_r${written.id}`,
  };
}
