import { count } from '../../core/text.js';
import { SyntaxParser } from '../../languages/parser.js';
import type { CaseSet, EvalCase } from './case.js';
import {
  asMade,
  CommitLog,
  fixTest,
  isWithin,
  type LoggedCommit,
  labelOf,
  type MiningOptions,
  SMALL_FIX,
} from './commits.js';
import { bugLines, treeWithBareFix } from './reverse.js';

/** The newest small bug fixes before HEAD. Each gives two cases: the fix undone, which is a bug, and the fix itself. */
export async function findHistoryCases(options: MiningOptions): Promise<CaseSet> {
  const isFix = fixTest(options.grep);
  const log = await CommitLog.open(options);
  return log.collect(undoneFixes(log, log.commits.filter(isFix)), {
    limit: options.limit,
    sought: 'small bug-fix commit',
    describe: (found) => count(found.length, 'small fix', 'small fixes'),
  });
}

async function* undoneFixes(log: CommitLog, commits: LoggedCommit[]): AsyncGenerator<{ cases: EvalCase[] }> {
  const parser = new SyntaxParser();
  for (const commit of commits) {
    const fix = await log.read(commit);
    if (!fix || fix.code.some((file) => file.status !== 'modified')) continue;
    const fixed = await treeWithBareFix(log.store, commit, fix.code, parser);
    if (!fixed) continue;
    // The head is the code as it really was before the fix, so no mode can find the fix's tests or changelog in it.
    const undone = await log.between(fixed, commit.parent);
    if (!isWithin(SMALL_FIX, undone.files)) continue;
    const withBug = {
      name: `${labelOf(commit)} (undone)`,
      bugs: [undone.files.flatMap(bugLines)],
      open: async () => ({ ...undone, title: '', description: '' }),
    };
    yield { cases: [withBug, asMade(fix)] };
  }
}
