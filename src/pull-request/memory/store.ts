import { unique } from '../../core/collections.js';
import { isBot } from '../../core/conversation.js';
import { UserError } from '../../core/errors.js';
import { oneLine, truncate } from '../../core/text.js';
import type { CodeHost, Issue } from '../../hosts/host.js';
import { ensureIssue, findIssues, hasWriteAccess, type IssueSearch, isInsider } from '../../hosts/issues.js';
import type { Redact } from '../../secrets/redact.js';
import type { MemoryEntry } from './entry.js';
import {
  FORMAT_VERSION,
  formatVersion,
  ISSUE,
  keyDigest,
  MARKER_START,
  readRecord,
  renderDeletion,
  renderEntry,
} from './format.js';

export type { MemoryEntry };

export interface Memory {
  /** Oldest first. */
  entries: MemoryEntry[];
  /** Where new entries go. Undefined until the first is recorded. */
  issue?: Issue;
  /** The digests of the keys that were deleted. */
  deleted: Set<string>;
  /** Every comment that holds an entry, repeated and deleted ones included. */
  stored: { commentId: number; entry: MemoryEntry }[];
}

const MAX_NOTE = 1000;
const KEYS_PER_DELETION = 2000;

/** A bot is the reviewer, and believes only itself. A person is looking at the memory of whichever account reviews. */
function memorySearch(host: CodeHost, viewer: string): IssueSearch {
  const trusts = async (author: string) => (isBot(viewer) ? author === viewer : isInsider(host, viewer, author));
  return { label: 'ai-review-memory', marker: MARKER_START, viewer, trusts };
}

/** Throws a UserError when issues cannot be read, or when a newer version of ai-review wrote the memory. */
export async function readMemory(host: CodeHost, viewer: string): Promise<Memory> {
  // Two runs can open an issue at the same moment, so all of them are read.
  const issues = await findIssues(host.issues, memorySearch(host, viewer));
  const posts = (await Promise.all(issues.map((issue) => readRecords(host, viewer, issue)))).flat();

  const deleted = new Set(posts.flatMap((post) => post.deleted ?? []));
  const stored = posts
    .flatMap(({ id, entry }) => (entry ? [{ commentId: id, entry }] : []))
    .sort((a, b) => a.commentId - b.commentId);
  const byKey = new Map(stored.map(({ entry }) => [entry.key, entry]));
  const entries = [...byKey.values()].filter(({ key }) => !deleted.has(keyDigest(key)));
  return { entries, issue: issues[0], deleted, stored };
}

/** Entries count from the reviewer only; deletions also from people with write access. */
async function readRecords(host: CodeHost, viewer: string, issue: Issue) {
  refuseNewerFormat(issue, issue.body);
  const comments = await host.issues.readComments(issue.number);
  const marked = comments.filter(({ body, editedByOther }) => !editedByOther && body.startsWith(MARKER_START));
  const reviewers = [issue.author, viewer];
  const others = unique(marked.map(({ author }) => author)).filter((author) => !reviewers.includes(author));
  const trusted = new Set([...reviewers, ...(await host.writersAmong(others))]);
  return marked
    .filter(({ author }) => trusted.has(author))
    .map(({ id, author, body }) => {
      refuseNewerFormat(issue, body);
      const { entry, deleted } = readRecord(body);
      return { id, deleted, entry: reviewers.includes(author) ? entry : undefined };
    });
}

function refuseNewerFormat(issue: Issue, body: string): void {
  const version = formatVersion(body) ?? FORMAT_VERSION;
  if (version <= FORMAT_VERSION) return;
  throw new UserError(
    `The team memory in issue #${issue.number} has format ${version}, and this ai-review reads format ` +
      `${FORMAT_VERSION}. It was left as it is; update ai-review to use it.`,
  );
}

/**
 * Appends a comment for each entry that is neither known nor deleted, and returns those entries. Nothing is ever
 * rewritten, so concurrent runs cannot lose each other's. A note is redacted before it is cut short.
 */
export async function recordMemory(
  host: CodeHost,
  viewer: string,
  memory: Memory,
  entries: readonly MemoryEntry[],
  redact: Redact,
): Promise<MemoryEntry[]> {
  const known = new Set(memory.entries.map(({ key }) => key));
  const byKey = new Map(entries.map((entry) => [entry.key, entry]));
  const fresh = [...byKey.values()].filter(({ key }) => !known.has(key) && !memory.deleted.has(keyDigest(key)));
  if (fresh.length === 0) return [];

  const issue = memory.issue ?? (await ensureIssue(host.issues, memorySearch(host, viewer), ISSUE)).issue;
  const recorded: MemoryEntry[] = [];
  for (const entry of fresh) {
    const note = oneLine(await redact(entry.note));
    const safe = { ...entry, note: truncate(note, MAX_NOTE) };
    await host.issues.createComment(issue.number, await renderEntry(safe));
    recorded.push(safe);
  }
  return recorded;
}

/** Returns the entries that were deleted. An unknown key is an error, and then nothing is deleted. */
export async function deleteMemory(
  host: CodeHost,
  viewer: string,
  keys: readonly string[] | 'all',
): Promise<MemoryEntry[]> {
  const { entries, issue, deleted, stored } = await readMemory(host, viewer);
  const wanted = new Set(keys === 'all' ? entries.map(({ key }) => key) : keys);
  const known = new Set(entries.map(({ key }) => key));
  const unknown = [...wanted].find((key) => !known.has(key) && !deleted.has(keyDigest(key)));
  if (unknown !== undefined) {
    throw new UserError(`The team memory has no entry ${JSON.stringify(unknown)}. See \`ai-review memory list\`.`);
  }
  const comments = stored.filter(({ entry }) => wanted.has(entry.key) || deleted.has(keyDigest(entry.key)));
  if (!issue || comments.length === 0) return [];
  if (!isBot(viewer) && !(await hasWriteAccess(host, viewer))) {
    throw new UserError(`Deleting team memory takes write access to ${host.repository}, which ${viewer} lacks.`);
  }

  // The record comes first: from then on the entries are void, even if removing their comments is interrupted.
  const doomed = entries.filter(({ key }) => wanted.has(key));
  for (let start = 0; start < doomed.length; start += KEYS_PER_DELETION) {
    const batch = doomed.slice(start, start + KEYS_PER_DELETION).map(({ key }) => key);
    await host.issues.createComment(issue.number, renderDeletion(batch));
  }
  for (const { commentId } of comments) await host.issues.deleteComment(commentId);
  return doomed;
}
