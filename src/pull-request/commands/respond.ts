import type { Thread } from '../../core/conversation.js';
import { UserError } from '../../core/errors.js';
import { digest, paragraphs } from '../../core/text.js';
import { isHostError } from '../../hosts/errors.js';
import type { CodeHost } from '../../hosts/host.js';
import { inertLine } from '../../render/markdown/inert.js';
import type { FindingRecord } from '../../review/state.js';
import { refusalOf } from '../../review/track/dismiss.js';
import type { Redact } from '../../secrets/redact.js';
import { type MemoryEntry, readMemory, recordMemory } from '../memory/store.js';
import type { PublishInput } from '../publish/input.js';
import { type Payload, withMarker } from '../state/markers.js';
import type { AuthorisedCommand } from './authorise.js';
import { openFixTask } from './fix-task.js';
import { validateCommand } from './validate.js';

export interface Responder {
  host: CodeHost;
  viewer: string;
  redact: Redact;
  /** The replies to `ask` commands, by key. */
  answers: ReadonlyMap<string, string>;
}

type Reviewed = Pick<PublishInput, 'report' | 'state' | 'config' | 'pullRequest' | 'own' | 'blobUrl'>;

/**
 * Carries out what is left of each command and acknowledges it, with a reply where there is something to say and
 * otherwise with a reaction. Gives the acknowledged commands, each with the head that it holds for.
 */
export async function respond(
  commands: readonly AuthorisedCommand[],
  reviewed: Reviewed,
  responder: Responder,
  attempt: (write: () => Promise<unknown>) => Promise<boolean>,
): Promise<Record<string, string>> {
  const { state, own, pullRequest, config } = reviewed;
  const { host } = responder;
  const acknowledged: Record<string, string> = {};
  const knownIds = new Set(state.findings.map(({ id }) => id));
  for (const command of commands) {
    const { key, thread, findingId, findingIds, post, head = '' } = command;
    const isForSibling = own.hasSibling && (thread || findingId) && !findingIds.some((id) => knownIds.has(id));
    if (isForSibling || (command.isPlainReply && !responder.answers.has(key))) continue;
    const isDone = await attempt(async () => {
      const problem = validateCommand(command, pullRequest, config, knownIds);
      const text = problem ?? (await carryOut(command, reviewed, responder).catch(asReply));
      if (text) await reply(host, pullRequest.number, thread, text, { command: key, head });
      else if (!command.isPlainReply) await host.thumbsUp({ id: post.id, inThread: thread !== undefined });
    });
    if (isDone) acknowledged[key] = head;
  }
  return acknowledged;
}

export function reply(host: CodeHost, number: number, thread: Thread | undefined, text: string, to: Payload<'reply'>) {
  const body = withMarker('reply', '', text, to);
  return thread ? host.replyInThread(number, thread, body) : host.createComment(number, body);
}

/** An outage passes, and the next run tries again. Anything else takes a person, who is told once. */
function asReply(error: unknown): string {
  if (!(error instanceof UserError) || isHostError(error, 'unavailable', 'rate-limited')) throw error;
  return inertLine(error.message, 600);
}

/** Gives the reply, if the command calls for one. Dismissals and fresh reviews have taken effect by now. */
async function carryOut(
  { verb, key, text, post, head, findingIds }: AuthorisedCommand,
  { state, report, config, pullRequest, blobUrl }: Reviewed,
  { host, viewer, redact, answers }: Responder,
): Promise<string | undefined> {
  const { number } = pullRequest;
  const records = state.findings.filter(({ id }) => findingIds.includes(id));
  const remember = async (kind: MemoryEntry['kind'], subjects: Partial<FindingRecord>[]) => {
    if (!config.memory.enabled || subjects.length === 0) return undefined;
    const entries = subjects.map(({ rule, source }) => {
      return {
        key: digest([number, key, rule], 8),
        pullRequest: number,
        kind,
        rule,
        source,
        note: text,
        by: post.author,
      };
    });
    await recordMemory(host, viewer, await readMemory(host, viewer), entries, redact);
    return undefined;
  };

  switch (verb) {
    case 'dismiss': {
      const dismissers = { dismissBy: config.dismissBy, author: pullRequest.author };
      const refusal = (record: FindingRecord) =>
        refusalOf({ id: record.id, by: post.author, note: text, how: 'command' }, record, dismissers);
      await remember(
        'dismissed',
        records.filter((record) => record.status === 'dismissed' && !refusal(record)),
      );
      return records.flatMap((record) => (record.status === 'open' && refusal(record)) || [])[0];
    }
    case 'accept':
      return remember('accepted', records);
    case 'learn':
      return remember('learned', [{}]);
    case 'autofix': {
      const finding = report.findings.find(({ id }) => findingIds.includes(id));
      if (!finding) return undefined;
      const assignee = /^@?([\w-]+(?:\[bot\])?)$|@([\w-]+(?:\[bot\])?)/.exec(text)?.slice(1).find(Boolean);
      const task = await openFixTask(host, number, { finding, blobUrl, viewer, assignee });
      return paragraphs(
        `The fix task for \`${finding.id}\` is #${task.number}.`,
        task.warning && inertLine(task.warning),
      );
    }
    case 'ask':
      return answers.get(key);
    case 'override':
      return `Commit \`${head?.slice(0, 12)}\` now passes without a full review. It is recorded as not reviewed and will not be auto-approved. Blocking findings still block.`;
    default:
      return undefined;
  }
}
