import type { Config } from '../config/schema.js';
import type { ChangedFile } from '../core/change.js';
import { messageOf, UserError } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { type HostError, isHostError } from '../hosts/errors.js';
import type { CodeHost } from '../hosts/host.js';
import type { PullRequestView } from '../render/summary.js';
import { runReview } from '../review/review.js';
import type { Run } from '../review/setup.js';
import { redactor } from '../secrets/redact.js';
import { commandsToAnswer } from './commands/authorise.js';
import { answerQuestions } from './commands/questions.js';
import type { ConversationReader } from './conversation.js';
import { readLinkedIssues } from './linked-issues.js';
import { readMemory } from './memory/store.js';
import { tallyMemory } from './memory/tally.js';
import { whyNoModel, whyRulesOnly } from './model-policy.js';
import { publish } from './publish/apply.js';
import { NOT_REVIEWED, withdrawApprovals } from './publish/approvals.js';
import { publishInput, viewOf } from './publish/input.js';
import { withRedaction } from './publish/redacted-host.js';
import { recordSpending } from './publish/unreviewed.js';
import type { PullRequestReviewOptions } from './request.js';
import { type PullRequestSnapshot, redactNotes } from './snapshot.js';

export interface PullRequestResult {
  report: Report;
  config: Config;
  files: readonly ChangedFile[];
  view?: PullRequestView;
  /** The pull request was passed over on purpose, so its coverage fails nothing. */
  passedOver?: boolean;
  /** Why the host did not take the finished review. The kind `forbidden` means a read-only token. */
  unpublished?: HostError;
}

/** Reviews the head, and publishes the result if that is still the head afterwards. */
export async function reviewHead(
  options: PullRequestReviewOptions,
  run: Run,
  first: PullRequestSnapshot,
  reader: Pick<ConversationReader, 'mayLag'>,
  reread: () => Promise<PullRequestSnapshot>,
): Promise<PullRequestResult> {
  const { number, instance, trigger, check, warn } = options;
  const { config } = run.settings;
  const { pullRequest } = first;
  const redact = redactor(run.knownSecrets);
  const host = withRedaction(options.host, number, redact);
  // Without a token the pull request is the event's, whose head may be a branch's name.
  const isEventOnly = !host.token && options.announced !== undefined;
  const isCurrent = (read: PullRequestSnapshot) => isEventOnly || read.pullRequest.headSha === run.change.head;
  const isSuperseded = !isCurrent(first) && !reader.mayLag;
  const writes = !config.logOnly && Boolean(host.token) && !isSuperseded;
  const lacksKey = run.session?.missing !== undefined;
  const actor = options.access.env.GITHUB_ACTOR;
  const modelBarred = whyNoModel(first, config, { isCommand: trigger !== undefined, isSuperseded, lacksKey, actor });
  const answers = await answerQuestions(writes ? first.commands : [], first.history, run, modelBarred);

  let latest = first;
  let unpublished: HostError | undefined;
  const keepHostError = (error: unknown) => {
    if (!isHostError(error)) throw error;
    unpublished = error;
    return undefined;
  };
  // Not even an assessment from before counts there, so that such a pull request is never approved.
  const session = whyRulesOnly(pullRequest, config.review.rulesOnly) ? undefined : run.session;
  const review = await runReview(
    { ...run, session },
    {
      pullRequest,
      modelBarred,
      title: pullRequest.title,
      description: pullRequest.description,
      linkedIssues: config.review.linkedIssues
        ? () => readLinkedIssues(host, pullRequest.description, warn)
        : undefined,
      memory: config.memory.enabled && host.token ? await readTeamMemory(host, first.viewer, config, warn) : undefined,
      history: await redactNotes(first.history, redact),
      async refreshHistory() {
        if (writes) latest = (await reread().catch(keepHostError)) ?? first;
        return redactNotes((isCurrent(latest) ? latest : first).history, redact);
      },
    },
  );
  // Publishing reads no code, so the clean-up runs beside it. Whoever opened the change waits for it and hears of a failure.
  run.change.close().catch(() => {});
  review.report.notes.push(...host.warnings);
  if (first.own.wasSummaryEdited)
    warn('Somebody edited the summary comment, so the results stored in it were not used.');

  const input = publishInput(review, latest, { host, config, instance, check });
  let { report } = review;
  if (writes && !unpublished && isCurrent(latest)) {
    const commands = commandsToAnswer(first.commands, latest.commands, { canReview: !(lacksKey && modelBarred) });
    const runId = options.access.env.GITHUB_RUN_ID;
    const work = {
      host,
      commands,
      answers,
      redact,
      reread,
      warn,
      viewer: latest.viewer,
      commandRun: trigger === undefined ? undefined : { runId },
    };
    report = (await publish(input, work).catch(keepHostError)) ?? report;
  } else if (host.token && !isCurrent(latest)) {
    warn(
      reader.mayLag
        ? `${host.name} does not show this commit on the pull request yet, so nothing was posted. Re-run this job.`
        : 'A newer commit has been pushed, so this run published nothing.',
    );
    if (writes && reader.mayLag) await withdrawApprovals(host, number, latest.own.approvals, NOT_REVIEWED, warn);
    if (writes) await recordSpending(host, latest, instance, report.usage).catch((error) => warn(messageOf(error)));
  }
  return { report, config, files: review.files, view: viewOf(input), unpublished };
}

/** Memory only makes a review quieter, so a review goes on without it. */
async function readTeamMemory(host: CodeHost, viewer: string, config: Config, warn: (line: string) => void) {
  try {
    return tallyMemory((await readMemory(host, viewer)).entries, config);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(`Team memory was not used. ${messageOf(error)}`);
    return undefined;
  }
}
