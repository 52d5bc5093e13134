import { oneLine, truncate } from '../core/text.js';
import type { Delivery } from '../providers/provider.js';
import type { Cost, Quirk } from '../providers/wire/protocol.js';
import { NoResponse, type Received } from '../providers/wire/transport.js';
import { likelyTokens, mostTokens, sizeOf } from './budget.js';
import { classify, curesFor, errorIn, requestedWait } from './errors.js';
import { type FailureKind, ModelFailure } from './failure.js';
import { limitsIn, type StatedLimits } from './limits.js';
import type { Model } from './models.js';
import type { ModelSession } from './session.js';

/** A request that failed, with the server's hints on what might work instead. */
export class CallFailure extends ModelFailure {
  waitMs?: number;
  cures: Quirk[] = [];
  limits?: StatedLimits;
}

interface Exchange<Body, Result> {
  /** The answer's allowance when the budget is ample. */
  maxTokens: number;
  streams: boolean;
  write(allowance: number): Body;
  send(delivery: Delivery<Body>): Promise<unknown[] | undefined>;
  assemble?(events: readonly unknown[]): unknown;
  /** Undefined when the body is not what this API answers with. */
  read(body: unknown): { result: Result; used: Cost } | undefined;
}

/** One request, paid for: it is reserved in the budget before it is sent, and settled however it ends. */
export async function exchange<Body, Result>(
  session: ModelSession,
  model: Model,
  { maxTokens, streams, write, send, assemble, read }: Exchange<Body, Result>,
): Promise<{ result: Result; allowance: number }> {
  const bytes = sizeOf(write(maxTokens));
  const { allowance, settle } = await session.budget.reserve({ input: mostTokens(bytes), output: maxTokens });
  // The provider may well bill an answer that broke off, and never says how much.
  const unfinished = (arrived: number) => ({
    input: likelyTokens(bytes),
    output: Math.min(allowance, likelyTokens(arrived)),
  });
  let used: Cost | undefined;
  model.inFlight++;
  try {
    // Either may have come about while this call waited for the budget.
    if (model.dead) throw model.dead;
    if (Date.now() > session.deadline) throw new ModelFailure('timeout', "the run's time limit passed");
    const body = write(allowance);
    session.usage.calls++;
    const received = await session
      .send((connection) => send({ ...model.endpoint, ...connection, model: model.name, body, streams }))
      .catch(async (error: unknown) => {
        if (!(error instanceof NoResponse)) throw error;
        if (error.kind === 'timeout' || error.bytes > 0) used = unfinished(error.bytes);
        throw await failure(session, model, error.kind, error.message);
      });
    const { events, status } = received;
    if (status < 300 && events && events.length > 1) used = unfinished(received.bytes);
    await throwServerError(session, model, received, body);
    const whole = events && assemble ? assemble(events) : received.body;
    if (whole === undefined) throw await failure(session, model, 'outage', 'the answer stopped before its end');
    const reply = read(whole);
    if (!reply) throw await failure(session, model, 'not-a-reply', '');
    used = reply.used;
    model.successes++;
    return { result: reply.result, allowance };
  } finally {
    model.inFlight--;
    settle(used);
  }
}

async function throwServerError(
  session: ModelSession,
  model: Model,
  received: Received,
  sentBody: unknown,
): Promise<void> {
  const error = errorIn(received);
  if (!error) return;
  // A 401 tends to quote part of the key, and a proxy's HTML page says no more than its status.
  const isWorthQuoting = error.status !== 401 && !/^\s*<[!?a-z]/i.test(error.message);
  const detail = `HTTP ${received.status} ${isWorthQuoting ? error.message : ''}`;
  const kind = classify(error);
  const thrown = await failure(session, model, kind, detail, received.credentials);
  thrown.waitMs = requestedWait(received.headers, error);
  thrown.cures = curesFor(error, sentBody);
  if (['too-long', 'rejected', 'outage'].includes(kind)) thrown.limits = limitsIn(error.clues);
  throw thrown;
}

async function failure(
  session: ModelSession,
  model: Model,
  kind: FailureKind,
  said: string,
  credentials: readonly string[] = [],
): Promise<CallFailure> {
  // The general redaction passes over keys that are plain words, and knows nothing of tokens that an SDK fetched.
  const keys = [model.endpoint.apiKey, ...credentials].filter((key) => key.length > 3);
  const keyless = keys.reduce((text, key) => text.replaceAll(key, '***'), said);
  const safe = oneLine(await session.clip(keyless, 2000));
  return new CallFailure(kind, safe ? `${model.name}: ${truncate(safe, 240)}` : model.name);
}
