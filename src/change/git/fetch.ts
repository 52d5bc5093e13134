import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../core/errors.js';
import { type Git, GitError } from './command.js';
import type { Repository } from './repository.js';
import { asLines, ObjectStore } from './store.js';

const SILENCE_SECONDS = 30;
const RETRY_DELAYS_MS = [300, 1500];
const PASSING_FAILURE = /(returned error:|HTTP) (5\d\d|429)|early EOF|Connection reset|Empty reply/;

const FETCH_SETTINGS = [
  ['protocol.version', '2'],
  // Telling the server what we have would cost round trips, and it would then hold back blobs that we lack.
  ['fetch.negotiationAlgorithm', 'noop'],
  ['fetch.fsckObjects', 'false'],
  ['fetch.writeCommitGraph', 'false'],
  ['fetch.prune', 'false'],
  ['fetch.bundleURI', ''],
  ['maintenance.auto', 'false'],
  ['core.hooksPath', '/dev/null'],
  // What is fetched is thrown away when the run ends, so it need not reach the disk.
  ['core.fsync', 'none'],
] as const;

interface FetchRequest {
  remote: string;
  /** Object ids or refspecs. */
  wants: readonly string[];
  depth?: number;
  signal: AbortSignal;
  silenceSeconds?: number;
}

/** Git as it is set up for talking to a server, and how long that may be silent. */
export function fetcherOf(git: Git, wantedSeconds = SILENCE_SECONDS) {
  const silenceSeconds = Number(git.env.GIT_HTTP_LOW_SPEED_TIME) || wantedSeconds;
  const fetcher = git.withConfig(FETCH_SETTINGS).withEnv({
    GIT_TERMINAL_PROMPT: '0',
    // Ends the HTTP helper, which outlives a git that we gave up on.
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: String(silenceSeconds + 1),
  });
  return { fetcher, silenceSeconds };
}

/** One fetch that brings no blobs but those named. It is repeated after a failure that tends to pass. */
export async function fetchObjects(git: Git, request: FetchRequest): Promise<void> {
  const { remote, wants, depth, signal } = request;
  const { fetcher, silenceSeconds } = fetcherOf(git, request.silenceSeconds);
  const quiet = ['--no-tags', '--no-write-fetch-head', '--recurse-submodules=no'];
  const shallow = depth === undefined ? [] : [`--depth=${depth}`];
  const args = ['fetch', ...quiet, ...shallow, '--progress', '--filter=blob:none', '--stdin', '--', remote];
  for (let attempt = 0; ; attempt++) {
    try {
      await fetcher.bytes(args, { input: asLines(wants), signal, silenceSeconds });
      return;
    } catch (error) {
      const delay = RETRY_DELAYS_MS[attempt];
      if (delay === undefined || !(error instanceof GitError) || !PASSING_FAILURE.test(error.stderr)) throw error;
      await sleep(delay, undefined, { signal });
    }
  }
}

/** A store on the user's repository. What a partial clone lacks comes from its own remote, with the user's sign-in. */
export function openLocalStore(repository: Repository): ObjectStore {
  const { git, promisor } = repository;
  const store = new ObjectStore(git.env, repository);
  if (!promisor) return store;
  store.source = async (wants) => {
    try {
      await fetchObjects(git.withEnv(store.objectEnv), { remote: promisor, wants, signal: store.signal });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const problem = `This partial clone lacks files that the review needs, and "${promisor}" did not supply them`;
      throw new UserError(`${problem} (${error.reason}). Check that git fetch works.`);
    }
  };
  return store;
}
