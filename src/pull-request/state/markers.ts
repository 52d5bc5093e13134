import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { recordSchema, spendingSchema, stateSchema } from '../../review/state.js';

const FORMAT_VERSION = 1;
const MAX_INFLATED_BYTES = 16 * 1024 * 1024;

const payloadSchemas = {
  summary: stateSchema,
  finding: z.object({ findings: z.array(recordSchema) }),
  review: z.object({
    revision: z.int(),
    wanted: z.enum(['APPROVE', 'COMMENT', 'REQUEST_CHANGES']),
    change: z.string(),
    blockers: z.string(),
    spent: spendingSchema,
    findings: z.array(recordSchema),
  }),
  reply: z.object({ command: z.string(), head: z.string() }),
};

export type MarkerKind = keyof typeof payloadSchemas;
export type Payload<Kind extends MarkerKind> = z.output<(typeof payloadSchemas)[Kind]>;

/** `instance` is the `id` input, which keeps two workflows on one pull request apart; usually empty. */
function label(kind: MarkerKind, instance: string): string {
  return `<!-- ai-review:${kind}${instance ? `:${encodeURIComponent(instance)}` : ''} `;
}

export function encodeMarker<Kind extends MarkerKind>(kind: Kind, instance: string, payload: Payload<Kind>): string {
  const data = deflateRawSync(JSON.stringify(payload), { level: 9 }).toString('base64');
  return `${label(kind, instance)}v${FORMAT_VERSION} ${data} -->`;
}

/**
 * A whole body. The opening tag and the closing marker stand at its very ends, so text that another tool quotes
 * under the same login is never taken for ours. A review has no opening tag, since it starts with its verdict.
 */
export function withMarker<Kind extends MarkerKind>(
  kind: Kind,
  instance: string,
  text: string,
  payload: Payload<Kind>,
) {
  const opening = kind === 'review' ? '' : `${label(kind, instance)}-->\n`;
  return `${opening}${text}\n\n${encodeMarker(kind, instance, payload)}`;
}

export function hasMarker(kind: MarkerKind, instance: string, body: string): boolean {
  const start = kind === 'review' ? lastLine(body) : body;
  return start.startsWith(label(kind, instance));
}

/** Whether a marker stands anywhere in the body, as it still does after somebody has written around it. */
export function hasTraceOfMarker(kind: MarkerKind, instance: string, body: string): boolean {
  return body.includes(label(kind, instance));
}

/** Whether any workflow's reviewer wrote this body. */
export function hasAnyMarker(body: string): boolean {
  return body.startsWith('<!-- ai-review:');
}

/** Gives undefined for a missing or damaged marker. */
export function decodeMarker<Kind extends MarkerKind>(kind: Kind, instance: string, body: string) {
  const prefix = label(kind, instance);
  const line = lastLine(body);
  const [, version, data] = (line.startsWith(prefix) && /^v(\d+) (.*) -->$/.exec(line.slice(prefix.length))) || [];
  if (data === undefined) return undefined;
  if (Number(version) > FORMAT_VERSION) {
    throw new UserError(
      `A newer ai-review (state format ${version}) has reviewed this pull request, and this one reads format ` +
        `${FORMAT_VERSION}. Nothing was changed. Update ai-review and run it again.`,
    );
  }
  try {
    const json = decodeText(inflateRawSync(Buffer.from(data, 'base64'), { maxOutputLength: MAX_INFLATED_BYTES }));
    return payloadSchemas[kind].parse(JSON.parse(json)) as Payload<Kind>;
  } catch {
    return undefined;
  }
}

function lastLine(body: string): string {
  const text = body.trimEnd();
  return text.slice(text.lastIndexOf('\n') + 1);
}

const EXPLANATION_START = '<!-- ai-review:explanation -->';
const EXPLANATION_END = '<!-- ai-review:end -->';

/** An inline comment is the only place that keeps a finding's full text, so later runs must find it there. */
export function markExplanation(text: string): string {
  return `${EXPLANATION_START}\n\n${text}\n\n${EXPLANATION_END}`;
}

export function readExplanation(body: string): string | undefined {
  const [start, end] = [body.indexOf(EXPLANATION_START), body.indexOf(EXPLANATION_END)];
  return start >= 0 && end > start ? body.slice(start + EXPLANATION_START.length, end).trim() : undefined;
}
