import { mostTokens, SMALLEST_ANSWER, sizeOf, sum } from '../../llm/budget.js';
import type { ModelFailure } from '../../llm/failure.js';
import type { ModelSession } from '../../llm/session.js';
import { openingRequest } from '../../llm/task.js';
import type { Cost } from '../../providers/wire/protocol.js';
import { BATCH_BYTES, packBatches } from './batches.js';
import type { Brief } from './brief.js';
import { bytesOf, type Piece } from './pieces.js';
import { renderDiff } from './prompt/code.js';
import { reviewTask } from './prompt/review.js';

/** What a protocol adds around a request, and the remark on a split file. */
export const ENVELOPE_BYTES = 400;

export interface Batch {
  pieces: Piece[];
  /** What to expect its review to cost without the code around it. */
  cost: Cost;
}

interface Plan {
  batches: Batch[];
  /** The files that the budget cannot cover, and the cap that stops them. */
  leftOut?: { paths: string[]; failure: ModelFailure };
}

/** Takes files in order. One that the budget cannot cover is passed over, since a later, smaller one may still fit. */
export async function planBatches(session: ModelSession, brief: Brief, files: readonly Piece[]): Promise<Plan> {
  const { budget } = session;
  const withoutCode = files.map((piece) => ({ ...piece, file: { ...piece.file, hunks: [] } }));
  const headings = sizeOf(renderDiff(withoutCode).join('\n'));
  const overhead =
    sizeOf(openingRequest(session, await reviewTask(session, brief, withoutCode))) - headings + ENVELOPE_BYTES;
  const left = budget.roomAfter({ input: 0, output: 0 });
  const answer = Math.round(Math.min(2000, Math.max(SMALLEST_ANSWER, left / 20)));
  const costOf = (bytes: number, calls = 1) => ({
    input: mostTokens(bytes + calls * overhead),
    output: calls * answer,
  });

  const chosen: Piece[] = [];
  let bytes = 0;
  for (const piece of files) {
    const total = bytes + piece.bytes;
    if (budget.roomAfter(costOf(total, Math.ceil(total / BATCH_BYTES))) < 0) continue;
    chosen.push(piece);
    bytes = total;
  }
  const pack = () => packBatches(chosen).map((pieces) => ({ pieces, cost: costOf(bytesOf(pieces)) }));
  let batches = pack();
  // Batches are seldom full, so there can be more of them than was counted on.
  while (chosen.length > 0 && budget.roomAfter(sum(batches.map((batch) => batch.cost))) < 0) {
    chosen.pop();
    batches = pack();
  }
  if (chosen.length === files.length) return { batches };
  const isChosen = new Set(chosen);
  const paths = files.filter((piece) => !isChosen.has(piece)).map((piece) => piece.file.path);
  return { batches, leftOut: { paths, failure: budget.capFailure(costOf(bytesOf(files))) } };
}

/** Adds optional text to the batch's cost, if that can be paid for after every planned file. */
export function afford(session: ModelSession, batch: Batch, bytes: number): boolean {
  const input = mostTokens(bytes);
  if (!session.budget.canSpare({ input, output: 0 })) return false;
  batch.cost.input += input;
  return true;
}
