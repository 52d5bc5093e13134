import { count, paragraphs } from '../../core/text.js';
import { likelyTokens } from '../../llm/budget.js';
import { previewRequest } from '../../llm/preview.js';
import type { ModelSession } from '../../llm/session.js';
import type { Request } from '../../providers/wire/protocol.js';
import type { Brief } from './brief.js';
import { gatherMaterial, taskFor } from './material.js';
import { wholeFile } from './pieces.js';
import { planBatches } from './plan.js';
import { renderPath } from './prompt/code.js';

/** The opening request of each batch, with its size. Nothing is sent, so it needs no key and no provider. */
export async function previewRequests(session: ModelSession, brief: Brief): Promise<string> {
  const { batches, leftOut } = await planBatches(session, brief, brief.files.map(wholeFile));
  const releases = batches.map((batch) => session.budget.earmark(batch.cost));
  const parts: string[] = [];
  let total = 0;
  for (const [index, batch] of batches.entries()) {
    const task = await taskFor(session, await gatherMaterial(session, brief, batch));
    const { request, bytes } = await previewRequest(session, task);
    total += bytes;
    parts.push(`===== Request ${index + 1} of ${batches.length}: ${describeSize(bytes)} =====`, ...describe(request));
  }
  for (const release of releases) release();
  const footer = paragraphs(
    leftOut && `${leftOut.failure.advice} A triage call may choose other files. Not covered:`,
    leftOut?.paths.map(renderPath).join('\n'),
    `Total: ${count(batches.length, 'request')}, ${describeSize(total)}. Nothing was sent.`,
  );
  return `${paragraphs(...parts, footer)}\n`;
}

function describe({ system, turns, format, tools }: Request): string[] {
  return [
    `----- system -----\n${system}`,
    ...turns.flatMap((turn) => (turn.role === 'tools' ? [] : `----- ${turn.role} -----\n${turn.text}`)),
    `----- answer schema -----\n${JSON.stringify(format?.schema)}`,
    ...tools.map((tool) => `----- tool -----\n${JSON.stringify(tool)}`),
  ];
}

function describeSize(bytes: number): string {
  return `${count(bytes, 'byte')}, about ${count(likelyTokens(bytes), 'token')}`;
}
