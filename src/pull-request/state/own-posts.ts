import { groupBy } from '../../core/collections.js';
import type { Conversation, Post, PostedReview, Thread } from '../../core/conversation.js';
import type { FindingText } from '../../review/history.js';
import { emptyState, type FindingRecord, isBlocking, type Spending, type State } from '../../review/state.js';
import {
  decodeMarker,
  hasAnyMarker,
  hasMarker,
  hasTraceOfMarker,
  isUntouched,
  type MarkerKind,
  type Payload,
  visibleText,
} from './markers.js';
import { readReleasedText, restoreText } from './texts.js';

export interface OwnThread {
  thread: Thread;
  comment: Post;
  /** The findings as the comment shows them. */
  findings: FindingRecord[];
  /** Nobody else has edited the comment, so its findings count as state. */
  isTrusted: boolean;
  text?: FindingText;
}

interface OwnReview extends PostedReview {
  payload?: Payload<'review'>;
}

/** What the reviewer has written on a pull request, and the state that follows from it. */
export interface OwnPosts {
  state: State;
  /** The findings' texts, by id. */
  texts: Map<string, FindingText>;
  /** The findings whose inline comments could not be posted yet. */
  unposted: Set<string>;
  /** What every run has spent, whichever budget it counted against. */
  total: Spending;
  /** Oldest first. More than one only after two first runs raced. */
  summaries: Post[];
  /** The summary that the state was read from. */
  stored?: { post: Post; payload: Payload<'summary'> };
  wasSummaryEdited: boolean;
  threads: OwnThread[];
  reviews: OwnReview[];
  /** The reviewer's own verdicts that nobody has dismissed. */
  blocks: OwnReview[];
  approvals: OwnReview[];
  /** The verdict that the host counts for the login. Every workflow shares that login, and with it one verdict. */
  countedVerdict?: PostedReview['state'];
  otherBlockStands: boolean;
  /** The commands that have a reply, each with the head that it was given on. */
  replied: Map<string, string>;
  /** Later replies to a command that has one, left by runs that raced. */
  repeatedReplies: { id: number; inThread: boolean }[];
  /** A reviewer with another `id` is at work here too. */
  hasSibling: boolean;
}

export function findOwnPosts(conversation: Conversation, reviewer: string, instance: string): OwnPosts {
  const { number } = conversation.pullRequest;
  const isTrusted = (post: Post) => isUntouched(post, number);
  const isOwn = (kind: MarkerKind, post: Post, owner = instance) =>
    post.author === reviewer && (isTrusted(post) ? hasMarker : hasTraceOfMarker)(kind, owner, post.body);
  const payloadOf = <Kind extends MarkerKind>(kind: Kind, post: Post, owner = instance) =>
    isOwn(kind, post, owner) && isTrusted(post) ? decodeMarker(kind, owner, post.body) : undefined;

  const summaries = conversation.comments.filter((post) => isOwn('summary', post));
  const submitted = conversation.reviews.filter(({ author, state }) => author === reviewer && state !== 'PENDING');
  const reviews = submitted
    .filter((review) => isOwn('review', review))
    .map((review) => ({ ...review, payload: payloadOf('review', review) }));
  const threads = conversation.threads.flatMap((thread): OwnThread[] => {
    const [comment] = thread.comments;
    if (!comment || !isOwn('finding', comment)) return [];
    const { findings = [], text } = decodeMarker('finding', instance, comment.body) ?? {};
    const own = { thread, comment, findings, isTrusted: isTrusted(comment) };
    if (!own.isTrusted) return [own];
    // The findings of one thread share their wording, but a fix is for one line only.
    const shared = text && findings.length > 1 ? { body: text.body, failure: text.failure } : text;
    return [{ ...own, text: shared ? restoreText(shared, visibleText(comment.body)) : readReleasedText(comment.body) }];
  });
  // Replies belong to no instance, so that two workflows do not both answer one command.
  const repliesAmong = (posts: Post[], inThread: boolean) =>
    posts.flatMap((post) => {
      const payload = payloadOf('reply', post, '');
      return payload ? { ...payload, id: post.id, inThread } : [];
    });
  const inThreads = conversation.threads.flatMap((thread) => thread.comments);
  const replies = [...repliesAmong(conversation.comments, false), ...repliesAmong(inThreads, true)];
  const stored = newestOf(
    summaries.flatMap((post) => {
      const payload = payloadOf('summary', post);
      return payload ? { post, payload } : [];
    }),
  );
  const { texts = {}, unposted, total, ...state }: Payload<'summary'> = stored?.payload ?? emptyState();
  const caughtUp = catchUp(state, reviews, threads);
  const verdicts = submitted.filter(({ state }) => state !== 'COMMENTED');
  const lastOther = verdicts.findLast((review) => !isOwn('review', review) && review.state !== 'DISMISSED');

  return {
    state: caughtUp,
    texts: textsOf(threads, texts, visibleText(stored?.post.body ?? '')),
    unposted: new Set(unposted),
    total: total && total.tokens > caughtUp.spent.tokens ? total : caughtUp.spent,
    summaries,
    stored,
    wasSummaryEdited: !stored && summaries.some((post) => !isTrusted(post)),
    threads,
    reviews,
    blocks: reviews.filter(({ state }) => state === 'CHANGES_REQUESTED'),
    approvals: reviews.filter(({ state }) => state === 'APPROVED'),
    countedVerdict: verdicts.at(-1)?.state,
    otherBlockStands: lastOther?.state === 'CHANGES_REQUESTED',
    replied: new Map(replies.map((reply) => [reply.command, reply.head])),
    repeatedReplies: [...groupBy(replies, ({ command }) => command).values()].flatMap((same) => same.slice(1)),
    hasSibling: conversation.comments.some(
      (post) =>
        post.author === reviewer && hasAnyMarker(post.body) && !isOwn('summary', post) && !isOwn('reply', post, ''),
    ),
  };
}

