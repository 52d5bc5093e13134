import type { Side } from './change.js';

/** The login of a deleted account. */
export const GHOST = 'ghost';

/** As people type it: `42` or `#42`. */
export const PULL_REQUEST_NUMBER = /^#?[1-9]\d{0,8}$/;

/** GitHub refuses a longer comment, review or issue. Markers count. */
export const MAX_BODY_LENGTH = 65_536;

/** What the reviewer's comments start with, and the first comment of a finding's thread. */
export const MARKER_OPENING = '<!-- ai-review:';
export const THREAD_OPENING = `${MARKER_OPENING}finding`;

export interface PullRequest {
  number: number;
  title: string;
  description: string;
  /** The author's login. A bot's ends in `[bot]`. */
  author: string;
  isOpen: boolean;
  isDraft: boolean;
  /** The head is in another repository, or in one that was deleted. */
  isFork: boolean;
  headSha: string;
  /** The head before the push that this event announces. */
  previousHeadSha?: string;
  baseRef: string;
  /** A snapshot of the base branch: neither its current tip nor the merge base. */
  baseSha: string;
}

/** What comments and reviews have in common. */
export interface Post {
  id: number;
  body: string;
  /** A bot's login ends in `[bot]`; a deleted account is `ghost`. */
  author: string;
  /** Somebody other than the author made the last edit, or the post was edited and the editor cannot be known. */
  editedByOther: boolean;
  /** The host does not say who made an edit, so it may have been the author. */
  editorUnknown?: boolean;
  /** ISO 8601. */
  createdAt: string;
}

export interface PostedReview extends Post {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED' | 'PENDING';
  commit: string | null;
}

export interface Thread {
  /** The host's id for the thread, where it gives one. */
  nodeId: string | null;
  path: string;
  /** The line at the head, or the original line once the thread is outdated. */
  line: number | null;
  /** Where the host needs it to place a reply. */
  side?: Side;
  /** The login that resolved the thread, or null while it is unresolved. */
  resolvedBy: string | null;
  /** The token may resolve the thread, or reopen it. */
  canResolve: boolean;
  /** Oldest first. */
  comments: Post[];
}

/** A pull request and everything said on it, oldest first. */
export interface Conversation {
  pullRequest: PullRequest;
  /** The login that the token acts as. */
  viewer: string;
  comments: Post[];
  reviews: PostedReview[];
  threads: Thread[];
}

export function isBot(login: string): boolean {
  return login.endsWith('[bot]');
}

/** An issue that a pull request closes. Anyone may have written it. */
export interface LinkedIssue {
  number: number;
  title: string;
  body: string;
}
