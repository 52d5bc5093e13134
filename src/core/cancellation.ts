import { AsyncLocalStorage } from 'node:async_hooks';

/** Each run sees its own signal, however many share the process. */
const signals = new AsyncLocalStorage<AbortSignal>();

/** Runs `work` so that `signal` stops the processes, requests and waits that it starts. It rejects with the reason. */
export async function cancellable<Result>(signal: AbortSignal | undefined, work: () => Promise<Result>) {
  if (!signal) return work();
  signal.throwIfAborted();
  return signals.run(signal, work).finally(() => signal.throwIfAborted());
}

/** The signal for anything slow: `own`, joined with that of the run. */
export function withCancellation(own?: AbortSignal): AbortSignal | undefined {
  const ofRun = signals.getStore();
  return own && ofRun ? AbortSignal.any([own, ofRun]) : (own ?? ofRun);
}

export function throwIfCancelled(): void {
  signals.getStore()?.throwIfAborted();
}
