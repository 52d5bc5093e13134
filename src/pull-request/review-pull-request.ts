import type { Config } from '../config/schema.js';
import type { ChangedFile } from '../core/change.js';
import type { Conversation } from '../core/conversation.js';
import { messageOf, UserError } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { type HostError, isHostError } from '../hosts/errors.js';
import type { CodeHost } from '../hosts/host.js';
import type { PullRequestView } from '../render/summary.js';
import { unreviewedReport } from '../review/report.js';
import { runReview } from '../review/review.js';
import { loadSettings, type Run, setUpRun } from '../review/setup.js';
import { redactor } from '../secrets/redact.js';
import { commandsToAnswer } from './commands/authorise.js';
import { answerQuestions } from './commands/questions.js';
import { type ConversationReader, conversationReader } from './conversation.js';
import { readLinkedIssues } from './linked-issues.js';
import { readMemory } from './memory/store.js';
import { tallyMemory } from './memory/tally.js';
import { whyNoModel } from './model-policy.js';
import { openChangeOf } from './open.js';
import { publish } from './publish/apply.js';
import { publishInput, viewOf } from './publish/input.js';
import { withRedaction } from './publish/redacted-host.js';
import { recordSpending, withdrawApprovals } from './publish/unreviewed.js';
import type { PullRequestOptions } from './request.js';
import { redactNotes, type Snapshot, snapshotTaker } from './snapshot.js';
import { findOwnPosts } from './state/own-posts.js';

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

/** Reviews a pull request and, outside log-only mode, brings it up to date. */
export async function reviewPullRequest(options: PullRequestOptions): Promise<PullRequestResult> {
  const { host, access, instance, announced, warn } = options;
  const reader = conversationReader(options, access.env);
  const snapshotOf = snapshotTaker(options);
  const conversation = reader.read();
  const first = conversation.then(snapshotOf);
  // Until the config is read, only an input can say that this run must not write.
  let isLogOnly = !/^(false|undefined)$/i.test(String(options.config.overrides?.logOnly));

  /** An approval of the present head outlives only a failure of some other run than that head's own. */
  const withdraw = async (read: Conversation, reason: string) => {
    const { headSha, number } = read.pullRequest;
    const { approvals } = findOwnPosts(read, read.viewer, instance);
    const stale = approvals.filter(({ commit }) => commit !== headSha || announced?.headSha === headSha);
    if (!isLogOnly) await withdrawApprovals(host, number, stale, reason, warn);
  };
  const withdrawAfterFailure = () =>
    conversation.then((read) => withdraw(read, 'The latest commit could not be reviewed.')).catch(() => {});

  try {
    const change = await openChangeOf(options, first);
    try {
      const snapshot = await first;
      const settings = await loadSettings({ ...options.config, trusted: change.trusted, change });
      const { config } = settings;
      isLogOnly = config.logOnly;
      if (snapshot.pullRequest.isDraft && !config.review.drafts && !snapshot.isReviewRequested) {
        await withdraw(await conversation, 'A draft is not auto-approved.');
        const why = 'Drafts are not reviewed here (review.drafts). Mark the pull request ready for review.';
        return { report: unreviewedReport(why), config, files: [], passedOver: true };
      }
      const { fullPass, state } = snapshot.history;
      const run = await setUpRun({
        change,
        settings,
        access,
        token: host.token,
        repository: host.repository,
        spent: fullPass ? undefined : state.spent,
        imports: await options.readImports?.(),
        quotesPeople: true,
      });
      const result = await reviewAndPublish(options, run, snapshot, reader, () => reader.read().then(snapshotOf));
      if (result.unpublished?.kind === 'unavailable' && result.report.decision !== 'APPROVE')
        await withdrawAfterFailure();
      return result;
    } finally {
      await change.close();
    }
  } catch (error) {
    await withdrawAfterFailure();
    throw error;
  } finally {
    for (const warning of host.warnings) warn(warning);
  }
}

async function reviewAndPublish(
  options: PullRequestOptions,
  run: Run,
  first: Snapshot,
  reader: Pick<ConversationReader, 'mayLag'>,
  reread: () => Promise<Snapshot>,
): Promise<PullRequestResult> {
  const { number, instance, trigger, check, warn } = options;
  const { config } = run.settings;
  const { pullRequest } = first;
  const redact = redactor(run.knownSecrets);
  const host = withRedaction(options.host, number, redact);
  // Without a token the pull request is the event's, whose head may be a branch's name.
  const isEventOnly = !host.token && options.announced !== undefined;
  const isCurrent = (read: Snapshot) => isEventOnly || read.pullRequest.headSha === run.change.head;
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
  const review = await runReview(run, {
    pullRequest,
    modelBarred,
    title: pullRequest.title,
    description: pullRequest.description,
    linkedIssues: config.review.linkedIssues ? () => readLinkedIssues(host, pullRequest.description, warn) : undefined,
    memory: config.memory.enabled && host.token ? await readTeamMemory(host, first.viewer, config, warn) : undefined,
    history: await redactNotes(first.history, redact),
    async refreshHistory() {
      if (writes) latest = (await reread().catch(keepHostError)) ?? first;
      return redactNotes((isCurrent(latest) ? latest : first).history, redact);
    },
  });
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
