import { findRepository } from '../change/git/repository.js';
import type { LocalOptions } from '../change/local.js';
import { throwIfCancelled } from '../core/cancellation.js';
import { messageOf } from '../core/errors.js';
import type { Background } from '../review/background.js';
import { type Review, runReview } from '../review/review.js';
import type { Run } from '../review/setup.js';
import { redactor } from '../secrets/redact.js';
import { type CachedReview, cacheFileFor, readCacheFile, writeCacheFile } from './cache-file.js';
import { carryOver, historyFrom } from './carry-over.js';

const NO_MODEL =
  "The model's findings come from the cache. Name a provider to have them checked again, or pass --no-cache.";

/** The flags that chose the change. */
type ChangeFlags = LocalOptions & { diff?: unknown };

/**
 * A review that starts from the last one of this branch, and is kept for the next. With `onlyIfPresent`, none is kept
 * unless there was one already.
 */
export async function reviewWithCache(
  run: Run,
  background: Background,
  flags: ChangeFlags,
  { onlyIfPresent }: { onlyIfPresent: boolean },
): Promise<Review & { isCached?: true }> {
  const [own, sibling] = await cacheFiles(run.cacheDir, flags);
  const found = (await readCacheFile(own)) ?? (sibling ? await readCacheFile(sibling) : undefined);
  if (!found && onlyIfPresent) return runReview(run, background);
  const cached = found === 'damaged' ? undefined : found;
  const notes = found === 'damaged' ? ['The cache was damaged, so this review started afresh and rebuilt it.'] : [];

  const viewpoint = { base: run.change.base, view: viewOf(flags), limit: run.limit, hasModel: Boolean(run.session) };
  const review = await runReview(run, { ...background, history: historyFrom(cached, viewpoint) });
  throwIfCancelled();
  const { findings, next } = carryOver(cached, review, viewpoint);
  if (!run.session && findings.some(({ source, status }) => source === 'model' && status === 'open'))
    notes.push(NO_MODEL);
  await writeCacheFile(own, await withoutSecretPaths(next, run.knownSecrets)).catch((error: unknown) => {
    notes.push(`The cache could not be saved (${messageOf(error)}). Set AI_REVIEW_CACHE_DIR to a writable folder.`);
  });
  return {
    ...review,
    isCached: true,
    report: { ...review.report, findings, notes: [...review.report.notes, ...notes] },
  };
}

/**
 * A branch's whole work and its uncommitted work have a file each, so that a commit hook and a review of the branch
 * do not undo each other. Either can start from the other's.
 */
async function cacheFiles(cacheDir: string, flags: ChangeFlags): Promise<[own: string, sibling?: string]> {
  const { git } = (await findRepository(flags.cwd, flags.env)) ?? {};
  const head = flags.head ?? 'HEAD';
  const branch =
    (await git?.optional(['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', head])) ?? '';
  const fileOf = (part: string) => cacheFileFor(cacheDir, [branch, part]);
  if (flags.diff) return [fileOf('diff')];
  const startsAtHead = flags.base === undefined && (flags.staged || flags.workingTree);
  return startsAtHead ? [fileOf('uncommitted'), fileOf('branch')] : [fileOf('branch'), fileOf('uncommitted')];
}

function viewOf({ base, head, staged, workingTree, diff }: ChangeFlags): string {
  if (diff) return 'diff';
  if (staged) return 'index';
  return !workingTree && (base ?? head) !== undefined ? 'commits' : 'working tree';
}

/** Texts are redacted as they are made, but a file's name can be a secret too. A rule finds it again next time. */
async function withoutSecretPaths(cached: CachedReview, knownSecrets: readonly string[]): Promise<CachedReview> {
  const redact = redactor(knownSecrets);
  const findings = [];
  for (const record of cached.state.findings) {
    const path = await redact(record.path);
    if (path === record.path || record.source !== 'rule') {
      findings.push({ ...record, path, origin: record.origin && (await redact(record.origin)) });
    }
  }
  return { ...cached, state: { ...cached.state, findings } };
}
