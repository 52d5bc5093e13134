import { accessOf, requirePush, requireRead, requireWrite } from '../access.js';
import { lineTracker } from '../anchors.js';
import type { Json } from '../openapi.js';
import { dismiss, reply, submitReview } from '../reviews.js';
import * as shapes from '../shapes.js';
import { checkedBody, found, isPull, Refusal, unprocessable } from '../world.js';
import { react } from './issues.js';
import type { Call, Routes } from './route.js';

function pullOf({ world, caller, params }: Call) {
  requireRead(world, caller, 'pull-requests');
  return found(world.pulls.find(({ number }) => number === Number(params.pull_number)));
}

function reviewOf(call: Call) {
  const pull = pullOf(call);
  return { pull, review: found(pull.reviews.find(({ id }) => id === Number(call.params.review_id))) };
}

function inlineCommentOf({ world, params }: Call) {
  const { post, parent, thread } = found(world.locate(Number(params.comment_id)));
  return { post, thread: found(thread), pull: found(isPull(parent) ? parent : undefined) };
}

function draftComment(comment: Json) {
  const { path, line, side = 'RIGHT', start_line, start_side, body } = comment;
  if (start_line !== undefined && start_side !== side) throw unprocessable('Line could not be resolved');
  return { path, line, side, startLine: start_line, body };
}

export const pullRoutes: Routes = {
  'pulls/get': (call) => {
    const pull = pullOf(call);
    return [200, shapes.pullRequest(call.world, { ...pull, headSha: pull.staleHeadSha ?? pull.headSha })];
  },

  'pulls/list-reviews': (call) => {
    const pull = pullOf(call);
    const visible = pull.reviews.filter(({ state, author }) => state !== 'PENDING' || author === call.caller?.login);
    return [200, call.page(visible).map((review) => shapes.review(call.world, pull, review))];
  },

  'pulls/create-review': (call) => {
    const pull = pullOf(call);
    const { login } = requireWrite(call.caller, 'pull-requests');
    const { event, body, commit_id, comments = [] } = call.body;
    const submission = { event, body, commit: commit_id, comments: comments.map(draftComment) };
    return [200, shapes.review(call.world, pull, submitReview(call.world, pull, login, submission))];
  },

  'pulls/dismiss-review': (call) => {
    const { world, caller, body } = call;
    const { pull, review } = reviewOf(call);
    const { login } = requirePush(world, caller, 'pull-requests');
    if (world.settings.restrictDismissals && accessOf(world, login) !== 'admin') {
      throw new Refusal(403, 'You are not allowed to dismiss reviews on this branch');
    }
    dismiss(review, body.message);
    return [200, shapes.review(world, pull, review)];
  },

  'pulls/list-review-comments': (call) => {
    const pull = pullOf(call);
    const lineOf = lineTracker(call.world, pull);
    const all = pull.threads.flatMap((thread) => thread.comments.map((post) => ({ thread, post })));
    const page = call.page(all.sort((a, b) => a.post.id - b.post.id));
    return [200, page.map(({ thread, post }) => shapes.reviewComment(call.world, pull, thread, post, lineOf(thread)))];
  },

  'pulls/create-reply-for-review-comment': (call) => {
    const { world, caller, params, body } = call;
    const pull = pullOf(call);
    const { login } = requireWrite(caller, 'pull-requests');
    const thread = found(pull.threads.find(({ comments }) => comments[0].id === Number(params.comment_id)));
    const post = reply(world, pull, thread, login, body.body);
    return [201, shapes.reviewComment(world, pull, thread, post, lineTracker(world, pull)(thread))];
  },

  'pulls/update-review-comment': (call) => {
    const { world, caller, body } = call;
    const { pull, thread, post } = inlineCommentOf(call);
    const { login } = requirePush(world, caller, 'pull-requests', post.author);
    world.edit(post, login, checkedBody('PullRequestReviewComment', body.body));
    return [200, shapes.reviewComment(world, pull, thread, post, lineTracker(world, pull)(thread))];
  },

  'pulls/delete-review-comment': (call) => {
    const { post } = inlineCommentOf(call);
    requirePush(call.world, call.caller, 'pull-requests', post.author);
    call.world.deleteComment(post.id);
    return [204];
  },

  'reactions/create-for-pull-request-review-comment': (call) =>
    react(call, inlineCommentOf(call).post, 'pull-requests'),
};
