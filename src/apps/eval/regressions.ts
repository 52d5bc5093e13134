import { unique } from '../../core/collections.js';
import { count } from '../../core/text.js';
import { blameFix } from './blame.js';
import type { Bug, CaseSet, EvalCase } from './case.js';
import {
  asMade,
  CommitLog,
  fixTest,
  isChoreSubject,
  isWithin,
  type LoggedCommit,
  labelOf,
  type MadeChange,
  type MiningOptions,
  SMALL_FIX,
} from './commits.js';
import { namedCauses, pullRequestOf } from './named-causes.js';
import { bugLines } from './reverse.js';

/** A change that shipped a bug. */
interface Regression {
  cause: MadeChange;
  bug: Bug;
  foundBy: 'name' | 'blame';
}

/** Changes that later fixes name or blame, as they were made. Each fix comes with its cause, as a good change. */
export async function findRegressionCases(options: MiningOptions): Promise<CaseSet> {
  const isFix = fixTest(options.grep);
  const log = await CommitLog.open(options);
  return log.collect(regressionsIn(log, isFix, options.grep !== undefined), {
    limit: options.limit,
    sought: 'commit that a later fix names or blames',
    describe(found) {
      const named = found.filter(({ foundBy }) => foundBy === 'name').length;
      return `${count(found.length, 'regression')}, ${named} named by a fix and ${found.length - named} found by blame`;
    },
  });
}

/**
 * Named causes come first, since a person vouched for them. A message that names a cause is a fix whatever its subject
 * says, unless the team has described its fixes. No commit is used twice: a fix that caused a bug is no good change.
 */
async function* regressionsIn(
  log: CommitLog,
  isFix: (commit: LoggedCommit) => boolean,
  isDescribed: boolean,
): AsyncGenerator<Regression & { cases: EvalCase[] }> {
  const causesOf = causeFinder(log.commits);
  const used = new Set<string>();
  const mayName = (commit: LoggedCommit) => (isDescribed ? isFix(commit) : !isChoreSubject(commit.subject));
  const searches = [
    { fixes: log.commits.filter((commit) => mayName(commit) && causesOf(commit).length === 1), find: byName },
    { fixes: log.commits.filter((commit) => isFix(commit) && causesOf(commit).length === 0), find: byBlame },
  ];
  for (const { fixes, find } of searches) {
    for (const commit of fixes) {
      const fix = used.has(commit.id) ? undefined : await log.read(commit);
      const found = fix && (await find(log, fix, causesOf(commit)));
      if (!found || used.has(found.cause.commit.id)) continue;
      const { cause, bug } = found;
      used.add(cause.commit.id).add(commit.id);
      const name = `${labelOf(cause.commit)} (fixed by ${commit.id.slice(0, 10)})`;
      yield { ...found, cases: [asMade(cause, [bug], name), asMade(fix)] };
    }
  }
}

async function byName(log: CommitLog, fix: MadeChange, [named]: LoggedCommit[]): Promise<Regression | undefined> {
  if (!named) return undefined;
  const isEarlier = await log.repository.git.optional(['merge-base', '--is-ancestor', named.id, fix.commit.parent]);
  const cause = isEarlier === undefined ? undefined : await log.read(named);
  if (!cause) return undefined;
  const blamed = await blameFix(log, fix, { byMerge: named.isMerge });
  const own = blamed.filter(({ commit }) => commit === named.id).map(({ span }) => span);
  // A fix that mends a caller, or puts back what was removed, touches no line that the cause wrote.
  return { cause, foundBy: 'name', bug: own.length > 0 ? own : cause.code.flatMap(bugLines) };
}

/** Only where a small fix replaces lines of one commit: anything looser mostly finds whoever last moved the code. */
async function byBlame(log: CommitLog, fix: MadeChange): Promise<Regression | undefined> {
  if (!isWithin(SMALL_FIX, fix.code)) return undefined;
  const blamed = await blameFix(log, fix);
  const [id, ...others] = unique(blamed.filter(({ isReplaced }) => isReplaced).map(({ commit }) => commit));
  const commit = others.length === 0 ? log.commits.find((candidate) => candidate.id === id) : undefined;
  const cause = commit && !commit.isMerge && !isChoreSubject(commit.subject) && (await log.read(commit));
  if (!cause) return undefined;
  return { cause, foundBy: 'blame', bug: blamed.filter((line) => line.commit === id).map(({ span }) => span) };
}

/** The commits of this history that a message names as causes. */
function causeFinder(commits: readonly LoggedCommit[]): (fix: LoggedCommit) => LoggedCommit[] {
  // The oldest wins, since a backport or a revert repeats the number.
  const byPullRequest = new Map(commits.map((commit) => [pullRequestOf(commit), commit]));
  const byPrefix = new Map(commits.map((commit) => [commit.id.slice(0, 7), commit]));
  const withId = (id: string) => [byPrefix.get(id.slice(0, 7))].find((commit) => commit?.id.startsWith(id));
  return (fix) => {
    const named = namedCauses(`${fix.subject}\n${fix.body}`).flatMap(
      (cause) => ('commit' in cause ? withId(cause.commit) : byPullRequest.get(cause.pullRequest)) ?? [],
    );
    return unique(named).filter((commit) => commit !== fix);
  };
}
