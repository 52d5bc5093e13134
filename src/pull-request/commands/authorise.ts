import { unique } from '../../core/collections.js';
import type { Conversation, Post } from '../../core/conversation.js';
import { GHOST } from '../../core/conversation.js';
import type { Dismissal } from '../../review/history.js';
import type { OwnPosts, OwnThread } from '../state/own-posts.js';
import { type Command, readCommands } from './parse.js';
import { exchangeBefore, isPlainReply, repliesToConsider } from './replies.js';

const REPLIES_PER_FINDING = 5;

/** A command from somebody with write access. */
export interface AuthorisedCommand extends Command {
  /** The findings that it names, or those of its thread. */
  findingIds: string[];
  /** For `review` and `override`: the one head that it holds for, where that is known. */
  head?: string;
  acknowledged: boolean;
  /** For `ask`: what was said before it. */
  exchange: string[];
}

/** The people whose access decides what the conversation means, the likeliest to have it first. */
export function peopleToCheck(conversation: Conversation, own: OwnPosts, trigger?: number): string[] {
  const commands = readCommands(conversation).reverse();
  const logins = [
    ...commands.filter(({ key, post }) => post.id === trigger || recordedHead(key, own) !== undefined),
    ...own.threads.map((thread) => ({ post: { author: resolver(thread) ?? GHOST } })),
    ...commands,
    ...own.threads.flatMap(plainReplies).map((post) => ({ post })),
  ].map(({ post }) => post.author);
  return unique(logins).filter((login) => login !== GHOST);
}

function recordedHead(key: string, { replied, state }: OwnPosts): string | undefined {
  return replied.get(key) ?? state.commands[key];
}

/** `trigger` is the id of the comment that started this run, if one did. */
export function authoriseCommands(
  conversation: Conversation,
  own: OwnPosts,
  writers: ReadonlySet<string>,
  trigger?: number,
): AuthorisedCommand[] {
  return [...readCommands(conversation), ...repliesToConsider(own.threads)]
    .filter((command) => writers.has(command.post.author))
    .map((command) => {
      const threadFindings = own.threads.find(({ thread }) => thread === command.thread)?.findings ?? [];
      const named = own.threads.find(({ findings }) => findings.some(({ id }) => id === command.findingId))?.thread;
      const isHeard = (login: string) => writers.has(login);
      const recorded = recordedHead(command.key, own);
      return {
        ...command,
        findingIds: command.findingId ? [command.findingId] : threadFindings.map((finding) => finding.id),
        head: recorded ?? intendedHead(command, conversation, own, trigger),
        acknowledged: recorded !== undefined,
        exchange:
          command.verb === 'ask' ? exchangeBefore(command.post, command.thread ?? named, conversation, isHeard) : [],
      };
    });
}

/** What people with write access have asked of the review of this head. */
export function requestsOf(
  commands: readonly AuthorisedCommand[],
  threads: readonly OwnThread[],
  writers: ReadonlySet<string>,
  headSha: string,
) {
  const forThisHead = commands.filter(({ head }) => head === headSha);
  const reviews = forThisHead.filter(({ verb }) => verb === 'review');
  const override = forThisHead.findLast(({ verb }) => verb === 'override');
  const staysResolved = threads.filter(({ thread }) => thread.resolvedBy !== null && !thread.canResolve);
  return {
    dismissals: [...commands.flatMap(commandDismissals), ...threads.flatMap((own) => threadDismissals(own, writers))],
    resolvedThreads: new Set(staysResolved.flatMap(({ findings }) => findings.map(({ id }) => id))),
    replies: new Map(threads.flatMap((own) => repliesByFinding(own, writers))),
    isReviewRequested: reviews.length > 0,
    fullPass: reviews.some(({ acknowledged }) => !acknowledged),
    override: override && { by: override.post.author, reason: override.text },
  };
}

/** A command that came during the review is left to the run that it starts, and `review` to a run that has the key. */
export function commandsToAnswer(
  before: readonly AuthorisedCommand[],
  after: readonly AuthorisedCommand[],
  { canReview }: { canReview: boolean },
): AuthorisedCommand[] {
  const seen = new Set(before.map(({ key }) => key));
  return after.filter(
    ({ key, verb, acknowledged }) => !acknowledged && seen.has(key) && (canReview || verb !== 'review'),
  );
}

/** A comment does not say which head its author saw, and a fork's author can push at any moment. */
function intendedHead(command: Command, { pullRequest }: Conversation, own: OwnPosts, trigger?: number) {
  if (command.verb !== 'review' && command.verb !== 'override') return undefined;
  if (command.verb === 'override' && !command.text) return undefined;
  if (command.sha) return pullRequest.headSha.startsWith(command.sha) ? pullRequest.headSha : undefined;
  if (pullRequest.isFork) return undefined;
  if (command.verb === 'review') return pullRequest.headSha;
  // An override answers the summary, so it holds for the head that the summary was about.
  return own.state.head ?? (command.post.id === trigger ? pullRequest.headSha : undefined);
}

function commandDismissals(command: AuthorisedCommand): Dismissal[] {
  if (command.verb !== 'dismiss') return [];
  return command.findingIds.map((id) => ({ id, by: command.post.author, note: command.text, how: 'command' }));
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
  return thread.comments.filter(isPlainReply);
}

function repliesByFinding(own: OwnThread, writers: ReadonlySet<string>): [string, string[]][] {
  const replies = plainReplies(own)
    .filter((post) => writers.has(post.author))
    .slice(-REPLIES_PER_FINDING)
    .map((post) => `${post.author}: ${post.body}`);
  return own.findings.map(({ id }) => [id, replies]);
}
