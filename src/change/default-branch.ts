import { UserError } from '../core/errors.js';
import type { Repository } from './git/repository.js';

const REMOTES = ['upstream', 'origin'];
const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

/**
 * The tips of the default branch on the usual remotes and here, in that order. Any of them may be the one that work
 * started from. The current branch is not among them, so on the default branch itself unpushed commits are the change.
 */
export async function defaultBranchTips({ git }: Repository): Promise<{ name: string; tips: string[] } | undefined> {
  const folders = [...REMOTES.map((remote) => `refs/remotes/${remote}/`), 'refs/heads/'];
  const listing = await git.text(['for-each-ref', '--format=%(refname) %(objectname) %(symref) %(HEAD)', ...folders]);
  const lines = listing.split('\n').filter(Boolean);
  const refs = new Map(
    lines.map((line) => {
      const [ref = '', commit = '', target = '', current] = line.split(' ');
      return [ref, { commit, target, isCurrent: current === '*' }];
    }),
  );
  const announced = folders.flatMap((folder) => refs.get(`${folder}HEAD`)?.target.slice(folder.length) || []);
  for (const name of [...announced, ...USUAL_NAMES]) {
    const found = folders.flatMap((folder) => refs.get(folder + name) ?? []);
    const others = found.filter((ref) => !ref.isCurrent);
    if (found.length > 0) return { name, tips: (others.length > 0 ? others : found).map((ref) => ref.commit) };
  }
  // With one branch or none, there is nothing else that the work could have left.
  if ([...refs.values()].every((ref) => ref.isCurrent)) return undefined;
  throw new UserError('Cannot tell which branch is the default one. Name it with --base BRANCH.');
}
