import type { Thread } from '../core/conversation.js';
import { UserError } from '../core/errors.js';
import { digest, paragraphs } from '../core/text.js';
import { isHostError } from '../hosts/errors.js';
import { inertLine } from '../render/markdown/inert.js';
import type { FindingRecord } from '../review/state.js';
import { refusalOf } from '../review/track/dismiss.js';
import type { Order } from './commands/directives.js';
import { objectionTo } from './commands/objection.js';
import { openFixTask } from './fix-task.js';
import type { Target } from './listen.js';
import { type MemoryEntry, readMemory, recordMemory } from './memory/store.js';
import type { Publisher } from './publish/apply.js';
import type { Draft } from './publish/draft.js';
import { withMarker } from './state/markers.js';

export interface Responder {
  target: Target;
  draft: Draft & { blobUrl: string };
  viewer: string;
  /** The replies to `ask` commands, by key. */
  answers: ReadonlyMap<string, string>;
  attempt: Publisher['attempt'];
}

/**
 * Carries out what is left of each command and acknowledges it, with a reply where there is something to say and
 * otherwise with a reaction. Gives the acknowledged commands, each with the head that it holds for.
 */
export async function respond(orders: readonly Order[], responder: Responder): Promise<Record<string, string>> {
  const { target, draft, attempt } = responder;
  const acknowledged: Record<string, string> = {};
  const knownIds = new Set(draft.state.findings.map(({ id }) => id));
  for (const order of orders) {
    const isForSibling =
      draft.recalled.hasSibling &&
      (order.thread || order.findingId) &&
      !order.findingIds.some((id) => knownIds.has(id));
    if (isForSibling) continue;
    const head = order.head ?? '';
    const isDone = await attempt(async () => {
      const text = objectionTo(order, draft.pullRequest, draft.config, knownIds) ?? (await carryOut(order, responder));
      if (text) await reply(target, order.thread, text, { command: order.key, head });
      else await target.host.thumbsUp({ id: order.post.id, inThread: order.thread !== undefined });
    });
    if (isDone) acknowledged[order.key] = head;
  }
  return acknowledged;
}

export async function reply(
  { host, number }: Target,
  thread: Thread | undefined,
  text: string,
  payload: { command: string; head: string },
): Promise<void> {
  const body = withMarker('reply', '', text, payload);
  await (thread ? host.replyInThread(number, thread, body) : host.createComment(number, body));
}

/** Gives the reply, if the command calls for one. Dismissals and fresh reviews have taken effect by now. */
async function carryOut(order: Order, responder: Responder): Promise<string | undefined> {
  const { draft } = responder;
  const records = draft.state.findings.filter(({ id }) => order.findingIds.includes(id));
  try {
    switch (order.verb) {
      case 'dismiss':
        return await dismiss(order, records, responder);
      case 'accept':
        return await remember(
          records.map((record) => entry('accepted', order, draft, record)),
          responder,
        );
      case 'learn':
        return await remember([entry('learned', order, draft)], responder);
      case 'autofix':
        return await autofix(order, responder);
      case 'ask':
        return responder.answers.get(order.key);
      case 'override':
        return `Commit \`${order.head?.slice(0, 12)}\` passes whatever its coverage. It is recorded as not reviewed and will not be auto-approved. Blocking findings still block.`;
      default:
        return undefined;
    }
  } catch (error) {
    // An outage passes, and the next run tries again. Anything else takes a person, who is told once.
    if (!(error instanceof UserError) || isHostError(error, 'unavailable', 'rate-limited')) throw error;
    return inertLine(error.message, 600);
  }
}

async function dismiss(order: Order, records: FindingRecord[], responder: Responder): Promise<string | undefined> {
  const { draft } = responder;
  const policy = { dismissBy: draft.config.dismissBy, author: draft.pullRequest.author };
  const refusal = (record: FindingRecord) =>
    refusalOf({ id: record.id, by: order.post.author, note: order.text, how: 'command' }, record, policy);
  const dismissed = records.filter((record) => record.status === 'dismissed' && !refusal(record));
  await remember(
    dismissed.map((record) => entry('dismissed', order, draft, record)),
    responder,
  );
  return records
    .filter(({ status }) => status === 'open')
    .map(refusal)
    .find(Boolean);
}

async function autofix(order: Order, { target, draft, viewer }: Responder): Promise<string | undefined> {
  const finding = draft.report.findings.find(({ id }) => order.findingIds.includes(id));
  if (!finding) return undefined;
  const assignee = /^@?([\w-]+(?:\[bot\])?)$|@([\w-]+(?:\[bot\])?)/.exec(order.text)?.slice(1).find(Boolean);
  const task = await openFixTask(target, { finding, blobUrl: draft.blobUrl, viewer, assignee });
  return paragraphs(`The fix task for \`${finding.id}\` is #${task.number}.`, task.warning && inertLine(task.warning));
}

function entry(kind: MemoryEntry['kind'], order: Order, { pullRequest }: Draft, record?: FindingRecord): MemoryEntry {
  const { rule, source } = record ?? {};
  const key = digest([pullRequest.number, order.key, rule], 8);
  return { key, pullRequest: pullRequest.number, kind, rule, source, note: order.text, by: order.post.author };
}

async function remember(entries: MemoryEntry[], { target, draft, viewer }: Responder): Promise<undefined> {
  if (!draft.config.memory.enabled || entries.length === 0) return;
  const { host, knownSecrets } = target;
  await recordMemory(host, viewer, await readMemory(host, viewer), entries, knownSecrets);
}
