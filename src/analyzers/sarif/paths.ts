import { posix } from 'node:path';
import { groupBy, unique } from '../../core/collections.js';

export interface Checkout {
  /** Absolute and normalised. */
  root: string;
  changed: ReadonlySet<string>;
  /** Empty for a diff file. */
  tracked: ReadonlySet<string>;
  /** Whether the reviewed code, or the folder on this machine, has this path. */
  has(path: string): boolean;
}

/** The files of the repository that a tool's path can mean. */
interface Meaning {
  paths: string[];
  /** There is one, and it is known to be the right one. */
  isSure: boolean;
}

/** Where GitHub's runners and container actions put a checkout. */
const RUNNER_WORKSPACE = /^(?:\/(?:home|Users)\/runner\/work|\/__w|\/[a-z]:\/a)\/([^/]+)\/\1\/|^\/github\/workspace\//;

/**
 * Maps the paths of one run of a tool to paths in the repository. The tool may have run in another checkout or in a
 * subfolder. That folder is worked out from all paths together, since a path's end alone would put a result for
 * `lib/index.js` on a changed `index.js`.
 */
export function repositoryPaths(paths: readonly string[], checkout: Checkout): Map<string, Meaning> {
  const relative = paths.filter((path) => !posix.isAbsolute(path));
  const absolute = paths.filter((path) => posix.isAbsolute(path));
  const folders = workingFolders(relative, checkout);
  const root = rootOf(absolute, checkout);
  const changedByName = groupBy(checkout.changed, (path) => posix.basename(path));

  const meaningOf = (path: string): Meaning => {
    const isAbsolute = posix.isAbsolute(path);
    if (isAbsolute && root && path.startsWith(root)) return { paths: [path.slice(root.length)], isSure: true };
    if (!isAbsolute && folders.length > 0) {
      return { paths: folders.map((folder) => posix.join(folder, path)), isSure: folders.length === 1 };
    }
    if (!isAbsolute && (checkout.changed.has(path) || checkout.has(path))) return { paths: [path], isSure: true };
    // A container may have held one folder only, under a name of its own.
    const namesakes = root && isAbsolute ? [] : (changedByName.get(posix.basename(path)) ?? []);
    const end = path.replace(/^(?:\.\.\/)+/, '');
    return { paths: namesakes.filter((each) => isAbsolute || `/${each}`.endsWith(`/${end}`)), isSure: false };
  };
  return new Map(paths.map((path) => [path, meaningOf(path)]));
}

/** The root if all paths make sense from there, else every folder from which they do. */
function workingFolders(paths: readonly string[], { changed, tracked, has }: Checkout): string[] {
  if (paths.every((path) => changed.has(path) || has(path))) return [''];
  const named = new Set(paths);
  const ends = [...changed, ...tracked].flatMap((path) => splits(path).filter(({ rest }) => named.has(rest)));
  return unique(ends.map(({ folder }) => folder)).filter((folder) =>
    paths.every((path) => has(posix.join(folder, path))),
  );
}

/** The folder, with its final slash, that was the repository's root where the tool ran. */
function rootOf(paths: readonly string[], { root, changed, has }: Checkout): string | undefined {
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