export function addSpending(a: Spending, b: Spending): Spending {
  return { tokens: a.tokens + b.tokens, dollars: a.dollars + b.dollars };
}

/** Runs that raced each started from nothing, so what they spent adds up. */
function newestOf(summaries: NonNullable<OwnPosts['stored']>[]): OwnPosts['stored'] {
  const newest = summaries.toSorted((a, b) => a.payload.revision - b.payload.revision).at(-1);
  if (!newest) return undefined;
  const spent = summaries.map(({ payload }) => payload.spent).reduce(addSpending);
  return { ...newest, payload: { ...newest.payload, spent } };
}

/** The summary has the texts that no thread has. */
function textsOf(threads: readonly OwnThread[], inSummary: NonNullable<Payload<'summary'>['texts']>, summary: string) {
  const texts = new Map<string, FindingText>();
  for (const { findings, text } of threads) {
    // The findings of one thread share their advice, but a fix is for one line.
    for (const { id } of findings) if (text) texts.set(id, findings.length === 1 ? text : { body: text.body });
  }
  for (const [id, stored] of Object.entries(inSummary)) texts.set(id, restoreText(stored, summary));
  return texts;
}

/** Adds what the summary lacks: everything when it was lost, or what a run posted before it was killed. */
function catchUp(stored: State, reviews: OwnReview[], threads: OwnThread[]): State {
  const latest = reviews.findLast(({ payload }) => payload !== undefined);
  const ahead = latest?.payload && latest.payload.revision > stored.revision ? latest.payload : undefined;
  // A review that was dismissed is out of date about its blockers, and their files are read again anyway.
  const reviewed = (ahead?.findings ?? []).filter((record) => latest?.state !== 'DISMISSED' || !isBlocking(record));
  const inline = threads.flatMap(({ isTrusted, findings }) => (isTrusted ? findings : []));
  // Of two records with one id the later wins. A comment follows its finding's status; a review never changes.
  const records = stored.revision === 0 ? [...reviewed, ...inline] : [...inline, ...stored.findings, ...reviewed];
  return {
    ...stored,
    // The revision is the summary's own, except that a rebuilt state must not fall behind the reviews.
    ...(ahead && { revision: ahead.revision, spent: ahead.spent, shown: undefined }),
    findings: [...new Map(records.map((record) => [record.id, record])).values()],
  };
}
