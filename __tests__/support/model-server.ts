import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { credentialFault } from './model-credentials.js';
import { refusalOf } from './model-refusals.js';
import { replyBody } from './model-replies.js';
import { framesOf } from './model-streams.js';

export type Protocol = 'responses' | 'chat' | 'messages' | 'generate' | 'converse' | 'embeddings';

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
  /** It asks for a stream. */
  streams: boolean;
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
  usage?: { input: number; output: number; cacheWrites?: number } | null;
  /** For embeddings. By default they count the letters of each input. */
  vectors?: number[][];
  /** `status` or `body` make a raw response. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Streams, or does not, whatever was asked for. */
  streams?: boolean;
  /** Changes the frames of a stream. */
  frames?(frames: (string | Buffer)[]): (string | Buffer)[];
  /** The wait before each frame. */
  pauseMs?: number;
  /** Added to the top level of the reply. */
  extra?: object;
  /** Never answers, stops in the middle of the body, or drops the connection. */
  fault?: 'hang' | 'hang-in-body' | 'reset';
}

export type Script = (request: ModelRequest) => Scripted | Promise<Scripted>;

const VERTEX = String.raw`^/v1/projects/[\w-]+/locations/[\w-]+`;
const GENERATE = String.raw`(?<model>[\w.-]+):(generateContent|streamGenerateContent\?alt=sse)$`;
const ROUTES: [Protocol, RegExp][] = [
  ['responses', /^\/v1\/responses(\?|$)/],
  ['chat', /^\/v1\/chat\/completions(\?|$)/],
  ['embeddings', /^\/v1\/embeddings(\?|$)/],
  ['messages', /^\/v1\/messages(\?|$)/],
  ['messages', new RegExp(`${VERTEX}/publishers/anthropic/models/(?<model>[^/]+):(streamR|r)awPredict$`)],
  ['generate', new RegExp(`^/v1(beta)?/models/${GENERATE}`)],
  ['generate', new RegExp(`${VERTEX}/(publishers/google/models|endpoints)/${GENERATE}`)],
  ['converse', /^(\/v1)?\/model\/(?<model>[^/]+)\/converse(-stream)?$/],
];

/** Plays the steps in order and then repeats the last. */
export function inTurn(...steps: Scripted[]): Script {
  let next = 0;
  return () => steps[Math.min(next++, steps.length - 1)];
}

/** A stand-in for every provider. `url` is the base URL for each of them. */
export async function startModelServer(script: Script = () => ({ answer: { findings: [] } })) {
  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming);
    const url = incoming.url ?? '';
    const [protocol, route] = ROUTES.find(([, route]) => route.test(url)) ?? [];
    if (!protocol || !route) return send(response, { status: 404, body: '404 page not found' });
    const body = JSON.parse(raw);
    const request: ModelRequest = {
      protocol,
      model: decodeURIComponent(route.exec(url)?.groups?.model ?? '') || body.model,
      prompt: textsOf([
        body.instructions,
        body.system,
        body.systemInstruction,
        body.input,
        body.messages,
        body.contents,
      ]).join('\n'),
      streams: body.stream === true || /stream\w*(\?alt=sse)?$/.test(url),
      body,
      headers: incoming.headers,
      url,
      bytes: Buffer.byteLength(raw),
      mayCallTools: mayCallTools(body),
      maxTokens:
        body.max_output_tokens ??
        body.max_completion_tokens ??
        body.max_tokens ??
        body.generationConfig?.maxOutputTokens ??
        body.inferenceConfig?.maxTokens,
    };
    request.refused = refusalOf(request);
    model.requests.push(request);
    const stranger = credentialFault(request, raw);
    if (stranger) return send(response, { status: 403, body: { message: stranger } });
    if (request.refused) {
      const error = { type: 'invalid_request_error', message: request.refused };
      return send(response, { status: 400, body: { type: 'error', error } });
    }
    const step = await model.script(request);
    const isRaw = step.status !== undefined || step.body !== undefined;
    if (isRaw || step.fault) return send(response, step);
    const reply = { ...replyBody(request, step), ...step.extra };
    if (!(step.streams ?? request.streams)) return send(response, { ...step, body: reply });
    const type = protocol === 'converse' ? 'application/vnd.amazon.eventstream' : 'text/event-stream';
    response.writeHead(200, { 'content-type': type, ...step.headers });
    const frames = framesOf(protocol, reply, body);
    for (const frame of step.frames?.(frames) ?? frames) {
      if (step.pauseMs) await sleep(step.pauseMs);
      response.write(frame);
    }
    response.end();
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

function mayCallTools({ tools, tool_choice, toolConfig, messages }: Json): boolean {
  // Converse cannot forbid tool calls, so a model goes by what it is told.
  if (toolConfig?.tools) return !textsOf(messages).join().includes('no more tool calls');
  return (
    tools?.length > 0 &&
    (tool_choice?.type ?? tool_choice) !== 'none' &&
    toolConfig?.functionCallingConfig.mode !== 'NONE'
  );
}

function textsOf(value: Json): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsOf);
  return value
    ? textsOf([
        value.text,
        value.content,
        value.output,
        value.error,
        value.parts,
        value.toolResult,
        value.functionResponse?.response,
      ])
    : [];
}
