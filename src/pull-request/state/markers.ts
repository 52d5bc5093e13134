import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';
import { MARKER_OPENING, MAX_BODY_LENGTH, type Post } from '../../core/conversation.js';
import { UserError } from '../../core/errors.js';
import { decodeText, digest } from '../../core/text.js';
import { recordSchema, spendingSchema, stateSchema } from '../../review/state-schema.js';
import { storedTextSchema } from './texts.js';

const FORMAT_VERSION = 1;
const MAX_INFLATED_BYTES = 16 * 1024 * 1024;

/** Leaves room in a body for its checksum, and for masks that are longer than what they hide. */
export const MAX_TEXT_LENGTH = MAX_BODY_LENGTH - 500;

const payloadSchemas = {
  summary: stateSchema.extend({
    texts: z.record(z.string(), storedTextSchema).optional(),
    unposted: z.array(z.string()).optional(),
    total: spendingSchema.optional(),
  }),
  finding: z.object({ findings: z.array(recordSchema), text: storedTextSchema.optional() }),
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
  return `${MARKER_OPENING}${kind}${instance ? `:${encodeURIComponent(instance)}` : ''} `;
}

export function encodeMarker<Kind extends MarkerKind>(kind: Kind, instance: string, payload: Payload<Kind>): string {
  return `${label(kind, instance)}v${FORMAT_VERSION} ${pack(JSON.stringify(payload))} -->`;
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
  return body.startsWith(MARKER_OPENING);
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
    return payloadSchemas[kind].parse(JSON.parse(unpack(data))) as Payload<Kind>;
  } catch {
    return undefined;
  }
}

function lastLine(body: string): string {
  const text = body.trimEnd();
  return text.slice(text.lastIndexOf('\n') + 1);
}

function pack(json: string): string {
  return deflateRawSync(json, { level: 9 }).toString('base64');
}

function unpack(data: string): string {
  return decodeText(inflateRawSync(Buffer.from(data, 'base64'), { maxOutputLength: MAX_INFLATED_BYTES }));
}

const OPENING = /^<!-- ai-review:[^\n]*-->\r?\n/;
const CLOSING = /^(<!-- ai-review:(?:summary|finding|review|reply)\S* v\d+ )([\w+/=]+) -->$/;
const CHECKSUM = /^<!-- ai-review:checksum (\w+) -->\r?\n/m;

/** A body's first line and last line, where those are markers, and the text between. */
export function splitBody(body: string): { opening: string; text: string; closing: string } {
  const opening = OPENING.exec(body)?.[0] ?? '';
  const closing = CLOSING.exec(lastLine(body))?.[0] ?? '';
  if (!closing) return { opening, text: body.slice(opening.length), closing };
  return {
    opening,
    text: body.slice(opening.length, body.lastIndexOf(closing)).replace(CHECKSUM, '').trimEnd(),
    closing,
  };
}

export function visibleText(body: string): string {
  return splitBody(body.replaceAll('\r\n', '\n')).text;
}

/** A closing marker with `change` applied to the prose in it. Paths, ids and digests stay, since they identify things. */
export async function mapMarkerText(marker: string, change: (text: string) => Promise<string>): Promise<string> {
  const [, start = '', data = ''] = CLOSING.exec(marker) ?? [];
  const json = unpack(data);
  const isProse = (key: string, value: unknown): value is string =>
    typeof value === 'string' &&
    key !== 'path' &&
    key !== 'origin' &&
    (/^(title|note|fix)$/.test(key) || value.includes(' '));
  const texts = new Map<string, string>();
  JSON.parse(json, (key, value) => void (isProse(key, value) && texts.set(value, value)));
  for (const text of texts.keys()) texts.set(text, await change(text));
  const changed = JSON.stringify(JSON.parse(json, (key, value) => (isProse(key, value) ? texts.get(value) : value)));
  return changed === json ? marker : `${start}${pack(changed)} -->`;
}

/** Of a body without this line, on the pull request with this number. */
export function checksumLine(number: number, body: string): string {
  return `${MARKER_OPENING}checksum ${digest([number, body.replaceAll('\r\n', '\n').trim()])} -->`;
}

/** Whether a post is as its author left it. Where the host does not name editors, the reviewer's checksum decides. */
export function isUntouched({ body, editedByOther, editorUnknown }: Post, number: number): boolean {
  const line = editorUnknown ? CHECKSUM.exec(body)?.[0] : undefined;
  return line ? line.trim() === checksumLine(number, body.replace(line, '')) : !editedByOther;
}

export function withoutMarkers(body: string): string {
  return body.replace(/^<!-- ai-review:.*-->$/gm, '').trim();
}
