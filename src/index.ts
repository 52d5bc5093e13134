import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { openDiffChange } from './change/diff-file.js';
import { type LocalChange, type LocalOptions, openLocalChange } from './change/local.js';
import { openWorkingTree } from './change/working-tree.js';
import type { ConfigRequest, LoadedConfig } from './config/load.js';
import type { Config } from './config/schema.js';
import { cancellable } from './core/cancellation.js';
import { UserError } from './core/errors.js';
import type { Report } from './core/report.js';
import type { ReviewOptions } from './core/review-options.js';
import { remoteReader } from './hosts/registry.js';
import { limitTo } from './local/paths.js';
import type { PullRequestReviewOptions } from './pull-request/request.js';
import { type Review, runReview } from './review/review.js';
import { type Imports, loadSettings, type ModelAccess, openSession, type Run, setUpRun } from './review/setup.js';
import { redactResult } from './secrets/redact.js';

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
  config: Pick<ConfigRequest, 'path' | 'file' | 'overrides' | 'readRemote'> | LoadedConfig;
  sarif?: Imports['logs'];
  /** Review only these files and folders, named from `cwd`. */
  paths?: readonly string[];
  /** Without this there is no cache, whatever the config says. */
  cache?: {
    /** What the change was opened with. */
    flags: ChangeRequest;
    /** Overrules the config. */
    use?: boolean;
    /** Where nothing asks for the cache, still use it if it holds a review of this branch. */
    ifKept?: boolean;
  };
}

/** The package's entry: one review of a local repository. */
export function review(options: ReviewOptions = {}): Promise<Report> {
  const { base, head, staged, workingTree, paths, provider, model, mode, effort, apiKey, baseUrl } = options;
  const { env = process.env, cwd: folder = '.' } = options;
  return cancellable(options.signal, async () => {
    const cwd = resolve(folder);
    if (!existsSync(cwd)) throw new UserError(`The folder ${cwd} does not exist. Check the option cwd.`);
    const flags = { cwd, env, base, head, staged, workingTree };
    const change = await openChange(flags);
    const access = { env, apiKey, baseUrl, progress: options.onProgress };
    const overrides = { provider, model, mode, effort };
    const request = { cwd, access, config: { overrides }, paths, cache: { flags, use: options.cache } };
    const { report } = await reviewChange(change, request).finally(change.close);
    return redactResult(report);
  });
}

/** The caller closes the change. */
export async function openChange({ diff, ...options }: ChangeRequest): Promise<LocalChange> {
  if (!diff) return openLocalChange(options);
  return { ...(await openDiffChange({ cwd: options.cwd, env: options.env, ...diff })), title: '', description: '' };
}

/** Reviews a change on this machine. */
export async function reviewChange(
  change: LocalChange,
  request: LocalRequest,
): Promise<Review & { config: Config; run: Run; isCached?: true }> {
  const run = await setUpLocalRun(change, request);
  const { config } = run.settings;
  const { cache } = request;
  const background = { title: change.title, description: change.description };
  if (!cache || !mayUseCache(cache, config)) return { ...(await runReview(run, background)), config, run };
  const { reviewWithCache } = await import('./local/cache.js');
  const onlyIfPresent = !(cache.use ?? config.review.cache);
  return { ...(await reviewWithCache(run, background, cache.flags, { onlyIfPresent })), config, run };
}

function mayUseCache(cache: LocalRequest['cache'], config: Config): boolean {
  return cache !== undefined && (cache.use ?? (config.review.cache || cache.ifKept === true));
}

/** What `reviewChange` would send to a model. Nothing is sent. */
export async function previewChange(change: LocalChange, request: LocalRequest): Promise<string> {
  const { previewReview } = await import('./review/preview.js');
  const run = await setUpLocalRun(change, request, { quotesPeople: true });
  const session = run.session ?? (await openSession(run.settings.config, request.access, run.knownSecrets));
  return previewReview(run, session, { title: change.title, description: change.description });
}

/** Reviews a pull request and, outside log-only mode, brings it up to date. */
export async function reviewPullRequest(options: PullRequestReviewOptions) {
  return (await import('./pull-request/review-pull-request.js')).reviewPullRequest(options);
}

async function setUpLocalRun(change: LocalChange, request: LocalRequest, options = {}): Promise<Run> {
  const { cwd, access, config, sarif = [], paths = [] } = request;
  const settings =
    'config' in config
      ? config
      : await loadSettings({
          readRemote: remoteReader(undefined, access.env),
          ...config,
          trusted: change.trusted,
          change,
        });
  // Finding the root takes a process, and a plain review has no use for it.
  const needsRoot =
    sarif.length + paths.length > 0 ||
    mayUseCache(request.cache, settings.config) ||
    settings.config.review.mode !== 'diff';
  const root = needsRoot ? (await openWorkingTree({ cwd, env: access.env })).root : cwd;
  const limit = limitTo(paths, { cwd, root }, change.files);
  return setUpRun({ change, settings, access, limit, repository: root, imports: { logs: sarif, root }, ...options });
}
