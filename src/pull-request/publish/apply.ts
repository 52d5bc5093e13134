import type { Report } from '../../core/report.js';
import { isHostError } from '../../hosts/errors.js';
import type { CodeHost } from '../../hosts/host.js';
import { inertLine } from '../../render/markdown/inert.js';
import type { Draft } from './draft.js';
import { type Plan, planPublication, publishedReport } from './plan.js';

export interface Publisher {
  host: CodeHost;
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
  const { host, attempt } = publisher;
  const { number } = first.pullRequest;
  let draft = first;
  let plan = planPublication(draft);

  for (const id of plan.staleApprovals) {
    await attempt(() => host.dismissReview(number, id, 'The latest commit no longer qualifies for auto-approval.'));
  }
  while (plan.review) {
    try {
      await host.createReview(number, plan.review);
      break;
    } catch (error) {
      draft = await fallBack(draft, error, publisher);
      plan = planPublication(draft);
    }
  }
  for (const { commentId, body, toggle } of plan.threads) {
    // The thread first: the comment's marker is what records the change as done.
    if (toggle) await attempt(async () => host.setResolved?.(toggle.thread, toggle.resolve));
    await attempt(() => host.updateInlineComment(commentId, body));
  }
  for (const id of plan.liftedBlocks) {
    await attempt(() => host.dismissReview(number, id, 'No blocking finding is open any more.'));
  }

  const acknowledged = await publisher.acknowledge();
  if (Object.keys(acknowledged).length > 0) {
    draft = { ...draft, state: { ...draft.state, commands: { ...draft.state.commands, ...acknowledged } } };
    plan = planPublication(draft);
  }
  if (plan.summary) await writeSummary(host, number, plan.summary);
  for (const id of plan.duplicateSummaries) await attempt(() => host.deleteComment(id));
  return publishedReport(draft);
}

/** The draft of a review that GitHub may accept. Each way out is taken once. */
async function fallBack(draft: Draft, error: unknown, publisher: Publisher): Promise<Draft> {
  if (!isHostError(error, 'verdict-refused', 'bad-anchor', 'invalid')) throw error;
  if (error.kind === 'verdict-refused' || draft.anchorsRefused) {
    if (draft.verdictRefusal) throw error;
    return { ...draft, verdictRefusal: inertLine(error.message, 600) };
  }
  // The body of a refused review has been seen to survive it.
  const { recalled, standing } = await publisher.reread();
  const state = { ...draft.state, revision: recalled.state.revision };
  return { ...draft, recalled, standing, state, anchorsRefused: true };
}

async function writeSummary(host: CodeHost, number: number, { id, body }: NonNullable<Plan['summary']>): Promise<void> {
  try {
    if (id !== undefined) return await host.updateComment(id, body);
  } catch (error) {
    if (!isHostError(error, 'not-found')) throw error;
  }
  await host.createComment(number, body);
}
