import * as z from 'zod';
import { unique } from '../../core/collections.js';
import { oneLine, paragraphs } from '../../core/text.js';
import { formatOf, listOf, numeric, readLast } from '../../llm/answer/fields.js';
import { mostTokens, SMALLEST_ANSWER, sizeOf } from '../../llm/budget.js';
import { converse } from '../../llm/converse.js';
import { FENCE_RULE, fence, section } from '../../llm/prompt-text.js';
import { revive } from '../../llm/retry.js';
import type { ModelSession } from '../../llm/session.js';
import type { Brief } from './brief.js';
import type { Piece } from './pieces.js';
import { renderPath } from './prompt/code.js';
import { describePullRequest } from './prompt/review.js';

/** What triage spends cannot be spent on reviewing, so its prompt and its answer each get this share at most. */
const BUDGET_SHARE = 0.1;
const MOST_FILES = 500;

const TRIAGE_BRIEF = `A pull request is too large to review in full, so triage its files. Put first those in which a defect is likeliest and would cost most: logic, security, money, data, concurrency and public contracts before tests, documents and mechanical edits.

${FENCE_RULE}

Answer with one JSON object whose key "order" lists the files' numbers, most important first.`;

const orderSchema = z.object({ order: listOf(numeric(z.int())) });

/** The files in the order that the model would review them. Whatever goes wrong, the given order stands. */
export async function triage(session: ModelSession, brief: Brief, files: readonly Piece[]): Promise<Piece[]> {
  const share = Math.floor(session.budget.roomAfter({ input: 0, output: 0 }) * BUDGET_SHARE);
  const about = await describePullRequest(session, brief);
  const lines: string[] = [];
  let bytes = sizeOf([TRIAGE_BRIEF, about]);
  for (const [index, piece] of files.slice(0, MOST_FILES).entries()) {
    const line = `${index + 1}. ${describeFile(piece)}`;
    bytes += sizeOf(line);
    if (mostTokens(bytes) > share) break;
    lines.push(line);
  }
  if (lines.length < 2 || share < SMALLEST_ANSWER) return [...files];

  session.progress('The budget cannot cover every file, so the model ranks them first');
  const outcome = await converse(session, {
    system: TRIAGE_BRIEF,
    user: fence(session.delimiter, paragraphs(about, section('Files', lines))),
    format: formatOf('triage', orderSchema),
    read: (text) => readLast(orderSchema, text)?.order,
    maxTokens: Math.min(share, 4000),
    isOptional: true,
  });
  // The review itself must not be lost to a fault that only triage met.
  for (const model of session.models) revive(model);
  const order = 'value' in outcome ? outcome.value : [];
  return unique([...order.flatMap((number) => files[number - 1] ?? []), ...files]);
}

function describeFile({ file }: Piece): string {
  const places = unique(file.hunks.map((hunk) => oneLine(hunk.heading)).filter(Boolean)).slice(0, 2);
  return [`${renderPath(file.path)} (${file.status}, +${file.added} -${file.removed})`, ...places].join(' | ');
}
