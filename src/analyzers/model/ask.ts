import type { ChangedFile } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import { count, paragraphs } from '../../core/text.js';
import { withoutThinking } from '../../llm/answer/json.js';
import { mostTokens } from '../../llm/budget.js';
import { converse } from '../../llm/converse.js';
import { FENCE_RULE, fence, languageRule, section } from '../../llm/prompt-text.js';
import type { ModelSession } from '../../llm/session.js';
import { BATCH_BYTES } from './batches.js';
import { elideFiles } from './elide.js';
import { splitPiece, wholeFile } from './pieces.js';
import { DIFF_NOTATION, renderFile, withoutHeading } from './prompt/code.js';
import { renderReplies } from './prompt/earlier.js';
import { type Code, codeInView, describeFinding } from './prompt/finding.js';

/** Kept from the diff's share of the budget, for the instructions, the question and the answer. */
const OTHER_COSTS = { input: 1500, output: 1000 };

const ASK_BRIEF = `You reviewed a pull request, and a maintainer has a question about it. Answer as a colleague would: directly, in a few sentences of Markdown, with code only where it helps. Rest the answer on the code shown, and say so when that does not settle it. If a finding was wrong, say that plainly. You cannot dismiss, approve or change anything.

${FENCE_RULE} ${DIFF_NOTATION}`;

export interface Question extends Code {
  question: string;
  /** The finding in whose thread it was asked. Without one, the question is about the whole change. */
  finding?: Finding;
  replies: readonly string[];
}

export async function answerQuestion(
  session: ModelSession,
  asked: Question,
): Promise<{ text: string } | { failure: string }> {
  const { finding, question } = asked;
  const shown = { ...asked, files: await elideFiles(asked.files, asked) };
  const code = finding ? await codeInView(session, [finding], shown) : affordableDiff(session, shown);
  const data = paragraphs(
    ...code.text,
    finding && section('The finding', [await describeFinding(session, finding)]),
    section('The thread so far', await renderReplies(session, asked.replies)),
  );
  const outcome = await converse(session, {
    system: paragraphs(ASK_BRIEF, languageRule(session.config.language)),
    user: paragraphs(fence(session.delimiter, data), `The question: ${await session.clip(question, 4000)}`),
    redacted: code.redacted,
    read: (reply) => withoutThinking(reply).trim() || undefined,
  });
  return 'value' in outcome ? { text: outcome.value } : { failure: outcome.decisive.advice };
}

/** As much of the diff as one call and the budget allow, starting with any files that the question names. */
function affordableDiff(session: ModelSession, { files, question }: Question) {
  const isNamed = ({ path }: ChangedFile) => Number(question.includes(path.slice(path.lastIndexOf('/') + 1)));
  const shown: string[] = [];
  let bytes = 0;
  for (const file of files.toSorted((a, b) => isNamed(b) - isNamed(a))) {
    const [piece] = splitPiece(wholeFile(file), BATCH_BYTES);
    const total = bytes + (piece?.bytes ?? 0);
    const cost = { ...OTHER_COSTS, input: OTHER_COSTS.input + mostTokens(total) };
    if (!piece || (shown.length > 0 && (total > BATCH_BYTES || !session.budget.canSpare(cost)))) continue;
    shown.push(renderFile(piece));
    bytes = total;
  }
  const rest = shown.length < files.length ? [`Not shown: ${count(files.length - shown.length, 'file')}.`] : [];
  return { text: [section('Diff', [...shown, ...rest])], redacted: shown.map(withoutHeading) };
}
