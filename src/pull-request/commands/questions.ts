import { selectFiles } from '../../change/select/select.js';
import type { Gap } from '../../core/ledger.js';
import { inertLine, inertMarkdown } from '../../render/markdown/inert.js';
import type { History } from '../../review/history.js';
import { reportRecord } from '../../review/report.js';
import type { Run } from '../../review/setup.js';
import { redactFiles } from '../../secrets/redact.js';
import type { AuthorisedCommand } from './authorise.js';

/** The replies to the `ask` commands that have none yet, by the command's key. */
export async function answerQuestions(
  commands: readonly AuthorisedCommand[],
  history: History,
  run: Run,
  barred: Gap | undefined,
): Promise<Map<string, string>> {
  const answers = new Map<string, string>();
  for (const command of commands.filter(({ verb, text, acknowledged }) => verb === 'ask' && text && !acknowledged)) {
    answers.set(command.key, await answer(command, history, run, barred));
  }
  return answers;
}

async function answer(
  command: AuthorisedCommand,
  history: History,
  run: Run,
  barred: Gap | undefined,
): Promise<string> {
  const { session, change, settings, knownSecrets } = run;
  if (barred) return `No answer. ${inertLine(barred.advice, 600)}`;
  if (!session) return 'No model is configured, so nobody can answer. Name a `provider` in the config or the workflow.';

  const { answerQuestion } = await import('../../analyzers/model/ask.js');
  const { reviewed } = await selectFiles(change, settings.config, { trustNewHeaders: false });
  const record = history.state.findings.find(({ id }) => id === command.findingIds[0]);
  const outcome = await answerQuestion(session, {
    question: command.text,
    finding: record && reportRecord(record, history.texts.get(record.id)),
    files: await redactFiles(
      reviewed.map(({ file }) => file),
      knownSecrets,
    ),
    after: change.after,
    replies: (record && history.replies.get(record.id)) ?? [],
  });
  return 'text' in outcome ? inertMarkdown(outcome.text) : `No answer. ${inertLine(outcome.failure, 600)}`;
}
