import { unique } from '../../core/collections.js';
import type { Conversation, Post } from '../../core/conversation.js';
import { GHOST } from '../../core/conversation.js';
import type { Dismissal } from '../../review/history.js';
import { hasAnyMarker } from '../state/markers.js';
import type { OwnThread, Recalled } from '../state/recall.js';
import { type Command, parseCommand, readCommands } from './parse.js';

const REPLIES_PER_FINDING = 5;

/** A command from somebody with write access. */
export interface Order extends Command {
  /** The findings that it names, or those of its thread. */
  findingIds: string[];
  /** For `review` and `override`: the one head that it holds for, where that is known. */
  head?: string;
  acknowledged: boolean;
}

/** What people with write access have asked of the reviewer. */
export interface Directives {
  orders: Order[];
  dismissals: Dismissal[];
  /** The findings whose thread is resolved and beyond the token's power to reopen. */
  resolvedThreads: Set<string>;
  /** Their plain replies, by finding id. */
  replies: Map<string, string[]>;
  /** A `review` command named this head. */
  headReleased: boolean;
  /** A `review` command for this head is still to be carried out. */
  fullPass: boolean;
  override?: { by: string; reason: string };
}

/** The people whose access decides what the conversation means. */
export function speakers(conversation: Conversation, recalled: Recalled): string[] {
  const logins = [
    ...readCommands(conversation).map((command) => command.post.author),
    ...recalled.threads.flatMap((own) => [resolver(own), ...plainReplies(own).map((post) => post.author)]),
  ];
  return unique(logins.filter((login): login is string => login !== undefined && login !== GHOST));
}

/** `trigger` is the id of the comment that started this run, if one did. */
export function readDirectives(
  conversation: Conversation,
  recalled: Recalled,
  writers: ReadonlySet<string>,
  trigger?: number,
): Directives {
  const { headSha } = conversation.pullRequest;
  const orders = readCommands(conversation)
    .filter((command) => writers.has(command.post.author))
    .map((command): Order => {
      const threadFindings = recalled.threads.find((own) => own.thread === command.thread)?.findings ?? [];
      const recorded = recalled.replied.get(command.key) ?? recalled.state.commands[command.key];
      return {
        ...command,
        findingIds: command.findingId ? [command.findingId] : threadFindings.map((finding) => finding.id),
        head: recorded ?? intendedHead(command, conversation, recalled, trigger),
        acknowledged: recorded !== undefined,
      };
    });
  const forThisHead = orders.filter((order) => order.head === headSha);
  const reviews = forThisHead.filter((order) => order.verb === 'review');
  const override = forThisHead.findLast((order) => order.verb === 'override');

  return {
    orders,
    dismissals: [
      ...orders.flatMap(commandDismissals),
      ...recalled.threads.flatMap((own) => threadDismissals(own, writers)),
    ],
    resolvedThreads: new Set(
      recalled.threads
        .filter(({ thread }) => thread.resolvedBy !== null && !thread.canResolve)
        .flatMap(({ findings }) => findings.map(({ id }) => id)),
    ),
    replies: new Map(recalled.threads.flatMap((own) => repliesByFinding(own, writers))),
    headReleased: reviews.length > 0,
    fullPass: reviews.some((order) => !order.acknowledged),
    override: override && { by: override.post.author, reason: override.text },
  };
}

/** A comment does not say which head its author saw, and a fork's author can push at any moment. */
function intendedHead(command: Command, { pullRequest }: Conversation, recalled: Recalled, trigger?: number) {
  if (command.verb !== 'review' && command.verb !== 'override') return undefined;
  if (command.verb === 'override' && !command.text) return undefined;
  if (command.sha) return pullRequest.headSha.startsWith(command.sha) ? pullRequest.headSha : undefined;
  if (pullRequest.isFork) return undefined;
  if (command.verb === 'review') return pullRequest.headSha;
  // An override answers the summary, so it holds for the head that the summary was about.
  return recalled.state.head ?? (command.post.id === trigger ? pullRequest.headSha : undefined);
}

function commandDismissals(order: Order): Dismissal[] {
  if (order.verb !== 'dismiss') return [];
  return order.findingIds.map((id) => ({ id, by: order.post.author, note: order.text, how: 'command' }));
}

function threadDismissals(own: OwnThread, writers: ReadonlySet<string>): Dismissal[] {
  const by = resolver(own);
  if (!by || !writers.has(by)) return [];
  return own.findings.map(({ id }) => ({ id, by, note: 'resolved the thread', how: 'resolved-thread' }));
}

/** Who resolved the thread of a finding that was open. Resolving one that is already closed dismisses nothing. */
function resolver({ thread, comment, findings }: OwnThread): string | undefined {
  const wasOpen = findings.some((finding) => finding.status === 'open');
  const isReviewer = thread.resolvedBy === comment.author || `${thread.resolvedBy}[bot]` === comment.author;
  return wasOpen && !isReviewer ? (thread.resolvedBy ?? undefined) : undefined;
}

function plainReplies({ thread }: OwnThread): Post[] {
  return thread.comments.filter((post) => !post.editedByOther && !hasAnyMarker(post.body) && !parseCommand(post.body));
}

function repliesByFinding(own: OwnThread, writers: ReadonlySet<string>): [string, string[]][] {
  const replies = plainReplies(own)
    .filter((post) => writers.has(post.author))
    .slice(-REPLIES_PER_FINDING)
    .map((post) => `${post.author}: ${post.body}`);
  return own.findings.map(({ id }) => [id, replies]);
}
