import type { Config } from '../../config/schema.js';
import type { Change } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { globMatcher } from '../../core/globs.js';
import { isManifest, provenanceHints } from '../../languages/path-kind.js';

/** A reason not to review a file. */
export interface Exemption {
  reason: string;
  /** `settings` when the base branch's config or attributes say so, `content` for any other evidence. */
  basis: 'settings' | 'content';
  /** The change itself brings the evidence. */
  isNew?: boolean;
}

/** The paths, before and after the change, that are exempt whatever the file holds. */
export async function exemptLocations(change: Change, paths: string[], skip: Config['skip']) {
  const isSkippedByUser = globMatcher(skip);
  const hints = new Map(paths.map((path) => [path, provenanceHints(path)]));
  const needsSign = [...hints.values()].some((found) => found.length > 0 && found.every((hint) => hint.packageRoot));
  const [marks, onBase] = await Promise.all([
    change.linguistAttributes(unique(paths)),
    needsSign ? (change.before ?? change.trusted).list() : [],
  ]);
  const oldRoots = packageRoots(onBase);
  const newRoots = packageRoots(change.files.filter(({ status }) => status !== 'deleted'));

  const exemptionOf = (path: string): Exemption | undefined => {
    if (isSkippedByUser(path)) return { reason: 'matches a skip pattern', basis: 'settings' };
    const mark = marks.get(path);
    if (mark) return { reason: `${mark} (linguist-${mark})`, basis: 'settings' };
    const proven = hints.get(path)?.find(({ packageRoot }) => !packageRoot || oldRoots.has(packageRoot));
    const hint = proven ?? hints.get(path)?.find(({ packageRoot = '' }) => newRoots.has(packageRoot));
    return hint && { reason: hint.kind, basis: 'content', isNew: !proven };
  };
  return new Map(paths.map((path) => [path, exemptionOf(path)]));
}

function packageRoots(files: readonly { path: string }[]): Set<string> {
  const manifests = files.filter(({ path }) => isManifest(path));
  return new Set(manifests.map(({ path }) => path.slice(0, path.lastIndexOf('/') + 1)));
}
