import { type Conversation, isBot } from '../core/conversation.js';
import type { History } from '../review/history.js';
import type { Redact } from '../secrets/redact.js';
import { type AuthorisedCommand, authoriseCommands, peopleToCheck, requestsOf } from './commands/authorise.js';
import type { PullRequestTarget } from './request.js';
import { hasMarker } from './state/markers.js';
import { findOwnPosts, type OwnPosts } from './state/own-posts.js';

/** One read of a pull request, and what follows from it. */
export interface PullRequestSnapshot extends Pick<Conversation, 'pullRequest' | 'viewer'> {
  own: OwnPosts;
  commands: AuthorisedCommand[];
  /** A `review` command named this head. */
  isReviewRequested: boolean;
  history: History;
}

/** Gives a function that interprets a conversation. However often it is called, it asks for a person's access once. */
export function snapshotTaker({ host, number, instance, isObserver, trigger }: PullRequestTarget) {
  const [checked, writers] = [new Set<string>(), new Set<string>()];
  const check = async (logins: string[]) => {
    const unchecked = logins.filter((login) => !checked.has(login));
    for (const login of await host.writersAmong(unchecked, number)) writers.add(login);
    for (const login of unchecked) checked.add(login);
  };

  /** A bot's summary counts first, then the observer's own, then that of any account with write access. */
  async function findReviewer({ comments, viewer }: Conversation): Promise<string> {
    const authors = comments.filter(({ body }) => hasMarker('summary', instance, body)).map(({ author }) => author);
    const known = authors.find(isBot) ?? authors.find((author) => author === viewer);
    if (!known) await check(authors);
    return known ?? authors.find((author) => writers.has(author)) ?? viewer;
  }

  return async (conversation: Conversation): Promise<PullRequestSnapshot> => {
    const { pullRequest, viewer } = conversation;
    const own = findOwnPosts(conversation, isObserver ? await findReviewer(conversation) : viewer, instance);
    await check(peopleToCheck(conversation, own, trigger));
    const commands = authoriseCommands(conversation, own, writers, trigger);
    const { isReviewRequested, ...requests } = requestsOf(commands, own.threads, writers, pullRequest.headSha);
    const history = { ...requests, state: own.state, texts: own.texts, otherBlockStands: own.otherBlockStands };
    return { pullRequest, viewer, own, commands, isReviewRequested, history };
  };
}

export async function takeSnapshot(target: PullRequestTarget): Promise<PullRequestSnapshot> {
  return snapshotTaker(target)(await target.host.readConversation(target.number));
}

/** People explain a dismissed secret by quoting it, and the report repeats their notes. */
export async function redactNotes(history: History, redact: Redact): Promise<History> {
  const { dismissals, override } = history;
  return {
    ...history,
    dismissals: await Promise.all(dismissals.map(async (one) => ({ ...one, note: await redact(one.note) }))),
    override: override && { ...override, reason: await redact(override.reason) },
  };
}
