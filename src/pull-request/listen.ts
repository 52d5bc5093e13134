import type { Conversation } from '../core/conversation.js';
import type { CodeHost } from '../hosts/host.js';
import type { History } from '../review/history.js';
import { redact } from '../secrets/redact.js';
import { type Directives, readDirectives, speakers } from './commands/directives.js';
import { type Standing, standingOf } from './publish/standing.js';
import { findReviewer, type Recalled, recall } from './state/recall.js';

export interface Target {
  host: CodeHost;
  number: number;
  /** The `id` input, or empty. */
  instance: string;
  /** The token is a person's, looking at what a bot reviewed. */
  onlooker?: boolean;
  /** The id of the comment that started this run. */
  trigger?: number;
  knownSecrets: string[];
}

/** A pull request at one moment. */
export interface Snapshot {
  conversation: Conversation;
  recalled: Recalled;
  standing: Standing;
  directives: Directives;
  history: History;
}

/** Gives a function that reads the pull request anew on each call. It asks for a person's access only once. */
export function listenTo(target: Target): () => Promise<Snapshot> {
  const access = new Map<string, boolean>();
  return async () => {
    const conversation = await target.host.readConversation(target.number);
    const reviewer = target.onlooker ? findReviewer(conversation, target.instance) : conversation.viewer;
    const recalled = recall(conversation, reviewer, target.instance);
    const unknown = speakers(conversation, recalled).filter((login) => !access.has(login));
    const found = await target.host.writersAmong(unknown, target.number);
    for (const login of unknown) access.set(login, found.has(login));
    const writers = new Set([...access.keys()].filter((login) => access.get(login)));
    const directives = readDirectives(conversation, recalled, writers, target.trigger);
    return snapshotOf(conversation, recalled, reviewer, directives);
  };
}

/** Without a token there is only what the event says. */
export function silentSnapshot(pullRequest: Conversation['pullRequest']): Snapshot {
  const conversation = { pullRequest, viewer: '', comments: [], reviews: [], threads: [] };
  const recalled = recall(conversation, '', '');
  return snapshotOf(conversation, recalled, '', readDirectives(conversation, recalled, new Set()));
}

function snapshotOf(
  conversation: Conversation,
  recalled: Recalled,
  reviewer: string,
  directives: Directives,
): Snapshot {
  const standing = standingOf(conversation, recalled, reviewer);
  const texts = new Map(
    recalled.threads.flatMap(({ findings, explanation }) =>
      explanation === undefined ? [] : findings.map(({ id }) => [id, { body: explanation }] as const),
    ),
  );
  const history = { ...directives, state: recalled.state, texts, otherBlockStands: standing.otherBlockStands };
  return { conversation, recalled, standing, directives, history };
}

/** People explain a dismissed secret by quoting it, and the reviewer repeats their notes. */
export async function redactNotes(history: History, known: string[]): Promise<History> {
  const { dismissals, override } = history;
  return {
    ...history,
    dismissals: await Promise.all(dismissals.map(async (one) => ({ ...one, note: await redact(one.note, known) }))),
    override: override && { ...override, reason: await redact(override.reason, known) },
  };
}
