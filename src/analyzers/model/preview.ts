import { count, paragraphs } from '../../core/text.js';
import { likelyTokens, sizeOf } from '../../llm/budget.js';
import { canAffordTools } from '../../llm/explore.js';
import type { Run } from '../../llm/run.js';
import { openingRequest } from '../../llm/task.js';
import type { Request } from '../../llm/wire/protocol.js';
import { PROTOCOLS } from '../../llm/wire/protocols.js';
import type { Brief } from './brief.js';
import { pathsOf, wholeFile } from './pieces.js';
import { affordableExcerpts, planBatches } from './plan.js';
import { renderPath } from './prompt/code.js';
import { reviewTask } from './prompt/review.js';

/** The opening request of each batch, with its size. Nothing is sent, so it needs no key and no provider. */
export async function previewRequests(run: Run, brief: Brief): Promise<string> {
  const { batches, leftOut } = await planBatches(run, brief, brief.files.map(wholeFile));
  const releases = batches.map((batch) => run.budget.earmark(batch.cost));
  const [model] = run.models;
  const { protocol } = PROTOCOLS[model?.endpoint.provider ?? 'openai'];
  const parts: string[] = [];
  let total = 0;
  for (const [index, batch] of batches.entries()) {
    const excerpts = affordableExcerpts(run, batch, await brief.surroundings.excerptsFor(pathsOf(batch.pieces)));
    const task = await reviewTask(run, brief, batch.pieces, excerpts);
    const withTools = openingRequest(task, brief.surroundings.tools);
    const request = canAffordTools(run, withTools) ? withTools : openingRequest(task);
    const bytes = sizeOf(protocol.write(request, model?.name ?? '', new Set()));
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
