import { messageOf } from '../core/errors.js';
import type { Tool } from '../core/surroundings.js';
import { firstBytes } from '../core/text.js';
import { likelyTokens, mostTokens, SMALLEST_ANSWER, sizeOf } from './budget.js';
import { callModel } from './call.js';
import type { Model } from './models.js';
import { fence } from './prompt-text.js';
import type { Retries } from './retry.js';
import type { Run } from './run.js';
import { openingRequest, type Task } from './task.js';
import type { Reply, Request, ToolCall, ToolResult } from './wire/protocol.js';

const CALLS_PER_ROUND = 4;
const NO_MORE_TOOLS = '\nThere are no more tool calls. Answer now with what you have.';

/**
 * Whether this request may still end in tool calls. The batch's earmark pays for the final answer's prompt as it
 * began, so what must be spare is this call, and all that the history has grown and may grow by.
 */
export function canAffordTools(run: Run, request: Request): boolean {
  const grown = sizeOf(request.turns.slice(1)) + CALLS_PER_ROUND * run.config.deep.maxToolOutputBytes;
  return run.budget.canSpare({ input: mostTokens(sizeOf(request) + grown), output: 4 * SMALLEST_ANSWER });
}

/** Deep mode's loop. It ends at the first reply that calls no tool or may not. History is only ever added to. */
export async function explore(
  run: Run,
  model: Model,
  task: Task<unknown>,
  tools: readonly Tool[],
): Promise<{ request: Request; reply: Reply; retries: Retries }> {
  const { maxSteps, maxTokens, maxSeconds } = run.config.deep;
  const endsAt = Date.now() + maxSeconds * 1000;
  let request = openingRequest(task, tools);
  let tokens = 0;
  for (let step = 1; ; step++) {
    const retries = { used: 0 };
    const reply = await callModel(run, model, request, retries);
    if (!request.mayCallTools || reply.fault || reply.toolCalls.length === 0) return { request, reply, retries };

    const results = await Promise.all(reply.toolCalls.map((call, index) => answerCall(run, tools, call, index)));
    request = { ...request, turns: [...request.turns, { role: 'tools', replay: reply.replay, results }] };
    tokens += reply.used.input + reply.used.output;
    // The next round sends everything again, so it is counted before it is allowed.
    const isSpent = tokens + likelyTokens(sizeOf(request)) > maxTokens || !canAffordTools(run, request);
    const last = results.at(-1);
    if (last && (step === maxSteps || isSpent || Date.now() >= endsAt)) {
      // In the result and not in a message of its own, which some chat templates refuse after a tool's.
      last.text += NO_MORE_TOOLS;
      request.mayCallTools = false;
    }
  }
}

/** Every call gets a result, or the provider refuses the next request. */
async function answerCall(run: Run, tools: readonly Tool[], call: ToolCall, index: number): Promise<ToolResult> {
  const refuse = (why: string) => ({ id: call.id, text: `Error: ${why}`, isError: true });
  if (index >= CALLS_PER_ROUND) return refuse(`at most ${CALLS_PER_ROUND} calls run in a round.`);
  const { usage } = run.budget;
  usage.toolCalls++;
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return refuse(`unknown tool. The tools are ${tools.map(({ name }) => name).join(', ')}.`);
  if (call.input === undefined) return refuse('the arguments are not valid JSON.');

  run.progress(`The model calls ${tool.name}`);
  const output = await tool.run(call.input).catch((error: unknown) => ({ text: messageOf(error), isError: true }));
  const cap = run.config.deep.maxToolOutputBytes;
  // Redacted well past the cap before it is cut, so that the cut cannot leave half a secret unrecognised.
  const whole = await run.redact(output.text.slice(0, cap + 20_000));
  const shown = firstBytes(whole, cap);
  const notice = shown === whole ? '' : '\nThe output was cut here; ask for less.';
  const text = `${output.isError ? 'Error:\n' : ''}${fence(run.delimiter, shown)}${notice}`;
  usage.toolTokens += likelyTokens(Buffer.byteLength(text));
  return { id: call.id, text, isError: output.isError };
}
