import type { Commit } from '../core/change.js';
import { UserError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { count } from '../core/text.js';
import { readFiles } from './compare.js';
import { kindOfMode, parseListing } from './git/diff.js';
import type { Remote } from './git/remote.js';
import { asLines, type ObjectStore } from './git/store.js';
import { HunkReader } from './hunks.js';

interface CommitRange {
  base: string;
  head: string;
  /** Uncommitted work follows the head, so the head's own lines may be gone too. */
  includesHead?: boolean;
  /** Where history that is not at hand comes from. */
  remote?: Remote;
}

/** What `Change.earlierCommits` yields. A change of one commit needs nothing that is not at hand. */
export async function* earlierCommits(store: ObjectStore, range: CommitRange): AsyncGenerator<Commit> {
  const commits = await listCommits(store, range);
  const wanted = commits.filter(([id]) => range.includesHead || id !== range.head).slice(0, LIMITS.commits);
  if (wanted.length === 0) return;
  await store.ensureTrees(wanted.flat());
  // For a merge, git lists only the files that differ from every parent: those that its author edited.
  const listing = await store.git.text(['diff-tree', '--stdin', '-r', '--no-renames', '--always', '-c', '--raw'], {
    input: asLines(wanted.map((ids) => ids.join(' '))),
  });
  const listings = listing.split(/^(?=[0-9a-f]{40})/m);
  const steps = wanted.map(([id = '', parent = ''], index) => ({ id, parent, ...touchedBy(listings[index] ?? '') }));
  if (store.source) await store.ensure(steps.flatMap(({ blobs }) => blobs));

  const reader = new HunkReader();
  for (const { id, parent, blobs, paths } of steps) {
    if (blobs.length === 0) continue;
    const { files } = await readFiles(store, parent, id, reader, paths);
    yield { id, files };
    if (files.some(({ kind, unread, hunks }) => kind !== 'binary' && unread && hunks.length === 0)) {
      throw new UserError('Together they are past the limits of a change. Squash or split it.');
    }
  }
  if (commits.length > LIMITS.commits + 1) {
    throw new UserError(`The change is past the limit of ${count(LIMITS.commits, 'commit')}. Squash or split it.`);
  }
}

/** Each commit with its parents, the oldest first. */
async function listCommits(store: ObjectStore, { base, head, remote }: CommitRange): Promise<string[][]> {
  if (base === head) return [];
  const object = String((await store.read([head])).get(head));
  const parents = object.split('\n\n', 1)[0]?.match(/(?<=^parent )\w+/gm) ?? [];
  if (parents.length === 1 && parents[0] === base) return [[head, base]];

  const args = ['rev-list', '--parents', '--topo-order', '--reverse', head, `^${base}`];
  const listing = (await store.git.optional(args)) ?? (await remote?.listHistory(args, [head, base]));
  if (listing === undefined) throw new UserError('This shallow clone lacks some of them. Run git fetch --unshallow.');
  return listing.split('\n').map((line) => line.split(' '));
}

/** The blobs that a commit's diff needs, and for a merge the paths to which that diff is limited. */
function touchedBy(listing: string): { blobs: string[]; paths?: string[] } {
  const isMerge = listing.includes('\n::');
  // A merge's entry has the modes, then the ids, of every parent and of the result. The first parent stands for all.
  const plain = listing.replace(
    /^::+(\d+) [\d ]*?(\d+) ([0-9a-f]{40,}) [0-9a-f ]* ([0-9a-f]{40,}) (\w)\w*\t/gm,
    ':$1 $2 $3 $4 $5\t',
  );
  const versions = parseListing(plain).flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const blobs = versions.filter(({ mode }) => kindOfMode(mode) !== 'submodule').map(({ id }) => id);
  return { blobs, paths: isMerge ? versions.map(({ path }) => path) : undefined };
}
