import { type Cost, likelyTokens, mostTokens, sizeOf } from './budget.js';
import { exchange, RequestFailure } from './exchange.js';
import { asFailure, ModelFailure } from './failure.js';
import type { Model } from './models.js';
import { type Retries, withRetries } from './retry.js';
import type { ModelSession } from './session.js';
import type { Quirk, Reply, Request } from './wire/protocol.js';
import { PROTOCOLS } from './wire/protocols.js';

export interface PaidReply extends Reply {
  used: Cost;
}

/** Gets one reply from one model, adapting to what its server rejects. */
export async function callModel(
  session: ModelSession,
  model: Model,
  request: Request,
  retries: Retries,
): Promise<PaidReply> {
  const bytes = sizeOf(request);
  if (bytes >= model.tooLongAt) throw new ModelFailure('too-long', model.name);
  try {
    return await withRetries(session, model, retries, () => callAdapting(session, model, request));
  } catch (error) {
    if (asFailure(error).kind === 'too-long') model.tooLongAt = Math.min(model.tooLongAt, bytes);
    throw error;
  }
}

/** Each quirk is taken on once, so this ends. */
async function callAdapting(session: ModelSession, model: Model, request: Request): Promise<PaidReply> {
  for (;;) {
    if (request.tools.length > 0 && model.quirks.has('no-tools')) throw new ModelFailure('no-tools', model.name);
    // A copy, since a parallel call may learn the same quirk while this one is in flight.
    const quirks = new Set(model.quirks);
    try {
      return await callOnce(session, model, request, quirks);
    } catch (error) {
      const cure = error instanceof RequestFailure && error.cures.find((quirk) => !quirks.has(quirk));
      if (!cure) throw error;
      model.quirks.add(cure);
    }
  }
}

async function callOnce(
  session: ModelSession,
  model: Model,
  request: Request,
  quirks: ReadonlySet<Quirk>,
): Promise<PaidReply> {
  const { protocol, path } = PROTOCOLS[model.endpoint.provider];
  const maxTokens = Math.min(request.maxTokens, longestAnswer(quirks));
  const write = (allowance: number) => protocol.write({ ...request, maxTokens: allowance }, model.name, quirks);
  const bytes = sizeOf(write(maxTokens));
  const read = (body: unknown) => {
    const reply = protocol.read(body, request);
    if (!reply) return undefined;
    const { input = likelyTokens(bytes), output = likelyTokens(sizeOf([reply.text, reply.toolCalls])) } = reply.usage;
    const used = { input, output };
    return { result: { ...reply, used }, used };
  };
  const { result: reply, allowance } = await exchange(session, model, { path, maxTokens, write, read });
  if (reply.fault === 'too-long') throw new ModelFailure('too-long', model.name);
  // The budget, not the model, ended this answer.
  if (reply.fault === 'cut-off' && allowance < maxTokens) {
    throw session.budget.capFailure({ input: mostTokens(bytes), output: maxTokens });
  }
  return reply;
}

function longestAnswer(quirks: ReadonlySet<Quirk>): number {
  if (quirks.has('shortest-answers')) return 1024;
  return quirks.has('short-answers') ? 4096 : Infinity;
}
