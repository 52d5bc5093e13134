import * as z from 'zod';
import type { FailureKind } from '../failure.js';
import { ifValid } from './parts.js';
import type { Quirk } from './protocol.js';
import type { Received } from './sdk.js';

/** An error from any provider, in one shape. */
export interface ServerError {
  status: number;
  message: string;
  /** The code, type, parameter and the start of the message, in lower case. */
  clues: string;
}

const errorFields = z.object({
  message: ifValid(z.string()),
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
  firstOf(wrapped),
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
export function errorIn({ status, body }: Received): ServerError | undefined {
  const isOk = status < 300;
  const fields = (isOk ? reportedError : anyError).safeParse(body).data;
  if (isOk && !fields?.message && !fields?.code && !fields?.type) return undefined;
  const message = [fields?.message, fields?.metadata?.raw].filter(Boolean).join(': ');
  const code = Number(fields?.code);
  const impliedStatus = code >= 400 && code < 600 ? code : 502;
  const clues = [fields?.code, fields?.type, fields?.param, message.slice(0, 1000)].join(' ').toLowerCase();
  return { status: isOk ? impliedStatus : status, message, clues };
}

const NO_CREDIT = /insufficient_quota|credit.balance|billing_error|(spend(ing)?|usage).(limit|cap)/;
const TOO_LONG =
  /context.(length|size|window|limit)|(prompt|input) is too long|request.too.large|too many (input )?tokens|token count.*exceeds/;
const FILTERED = /content.(filter|policy|management)|moderation|flagged|invalid_prompt|cyber_policy/;
const NO_MODEL = /model_not_found|(invalid|unknown|no such|not a valid) model|model.{0,80}(not found|does not exist)/;

export function classify({ status, clues }: ServerError): FailureKind {
  if (status === 401 || /invalid.api.key|api key not valid/.test(clues)) return 'key';
  if (status === 402 || NO_CREDIT.test(clues)) return 'quota';
  // A request above the per-minute allowance is a 429 that no wait will cure.
  if (status === 429) return /request too large/.test(clues) ? 'too-long' : 'rate-limit';
  if (status === 413 || TOO_LONG.test(clues)) return 'too-long';
  if (FILTERED.test(clues)) return 'refused';
  if (status === 403) return 'key';
  if (status >= 500 || status === 408 || status === 409) return 'outage';
  if (status === 404 || status === 405 || NO_MODEL.test(clues)) return 'not-found';
  return 'rejected';
}

/** For each quirk: how an error asks for it, and what shows that the request had the thing objected to. */
const OBJECTIONS: { quirk: Quirk; said: RegExp; sent: string }[] = [
  { quirk: 'no-tool-choice', said: /tool.choice/, sent: '"tool_choice":' },
  {
    quirk: 'no-format',
    said: /response.format|json.mode|output_config|text\.format|structured.output|grammar|schema/,
    sent: '"json_schema"',
  },
  { quirk: 'no-tools', said: /\btools?\b|function.call|tool.(use|call|choice)/, sent: '"tools":' },
  {
    quirk: 'no-max-tokens',
    said: new RegExp(`use .?max_completion_tokens|${unknown('max_tokens')}`),
    sent: '"max_tokens":',
  },
  { quirk: 'no-store', said: new RegExp(unknown('store')), sent: '"store":' },
  { quirk: 'no-cache-control', said: /cache_control/, sent: '"cache_control":' },
  {
    quirk: 'no-system-role',
    said: /system.{0,20}(role|message|not supported)|support .?system|developer instruction|roles must alternate/,
    sent: '"role":"system"',
  },
];

/** A pattern for a parameter being refused as such, whatever its value. */
function unknown(parameter: string): string {
  const refusal = '(unsupported|unknown|unrecognized|not supported|not permitted)';
  return `${refusal}\\D{0,40}\\b${parameter}\\b|\\b${parameter}\\b\\D{0,40}${refusal}`;
}

/** The quirks that could cure this error, most likely first. */
export function curesFor(error: ServerError, sentBody: object): Quirk[] {
  const { status, clues } = error;
  // llama.cpp answers 500, and OpenRouter 404, for a feature that the model lacks.
  const objects = [400, 422].includes(status) || (status !== 429 && /support|requires|couldn't be met/.test(clues));
  if (!objects || ['key', 'quota', 'refused'].includes(classify(error))) return [];
  const request = JSON.stringify(sentBody);
  const named = OBJECTIONS.filter(({ said, sent }) => said.test(clues) && request.includes(sent));
  const cures = classify(error) === 'too-long' ? [] : named.map(({ quirk }) => quirk);
  return asksForShorterAnswer(clues) ? [...cures, 'short-answers', 'shortest-answers'] : cures;
}

function asksForShorterAnswer(clues: string): boolean {
  // Some servers count the answer's allowance against the context, though the prompt alone would fit.
  const window = /context length is (\d+)/.exec(clues)?.[1];
  const prompt = /\b(\d+) (in the messages|input tokens|of text input)/.exec(clues)?.[1];
  if (window && prompt) return Number(prompt) + 1024 <= Number(window);
  return (
    /max_(completion_|output_|new_)?tokens/.test(clues) && /too large|exceed|at most|less than|maximum|>|<=/.test(clues)
  );
}

/** The wait that a server asks for, in milliseconds. */
export function requestedWait(headers: Headers): number | undefined {
  if (headers.get('x-should-retry') === 'false') return Infinity;
  const retryAfter = headers.get('retry-after') || undefined;
  const waits = [
    Number(headers.get('retry-after-ms') || undefined),
    Number(retryAfter) * 1000,
    Date.parse(retryAfter ?? '') - Date.now(),
  ];
  return waits.find((wait) => wait >= 0);
}
