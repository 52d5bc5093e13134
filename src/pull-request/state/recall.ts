import type { Conversation, Post, PostedReview, Thread } from '../../core/conversation.js';
import { isBot } from '../../core/conversation.js';
import { emptyState, type FindingRecord, isBlocking, type State } from '../../review/state.js';
import {
  decodeMarker,
  hasAnyMarker,
  hasMarker,
  hasTraceOfMarker,
  type MarkerKind,
  type Payload,
  readExplanation,
} from './markers.js';

export interface OwnThread {
  thread: Thread;
  comment: Post;
  /** The findings as the comment shows them. They are state only while nobody else has edited it. */
  findings: FindingRecord[];
  explanation?: string;
}

export interface OwnReview {
  review: PostedReview;
  payload?: Payload<'review'>;
}

/** What the reviewer has written on a pull request, and the state that follows from it. */
export interface Recalled {
  state: State;
  /** Oldest first. More than one only after two first runs raced. */
  summaries: Post[];
  threads: OwnThread[];
  reviews: OwnReview[];
  /** The commands that have a reply, each with the head that it was given on. */
  replied: Map<string, string>;
  /** A reviewer with another `id` is at work here too. */
  hasSibling: boolean;
}

export function recall(conversation: Conversation, reviewer: string, instance: string): Recalled {
  const isOwn = (kind: MarkerKind, post: Post, owner = instance) =>
    post.author === reviewer && (post.editedByOther ? hasTraceOfMarker : hasMarker)(kind, owner, post.body);
  const trusted = <Kind extends MarkerKind>(kind: Kind, post: Post, owner = instance) =>
    isOwn(kind, post, owner) && !post.editedByOther ? decodeMarker(kind, owner, post.body) : undefined;

  const summaries = conversation.comments.filter((post) => isOwn('summary', post));
  const reviews = conversation.reviews
    .filter((review) => isOwn('review', review))
    .map((review) => ({ review, payload: trusted('review', review) }));
  const threads = conversation.threads.flatMap((thread): OwnThread[] => {
    const [comment] = thread.comments;
    if (!comment || !isOwn('finding', comment)) return [];
    const findings = decodeMarker('finding', instance, comment.body)?.findings ?? [];
    return [
      { thread, comment, findings, explanation: comment.editedByOther ? undefined : readExplanation(comment.body) },
    ];
  });
  // Replies belong to no instance, so that two workflows do not both answer one command.
  const replies = [...conversation.comments, ...conversation.threads.flatMap((thread) => thread.comments)].flatMap(
    (post) => trusted('reply', post, '') ?? [],
  );
  const stored = summaries.map((post) => trusted('summary', post)).findLast((state) => state !== undefined);

  return {
    state: catchUp(stored ?? emptyState(), reviews, threads),
    summaries,
    threads,
    reviews,
    replied: new Map(replies.map((reply) => [reply.command, reply.head])),
    hasSibling: conversation.comments.some(
      (post) =>
        post.author === reviewer && hasAnyMarker(post.body) && !isOwn('summary', post) && !isOwn('reply', post, ''),
    ),
  };
}

/** Adds what the summary lacks: everything when it was lost, or what a run posted before it was killed. */
function catchUp(stored: State, reviews: OwnReview[], threads: OwnThread[]): State {
  const latest = reviews.findLast(({ payload }) => payload !== undefined);
  const ahead = latest?.payload && latest.payload.revision > stored.revision ? latest.payload : undefined;
  // A review that was dismissed is out of date about its blockers, and their files are read again anyway.
  const reviewed = (ahead?.findings ?? []).filter(
    (record) => latest?.review.state !== 'DISMISSED' || !isBlocking(record),
  );
  const inline = threads.flatMap(({ comment, findings }) => (comment.editedByOther ? [] : findings));
  // Of two records with one id the later wins. A comment follows its finding's status; a review never changes.
  const records = stored.revision === 0 ? [...reviewed, ...inline] : [...inline, ...stored.findings, ...reviewed];
  return {
    ...stored,
    // The revision is the summary's own, except that a rebuilt state must not fall behind the reviews.
    ...(ahead && { revision: ahead.revision, spent: ahead.spent, shown: undefined }),
    findings: [...new Map(records.map((record) => [record.id, record])).values()],
  };
}

/** Whose markers a person's token should read: the bot that wrote a summary, else the person's own. */
export function findReviewer(conversation: Conversation, instance: string): string {
  const summary = conversation.comments.find((post) => isBot(post.author) && hasMarker('summary', instance, post.body));
  return summary?.author ?? conversation.viewer;
}
