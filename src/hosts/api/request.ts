import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from './client.js';
import { type ApiOperation, explain } from './explain.js';
import { isUncertain, rateLimitWait, readFailure } from './failure.js';

const MAX_RETRIES = 2;
const MAX_RATE_LIMIT_WAITS = 5;

/**
 * Runs a request, parsing included, until it succeeds or patience runs out, and then throws a HostError.
 * A host has no idempotency keys and can answer 502 to a write that it carried out, so a request that is not safe to
 * repeat passes `findEarlier`, which looks for its result before each repeat.
 */
export async function call<Result>(
  api: Api,
  operation: ApiOperation,
  send: () => Promise<Result>,
  findEarlier?: () => Promise<Result | undefined>,
): Promise<Result> {
  let retries = 0;
  let waits = 0;
  let waited = 0;
  for (;;) {
    try {
      return await send();
    } catch (error) {
      const failure = readFailure(error);
      if (!failure) throw error;

      const wait = rateLimitWait(failure, waits);
      if (wait !== undefined && waits < MAX_RATE_LIMIT_WAITS && waited + wait <= api.patience.rateLimit) {
        waits += 1;
        waited += wait;
        await sleep(wait);
        continue;
      }
      if (!isUncertain(failure)) throw explain(api, operation, failure);

      // A timeout has cost much time already, so it gets one retry only.
      const givesUp = retries >= (failure.how === 'timed-out' ? 1 : MAX_RETRIES);
      if (findEarlier || !givesUp) await sleep(api.patience.retry * 2 ** retries);
      const earlier = await findEarlier?.();
      if (earlier !== undefined) return earlier;
      if (givesUp) throw explain(api, operation, failure);
      retries += 1;
    }
  }
}

/** The parameters that every REST route of the repository takes. */
export function inRepository({ owner, repo }: Api) {
  return { owner, repo };
}
