import { setTimeout as sleep } from 'node:timers/promises';
import { openRevision } from '../change/revision.js';
import type { Conversation } from '../core/conversation.js';
import type { Environment } from '../core/fetch.js';
import type { PullRequestReviewOptions } from './request.js';

/** How long to wait, in milliseconds, before each further look at an API that lags. */
const PAUSES = [1000, 2000, 4000];

export interface ConversationReader {
  read(): Promise<Conversation>;
  /** The API last named an older head than the event's, and git could not say which is right. */
  mayLag: boolean;
}

/**
 * Just after a push the API can still name the earlier head. Taken at its word, it would make the only run of the new
 * head step aside for a newer one that does not exist.
 */
export function conversationReader(
  { host, number, announced }: Pick<PullRequestReviewOptions, 'host' | 'number' | 'announced'>,
  env: Environment,
): ConversationReader {
  let hasCaughtUp = false;

  async function gitNames(head: string): Promise<boolean> {
    const source = { env, remoteUrl: host.cloneUrl, token: host.token, revision: host.headRef(number) };
    const revision = await openRevision(source).catch(() => undefined);
    await revision?.close();
    return revision?.commit === head;
  }

  async function read(pauses: readonly number[]): Promise<Conversation> {
    // Without a token there is only what the event says.
    if (announced && !host.token) return { pullRequest: announced, viewer: '', comments: [], reviews: [], threads: [] };
    const conversation = await host.readConversation(number);
    const stated = conversation.pullRequest.headSha;
    reader.mayLag = false;
    hasCaughtUp ||= stated === announced?.headSha;
    if (!announced || hasCaughtUp) return conversation;

    const { headSha } = announced;
    const common = await host.mergeBase(stated, headSha);
    if (common === headSha) return conversation;
    if (await gitNames(headSha)) return { ...conversation, pullRequest: { ...conversation.pullRequest, headSha } };
    reader.mayLag = common === stated || announced.previousHeadSha === stated;
    if (!reader.mayLag || pauses.length === 0) return conversation;
    await sleep(pauses[0]);
    return read(pauses.slice(1));
  }

  const reader: ConversationReader = { read: () => read(reader.mayLag ? [] : PAUSES), mayLag: false };
  return reader;
}
