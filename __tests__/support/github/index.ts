import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { apiEnvironment, createEvent, DEFAULT_JOB, type EventOptions } from './events.js';
import { openGit } from './git.js';
import { type NewPullRequest, openPullRequest } from './pull-request.js';
import { bookmark, restoreWorld, type SavedWorld, saveWorld } from './saved.js';
import { type Fault, type Hooks, type LoggedRequest, serve } from './server.js';
import {
  ACTIONS_BOT,
  type Access,
  type Caller,
  type Issue,
  type Job,
  type Permissions,
  type Post,
  type Settings,
  type WorkflowRun,
  World,
} from './world.js';

export type { PullRequestHandle } from './pull-request.js';
export { ACTIONS_BOT };
export type StandIn = Awaited<ReturnType<typeof startGitHub>>;

const DEFAULTS: Settings = {
  owner: 'acme',
  repo: 'shop',
  defaultBranch: 'main',
  private: false,
  hasIssues: true,
  actionsMayApprove: false,
  restrictDismissals: false,
  anchorWording: 'current',
  maxDiffLines: 20_000,
  latency: 0,
};

type NewRun = Partial<Omit<WorkflowRun, 'jobs'>> & { head: string; conclusion?: string | null; jobs?: Partial<Job>[] };

/**
 * A local GitHub (REST, GraphQL and git) over a real repository, in which it writes `refs/pull/N/head`.
 *
 *     const github = await startGitHub(repository);
 *     const pull = github.openPullRequest({ head: 'feature' });
 *     const { env } = github.event('pull_request', { pull });
 *     await start('action.js', [], { env: { ...env, 'INPUT_GITHUB-TOKEN': github.token() } }).finished;
 *     expect(pull.verdict()).toBe('CHANGES_REQUESTED');
 *     await github.close();
 */
export async function startGitHub(repository: { dir: string }, settings: Partial<Settings> = {}) {
  const world = new World(repository.dir, { ...DEFAULTS, ...settings });
  const { requests, violations, hooks, stop } = await serve(world);
  const folder = mkdtempSync(join(process.env.TEST_FOLDER ?? tmpdir(), 'github-'));

  const issueToken = (prefix: string, caller: Caller) => {
    const token = `${prefix}_${randomBytes(18).toString('hex')}`;
    world.tokens.set(token, caller);
    return token;
  };
  const addHook = <Hook>(set: Set<Hook>, hook: Hook) => {
    set.add(hook);
    return () => void set.delete(hook);
  };

  return {
    url: world.url,
    owner: world.settings.owner,
    repo: world.settings.repo,
    remoteUrl: `${world.url}/${world.fullName}.git`,
    /** GITHUB_SERVER_URL, GITHUB_API_URL and GITHUB_GRAPHQL_URL. */
    env: apiEnvironment(world),
    /** May be changed at any time. */
    settings: world.settings,
    /** Live lists, oldest first. */
    issues: world.issues,
    checkRuns: world.checkRuns,
    reruns: world.reruns,

    /** A workflow's token, or with another `login` an App's. It has just the permissions given, as in a workflow. */
    token: (permissions: Permissions = { contents: 'read', 'pull-requests': 'write' }, login = ACTIONS_BOT) =>
      issueToken('ghs', { login, permissions }),

    /** Gives a person access, and returns their personal token. Anyone else is a stranger. */
    addPerson(login: string, access: Access = 'write') {
      world.people.set(login, access);
      return issueToken('ghp', { login });
    },

    /** Another repository on the server, such as `acme/policy`, whose files can be read. */
    addRepository(name: string, { dir }: { dir: string }, { isPrivate = false } = {}) {
      world.otherRepositories.set(name, { git: openGit(dir), isPrivate });
    },

    openPullRequest: (options: NewPullRequest) => openPullRequest(world, options),

    openIssue(author: string, fields: Partial<Pick<Issue, 'title' | 'body' | 'labels' | 'state'>>) {
      const issue = { ...world.newIssue(author, 'An issue', ''), ...fields };
      world.issues.push(issue);
      return issue;
    },

    commentOnIssue(login: string, issue: Issue, body: string) {
      const post = world.newPost(login, body);
      issue.comments.push(post);
      return post;
    },

    /** The pull requests and issues as plain data. The repository is not part of it. */
    save: () => saveWorld(world),
    /** Fills an empty stand-in with what `save` gave, and returns the pull requests. */
    restore: (saved: SavedWorld) => restoreWorld(world, saved),
    /** Returns a function that undoes every post, edit and issue since this call. */
    bookmark: () => bookmark(world),

    /** Edits any comment or review. */
    edit: (login: string, post: Post, body: string) => world.edit(post, login, body),
    deleteComment: (post: Post) => world.deleteComment(post.id),

    /**
     * By default a pull request's run of the review job, which `conclusion` ends. A job whose conclusion is null is
     * running, as it is again after a re-run: assign to `run.jobs[0].conclusion` to end it.
     */
    addWorkflowRun({ conclusion = null, jobs = [{}], ...fields }: NewRun) {
      const { workflow = DEFAULT_JOB.workflow } = fields;
      const run: WorkflowRun = {
        id: world.nextId(),
        workflow,
        path: `.github/workflows/${workflow.toLowerCase().replaceAll(' ', '-')}.yml`,
        event: 'pull_request',
        attempt: 1,
        jobs: jobs.map((job) => ({ id: world.nextId(), name: DEFAULT_JOB.job, steps: [], conclusion, ...job })),
        ...fields,
      };
      world.workflowRuns.push(run);
      return run;
    },

    /** The `payload` and `env` of one run, as of now. The token is not among them: it is an input. */
    event: (name: string, options: EventOptions = {}) => createEvent(world, folder, name, options),

    /** Every request so far, git's included. Set its length to 0 to start afresh. */
    requests,
    apiRequests: () => requests.filter(({ operation }) => operation !== 'git'),
    /** Attempted ones included; see `tookEffect`. */
    writes: () => requests.filter(({ isWrite }) => isWrite),

    /** Sees each request before it is carried out, and may answer with a fault. Returns the way to stop. */
    intercept: (hook: Parameters<Hooks['before']['add']>[0]) => addHook(hooks.before, hook),

    /** Meets the next `times` requests for an operation (see LoggedRequest) with a fault. */
    fail(operation: string, fault: Fault, times = 1) {
      let left = times;
      return addHook(hooks.before, (request) => (request.operation === operation && left-- > 0 ? fault : undefined));
    },

    afterEachWrite: (callback: (request: LoggedRequest) => unknown) => addHook(hooks.afterWrite, callback),

    /** Calls back once the nth write from now has taken effect, and holds its answer until the callback settles. */
    afterWrite(nth: number, callback: (request: LoggedRequest) => unknown) {
      let seen = 0;
      return addHook(hooks.afterWrite, (request) => (++seen === nth ? callback(request) : undefined));
    },

    /** Throws if any request or answer departed from GitHub's published schemas. */
    async close() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
      if (violations.length > 0) throw new Error(`Not what GitHub describes:\n${violations.splice(0).join('\n')}`);
    },
  };
}
