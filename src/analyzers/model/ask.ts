import * as z from 'zod';
import type { ChangedFile } from '../../core/change.js';
import type { Tool } from '../../core/context.js';
import type { Finding } from '../../core/finding.js';
import { count, oneLine, paragraphs } from '../../core/text.js';
import { formatOf, readLast, yesOrNo } from '../../llm/answer/fields.js';
import { mostTokens } from '../../llm/budget.js';
import { converse } from '../../llm/converse.js';
import { FENCE_RULE, fence, languageRule, section } from '../../llm/prompt-text.js';
import type { ModelSession } from '../../llm/session.js';
import { withoutThinking } from '../../providers/wire/json.js';
import { BATCH_BYTES } from './batches.js';
import { elideFiles } from './elide.js';
import { splitPiece, wholeFile } from './pieces.js';
import { DIFF_NOTATION, renderFile, withoutHeading } from './prompt/code.js';
import { codeInView, describeFinding, type ReviewedCode } from './prompt/finding.js';

/** Kept from the diff's share of the budget, for the instructions, the question and the answer. */
const OTHER_COSTS = { input: 1500, output: 1000 };

const MOST_EARLIER_POSTS = 12;

const ASK_BRIEF = `You reviewed a pull request, and a maintainer has a question about it. Answer as a colleague would: directly, in a few sentences of Markdown, with code only where it helps. Rest the answer on the code shown, and say so when that does not settle it. If a finding was wrong, say that plainly. You cannot dismiss, approve or change anything.

${FENCE_RULE} ${DIFF_NOTATION}`;

const REPLY_BRIEF = `You reviewed a pull request, and somebody has replied in the thread of one of your findings. Decide first whether the reply asks you something or objects to the finding. Thanks, agreement, news of a fix and people's talk with each other need nothing from you.

If it is a question or an objection, check it against the code, and answer in at most four sentences of Markdown. Where the finding holds, show the input and the line that make it fail. Where the person is right, say so plainly. Where it turns on a fact that the code does not show, say which. You cannot dismiss, approve or change anything.

${FENCE_RULE} ${DIFF_NOTATION}

Answer with one JSON object: answer (your reply, or null to stay out of it) and agrees (true if you now think that the finding is wrong).`;

const TOOL_ADVICE =
  'You can read the repository at the head of this change with tools. Use them where the answer rests on code that is not shown.';

const replySchema = z.object({ answer: z.string().nullable(), agrees: yesOrNo.catch(false) });

export interface Question extends ReviewedCode {
  question: string;
  /** The finding in whose thread it was asked. Without one, the question is about the whole change. */
  finding?: Finding;
  replies: readonly string[];
  tools?: readonly Tool[];
  /** Nobody gave a command, so the model may find that no answer is called for. */
  isPlainReply?: boolean;
}

export async function answerQuestion(
  session: ModelSession,
  asked: Question,
): Promise<{ text: string; agrees?: boolean } | { failure: string }> {
  const { finding, question, tools, isPlainReply } = asked;
  const shown = { ...asked, files: await elideFiles(asked.files, asked) };
  const code = finding ? await codeInView(session, [finding], shown) : affordableDiff(session, shown);
  const data = paragraphs(
    ...code.text,
    finding && section('The finding', [await describeFinding(session, finding)]),
    section(
      'The thread so far',
      await Promise.all(
        asked.replies.slice(-MOST_EARLIER_POSTS).map(async (post) => `- ${oneLine(await session.clip(post, 1500))}`),
      ),
    ),
  );
  const outcome = await converse(session, {
    system: paragraphs(isPlainReply ? REPLY_BRIEF : ASK_BRIEF, languageRule(session.config.language)),
    user: paragraphs(
      fence(session.delimiter, data),
      `The ${isPlainReply ? 'reply' : 'question'}: ${await session.clip(question, 4000)}`,
    ),
    redacted: code.redacted,
    tools,
    toolAdvice: TOOL_ADVICE,
    format: isPlainReply ? formatOf('reply', replySchema) : undefined,
    read: (reply) => readAnswer(withoutThinking(reply).trim(), isPlainReply),
  });
  return 'value' in outcome ? outcome.value : { failure: outcome.decisive.advice };
}

/** Plain text, or the object. An empty text is a decision to say nothing, which only a plain reply allows. */
function readAnswer(reply: string, maySayNothing = false) {
  const stated = /^(```\w*\s*)?\{/.test(reply) || maySayNothing ? readLast(replySchema, reply) : undefined;
  const text = stated ? (stated.answer?.trim() ?? '') : reply;
  if (!text && !(stated && maySayNothing)) return undefined;
  return stated?.agrees ? { text, agrees: true } : { text };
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
