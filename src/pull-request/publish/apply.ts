import type { Report } from '../../core/report.js';
import type { GitHub } from '../../hosts/github/client.js';
import { isGitHubError } from '../../hosts/github/errors.js';
import {
  createComment,
  createReview,
  deleteComment,
  dismissReview,
  resolveThread,
  unresolveThread,
  updateComment,
  updateReviewComment,
} from '../../hosts/github/writes.js';
import { inertLine } from '../../render/markdown/inert.js';
import type { Draft } from './draft.js';
import { type Plan, planPublication, publishedReport } from './plan.js';

export interface Publisher {
  github: GitHub;
  /** Runs a write whose failure must not discard the review, and tells whether it succeeded. */
  attempt(write: () => Promise<unknown>): Promise<boolean>;
  /** Reads the reviewer's posts again. */
  reread(): Promise<Pick<Draft, 'recalled' | 'standing'>>;
  /** Acknowledges commands, and gives those that were acknowledged, as the state keeps them. */
  acknowledge(): Promise<Record<string, string>>;
}

/**
 * Applies the plan. The summary comes last: it holds the state, so a run that is killed earlier leaves the next one
 * to find the same work, less what the conversation shows to be done.
 */
export async function publish(first: Draft, publisher: Publisher): Promise<Report> {
  const { github, attempt } = publisher;
  const { number } = first.pullRequest;
  let draft = first;
  let plan = planPublication(draft);

  for (const id of plan.staleApprovals) {
    await attempt(() => dismissReview(github, number, id, 'The latest commit no longer qualifies for auto-approval.'));
  }
  while (plan.review) {
    try {
      await createReview(github, number, plan.review);
      break;
    } catch (error) {
      draft = await fallBack(draft, error, publisher);
      plan = planPublication(draft);
    }
  }
  for (const { commentId, body, toggle } of plan.threads) {
    // The thread first: the comment's marker is what records the change as done.
    if (toggle) await attempt(() => (toggle.resolve ? resolveThread : unresolveThread)(github, toggle.nodeId));
    await attempt(() => updateReviewComment(github, commentId, body));
  }
  for (const id of plan.liftedBlocks) {
    await attempt(() => dismissReview(github, number, id, 'No blocking finding is open any more.'));
  }

  const acknowledged = await publisher.acknowledge();
  if (Object.keys(acknowledged).length > 0) {
    draft = { ...draft, state: { ...draft.state, commands: { ...draft.state.commands, ...acknowledged } } };
    plan = planPublication(draft);
  }
  if (plan.summary) await writeSummary(github, number, plan.summary);
  for (const id of plan.duplicateSummaries) await attempt(() => deleteComment(github, id));
  return publishedReport(draft);
}

/** The draft of a review that GitHub may accept. Each way out is taken once. */
async function fallBack(draft: Draft, error: unknown, publisher: Publisher): Promise<Draft> {
  if (!isGitHubError(error, 'verdict-refused', 'bad-anchor', 'invalid')) throw error;
  if (error.kind === 'verdict-refused' || draft.anchorsRefused) {
    if (draft.verdictRefusal) throw error;
    return { ...draft, verdictRefusal: inertLine(error.message, 600) };
  }
  // The body of a refused review has been seen to survive it.
  const { recalled, standing } = await publisher.reread();
  const state = { ...draft.state, revision: recalled.state.revision };
  return { ...draft, recalled, standing, state, anchorsRefused: true };
}

async function writeSummary(github: GitHub, number: number, { id, body }: NonNullable<Plan['summary']>): Promise<void> {
  try {
    if (id !== undefined) return await updateComment(github, id, body);
  } catch (error) {
    if (!isGitHubError(error, 'not-found')) throw error;
  }
  await createComment(github, number, body);
}
