import { setTimeout as sleep } from 'node:timers/promises';
import { withCancellation } from '../core/cancellation.js';
import { CallFailure } from './exchange.js';
import type { FailureKind } from './failure.js';
import type { Model } from './models.js';
import type { ModelSession } from './session.js';

const RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
const LONGEST_WAIT_MS = 120_000;

const PASSING: FailureKind[] = ['unreachable', 'outage', 'rate-limit'];
/** A timeout is among them because the request may have been billed, and the next would wait as long. */
const LASTING: FailureKind[] = ['key', 'sign-in', 'workspace', 'quota', 'not-found', 'timeout'];

/** The retries used so far. An answer and its repair share one count, so the two policies add and never multiply. */
export interface Retries {
  used: number;
}

/** The transport policy: at most three attempts. It also finds out when a model is dead. */
export async function withRetries<Result>(
  session: ModelSession,
  model: Model,
  retries: Retries,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const successesBefore = model.successes;
  let endRecovery: (() => void) | undefined;
  try {
    for (;;) {
      if (model.dead) throw model.dead;
      try {
        return await attempt();
      } catch (failure) {
        if (!(failure instanceof CallFailure) || failure === model.dead) throw failure;
        if (LASTING.includes(failure.kind)) model.dead = failure;
        if (!PASSING.includes(failure.kind)) throw failure;

        const waitMs = failure.waitMs ?? FIRST_BACKOFF_MS * 2 ** retries.used * (1 - Math.random() / 4);
        const retryAt = Date.now() + waitMs;
        if (retries.used === RETRIES || waitMs > LONGEST_WAIT_MS || retryAt > session.deadline) {
          // A model that is serving other calls is alive, whatever became of this one.
          if (model.inFlight === 0 && model.successes === successesBefore) model.dead = failure;
          throw failure;
        }
        retries.used++;
        session.progress(`${model.name}: ${failure.message}; trying again in ${Math.ceil(waitMs / 1000)} s`);
        // Of parallel calls that fail together, one retries first, so an outage is discovered only once.
        if (model.recovery && !endRecovery) await model.recovery;
        else endRecovery ??= beginRecovery(model);
        if (!model.dead) await sleep(Math.max(0, retryAt - Date.now()), undefined, { signal: withCancellation() });
      }
    }
  } finally {
    endRecovery?.();
  }
}

/** Gives a model that a passing failure killed another chance. */
export function revive(model: Model): void {
  if (model.dead && PASSING.includes(model.dead.kind)) model.dead = undefined;
}

function beginRecovery(model: Model): () => void {
  let wakeWaiters = () => {};
  model.recovery = new Promise((resolve) => (wakeWaiters = resolve));
  return () => {
    model.recovery = undefined;
    wakeWaiters();
  };
}
