import type { Config } from '../config/schema.js';
import type { Usage } from '../core/report.js';
import type { Cost } from '../providers/wire/protocol.js';
import { ModelFailure } from './failure.js';

/** What a token written to the cache costs above the price of input. */
const CACHE_SURCHARGE = 0.25;

/** No answer fits in less, so a call that is left less is not made. */
export const SMALLEST_ANSWER = 256;

export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** For reporting, where a server gives no count. */
export const likelyTokens = (bytes: number): number => Math.ceil(bytes / 4);

/** For reserving. Dense code takes more tokens than prose, and a cap has to hold for it too. */
export const mostTokens = (bytes: number): number => Math.ceil(bytes / 2.5);

export function sum(costs: Iterable<Cost>): Cost {
  const total = { input: 0, output: 0 };
  for (const { input, output } of costs) {
    total.input += input;
    total.output += output;
  }
  return total;
}

/** Holds the token and dollar caps across all the calls of a run, parallel ones included. */
export class Budget {
  readonly usage: Usage;
  /** The most that the calls in flight can cost, each with the promise of its end. */
  private readonly reserved = new Map<Cost, Promise<void>>();
  private readonly earmarked = new Set<Cost>();

  constructor(
    private readonly caps: Config['budget'],
    private readonly earlier: { tokens: number; dollars: number },
  ) {
    const dollars = caps.priceIn === undefined && caps.priceOut === undefined ? null : 0;
    this.usage = { calls: 0, inputTokens: 0, outputTokens: 0, toolCalls: 0, toolTokens: 0, dollars };
  }

  /** The tokens of answer that can still be paid for after `cost`. Negative when `cost` itself cannot be. */
  roomAfter(cost: Cost): number {
    const { tokens, dollars } = this.rooms(cost);
    return Math.min(tokens, dollars);
  }

  /** Whether something optional can be paid for without taking from what planned reviews need. */
  canSpare(cost: Cost): boolean {
    return this.roomAfter(sum([cost, ...this.earmarked])) >= 0;
  }

  /** Keeps `cost` from optional spending until the returned function is called. */
  earmark(cost: Cost): () => void {
    this.earmarked.add(cost);
    return () => this.earmarked.delete(cost);
  }

  /** Names the cap that `cost` comes nearest to. */
  capFailure(cost: Cost): ModelFailure {
    const { tokens, dollars } = this.rooms(cost);
    return new ModelFailure(dollars < tokens ? 'dollar-cap' : 'token-cap');
  }

  /**
   * Reserves a call. Near a cap it first waits for the calls in flight, which rarely use all that they reserved,
   * and then shrinks the answer's allowance to what is left. `settle` must be called, with what was really used.
   */
  async reserve(wanted: Cost): Promise<{ allowance: number; settle(used?: Cost): void }> {
    while (this.reserved.size > 0 && this.roomAfter(sum([wanted, ...this.reserved.keys()])) < 0) {
      await Promise.race(this.reserved.values());
    }
    const allowance = Math.min(wanted.output, this.roomAfter({ input: wanted.input, output: 0 }));
    if (allowance < Math.min(wanted.output, SMALLEST_ANSWER)) throw this.capFailure(wanted);

    const reservation = { input: wanted.input, output: allowance };
    let wakeWaiters = () => {};
    this.reserved.set(reservation, new Promise((resolve) => (wakeWaiters = resolve)));
    const settle = (used?: Cost) => {
      if (used) this.charge(used);
      this.reserved.delete(reservation);
      wakeWaiters();
    };
    return { allowance, settle };
  }

  private charge(cost: Cost): void {
    this.usage.inputTokens += cost.input;
    this.usage.outputTokens += cost.output;
    if (this.usage.dollars !== null) this.usage.dollars += this.price(cost);
  }

  private price({ input, output, cacheWrites = input }: Cost): number {
    return (
      ((input + cacheWrites * CACHE_SURCHARGE) * (this.caps.priceIn ?? 0) + output * (this.caps.priceOut ?? 0)) / 1e6
    );
  }

  private rooms(cost: Cost): { tokens: number; dollars: number } {
    const { inputTokens, outputTokens, dollars } = this.usage;
    const { maxTokensPerPr, maxDollarsPerPr = Infinity } = this.caps;
    const tokens = maxTokensPerPr - this.earlier.tokens - inputTokens - outputTokens - cost.input - cost.output;
    const dollarsLeft = maxDollarsPerPr - this.earlier.dollars - (dollars ?? 0) - this.price(cost);
    const perToken = this.price({ input: 0, output: 1 });
    if (perToken === 0) return { tokens, dollars: dollarsLeft < 0 ? -Infinity : Infinity };
    return { tokens, dollars: Math.floor(dollarsLeft / perToken) };
  }
}
