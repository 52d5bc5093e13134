import * as z from 'zod';
import { truncate } from '../../core/text.js';
import type { RequestFailure } from '../errors.js';

// `errors` holds strings for a refused review and objects elsewhere.
const problem = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ field: z.string(), code: z.string() }).transform(({ field, code }) => `${field} is ${code}`),
]);
const errorBody = z.object({ message: z.string().catch(''), errors: z.array(problem.catch('')).catch([]) });
const headers = z.record(z.string(), z.coerce.string()).catch({});

const restError = z.object({
  response: z.object({ status: z.number(), headers, data: errorBody.catch({ message: '', errors: [] }) }),
});
const graphqlError = z.object({
  name: z.literal('GraphqlResponseError'),
  headers,
  errors: z.array(z.object({ type: z.string().optional(), message: z.string().catch('') })),
});
const systemError = z.object({ code: z.string().catch(''), message: z.string().catch('') });
const networkError = z.object({
  name: z.literal('HttpError'),
  cause: z.object({ name: z.string(), cause: systemError.catch({ code: '', message: '' }) }),
});

/** GraphQL reports errors with status 200 and a type. */
const GRAPHQL_STATUS: Record<string, number> = {
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  NOT_FOUND: 404,
  RATE_LIMIT: 429,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  SERVICE_UNAVAILABLE: 503,
};

const GARBLED: RequestFailure = { how: 'garbled', detail: 'an answer that is not from its API' };

const PASSING_NETWORK_FAULTS = ['ECONNRESET', 'EPIPE', 'EAI_AGAIN', 'UND_ERR_SOCKET'];

/** Undefined for an error that did not come from a request. */
export function readFailure(error: unknown): RequestFailure | undefined {
  if (error instanceof z.ZodError) return GARBLED;

  const graphql = graphqlError.safeParse(error).data;
  if (graphql) {
    const [first] = graphql.errors;
    const status = GRAPHQL_STATUS[first?.type ?? ''] ?? 422;
    return { how: 'refused', status, detail: detailOf([first?.message ?? '']), headers: graphql.headers };
  }

  const response = restError.safeParse(error).data?.response;
  if (response) {
    const detail = detailOf([response.data.message, ...response.data.errors]);
    return { how: 'refused', status: response.status, detail, headers: response.headers };
  }

  const cause = networkError.safeParse(error).data?.cause;
  if (!cause) return undefined;
  if (cause.name === 'TimeoutError') return { how: 'timed-out', detail: 'no answer in time' };
  if (cause.name === 'SyntaxError') return GARBLED;
  const { code, message } = cause.cause;
  const how = PASSING_NETWORK_FAULTS.includes(code) ? 'cut-off' : 'unreachable';
  return { how, detail: detailOf([message || code || 'no connection']) };
}

function detailOf(parts: string[]): string {
  const text = parts.filter(Boolean).join(': ');
  return truncate(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), 300);
}

/** How many milliseconds the host wants us to wait, or undefined when the failure is no rate limit. */
export function rateLimitWait(failure: RequestFailure, earlierWaits = 0): number | undefined {
  if (failure.how !== 'refused' || ![403, 422, 429].includes(failure.status)) return undefined;
  const { status, detail, headers } = failure;
  const retryAfter = Number.parseFloat(headers['retry-after'] ?? '');
  if (retryAfter >= 0) return retryAfter * 1000;

  const saysSo = status === 429 || /rate limit|abuse detection|submitted too quickly/i.test(detail);
  if (!saysSo) return undefined;
  const reset = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] !== '0' || !reset) return 60_000 * 2 ** earlierWaits;
  // The server's clock, since a runner's may be off.
  const now = Date.parse(headers.date ?? '') || Date.now();
  return Math.max(reset - now, 0) + 1000;
}

/** The fault may pass, and the request may or may not have been carried out. */
export function isUncertain(failure: RequestFailure): boolean {
  return failure.how === 'refused' ? failure.status >= 500 : failure.how !== 'unreachable';
}
