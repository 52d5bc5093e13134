import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unique } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import { Git, GitError, isObjectId, SilenceError, withoutGitVariables } from './command.js';
import { GitConnection } from './connection.js';
import { fetchObjects } from './fetch.js';
import type { ObjectStore } from './store.js';

const REMOTE = 'ai-review';
/** The last is git's own number for "all of it". */
const HISTORY_DEPTHS = [64, 2048, 2 ** 31 - 1];
/** Enough for the commits of most pull requests. */
const BRANCH_DEPTH = 16;
/** The user's proxy, certificates and URL rewrites still apply. Tracing, which could record the token, does not. */
const CONNECTION_VARIABLES = /^GIT_(CONFIG_|SSL_|SSH|PROXY_|HTTP_|EXEC_PATH$|ALLOW_PROTOCOL$)/;
const REFUSED_WANT = /(?:couldn't find remote ref|not our ref|unadvertised object) (\S+)/;
const REFUSED_ACCESS = /could not read Username|Authentication failed|returned error: 40[134]|not found/i;

/** The server could not be reached, or would not let us in. */
export class RemoteError extends UserError {
  override readonly name = 'RemoteError';
}

/**
 * Fetches from a server into a store, and becomes that store's source of missing objects.
 * Each fetch has a git directory of its own, so that several can overlap.
 */
export class Remote {
  /** Connections that are free for the next request. Undefined once `git fetch` has to do everything. */
  private idle?: GitConnection[];

  constructor(
    private readonly store: ObjectStore,
    private readonly url: string,
    private readonly token?: string,
  ) {
    if (/^https?:/i.test(url)) this.idle = [];
    store.source = async (ids) =>
      (await this.quickly(() => this.connected((connection) => connection.fetch(ids)))) ?? this.fetchByIds(ids);
  }

  /** Fetches commits, named by id or full ref, without history or blobs. Those that the server lacks are left out. */
  async fetchCommits(names: readonly string[], silenceSeconds?: number): Promise<Map<string, string>> {
    const wanted = unique(names).filter((name) => isObjectId(name) || isRefName(name));
    if (wanted.length === 0) return new Map();
    const quick = await this.quickly(() => this.fetchCommitsDirectly(wanted, silenceSeconds));
    if (quick) return quick.result;
    const git = this.newGit();
    const refspecs = wanted.map((name, index) => (isObjectId(name) ? name : `${name}:refs/fetched/${index}`));
    try {
      await this.fetch(git, { wants: refspecs, depth: 1, silenceSeconds });
    } catch (error) {
      const refused = refusedWant(error);
      if (!refused || !wanted.includes(refused)) throw this.explain(error);
      const others = wanted.filter((name) => name !== refused);
      return this.fetchCommits(others, silenceSeconds);
    }
    const commits = new Map<string, string>();
    for (const [index, name] of wanted.entries()) {
      const commit = isObjectId(name) ? name : await readFile(join(git.cwd, `refs/fetched/${index}`), 'utf8');
      commits.set(name, commit.trim());
    }
    return commits;
  }

  /** Fetches ever more history until the merge base is certain. Undefined when the two share none. */
  async findMergeBase(first: string, second: string): Promise<string | undefined> {
    for (const depth of HISTORY_DEPTHS) {
      const { history, cutOff } = await this.fetchHistory([first, second], depth);
      const mergeBase = await history.optional(['merge-base', first, second]);
      // History that is cut off above the merge base could hide a later one.
      const above = await history.text(['rev-list', first, second, ...(mergeBase ? [`^${mergeBase}`] : [])]);
      if (!above.split('\n').some((commit) => cutOff.has(commit))) return mergeBase;
    }
    return undefined;
  }

  /** Runs `rev-list` on ever more history of these commits, until none that it lists is cut off from its parents. */
  async listHistory(args: readonly string[], commits: readonly string[]): Promise<string | undefined> {
    for (const depth of [BRANCH_DEPTH, ...HISTORY_DEPTHS]) {
      const { history, cutOff } = await this.fetchHistory(commits, depth);
      const listing = await history.text(args);
      // A commit without parents is cut off, or a first commit that the other side's history may not have reached yet.
      if (cutOff.size === 0 || listing.split('\n').every((line) => line.includes(' '))) return listing;
    }
    return undefined;
  }

  /** The ids are fetched while the refs are looked up, and a ref often turns out to name one of them. */
  private async fetchCommitsDirectly(names: readonly string[], silenceSeconds?: number) {
    const [ids, refs] = [names.filter(isObjectId), names.filter((name) => !isObjectId(name))];
    const fetch = (commits: string[]) =>
      commits.length > 0 && this.connected((connection) => connection.fetch(commits, 1), silenceSeconds);
    const fetchRefs = async () => {
      const listed = await this.connected((connection) => connection.listRefs(refs), silenceSeconds);
      await fetch(unique([...listed.values()]).filter((id) => !ids.includes(id)));
      return listed;
    };
    const [, listed] = await Promise.all([fetch(ids), refs.length > 0 ? fetchRefs() : []]);
    return new Map([...ids.map((id) => [id, id] as const), ...listed]);
  }

  /** Undefined where connections do not serve. `git fetch` knows every kind of server, and words every failure. */
  private async quickly<Result>(work: () => Promise<Result>): Promise<{ result: Result } | undefined> {
    try {
      return this.idle && { result: await work() };
    } catch (error) {
      // A silent server has had its time, and would be waited for twice.
      if (!(error instanceof GitError) || error instanceof SilenceError) throw this.explain(error);
      this.idle = undefined;
      return undefined;
    }
  }

  private async connected<Result>(use: (connection: GitConnection) => Promise<Result>, patienceSeconds?: number) {
    const free = this.idle?.find((connection) => connection.patienceSeconds === patienceSeconds);
    this.idle &&= this.idle.filter((connection) => connection !== free);
    const connection = free ?? new GitConnection(this.newGit(), REMOTE, this.store.signal, patienceSeconds);
    const result = await use(connection);
    this.idle?.push(connection);
    return result;
  }

  private async fetchHistory(commits: readonly string[], depth: number) {
    const git = await this.fetchByIds(unique(commits), depth);
    const history = this.store.scratch.isolatedGit(git.cwd).withEnv(this.store.objectEnv);
    const shallow = await readFile(join(git.cwd, 'shallow'), 'utf8').catch(() => '');
    return { history, cutOff: new Set(shallow.split('\n').filter(Boolean)) };
  }

  private async fetchByIds(wants: readonly string[], depth?: number): Promise<Git> {
    const git = this.newGit();
    try {
      await this.fetch(git, { wants, depth });
      return git;
    } catch (error) {
      throw this.explain(error);
    }
  }

  private fetch(git: Git, request: { wants: readonly string[]; depth?: number; silenceSeconds?: number }) {
    return fetchObjects(git, { ...request, remote: REMOTE, signal: this.store.signal });
  }

  private newGit(): Git {
    const { scratch, objectFolder } = this.store;
    const gitDir = scratch.newRepository();
    const git = new Git(gitDir, withoutGitVariables(scratch.env, CONNECTION_VARIABLES))
      .withEnv({ GIT_DIR: gitDir, GIT_OBJECT_DIRECTORY: objectFolder, GIT_ASKPASS: '' })
      .withConfig([
        [`remote.${REMOTE}.url`, this.url],
        [`remote.${REMOTE}.promisor`, 'true'],
        [`remote.${REMOTE}.partialCloneFilter`, 'blob:none'],
      ]);
    if (!this.token) return git;
    const credentials = Buffer.from(`x-access-token:${this.token}`).toString('base64');
    // An empty value clears the user's own list: GitHub refuses a request with two Authorization headers.
    return git.withConfig([
      ['credential.helper', ''],
      [`http.${this.url}.extraHeader`, ''],
      [`http.${this.url}.extraHeader`, `Authorization: Basic ${credentials}`],
    ]);
  }

  private explain(error: unknown): unknown {
    if (!(error instanceof GitError)) return error;
    const url = this.url.replace(/\/\/[^/]*@/, '//');
    if (!REFUSED_ACCESS.test(error.stderr)) {
      return new RemoteError(`Cannot fetch from ${url} (${error.reason}). Check the connection and run again.`);
    }
    const advice = this.token
      ? 'Check its name, and that the token is valid and has the "contents: read" permission.'
      : 'Check its name. A private repository needs a token with the "contents: read" permission.';
    return new RemoteError(`The server refused access to ${url}. ${advice}`);
  }
}

function refusedWant(error: unknown): string | undefined {
  return error instanceof GitError ? error.stderr.match(REFUSED_WANT)?.[1] : undefined;
}

/** Rules out what would change the meaning of a refspec. */
function isRefName(name: string): boolean {
  return /^(HEAD|refs\/[^\s:*?^~[\\]*[^\s:*?^~[\\/])$/.test(name);
}
