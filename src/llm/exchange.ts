import { messageOf } from '../core/errors.js';
import { oneLine, truncate } from '../core/text.js';
import { type Cost, likelyTokens, mostTokens, sizeOf } from './budget.js';
import { type FailureKind, ModelFailure } from './failure.js';
import type { Model } from './models.js';
import type { ModelSession } from './session.js';
import { classify, curesFor, errorIn, requestedWait } from './wire/errors.js';
import type { Quirk } from './wire/protocol.js';
import { type Received, RequestTimeout } from './wire/sdk.js';

/** A request that failed, with the server's hints on what might work instead. */
export class RequestFailure extends ModelFailure {
  waitMs?: number;
  cures: Quirk[] = [];
}

export interface Exchange<Result> {
  path: string;
  /** The answer's allowance when the budget is ample. */
  maxTokens: number;
  write(allowance: number): object;
  /** Undefined when the body is not what this API answers with. */
  read(body: unknown): { result: Result; used: Cost } | undefined;
}

/** One request, paid for: it is reserved in the budget before it is sent, and settled however it ends. */
export async function exchange<Result>(
  session: ModelSession,
  model: Model,
  { path, maxTokens, write, read }: Exchange<Result>,
): Promise<{ result: Result; allowance: number }> {
  const bytes = sizeOf(write(maxTokens));
  const { allowance, settle } = await session.budget.reserve({ input: mostTokens(bytes), output: maxTokens });
  let used: Cost | undefined;
  model.inFlight++;
  try {
    // Either may have come about while this call waited for the budget.
    if (model.dead) throw model.dead;
    if (Date.now() > session.deadline) throw new ModelFailure('timeout', "the run's time limit passed");
    const body = write(allowance);
    session.budget.usage.calls++;
    const received = await session.send(model.endpoint, path, body).catch(async (error: unknown) => {
      if (!(error instanceof RequestTimeout)) throw await failure(session, model, 'unreachable', rootCause(error));
      // The provider may well have read the prompt, and bill it.
      used = { input: likelyTokens(bytes), output: 0 };
      throw await failure(session, model, 'timeout', '');
    });
    await throwServerError(session, model, received, body);
    const reply = read(received.body);
    if (!reply) throw await failure(session, model, 'not-a-reply', path);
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
  sentBody: object,
): Promise<void> {
  const error = errorIn(received);
  if (!error) return;
  // A 401 tends to quote part of the key, and a proxy's HTML page says no more than its status.
  const isWorthQuoting = error.status !== 401 && !error.message.trimStart().startsWith('<');
  const detail = `HTTP ${received.status} ${isWorthQuoting ? error.message : ''}`;
  const thrown = await failure(session, model, classify(error), detail);
  thrown.waitMs = requestedWait(received.headers);
  thrown.cures = curesFor(error, sentBody);
  throw thrown;
}

async function failure(session: ModelSession, model: Model, kind: FailureKind, said: string): Promise<RequestFailure> {
  const { apiKey } = model.endpoint;
  // The general redaction passes over keys that are plain words, which would match all over the code.
  const keyless = apiKey.length > 3 ? said.replaceAll(apiKey, '***') : said;
  const safe = oneLine(await session.clip(keyless, 2000));
  return new RequestFailure(kind, safe ? `${model.name}: ${truncate(safe, 240)}` : model.name);
}

/** The SDK's "Connection error" wraps fetch's "fetch failed", which wraps what happened. */
function rootCause(error: unknown): string {
  let root = error;
  for (let depth = 0; depth < 5 && hasCause(root); depth++) root = root.cause;
  return messageOf(root) || messageOf(error);
}

function hasCause(error: unknown): error is { cause: unknown } {
  return typeof error === 'object' && error !== null && 'cause' in error && Boolean(error.cause);
}
