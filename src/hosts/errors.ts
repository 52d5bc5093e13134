import { UserError } from '../core/errors.js';

export type HostErrorKind =
  | 'forbidden'
  | 'verdict-refused'
  | 'bad-anchor'
  | 'diff-too-large'
  | 'pending-review'
  | 'not-found'
  | 'unauthorized'
  | 'rate-limited'
  | 'unavailable'
  | 'invalid';

/** What went wrong with one request. */
export type RequestFailure =
  | { how: 'refused'; status: number; detail: string; headers: Record<string, string> }
  /** The request may have been carried out, but no usable answer came. */
  | { how: 'timed-out' | 'cut-off' | 'garbled'; detail: string }
  | { how: 'unreachable'; detail: string };

export class HostError extends UserError {
  override readonly name = 'HostError';

  constructor(
    readonly kind: HostErrorKind,
    message: string,
    readonly failure: RequestFailure,
  ) {
    super(message);
  }
}

export function isHostError(error: unknown, ...kinds: HostErrorKind[]): error is HostError {
  return error instanceof HostError && (kinds.length === 0 || kinds.includes(error.kind));
}

/** A `catch` handler that turns these kinds of error into undefined. */
export function ignoring(...kinds: HostErrorKind[]): (error: unknown) => undefined {
  return (error) => {
    if (!isHostError(error, ...kinds)) throw error;
    return undefined;
  };
}
