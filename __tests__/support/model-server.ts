import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { refusalOf } from './model-refusals.js';
import { replyBody } from './model-replies.js';

export type Protocol = 'responses' | 'chat' | 'messages' | 'embeddings';

// biome-ignore lint/suspicious/noExplicitAny: tests look freely into what was sent.
export type Json = any;

export interface ModelRequest {
  protocol: Protocol;
  model: string;
  /** All the text of the request: instructions, messages and tool results. */
  prompt: string;
  body: Json;
  headers: IncomingHttpHeaders;
  url: string;
  bytes: number;
  /** Tools are on offer and may be called. */
  mayCallTools: boolean;
  /** The limit on the answer, under whichever name the protocol has for it. */
  maxTokens: number;
  /** Why the real service would have refused this request. The script is not asked then. */
  refused?: string;
}

export interface Scripted {
  /** Sent as JSON text. */
  answer?: object;
  text?: string;
  toolCalls?: { name: string; input: unknown }[];
  stop?: 'cut-off' | 'refusal';
  /** By default a quarter of the bytes each way. Null leaves usage out. */
  usage?: { input: number; output: number } | null;
  /** For embeddings. By default they count the letters of each input. */
  vectors?: number[][];
  /** `status` or `body` make a raw response. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Never answers, stops in the middle of the body, or drops the connection. */
  fault?: 'hang' | 'hang-in-body' | 'reset';
}

export type Script = (request: ModelRequest) => Scripted | Promise<Scripted>;

const PROTOCOLS: Record<string, Protocol> = {
  '/v1/responses': 'responses',
  '/v1/chat/completions': 'chat',
  '/v1/messages': 'messages',
  '/v1/embeddings': 'embeddings',
};

/** Plays the steps in order and then repeats the last. */
export function inTurn(...steps: Scripted[]): Script {
  let next = 0;
  return () => steps[Math.min(next++, steps.length - 1)];
}

/** A stand-in for all three providers. `url` is the base URL for each of them. */
export async function startModelServer(script: Script = () => ({ answer: { findings: [] } })) {
  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming);
    const url = incoming.url ?? '';
    const protocol = PROTOCOLS[url.split('?')[0]];
    if (!protocol) return send(response, { status: 404, body: '404 page not found' });
    const body = JSON.parse(raw);
    const request: ModelRequest = {
      protocol,
      model: body.model,
      prompt: textsOf([body.instructions, body.system, body.input, body.messages]).join('\n'),
      body,
      headers: incoming.headers,
      url,
      bytes: Buffer.byteLength(raw),
      mayCallTools: body.tools?.length > 0 && (body.tool_choice?.type ?? body.tool_choice) !== 'none',
      maxTokens: body.max_output_tokens ?? body.max_completion_tokens ?? body.max_tokens,
    };
    request.refused = refusalOf(request);
    model.requests.push(request);
    if (request.refused) {
      const error = { type: 'invalid_request_error', message: request.refused };
      return send(response, { status: 400, body: { type: 'error', error } });
    }
    const step = await model.script(request);
    const isRaw = step.status !== undefined || step.body !== undefined;
    send(response, isRaw ? step : { ...step, body: replyBody(request, step) });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [] as ModelRequest[],
    script,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return model;
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

function send(response: ServerResponse, { status = 200, body = {}, headers, fault }: Scripted) {
  if (fault === 'hang') return;
  if (fault === 'reset') return void response.destroy();
  const isText = typeof body === 'string';
  response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers });
  if (fault === 'hang-in-body') response.write('{');
  else response.end(isText ? body : JSON.stringify(body));
}

function textsOf(value: Json): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsOf);
  return value ? textsOf([value.text, value.content, value.output]) : [];
}
