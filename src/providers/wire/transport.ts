import { createParser } from 'eventsource-parser';
import { throwIfCancelled, withCancellation } from '../../core/cancellation.js';
import { messageOf } from '../../core/errors.js';
import { type Environment, proxyAwareFetch } from '../../core/fetch.js';
import { count, decodeText, parseJson } from '../../core/text.js';

const SIGN_IN_MS = 30_000;
const CREDENTIAL_HEADERS = ['authorization', 'x-goog-api-key', 'x-amz-security-token'];

/** What a provider is given to make its request with. */
export interface Connection {
  /** For the one request to the model. */
  fetch: typeof fetch;
  /** For the requests by which a cloud's SDK signs in. */
  fetchCredentials: typeof fetch;
  /** Makes a value once for the session, so that each request does not sign in again. */
  once<Value>(name: string, make: () => Promise<Value>): Promise<Value>;
}

/** What came back, whatever its status. */
export interface Received {
  status: number;
  headers: Headers;
  /** Its JSON, or else its text. */
  body: unknown;
  /** Set when it came as a stream. */
  events?: unknown[];
  bytes: number;
  /** What the request was signed with, which an error may quote. */
  credentials: string[];
}

/** Makes exactly one request. It rejects with `NoResponse` when no whole response arrives. */
export type Sender = (request: (connection: Connection) => Promise<unknown[] | undefined>) => Promise<Received>;

export class NoResponse extends Error {
  constructor(
    readonly kind: 'sign-in' | 'unreachable' | 'timeout',
    message: string,
    /** How much of an answer had come. */
    readonly bytes = 0,
  ) {
    super(message);
  }
}

export async function signIn<Value>(step: () => Promise<Value>): Promise<Value> {
  try {
    return await step();
  } catch (error) {
    // A parser's message would quote the file of credentials.
    const isJson = /\bJSON\b/.test(messageOf(error));
    throw new NoResponse('sign-in', isJson ? 'the credentials are not valid JSON' : rootCause(error));
  }
}

/**
 * The SDKs write and sign the requests, and the responses are read here. Many servers answer in another form than the
 * one asked for, or put their errors in another shape, and an SDK would take either for an empty reply.
 */
export function createSender(env: Environment, silenceMs: number, deadline: number): Sender {
  const made = new Map<string, Promise<unknown>>();
  const once = <Value>(name: string, make: () => Promise<Value>) => {
    if (!made.has(name)) made.set(name, make());
    return made.get(name) as Promise<Value>;
  };
  return async (request) => {
    const send = await once('fetch', () => proxyAwareFetch(env, { timeoutMs: silenceMs }));
    let outcome: Received | NoResponse | undefined;
    const connection: Connection = {
      once,
      fetchCredentials: (url, init) =>
        send(url, { ...init, signal: withCancellation(AbortSignal.timeout(SIGN_IN_MS)) }),
      async fetch(url, init) {
        const whole = await readWhole(
          (signal) => send(url, { ...init, signal: withCancellation(signal) }),
          silenceMs,
          deadline,
        );
        outcome =
          whole instanceof NoResponse ? whole : describe(whole.response, whole.body, new Headers(init?.headers));
        if (whole instanceof NoResponse) throw whole;
        return new Response(whole.body, whole.response);
      },
    };
    const events = await request(connection).catch((error: unknown) => {
      outcome ??= error instanceof NoResponse ? error : new NoResponse('unreachable', rootCause(error));
    });
    throwIfCancelled();
    if (!outcome || outcome instanceof NoResponse) throw outcome;
    return events?.length ? { ...outcome, events } : outcome;
  };
}

/** A thinking model may take as long as it likes, provided that something keeps arriving. */
async function readWhole(start: (signal: AbortSignal) => Promise<Response>, silenceMs: number, deadline: number) {
  const controller = new AbortController();
  const stopAfter = (ms: number, why: string) => setTimeout(() => controller.abort(new Error(why)), ms);
  const silence = stopAfter(silenceMs, `silent for ${count(silenceMs / 1000, 'second')}`);
  const end = stopAfter(deadline - Date.now(), "the run's time limit passed");
  const chunks: Uint8Array[] = [];
  try {
    const response = await start(controller.signal);
    silence.refresh();
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      silence.refresh();
    }
    return { response, body: Buffer.concat(chunks) };
  } catch (error) {
    const { aborted, reason } = controller.signal;
    const { length } = Buffer.concat(chunks);
    return new NoResponse(aborted ? 'timeout' : 'unreachable', rootCause(aborted ? reason : error), length);
  } finally {
    clearTimeout(silence);
    clearTimeout(end);
  }
}

/** Goes by the body and not by its content type, which gateways get wrong. */
function describe({ status, headers }: Response, bytes: Uint8Array, sent: Headers): Received {
  const text = decodeText(bytes);
  const body = parseJson(text) ?? text;
  const credentials = CREDENTIAL_HEADERS.flatMap((name) => sent.get(name)?.replace(/^Bearer /, '') ?? []);
  const received = { status, headers, body, bytes: bytes.length, credentials };
  // Without `alt=sse`, which a gateway may drop, Google streams a JSON list.
  if (Array.isArray(body)) return { ...received, events: body };
  if (typeof body !== 'string') return received;
  const events: unknown[] = [];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data) ?? data) }).feed(`${text}\n\n`);
  return events.length > 0 || headers.get('content-type')?.includes('stream') ? { ...received, events } : received;
}

/** An SDK's "Connection error" wraps fetch's "fetch failed", which wraps what happened. */
function rootCause(error: unknown): string {
  let root = error;
  for (let depth = 0; depth < 5 && hasCause(root); depth++) root = root.cause;
  return messageOf(root) || messageOf(error);
}

function hasCause(error: unknown): error is { cause: unknown } {
  return typeof error === 'object' && error !== null && 'cause' in error && Boolean(error.cause);
}
