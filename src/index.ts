import { openDiffChange } from './change/diff-file.js';
import { type LocalChange, type LocalOptions, openLocalChange } from './change/local.js';
import { openWorkingTree } from './change/working-tree.js';
import type { ConfigRequest, LoadedConfig } from './config/load.js';
import type { Config } from './config/schema.js';
import type { PullRequestOptions } from './pull-request/request.js';
import { type Review, runReview } from './review/review.js';
import { type Imports, loadSettings, type ModelAccess, openSession, type Run, setUpRun } from './review/setup.js';

export type { LocalChange } from './change/local.js';
export type { ModelAccess } from './review/setup.js';

/** Which change to open: a diff file, or what the refs and flags name in the repository at `cwd`. */
export interface ChangeRequest extends LocalOptions {
  diff?: { name: string; bytes: Uint8Array };
}

export interface LocalRequest {
  cwd: string;
  access: ModelAccess;
  /** Where to find the settings and what to lay over them, or settings that are loaded already. */
  config: Pick<ConfigRequest, 'path' | 'file' | 'overrides'> | LoadedConfig;
  sarif?: Imports['logs'];
}

/** The caller closes the change. */
export async function openChange({ diff, ...options }: ChangeRequest): Promise<LocalChange> {
  if (!diff) return openLocalChange(options);
  return { ...(await openDiffChange({ cwd: options.cwd, env: options.env, ...diff })), title: '', description: '' };
}

/** Reviews a change on this machine. */
export async function reviewChange(change: LocalChange, request: LocalRequest): Promise<Review & { config: Config }> {
  const run = await setUpLocalRun(change, request);
  const review = await runReview(run, { title: change.title, description: change.description });
  return { ...review, config: run.settings.config };
}

/** What `reviewChange` would send to a model. Nothing is sent. */
export async function previewChange(change: LocalChange, request: LocalRequest): Promise<string> {
  const { previewReview } = await import('./review/preview.js');
  const run = await setUpLocalRun(change, request, { quotesPeople: true });
  const session = run.session ?? (await openSession(run.settings.config, request.access, run.knownSecrets));
  return previewReview(run, session, { title: change.title, description: change.description });
}

/** Reviews a pull request and, outside log-only mode, brings it up to date. */
export async function reviewPullRequest(options: PullRequestOptions) {
  return (await import('./pull-request/review-pull-request.js')).reviewPullRequest(options);
}

async function setUpLocalRun(change: LocalChange, request: LocalRequest, options = {}): Promise<Run> {
  const { cwd, access, config, sarif = [] } = request;
  const settings = 'config' in config ? config : await loadSettings({ ...config, trusted: change.trusted, change });
  // Finding the root takes a process, and a plain review has no use for it.
  const needsRoot = sarif.length > 0 || settings.config.review.mode !== 'diff';
  const root = needsRoot ? (await openWorkingTree({ cwd, env: access.env })).root : cwd;
  return setUpRun({ change, settings, access, repository: root, imports: { logs: sarif, root }, ...options });
}
