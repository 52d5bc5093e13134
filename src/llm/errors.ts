import * as z from 'zod';
import { ifValid } from '../providers/wire/parts.js';
import type { Quirk } from '../providers/wire/protocol.js';
import type { Received } from '../providers/wire/transport.js';
import type { FailureKind } from './failure.js';
import { limitsIn } from './limits.js';

/** An error from any provider, in one shape. */
interface ServerError {
  status: number;
  message: string;
  /** The code, type, parameter and the start of the message, in lower case. */
  clues: string;
}

const errorFields = z.object({
  message: ifValid(z.string()),
  // AWS spells it both ways.
  Message: ifValid(z.string()),
  // The size of llama.cpp's window.
  n_ctx: ifValid(z.number()),
  code: ifValid(z.union([z.string(), z.number()])),
  type: ifValid(z.string()),
  param: ifValid(z.string()),
  // OpenRouter's own message is generic; that of the provider behind it is here.
  metadata: ifValid(z.object({ raw: z.string() })),
});
const errorValue = z.union([errorFields, z.string().transform((message) => errorFields.parse({ message }))]);
const wrapped = z.object({ error: errorValue }).transform((body) => body.error);
const firstOf = (item: z.ZodType<z.output<typeof errorFields>>) =>
  z.tuple([item], z.unknown()).transform(([first]) => first);
const reportedError = z.union([
  wrapped,
  // The two forms that an error takes in a stream of OpenAI's Responses.
  errorFields.extend({ type: z.literal('error') }),
  z.object({ response: wrapped }).transform((body) => body.response),
  z.object({ choices: firstOf(wrapped) }).transform((body) => body.choices),
  z.object({ errors: firstOf(errorValue) }).transform((body) => body.errors),
]);
const anyError = z.union([
  reportedError,
  z.object({ detail: z.unknown().refine(Boolean) }).transform(({ detail }) => {
    return errorFields.parse({ message: JSON.stringify(detail) });
  }),
  errorValue,
]);

/** The error in a response, which may come with status 200 when generation had already begun. */
export function errorIn({ status, body, events = [] }: Received): ServerError | undefined {
  if (events.length === 0) return readError(status, body);
  // A stream has thousands of events, and parsing each as an error would be slow.
  const suspects = status < 300 ? events.filter((event) => /"errors?"/.test(JSON.stringify(event))) : events;
  return suspects.map((event) => readError(status, event)).find(Boolean);
}

function readError(status: number, body: unknown): ServerError | undefined {
  const isOk = status < 300;
  const fields = (isOk ? reportedError : anyError).safeParse(body).data;
  if (isOk && !fields?.message && !fields?.code && !fields?.type) return undefined;
  const message = [fields?.message ?? fields?.Message, fields?.metadata?.raw].filter(Boolean).join(': ');
  const code = Number(fields?.code);
  const impliedStatus = code >= 400 && code < 600 ? code : 502;
  const window = fields?.n_ctx && `n_ctx: ${fields.n_ctx}`;
  const clues = [fields?.code, fields?.type, fields?.param, window, message.slice(0, 1000)].join(' ').toLowerCase();
  return { status: isOk ? impliedStatus : status, message, clues };
}

const NO_CREDIT = /insufficient_quota|credit.balance|billing_error|(spend(ing)?|usage).(limit|cap)/;
const TOO_LONG =
  /context.(length|size|window|limit)|(prompt|input) is too long|request.too.large|too many (input )?tokens|token count.*exceeds|range of input length|n_keep/;
const FILTERED = /content.(filter|policy|management)|moderation|flagged|invalid_prompt|cyber_policy/;
const NO_MODEL =
  /model_not_found|(invalid|unknown|no such|not a valid) model|model.{0,80}(not found|does not exist)|model identifier is invalid|on-demand throughput/;

