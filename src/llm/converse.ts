import type { Reply, Request } from '../providers/wire/protocol.js';
import { callModel } from './call.js';
import { canAffordTools, explore, NO_MORE_TOOLS } from './explore.js';
import { asFailure, ModelFailure } from './failure.js';
import type { Model } from './models.js';
import { redactValue } from './redaction.js';
import type { Retries } from './retry.js';
import type { ModelSession } from './session.js';
import { openingRequest, redactedRequest, type Task } from './task.js';

interface Answered<Value> {
  value: Value;
  model: string;
  /** Why the task's tools were not offered. */
  withoutTools?: string;
  /** The failures of the models that were tried first. */
  passedOver: ModelFailure[];
}

/** Every model failed. The failures are in the order tried, and `decisive` is the one to report. */
interface Unanswered {
  decisive: ModelFailure;
  failures: ModelFailure[];
  /** The task `canShrink`, and a smaller one may succeed. */
  asksForLess?: boolean;
}

/** Each model in turn gets the task, and one chance to repair its answer. Secrets are masked on the way out and back. */
export async function converse<Value>(session: ModelSession, task: Task<Value>): Promise<Answered<Value> | Unanswered> {
  const failures: ModelFailure[] = [];
  for (const [index, model] of session.models.entries()) {
    try {
      if (model.dead) throw model.dead;
      const { value, withoutTools } = await askModel(session, model, task);
      return { value: await redactValue(session, value), withoutTools, model: model.name, passedOver: failures };
    } catch (error) {
      const failure = asFailure(error);
      failures.push(failure);
      if (failure.kind === 'too-long' || failure.kind === 'cut-off') {
        const hasFallback = session.models.slice(index + 1).some((next) => !next.dead);
        const isHopeless = model.failedSmallest === failure.kind && (hasFallback || failure.kind === 'cut-off');
        if (task.canShrink && !isHopeless) return { decisive: failure, failures, asksForLess: true };
        model.failedSmallest = failure.kind;
      }
      if (failure.isCap || (task.isOptional && !model.dead)) break;
    }
  }
  const decisive = failures.findLast(({ kind }) => kind !== 'setup') ?? failures[0];
  return { decisive: decisive ?? new ModelFailure('setup', 'No provider is named.'), failures };
}

async function askModel<Value>(session: ModelSession, model: Model, task: Task<Value>) {
  const { tools = [] } = task;
  let withoutTools: string | undefined;
  if (tools.length > 0 && !canAffordTools(session, openingRequest(session, task, tools))) {
    withoutTools = 'the budget left no room for tool calls';
  } else if (tools.length > 0) {
    try {
      return { value: await readOrRepair(session, model, task, await explore(session, model, task, tools)) };
    } catch (error) {
      const failure = asFailure(error);
      if (failure.kind !== 'no-tools' && failure.kind !== 'too-long') throw failure;
      withoutTools = `${model.name} ${failure.kind === 'no-tools' ? 'cannot call tools' : 'has too small a context for tools'}`;
    }
  }
  const request = await redactedRequest(session, task, false);
  const retries = { used: 0 };
  const reply = await callModel(session, model, request, retries);
  return { value: await readOrRepair(session, model, task, { request, reply, retries }), withoutTools };
}

const REPAIRS = {
  'cut-off': 'Your answer was cut off. Give the whole answer again, much shorter: keep only what matters most.',
  unreadable: 'That could not be read. Answer again in exactly the form asked for, with nothing before or after it.',
};

async function readOrRepair<Value>(
  session: ModelSession,
  model: Model,
  task: Task<Value>,
  { request, reply, retries }: { request: Request; reply: Reply; retries: Retries },
): Promise<Value> {
  // Text beside a tool call is a remark on the way, not an answer.
  const read = ({ fault, text, toolCalls }: Reply) => (fault || toolCalls.length > 0 ? undefined : task.read(text));
  const failureOf = ({ fault }: Reply) => new ModelFailure(fault ?? 'unreadable', model.name);

  const value = read(reply);
  if (value !== undefined) return value;
  // Less input loses nothing, where a shorter answer would.
  const prefersLess = reply.fault === 'cut-off' && task.canShrink && model.failedSmallest !== 'cut-off';
  if (reply.fault === 'refused' || task.isOptional || prefersLess) throw failureOf(reply);

  const said = (await session.clip(reply.text.trim(), 2000)) || '(no answer)';
  // Bedrock has no way to offer tools and forbid them, so it is said in words too.
  const ending = request.tools?.length ? NO_MORE_TOOLS : '';
  const repair: Request = {
    ...request,
    mayCallTools: false,
    maxTokensOnRetry: undefined,
    previousInput: reply.usage.input,
    turns: [
      ...request.turns,
      { role: 'assistant', text: said },
      { role: 'user', text: REPAIRS[reply.fault === 'cut-off' ? 'cut-off' : 'unreadable'] + ending },
    ],
  };
  const repaired = await callModel(session, model, repair, retries).catch((error: unknown) => {
    // The model had its chance: that no repair can be paid for does not turn its failure into a cap.
    throw asFailure(error).isCap ? failureOf(reply) : error;
  });
  const repairedValue = read(repaired);
  if (repairedValue === undefined) throw failureOf(repaired);
  return repairedValue;
}
