import * as z from 'zod';
import { codeSpan } from '../../core/plain-text.js';
import { count, digest, parseJson } from '../../core/text.js';
import { type MemoryEntry, memoryEntry } from './entry.js';

export const FORMAT_VERSION = 1;

/** What the issue's body and every comment that counts start with. */
export const MARKER_START = '<!-- ai-review:memory v';
const MARKER = new RegExp(`^${MARKER_START}(\\d+) (?:([A-Za-z0-9+/=]+) -->)?`);

const memoryRecord = z.object({ entry: memoryEntry.optional(), deleted: z.array(z.string()).optional() });

/** What one comment holds: an entry, or the digests of the keys that were deleted. */
type MemoryRecord = z.output<typeof memoryRecord>;

export const ISSUE = {
  title: 'ai-review team memory',
  body: `${MARKER_START}${FORMAT_VERSION} -->

ai-review keeps here what this team has told it: each comment below is a finding that was dismissed or accepted, or a \
line from \`/ai-review learn\`. A rule that keeps being dismissed is muted, and the notes guide the model.

- Only the reviewer's own comments count, and only while nobody else has edited them.
- To remove an entry for good, run \`ai-review memory delete KEY\`.
- This issue may be closed; it works just the same.`,
};

export function keyDigest(key: string): string {
  return digest(key);
}

export function formatVersion(body: string): number | undefined {
  const version = MARKER.exec(body)?.[1];
  return version === undefined ? undefined : Number(version);
}

/** A damaged record is read as an empty one. */
export function readRecord(body: string): MemoryRecord {
  const json = Buffer.from(MARKER.exec(body)?.[2] ?? '', 'base64').toString();
  return memoryRecord.safeParse(parseJson(json)).data ?? {};
}

function marker(record: MemoryRecord): string {
  return `${MARKER_START}${FORMAT_VERSION} ${Buffer.from(JSON.stringify(record)).toString('base64')} -->`;
}

const HEADINGS = { dismissed: 'Dismissed', accepted: 'Accepted', learned: 'Learned' };

export async function renderEntry(entry: MemoryEntry): Promise<string> {
  const { inertLine } = await import('../../render/markdown/inert.js');
  const subject = entry.rule ? ` ${codeSpan(entry.rule)}` : '';
  const heading = `**${HEADINGS[entry.kind]}**${subject} in #${entry.pullRequest}, by ${codeSpan(entry.by)}`;
  const note = entry.note ? `: ${inertLine(entry.note)}` : '';
  return `${marker({ entry })}\n\n${heading}${note}\n\nKey: ${codeSpan(entry.key)}`;
}

export function renderDeletion(keys: string[]): string {
  const notice = `**Deleted** ${count(keys.length, 'entry', 'entries')}. This comment keeps what was deleted from coming back.`;
  return `${marker({ deleted: keys.map(keyDigest) })}\n\n${notice}`;
}
