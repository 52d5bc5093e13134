import type { Config } from '../config/schema.js';
import { messageOf, UserError } from '../core/errors.js';
import { type HostError, isHostError } from '../hosts/errors.js';
import type { CodeHost } from '../hosts/host.js';
import { runReview } from '../review/review.js';
import type { Run } from '../review/setup.js';
import { redactor } from '../secrets/redact.js';
import type { PullRequestResult } from './conclude.js';
import type { ConversationReader } from './conversation.js';
import { readLinkedIssues } from './linked-issues.js';
import { readMemory } from './memory/store.js';
import { tallyMemory } from './memory/tally.js';
import { whyNoModel, whyRulesOnly } from './model-policy.js';
import { withRedaction } from './publish/redacted-host.js';
import type { PullRequestReviewOptions } from './request.js';
import { type PullRequestSnapshot, redactNotes } from './snapshot.js';

const CLEAN_UP_AFTER_MS = 50;

/** Reviews the head, and publishes the result if that is still the head afterwards. */
export async function reviewHead(
  options: PullRequestReviewOptions,
  run: Run,
  first: PullRequestSnapshot,
  reader: Pick<ConversationReader, 'mayLag'>,
  reread: () => Promise<PullRequestSnapshot>,
): Promise<PullRequestResult> {
  const { number, trigger, warn } = options;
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
  const answers =
    writes && first.commands.length > 0
      ? await (await import('./commands/questions.js')).answerQuestions(first.commands, first.history, run, modelBarred)
      : new Map<string, string>();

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
  // Publishing reads no code, so the clean-up runs while its first write is awaited. Whoever opened the change waits
  // for it and hears of a failure.
  setTimeout(() => run.change.close().catch(() => {}), CLEAN_UP_AFTER_MS).unref();
  review.report.notes.push(...host.warnings);
  if (first.own.wasSummaryEdited)
    warn('Somebody edited the summary comment, so the results stored in it were not used.');

  const { conclude } = await import('./conclude.js');
  const standing = { first, latest, writes, unpublished, isCurrent: isCurrent(latest), mayLag: reader.mayLag };
  const means = { host, config, answers, redact, reread, canReview: !(lacksKey && modelBarred) };
  return conclude(options, review, standing, means);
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
