import type { Gap } from '../../core/ledger.js';
import { paragraphs } from '../../core/text.js';
import { inertLine, inertMarkdown } from '../../render/markdown/inert.js';
import { openContext } from '../../review/context.js';
import type { History } from '../../review/history.js';
import { reportRecord } from '../../review/report.js';
import { selectScope } from '../../review/scope.js';
import type { Run } from '../../review/setup.js';
import { redactFiles } from '../../secrets/redact.js';
import type { AuthorisedCommand } from './authorise.js';

/** The rest wait for the next run, so that a backlog of old threads cannot spend a review's budget at once. */
const REPLIES_PER_RUN = 5;

/**
 * The answers to the questions that have none yet, by their key. A plain reply that needs no answer gets an empty one,
 * and one that could not be answered gets none, so that a later run tries again.
 */
export async function answerQuestions(
  commands: readonly AuthorisedCommand[],
  history: History,
  run: Run,
  barred: Gap | undefined,
): Promise<Map<string, string>> {
  const { session, settings, parser, cacheDir } = run;
  const open = commands.filter(({ verb, text, acknowledged }) => verb === 'ask' && text && !acknowledged);
  const asked = open.filter(({ isPlainReply }) => !isPlainReply);
  if (barred || !session) {
    const text = barred
      ? `No answer. ${inertLine(barred.advice, 600)}`
      : 'No model is configured, so nobody can answer. Name a `provider` in the config or the workflow.';
    return new Map(asked.map(({ key }) => [key, text]));
  }
  const replies = open.filter(({ isPlainReply }) => isPlainReply && settings.config.review.answerReplies);
  const answers = new Map<string, string>();
  if (asked.length + replies.length === 0) return answers;

  const { answerQuestion } = await import('../../analyzers/model/ask.js');
  const { change, reviewed } = await selectScope(run, { history });
  const files = await redactFiles(reviewed, run.knownSecrets);
  // A question needs the tools, and not the search for breakage that the wider modes begin with.
  const config = { ...settings.config, review: { ...settings.config.review, mode: 'diff' as const } };
  const context = await openContext({ change, reviewed, config, parser, cacheDir });
  const tools = await (await context.forModel(session.embed)).openTools?.();

  for (const { key, text, findingIds, exchange, isPlainReply } of [...asked, ...replies.slice(-REPLIES_PER_RUN)]) {
    const record = history.state.findings.find(({ id }) => id === findingIds[0]);
    const finding = record && reportRecord(record, history.texts.get(record.id));
    const question = { question: text, finding, files, tools, isPlainReply, after: change.after, replies: exchange };
    const outcome = await answerQuestion(session, question);
    if ('failure' in outcome) {
      if (!isPlainReply) answers.set(key, `No answer. ${inertLine(outcome.failure, 600)}`);
      continue;
    }
    const dismissal = `/ai-review dismiss ${finding?.id}`;
    const isOwedCommand = outcome.agrees && finding?.status === 'open' && !outcome.text.includes(dismissal);
    const wayOut = isOwedCommand && `The finding stays open until somebody dismisses it: \`${dismissal} <reason>\``;
    answers.set(key, outcome.text && paragraphs(inertMarkdown(outcome.text), wayOut));
  }
  return answers;
}
