import { unique } from '../../core/collections.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { Report } from '../../core/report.js';
import { type HostError, isHostError } from '../../hosts/errors.js';
import type { CodeHost, NewReview } from '../../hosts/host.js';
import type { AuthorisedCommand } from '../commands/authorise.js';
import { type Responder, respond } from '../commands/respond.js';
import type { PullRequestSnapshot } from '../snapshot.js';
import { publishCheckRun, updateRequiredCheck } from './checks.js';
import { type PublishInput, publishedReport, type Refusals } from './input.js';
import { planPublication } from './plan.js';
import type { SummaryWrite } from './summary.js';

/** So many files are left out one by one, in search of the one whose diff is too large. Then all are. */
const MAX_LARGE_FILES = 4;

interface Publisher extends Responder {
  /** The commands that this run has dealt with and that nobody has acknowledged. */
  commands: readonly AuthorisedCommand[];
  /** Set when a comment started this run. */
  commandRun?: { runId?: string };
  reread(): Promise<Pick<PullRequestSnapshot, 'own'>>;
  warn(line: string): void;
}

/**
 * Applies the plan, and gives the report as it was published. The summary comes last: it holds the state, so a run that
 * is killed earlier leaves the next one to find the same work, less what the conversation shows to be done.
 */
export async function publish(first: PublishInput, publisher: Publisher): Promise<Report> {
  const { host, commandRun } = publisher;
  const { number, isOpen } = first.pullRequest;
  const warnings: string[] = [];
  /** For a write whose failure must not discard the review. Tells whether it succeeded. */
  const attempt = async (write: () => Promise<unknown> | undefined) => {
    try {
      await write();
      return true;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(messageOf(error));
      return false;
    }
  };
  let input = first;
  let plan = planPublication(input);
  let fault: HostError | undefined;

  for (const id of plan.staleApprovals) {
    await attempt(() => host.dismissReview(number, id, 'The latest commit no longer qualifies for auto-approval.'));
  }
  while (plan.review) {
    try {
      await host.createReview(number, plan.review);
      break;
    } catch (error) {
      if (!isHostError(error) || ['forbidden', 'unauthorized', 'not-found'].includes(error.kind)) throw error;
      const refused = refusalsAfter(error, plan.review, input);
      if (refused.review) warnings.push(refused.review);
      if (refused.review && error.kind !== 'pending-review') fault = error;
      // Part of a refused review has been seen to survive it.
      const { own } = await publisher.reread();
      input = { ...input, own, refused, state: { ...input.state, revision: own.state.revision } };
      plan = planPublication(input);
    }
  }
  for (const { commentId, body, toggle } of plan.threads) {
    // The thread first: the comment's marker is what records the change as done.
    if (toggle) await attempt(() => host.setResolved?.(toggle.thread, toggle.resolve));
    await attempt(() => host.updateInlineComment(commentId, body));
  }
  for (const id of plan.duplicateInlineComments) await attempt(() => host.deleteInlineComment(id));
  for (const id of plan.liftedBlocks) {
    await attempt(() => host.dismissReview(number, id, 'No blocking finding is open any more.'));
  }
  const summary = plan.summary(await respond(publisher.commands, input, publisher, attempt));
  if (summary) await writeSummary(host, number, summary);
  for (const id of plan.duplicateComments) await attempt(() => host.deleteComment(id));

  const report = publishedReport(input);
  if (input.config.checkRun) await attempt(() => publishCheckRun(host, { ...input, report }));
  if (commandRun && isOpen) await attempt(() => updateRequiredCheck(host, first, commandRun.runId, publisher.warn));
  if (fault) throw fault;
  // Held back until here: with a read-only token every attempt fails, and one line says it all.
  for (const warning of unique(warnings)) publisher.warn(warning);
  return report;
}

/** What to leave out of the next try. Each time it is more, down to the whole review. */
function refusalsAfter({ kind, message }: HostError, review: NewReview, { refused, files }: PublishInput): Refusals {
  const sizeOf = (path: string) =>
    (files.get(path)?.hunks ?? []).flatMap(({ lines }) => lines).reduce((size, { text }) => size + text.length + 25, 0);
  // The host does not say which comment it refuses.
  const paths = unique(review.comments.map(({ path }) => path));
  const leavingOut = (more: string[]) => ({ ...refused, paths: new Set([...refused.paths, ...more]) });
  const isAboutContent = ['diff-too-large', 'bad-anchor', 'invalid'].includes(kind);
  if (kind === 'diff-too-large' && paths.length > 0 && refused.paths.size < MAX_LARGE_FILES) {
    return leavingOut(paths.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, 1));
  }
  if (isAboutContent && paths.length > 0) return leavingOut(paths);
  if ((isAboutContent || kind === 'verdict-refused') && review.event !== 'COMMENT')
    return { ...refused, verdict: message };
  return { paths: new Set(), review: message };
}

export async function writeSummary(host: CodeHost, number: number, { id, body }: SummaryWrite): Promise<void> {
  try {
    if (id !== undefined) return await host.updateComment(id, body);
  } catch (error) {
    if (!isHostError(error, 'not-found')) throw error;
  }
  await host.createComment(number, body);
}
