import { count } from '../core/text.js';
import type { Cost, Quirk, Reply, Request } from '../providers/wire/protocol.js';
import { likelyTokens, mostTokens, sizeOf } from './budget.js';
import { CallFailure, exchange } from './exchange.js';
import { asFailure, ModelFailure } from './failure.js';
import type { Model } from './models.js';
import { type Retries, withRetries } from './retry.js';
import type { ModelSession } from './session.js';

/** Tried in turn on a server that refuses an allowance without saying what it would take. */
const SMALLER_ALLOWANCES = [16_000, 4096, 1024];

export interface PaidReply extends Reply {
  used: Cost;
}

/** Gets one reply from one model, adapting to what its server rejects. An answer that is cut off gets more room. */
export async function callModel(
  session: ModelSession,
  model: Model,
  request: Request,
  retries: Retries,
): Promise<PaidReply> {
  const bytes = sizeOf(request);
  const call = (maxTokens: number) =>
    withRetries(session, model, retries, () => callAdapting(session, model, { ...request, maxTokens }));
  try {
    const reply = await call(request.maxTokens);
    const { maxTokensOnRetry = 0 } = request;
    if (reply.fault !== 'cut-off' || allowanceFor(model, bytes, maxTokensOnRetry) <= request.maxTokens) return reply;
    session.progress(`${model.name} ran out of room for its answer; asking again with more`);
    return await call(maxTokensOnRetry);
  } catch (error) {
    if (asFailure(error).kind === 'too-long') model.tooLongAt = Math.min(model.tooLongAt, bytes);
    throw error;
  }
}

/** The part of a window that the prompt must leave for the answer. */
const leastAnswer = ({ window }: Model) => Math.min(8000, Math.floor(window / 5));

/** Many servers count the answer's allowance against the window, whether or not it is used. */
function allowanceFor(model: Model, bytes: number, wanted: number): number {
  return Math.min(wanted, model.maxOutput, Math.max(model.window - mostTokens(bytes), leastAnswer(model)));
}

/** Each turn takes on a new quirk or a smaller allowance, so this ends. */
async function callAdapting(session: ModelSession, model: Model, request: Request): Promise<PaidReply> {
  const bytes = sizeOf(request);
  for (let wanted = request.maxTokens; ; ) {
    if (request.tools.length > 0 && model.quirks.has('no-tools')) throw new ModelFailure('no-tools', model.name);
    if (bytes >= model.tooLongAt || likelyTokens(bytes) + leastAnswer(model) > model.window) {
      throw new ModelFailure(
        'too-long',
        model.window < Infinity ? `${model.name} takes ${count(model.window, 'token')}` : model.name,
      );
    }
    // A copy, since a parallel call may learn the same quirk while this one is in flight.
    const quirks = new Set(model.quirks);
    const maxTokens = allowanceFor(model, bytes, wanted);
    try {
      const reply = await callOnce(session, model, { ...request, maxTokens }, quirks);
      if (wanted < request.maxTokens) model.maxOutput = maxTokens;
      return reply;
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      learnLimits(model, error, maxTokens);
      if (allowanceFor(model, bytes, wanted) < maxTokens) continue;
      const cure = error.cures.find((quirk) => !quirks.has(quirk));
      if (cure === 'no-effort' && !model.quirks.has(cure))
        session.progress(`${model.name} does not take this effort, so it uses its own`);
      if (cure) model.quirks.add(cure);
      // The prompt may have more tokens than was reckoned, and still fit beside a short answer.
      else if (error.limits?.window && maxTokens > leastAnswer(model)) wanted = leastAnswer(model);
      else throw error;
    }
  }
}

function learnLimits(model: Model, { limits }: CallFailure, refused: number): void {
  if (limits?.window) model.window = Math.min(model.window, limits.window);
  else if (limits?.blamesAllowance) {
    const smaller = [limits.output ?? Infinity, ...SMALLER_ALLOWANCES].find((allowance) => allowance < refused);
    model.maxOutput = Math.min(model.maxOutput, smaller ?? Infinity);
  }
}

async function callOnce(
  session: ModelSession,
  model: Model,
  request: Request,
  quirks: ReadonlySet<Quirk>,
): Promise<PaidReply> {
  const api = model.provider.apiFor(model.name);
  const { maxTokens } = request;
  const format = quirks.has('no-format') ? undefined : request.format;
  const effort = quirks.has('no-effort') ? undefined : request.effort;
  const write = (allowance: number) =>
    api.protocol.write({ ...request, format, effort, maxTokens: allowance }, model.name, quirks);
  const bytes = sizeOf(write(maxTokens));
  const { result: reply, allowance } = await exchange(session, model, {
    maxTokens,
    streams: !quirks.has('no-stream'),
    write,
    send: api.send,
    assemble: api.protocol.assemble,
    read(body) {
      const reply = api.protocol.read(body, request);
      if (!reply) return undefined;
      const {
        input = likelyTokens(bytes),
        output = likelyTokens(sizeOf([reply.text, reply.toolCalls])),
        cacheWrites = 0,
      } = reply.usage;
      const used = { input, output, cacheWrites };
      return { result: { ...reply, used }, used };
    },
  });
  for (const quirk of reply.quirks ?? []) model.quirks.add(quirk);
  if (reply.fault === 'too-long') throw new ModelFailure('too-long', model.name);
  // The budget, not the model, ended this answer.
  if (reply.fault === 'cut-off' && allowance < maxTokens) {
    throw session.budget.capFailure({ input: mostTokens(bytes), output: maxTokens });
  }
  return reply;
}
