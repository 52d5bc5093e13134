import assert from 'node:assert';
import { lineTracker } from './anchors.js';
import { dismiss, reply, type Submission, standingVerdict, submitReview } from './reviews.js';
import { ACTIONS_BOT, found, type Pull, type Thread, type World } from './world.js';

export interface NewPullRequest {
  /** A branch, whose new commits count as pushes, or a commit, which only `push` moves. */
  head: string;
  base?: string;
  title?: string;
  body?: string;
  author?: string;
  fork?: boolean;
  draft?: boolean;
}

export type PullRequestHandle = ReturnType<typeof openPullRequest>;

/** A pull request, and what people do on it. Their actions make no requests and skip the permission checks. */
export function openPullRequest(world: World, options: NewPullRequest, saved: Partial<Pull> = {}) {
  const { head, base = world.settings.defaultBranch, title = 'A change', body = '', author = 'author' } = options;
  const commitOf = (name: string) => world.git.resolve(name) ?? assert.fail(`No commit is named ${name}`);
  const followsBranch = world.git.resolve(`refs/heads/${head}`) !== undefined;
  const state: Pull = {
    ...world.newIssue(author, title, body),
    draft: options.draft ?? false,
    fork: options.fork ?? false,
    baseRef: base,
    baseSha: commitOf(base),
    headRef: followsBranch ? head : 'feature',
    followsBranch,
    reviews: [],
    threads: [],
    ...saved,
    headSha: '',
  };
  world.pulls.push(state);
  world.push(state, commitOf(head));
  const current = () => {
    world.followBranches();
    return state;
  };

  return {
    number: state.number,
    /** Assign to it to change `title`, `body`, `draft`, `state` or `baseRef`. */
    state,
    /** Live lists, oldest first. */
    comments: state.comments,
    reviews: state.reviews,
    threads: state.threads,
    get head() {
      return current().headSha;
    },
    /** Sets the head, which from then on follows no branch. */
    push(revision: string) {
      state.followsBranch = false;
      world.push(state, commitOf(revision));
    },
    comment(login: string, text: string) {
      const post = world.newPost(login, text);
      state.comments.push(post);
      return post;
    },
    reply: (login: string, thread: Thread, text: string) => reply(world, current(), thread, login, text),
    review: (login: string, submission: Submission) => submitReview(world, current(), login, submission),
    dismissReview: (id: number) => dismiss(found(state.reviews.find((review) => review.id === id)), 'By hand'),
    /** Null reopens the thread. */
    resolve(login: string | null, thread: Thread) {
      thread.resolvedBy = login;
    },
    /** The thread's line at the head, or null when it is outdated. */
    lineOf: (thread: Thread) => lineTracker(world, current())(thread),
    /** What branch protection sees of a reviewer. */
    verdict: (login = ACTIONS_BOT) => standingVerdict(state, login),
  };
}
