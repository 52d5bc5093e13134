import { posix } from 'node:path';
import { unique } from '../../core/collections.js';

export interface Repository {
  /** Absolute and normalised. */
  root: string;
  changed: ReadonlySet<string>;
  /** Whether the checkout, if there is one, has this path. */
  has(path: string): boolean;
}

/** Where GitHub's runners and container actions put a checkout. */
const RUNNER_WORKSPACE = /^(?:\/(?:home|Users)\/runner\/work|\/__w|\/[a-z]:\/a)\/([^/]+)\/\1\/|^\/github\/workspace\//;

/**
 * Maps the paths of one run of a tool to paths in the repository. The tool may have run in another checkout or in a
 * subfolder. That folder is worked out from all paths together, since a path's end alone would put a result for
 * `lib/index.js` on a changed `index.js`.
 */
export function repositoryPaths(paths: readonly string[], repository: Repository): Map<string, string> {
  const relative = paths.filter((path) => !posix.isAbsolute(path));
  const absolute = paths.filter((path) => posix.isAbsolute(path));
  const folder = workingFolder(relative, repository);
  const checkout = checkoutOf(absolute, repository);
  return new Map([
    ...relative.map((path) => [path, posix.join(folder, path)] as const),
    ...absolute.flatMap((path) =>
      checkout && path.startsWith(checkout) ? [[path, path.slice(checkout.length)] as const] : [],
    ),
  ]);
}

/** The root, unless the paths only make sense from one folder that holds a changed file. */
function workingFolder(paths: readonly string[], { changed, has }: Repository): string {
  if (paths.every((path) => changed.has(path) || has(path))) return '';
  const named = new Set(paths);
  const folders = [...changed].flatMap((path) => splits(path).filter(({ rest }) => named.has(rest)));
  const fitting = unique(folders.map(({ folder }) => folder)).filter((folder) =>
    paths.every((path) => has(folder + path)),
  );
  return fitting.length === 1 ? (fitting[0] ?? '') : '';
}

/** The folder, with its final slash, that was the repository's root where the tool ran. */
function checkoutOf(paths: readonly string[], { root, changed, has }: Repository): string | undefined {
  const known = paths.flatMap(splits).filter(({ rest }) => changed.has(rest) || has(rest));
  const candidates = unique(known.map(({ folder }) => folder)).sort((a, b) => a.length - b.length);
  const ownRoot = posix.join(root, '/');
  if (candidates.includes(ownRoot)) return ownRoot;

  // A few results may be about files outside the repository, such as a system's headers.
  const guess = candidates.find((folder) => paths.filter((path) => path.startsWith(folder)).length * 2 > paths.length);
  if (guess === undefined) return undefined;
  // With a checkout here, the tool that ran in it had no other root. A runner's workspace is nearly as sure.
  const workspace = RUNNER_WORKSPACE.exec(guess)?.[0];
  if (guess.startsWith(ownRoot) && [...changed].some(has)) return ownRoot;
  return workspace && !paths.every((path) => has(path.slice(guess.length))) ? workspace : guess;
}

/** Every way to cut a path after a slash. */
function splits(path: string): { folder: string; rest: string }[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => ({
    folder: path.slice(0, index + 1),
    rest: path.slice(index + 1),
  }));
}
