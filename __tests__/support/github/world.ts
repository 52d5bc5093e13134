import { type Git, openGit } from './git.js';

export type Access = 'admin' | 'maintain' | 'write' | 'triage' | 'read' | 'none';
export type Scope = 'contents' | 'pull-requests' | 'issues' | 'checks' | 'actions';
export type Permissions = Partial<Record<Scope, 'read' | 'write' | 'none'>>;

/** Who makes a request. A workflow's or an App's token has `permissions`; a person's has that person's access. */
export interface Caller {
  login: string;
  permissions?: Permissions;
}

export interface Post {
  id: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  editor?: string;
  reactions: { id: number; author: string; content: string }[];
}

export interface Review extends Post {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED' | 'PENDING';
  commit: string;
  dismissal?: string;
}

export interface Anchor {
  path: string;
  line: number;
  side: 'LEFT' | 'RIGHT';
  startLine?: number;
}

/** Its anchor is the original one; `lineTracker` in anchors.ts follows the head. */
export interface Thread extends Anchor {
  nodeId: string;
  commit: string;
  resolvedBy: string | null;
  comments: (Post & { reviewId: number })[];
}

export interface Issue extends Post {
  number: number;
  title: string;
  state: 'open' | 'closed';
  labels: string[];
  assignees: string[];
  comments: Post[];
}

export interface Pull extends Issue {
  draft: boolean;
  fork: boolean;
  baseRef: string;
  baseSha: string;
  headRef: string;
  headSha: string;
  followsBranch: boolean;
  /** The head that the API names while it lags behind a push. */
  staleHeadSha?: string;
  reviews: Review[];
  threads: Thread[];
}

export interface CheckRun {
  id: number;
  author: string;
  name: string;
  head: string;
  externalId: string;
  status: string;
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  annotations: Record<string, unknown>[];
}

export interface Job {
  id: number;
  name: string;
  steps: string[];
  /** Null while it runs. */
  conclusion: string | null;
}

export interface WorkflowRun {
  id: number;
  workflow: string;
  path: string;
  event: string;
  head: string;
  attempt: number;
  /** Of the latest attempt. A run without any is queued. */
  jobs: Job[];
}

export interface Settings {
  owner: string;
  repo: string;
  defaultBranch: string;
  private: boolean;
  hasIssues: boolean;
  /** "Allow GitHub Actions to create and approve pull requests", which is off in a new repository. */
  actionsMayApprove: boolean;
  /** Only administrators may dismiss reviews. */
  restrictDismissals: boolean;
  /** Which generation of wording refuses a bad anchor. */
  anchorWording: 'current' | 'old';
  /** A file with more changed lines takes no inline comment. */
  maxDiffLines: number;
  /** Milliseconds that every request takes, git's included. */
  latency: number;
}

export const ACTIONS_BOT = 'github-actions[bot]';

/** Everything that the stand-in knows. */
export class World {
  url = '';
  readonly git: Git;
  readonly tokens = new Map<string, Caller>();
  readonly people = new Map<string, Access>();
  readonly otherRepositories = new Map<string, { git: Git; isPrivate: boolean }>();
  readonly issues: Issue[] = [];
  readonly pulls: Pull[] = [];
  readonly checkRuns: CheckRun[] = [];
  readonly workflowRuns: WorkflowRun[] = [];
  readonly reruns: { runId: number; jobId: number; job: string }[] = [];
  // Beyond 32 bits, like GitHub's own.
  private lastId = 5_000_000_000;
  private clock = Date.UTC(2026, 0, 1);

  constructor(
    dir: string,
    readonly settings: Settings,
  ) {
    this.git = openGit(dir);
  }

  get fullName() {
    return `${this.settings.owner}/${this.settings.repo}`;
  }

  nextId() {
    return ++this.lastId;
  }

  /** Timestamps count whole seconds, so each event gets its own. */
  now() {
    this.clock += 1000;
    return new Date(this.clock).toISOString().replace('.000', '');
  }

  /** Later ids and timestamps come after these, which another world gave out. */
  continueAfter({ id, time }: { id: number; time: string }) {
    this.lastId = Math.max(this.lastId, id);
    this.clock = Math.max(this.clock, Date.parse(time));
  }

  newPost(author: string, body: string): Post {
    const now = this.now();
    return { id: this.nextId(), author, body, createdAt: now, updatedAt: now, reactions: [] };
  }

  newIssue(author: string, title: string, body: string): Issue {
    const number = this.issues.length + this.pulls.length + 1;
    return { ...this.newPost(author, body), number, title, state: 'open', labels: [], assignees: [], comments: [] };
  }

  edit(post: Post, editor: string, body: string) {
    Object.assign(post, { body, editor, updatedAt: this.now() });
  }

  /** The issue or pull request, and the thread if any, that hold a comment. */
  locate(id: number): { post: Post; parent: Issue; thread?: Thread } | undefined {
    for (const parent of [...this.pulls, ...this.issues]) {
      for (const thread of [undefined, ...(isPull(parent) ? parent.threads : [])]) {
        const post = (thread ?? parent).comments.find((comment) => comment.id === id);
        if (post) return { post, parent, thread };
      }
    }
    return undefined;
  }

  deleteComment(id: number) {
    const { parent, thread } = found(this.locate(id));
    const { comments } = thread ?? parent;
    comments.splice(
      comments.findIndex((comment) => comment.id === id),
      1,
    );
    if (thread && isPull(parent) && comments.length === 0) parent.threads.splice(parent.threads.indexOf(thread), 1);
  }

  /** Moves the head, as a push does. */
  push(pull: Pull, sha: string) {
    if (sha === pull.headSha) return;
    pull.headSha = sha;
    pull.baseSha = this.git.resolve(pull.baseRef) ?? pull.baseSha;
    this.git.setRef(`refs/pull/${pull.number}/head`, sha);
  }

  followBranches() {
    for (const pull of this.pulls.filter(({ followsBranch }) => followsBranch)) {
      this.push(pull, this.git.resolve(pull.headRef) ?? pull.headSha);
    }
  }
}

export function isPull(issue: Issue): issue is Pull {
  return 'headSha' in issue;
}

/** GitHub's "no". */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: unknown[],
  ) {
    super(message);
  }
}

export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Refusal(404, 'Not Found');
  return value;
}

export const unprocessable = (...errors: string[]) => new Refusal(422, 'Unprocessable Entity', errors);

export const validationFailed = (resource: string, field: string, message: string) =>
  new Refusal(422, 'Validation Failed', [{ resource, field, code: 'custom', message }]);

export const TOO_LONG = 'Body is too long (maximum is 65536 characters)';
export const isTooLong = (body: string) => body.length > 65_536 && [...body].length > 65_536;

export function checkedBody(resource: string, body: string): string {
  if (isTooLong(body)) throw validationFailed(resource, 'body', TOO_LONG);
  if (body.trim() === '') throw validationFailed(resource, 'body', 'Body cannot be blank');
  return body;
}