export function classify({ status, clues }: ServerError): FailureKind {
  if (status === 401 || /invalid.api.key|api key not valid/.test(clues)) return 'key';
  if (/anthropic.workspace.id/.test(clues)) return 'workspace';
  if (status === 402 || NO_CREDIT.test(clues)) return 'quota';
  // A request above the per-minute allowance is a 429 that no wait will cure.
  if (status === 429) return /request too large/.test(clues) ? 'too-long' : 'rate-limit';
  if (status === 413 || TOO_LONG.test(clues) || limitsIn(clues).window) return 'too-long';
  if (FILTERED.test(clues)) return 'refused';
  if (status === 403) return 'key';
  if (status >= 500 || status === 408 || status === 409) return 'outage';
  if (status === 404 || status === 405 || NO_MODEL.test(clues)) return 'not-found';
  return 'rejected';
}

/** For each quirk: how an error asks for it, and what shows that the request had the thing objected to. */
const OBJECTIONS: { quirk: Quirk; said: RegExp; sent: RegExp }[] = [
  { quirk: 'no-stream-options', said: /stream.options|include_usage/, sent: /"stream_options":/ },
  { quirk: 'no-stream', said: /\bstream(ing|ed)?\b|responsestream/, sent: /^/ },
  { quirk: 'no-include', said: /encrypted.content|\binclude\b/, sent: /"include":/ },
  { quirk: 'no-effort', said: /effort|thinking|reasoning|output_?config/, sent: /"(\w*effort|thinkingLevel)":/ },
  {
    quirk: 'no-tool-choice',
    said: /tool.choice|function.calling.config/,
    sent: /"(tool_choice|functionCallingConfig)":/,
  },
  {
    quirk: 'no-format',
    said: /response.format|json.mode|mime.type|output_?config|text\.?format|structured.output|grammar|schema/,
    sent: /"(json_schema|responseJsonSchema)"/,
  },
  { quirk: 'no-tools', said: /\btools?\b|function.call|tool.(use|call|choice)/, sent: /"tools":/ },
  {
    quirk: 'no-max-tokens',
    said: new RegExp(`use .?max_completion_tokens|${unknown('max_tokens')}`),
    sent: /"max_tokens":/,
  },
  { quirk: 'no-store', said: new RegExp(unknown('store')), sent: /"store":/ },
  { quirk: 'no-cache-control', said: /cache_?(control|point)|prompt caching/, sent: /"(cache_control|cachePoint)":/ },
  {
    quirk: 'no-system-role',
    said: /system.{0,20}(role|message|not supported)|support .?system|developer instruction|roles must alternate/,
    sent: /"role":"system"|"systemInstruction":|"system":\[\{"text"/,
  },
];

/** A pattern for a parameter being refused as such, whatever its value. */
function unknown(parameter: string): string {
  const refusal = '(unsupported|unknown|unrecognized|not supported|not permitted)';
  return `${refusal}\\D{0,40}\\b${parameter}\\b|\\b${parameter}\\b\\D{0,40}${refusal}`;
}

/** The quirks that could cure this error, most likely first. */
export function curesFor(error: ServerError, sentBody: unknown): Quirk[] {
  const { status, clues } = error;
  // llama.cpp answers 500, OpenRouter 404 and Bedrock 403 for a feature that the model or the role lacks.
  const lacksFeature = /support|requires|cannot use|not implemented|couldn't be met|responsestream/.test(clues);
  const objects = [400, 422, 501].includes(status) || (lacksFeature && status !== 429 && status !== 401);
  if (!objects || ['quota', 'refused', 'too-long'].includes(classify(error))) return [];
  const request = JSON.stringify(sentBody);
  return OBJECTIONS.filter(({ said, sent }) => said.test(clues) && sent.test(request)).map(({ quirk }) => quirk);
}

/** The wait that a server asks for, in milliseconds. */
export function requestedWait(headers: Headers, { clues }: ServerError): number | undefined {
  if (headers.get('x-should-retry') === 'false') return Infinity;
  const retryAfter = headers.get('retry-after') || undefined;
  const waits = [
    Number(headers.get('retry-after-ms') || undefined),
    Number(retryAfter) * 1000,
    Date.parse(retryAfter ?? '') - Date.now(),
    Number(/retry in ([\d.]+)s/.exec(clues)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}
