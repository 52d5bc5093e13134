import { selectFiles } from '../change/select/select.js';
import { inertLine, inertMarkdown } from '../render/markdown/inert.js';
import { reportRecord } from '../review/report.js';
import type { History, ReviewRequest } from '../review/request.js';
import { redactFiles } from '../secrets/redact.js';
import type { Order } from './commands/directives.js';

/** The replies to the `ask` commands that have none yet, by the command's key. */
export async function answerQuestions(request: ReviewRequest, history: History): Promise<Map<string, string>> {
  const answers = new Map<string, string>();
  for (const order of history.directives.orders) {
    if (order.verb === 'ask' && order.text && !order.acknowledged)
      answers.set(order.key, await answer(order, request, history));
  }
  return answers;
}

async function answer(order: Order, request: ReviewRequest, history: History): Promise<string> {
  const { session, modelWithheld, change, settings, knownSecrets } = request;
  if (modelWithheld) return `No answer. ${inertLine(modelWithheld.advice, 600)}`;
  if (!session) return 'No model is configured, so nobody can answer. Name a `provider` in the config or the workflow.';

  const { answerQuestion } = await import('../analyzers/model/ask.js');
  const { reviewed } = await selectFiles(change, settings.config, { trustNewHeaders: false });
  const record = history.state.findings.find(({ id }) => id === order.findingIds[0]);
  const outcome = await answerQuestion(session, {
    question: order.text,
    finding: record && reportRecord(record, history.explanations.get(record.id)),
    files: await redactFiles(
      reviewed.map(({ file }) => file),
      knownSecrets,
    ),
    after: change.after,
    replies: (record && history.directives.replies.get(record.id)) ?? [],
  });
  return 'text' in outcome ? inertMarkdown(outcome.text) : `No answer. ${inertLine(outcome.failure, 600)}`;
}
