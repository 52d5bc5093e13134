import type { Tool } from '../core/context.js';
import { messageOf } from '../core/errors.js';
import { count, firstBytes } from '../core/text.js';
import type { Reply, Request, ToolCall, ToolResult, Turn } from '../providers/wire/protocol.js';
import { likelyTokens, mostTokens, SMALLEST_ANSWER, sizeOf } from './budget.js';
import { callModel } from './call.js';
import type { Model } from './models.js';
import { fence } from './prompt-text.js';
import type { Retries } from './retry.js';
import type { ModelSession } from './session.js';
import { CALLS_PER_ROUND, redactedRequest, roundsFor, type Task } from './task.js';

export const NO_MORE_TOOLS = '\nThere are no more tool calls. Answer now with what you have.';
const WHEN_TO_GO_ON = 'Answer now, unless you can name the code that would decide a serious suspicion.';

/**
 * Whether this request may still end in tool calls. The batch's earmark pays for the final answer's prompt as it
 * began, so what must be spare is this call, and all that the history has grown and may grow by.
 */
export function canAffordTools(session: ModelSession, request: Request): boolean {
  const grown = sizeOf(request.turns.slice(1)) + CALLS_PER_ROUND * session.config.deep.maxToolOutputBytes;
  return session.budget.canSpare({ input: mostTokens(sizeOf(request) + grown), output: 4 * SMALLEST_ANSWER });
}

/** The tool loop. It ends at the first reply that calls no tool or may not. History is only ever added to. */
export async function explore(
  session: ModelSession,
  model: Model,
  task: Task<unknown>,
  tools: readonly Tool[],
): Promise<{ request: Request; reply: Reply; retries: Retries }> {
  const { maxTokens, maxSeconds } = session.config.deep;
  const endsAt = Date.now() + maxSeconds * 1000;
  let request = await redactedRequest(session, task, true);
  let tokens = 0;
  for (let roundsLeft = roundsFor(session, task) - 1; ; roundsLeft--) {
    const retries = { used: 0 };
    const reply = await callModel(session, model, request, retries);
    if (!request.mayCallTools || reply.fault || reply.toolCalls.length === 0) return { request, reply, retries };

    const results = await answerCalls(session, tools, reply.toolCalls);
    const turns: Turn[] = [...request.turns, { role: 'tools', replay: reply.replay, results }];
    request = { ...request, turns, previousInput: reply.usage.input };
    tokens += reply.used.input + reply.used.output;
    // The next round sends everything again, so it is counted before it is allowed.
    const affordable = Math.floor((maxTokens - tokens) / likelyTokens(sizeOf(request)));
    const left = Date.now() < endsAt && canAffordTools(session, request) ? Math.min(roundsLeft, affordable) : 0;
    request.mayCallTools = left > 0;
    // In the result and not in a message of its own, which some chat templates refuse after a tool's.
    const last = results.at(-1);
    const why = left < roundsLeft ? ', since the token limit is near' : '';
    const offer = `\nYou have at most ${count(left, 'more round')} of tool calls${why}. ${WHEN_TO_GO_ON}`;
    if (last) last.text += left > 0 ? offer : NO_MORE_TOOLS;
  }
}

/** Every call gets a result, or the provider refuses the next request. A round's calls share its bytes. */
async function answerCalls(session: ModelSession, tools: readonly Tool[], calls: readonly ToolCall[]) {
  const cap = session.config.deep.maxToolOutputBytes;
  const results: ToolResult[] = [];
  let left = CALLS_PER_ROUND * cap;
  // Those that can use more than their share run last, when it is known what the others leave.
  const turnOf = ([index, { name }]: [number, ToolCall]) =>
    index >= CALLS_PER_ROUND ? 2 : Number(tools.some((tool) => tool.name === name && tool.usesRoom));
  for (const [done, [index, call]] of [...calls.entries()].sort((a, b) => turnOf(a) - turnOf(b)).entries()) {
    const later = Math.min(calls.length, CALLS_PER_ROUND) - done - 1;
    const result = await answerCall(session, tools, call, index, Math.max(cap, left - later * cap));
    results[index] = result;
    left -= Buffer.byteLength(result.text);
  }
  return results;
}

async function answerCall(
  session: ModelSession,
  tools: readonly Tool[],
  call: ToolCall,
  index: number,
  room: number,
): Promise<ToolResult> {
  const refuse = (why: string) => ({ id: call.id, name: call.name, text: `Error: ${why}`, isError: true });
  if (index >= CALLS_PER_ROUND) return refuse(`at most ${CALLS_PER_ROUND} calls run in a round.`);
  const { usage } = session;
  usage.toolCalls++;
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return refuse(`unknown tool. The tools are ${tools.map(({ name }) => name).join(', ')}.`);
  if (call.input === undefined) return refuse('the arguments are not valid JSON.');

  session.progress(`The model calls ${tool.name}`);
  const output = await tool
    .run(call.input, room)
    .catch((error: unknown) => ({ text: messageOf(error), isError: true }));
  const cap = tool.usesRoom ? room : session.config.deep.maxToolOutputBytes;
  // Two characters more than can be shown, so that a cut is noticed and its ellipsis falls outside.
  const whole = await session.clip(output.text, cap + 2);
  const shown = firstBytes(whole, cap);
  const notice = shown === whole ? '' : '\nThe output was cut here; ask for less.';
  const text = `${output.isError ? 'Error:\n' : ''}${fence(session.delimiter, shown)}${notice}`;
  usage.toolTokens += likelyTokens(Buffer.byteLength(text));
  return { id: call.id, name: call.name, text, isError: output.isError };
}
