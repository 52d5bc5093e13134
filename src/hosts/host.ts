import type { Side } from '../core/change.js';
import type { Conversation, LinkedIssue, Post, Thread } from '../core/conversation.js';
import type { Environment } from '../core/fetch.js';
import type { Decision } from '../core/report.js';

/** How long to wait for a host, in milliseconds. */
export interface Patience {
  /** For the whole answer to one request. */
  answer: number;
  /** Before the first retry; it doubles with each further one. */
  retry: number;
  /** For rate limits, summed over one operation. */
  rateLimit: number;
  /** For a review job that is still running. */
  runningJob: number;
}

export interface HostOptions {
  /** Holds the server's URLs and the proxy settings. */
  env: Environment;
  token?: string;
  /** OWNER/NAME. */
  repository: string;
  patience?: Partial<Patience>;
}

/**
 * One repository on a server that hosts pull requests. A method that fails throws a `HostError`. A write may be
 * repeated safely after an answer was lost, and removing what is already gone is no error.
 */
export interface CodeHost {
  /** As its makers spell it, for messages. */
  name: string;
  /** OWNER/NAME. */
  repository: string;
  token?: string;
  /** What the host has left this run unable to do so far, each with its way out. Plain text. */
  warnings: ReadonlySet<string>;
  cloneUrl: string;
  /** The ref at `cloneUrl` that follows a pull request's head, even a fork's. */
  headRef(number: number): string;
  /** Followed by `/PATH#L12`, it shows a line of this commit. */
  blobUrl(commit: string): string;
  /** A `suggestion` block in an inline comment gets a button that commits it. */
  hasSuggestions: boolean;

  /** The login that the token acts as. */
  readViewer(): Promise<string>;
  readConversation(number: number): Promise<Conversation>;
  /**
   * Those of these people who have write access, in a bounded number of requests. Put first those who matter most.
   * An outage throws, so that it cannot undo somebody's dismissal.
   */
  writersAmong(logins: readonly string[], number?: number): Promise<Set<string>>;
  /** Undefined when the host cannot say. */
  mergeBase(base: string, head: string): Promise<string | undefined>;
  /**
   * A file of any repository on this server, or undefined if the repository has no such file or ref. `ref` is a branch, a tag
   * or a commit on one, by default the default branch. A pull request's ref or commit is refused: anyone can make one.
   */
  readFile(repository: string, path: string, ref?: string): Promise<Uint8Array | undefined>;
  /** What can be known of the token without writing anything. */
  readAccess(): Promise<TokenAccess>;
  /** The workflow files of the default branch. */
  readWorkflows(): Promise<{ path: string; text: string }[]>;

  /** Part of a refused review may have been posted, so read the conversation again before trying another. */
  createReview(number: number, review: NewReview): Promise<unknown>;
  /** Takes back an approval or a request for changes. */
  dismissReview(number: number, id: number, message: string): Promise<void>;
  createComment(number: number, body: string): Promise<unknown>;
  updateComment(id: number, body: string): Promise<void>;
  deleteComment(id: number): Promise<void>;
  replyInThread(number: number, thread: Thread, body: string): Promise<unknown>;
  updateInlineComment(id: number, body: string): Promise<void>;
  deleteInlineComment(id: number): Promise<void>;
  /** Only for a thread whose `canResolve` is set. */
  setResolved?(thread: Thread, resolved: boolean): Promise<unknown>;
  thumbsUp(comment: { id: number; inThread: boolean }): Promise<unknown>;

  publishCheckRun(check: CheckRun): Promise<void>;
  /** Re-runs the pull request's review job if its result is out of date. Absent where the API cannot. */
  alignRequiredCheck?(check: RequiredCheck): Promise<Alignment>;

  issues: IssueTracker;
}

export interface InlineComment {
  path: string;
  /** The last line of a range. */
  line: number;
  side: Side;
  startLine?: number;
  body: string;
}

export interface NewReview {
  commit: string;
  event: Decision;
  body: string;
  comments: InlineComment[];
}

export interface Annotation {
  path: string;
  line: number;
  endLine: number;
  level: 'notice' | 'warning' | 'failure';
  title: string;
  message: string;
}

export interface CheckRun {
  name: string;
  head: string;
  conclusion: 'success' | 'failure' | 'neutral';
  title: string;
  summary: string;
  annotations: Annotation[];
}

export interface RequiredCheck {
  head: string;
  shouldPass: boolean;
  /** GITHUB_WORKFLOW and GITHUB_JOB of the pull request's own review run. */
  job?: { workflow: string; name: string };
  ownRunId?: number | string;
}

export type Alignment = 'agrees' | 'restarted' | 'running' | 'not-found' | 'forbidden';

export interface TokenAccess {
  login: string;
  /** Undefined for a workflow's token or an App's, whose permissions show only when it writes. */
  canWrite: boolean | undefined;
  hasIssues: boolean;
}

export interface Issue {
  number: number;
  url: string;
  body: string;
  author: string;
  assignees: string[];
}

export interface NewIssue {
  title: string;
  body: string;
  label: string;
  /** Left out, without an error, if they cannot be assigned in the same request. */
  assignee?: string;
}

/** Team memory and fix tasks are issues. */
export interface IssueTracker {
  /** Open and closed ones: all that have the label, or the author's latest. */
  list(filter: { label: string } | { author: string }): Promise<Issue[]>;
  /** `findEarlier` looks for the issue when the answer was lost. */
  create(issue: NewIssue, findEarlier: () => Promise<Issue | undefined>): Promise<Issue>;
  /** Undefined when the number is a pull request's. */
  read(number: number): Promise<LinkedIssue | undefined>;
  close(number: number): Promise<unknown>;
  /** Gives everyone who is now assigned. */
  assign(issue: Issue, login: string): Promise<string[]>;
  readComments(number: number): Promise<Post[]>;
  createComment(number: number, body: string): Promise<unknown>;
  deleteComment(id: number): Promise<void>;
}
