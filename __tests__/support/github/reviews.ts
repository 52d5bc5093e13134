import { refuseBadAnchors } from './anchors.js';
import {
  ACTIONS_BOT,
  type Anchor,
  checkedBody,
  isTooLong,
  type Pull,
  type Review,
  type Thread,
  TOO_LONG,
  unprocessable,
  type World,
} from './world.js';

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' } as const;

export interface Submission {
  /** Without one the review stays pending. */
  event?: keyof typeof STATES;
  body?: string;
  commit?: string;
  comments?: (Anchor & { body: string })[];
}

/** All or nothing. */
export function submitReview(world: World, pull: Pull, author: string, submission: Submission): Review {
  const { event, body = '', commit = pull.headSha, comments = [] } = submission;
  if (pull.reviews.some((review) => review.author === author && review.state === 'PENDING')) {
    throw unprocessable('User can only have one pending review per pull request');
  }
  if (event === 'APPROVE' && author === ACTIONS_BOT && !world.settings.actionsMayApprove) {
    throw unprocessable('GitHub Actions is not permitted to approve pull requests.');
  }
  if (author === pull.author && (event === 'APPROVE' || event === 'REQUEST_CHANGES')) {
    throw unprocessable(`Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`);
  }
  if (!body.trim() && event && event !== 'APPROVE' && comments.length === 0) throw unprocessable("Body can't be blank");
  if ([body, ...comments.map((comment) => comment.body)].some(isTooLong)) throw unprocessable(TOO_LONG);
  if (commit !== pull.headSha && world.git.mergeBase(commit, pull.headSha) !== commit) {
    throw unprocessable('The commitOID is not part of the pull request');
  }
  refuseBadAnchors(world, pull, commit, comments);

  const review: Review = { ...world.newPost(author, body), state: event ? STATES[event] : 'PENDING', commit };
  pull.reviews.push(review);
  for (const { body, ...anchor } of comments) {
    const first = { ...world.newPost(author, body), reviewId: review.id };
    pull.threads.push({ ...anchor, nodeId: `PRRT_${first.id}`, commit, resolvedBy: null, comments: [first] });
  }
  return review;
}

/** A reply also adds an empty review to the list. */
export function reply(world: World, pull: Pull, thread: Thread, author: string, body: string) {
  checkedBody('PullRequestReviewComment', body);
  const review: Review = { ...world.newPost(author, ''), state: 'COMMENTED', commit: pull.headSha };
  const comment = { ...world.newPost(author, body), reviewId: review.id };
  pull.reviews.push(review);
  thread.comments.push(comment);
  return comment;
}

export function dismiss(review: Review, message: string) {
  if (review.state !== 'APPROVED' && review.state !== 'CHANGES_REQUESTED') {
    throw unprocessable(`Can not dismiss a ${review.state.toLowerCase()} pull request review`);
  }
  Object.assign(review, { state: 'DISMISSED', dismissal: message });
}

/** A reviewer's last verdict counts, and a later comment does not clear it. */
export function standingVerdict(pull: Pull, login: string): 'APPROVED' | 'CHANGES_REQUESTED' | null {
  const state = pull.reviews.findLast(
    (review) => review.author === login && review.state !== 'COMMENTED' && review.state !== 'PENDING',
  )?.state;
  return state === 'APPROVED' || state === 'CHANGES_REQUESTED' ? state : null;
}
