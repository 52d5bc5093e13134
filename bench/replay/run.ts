// Replays the last merged changes of real repositories through the rules, and lists what has to be read.
// Usage: npm run bench:replay -- [--last N] [--skip N] [--rule ID] URL_OR_FOLDER...
import { parseArgs } from 'node:util';
import { UserError } from '../../src/core/errors.js';
import { reviewChange } from '../../src/index.js';
import { folderOf, git } from '../repositories.js';
import { openHistory } from './history.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    last: { type: 'string', default: '100' },
    skip: { type: 'string', default: '0' },
    rule: { type: 'string', default: 'weakened-check' },
  },
});
if (positionals.length === 0 || !/^\d+$/.test(values.last + values.skip)) {
  throw new Error('Name repositories by URL or folder, and give --last and --skip as whole numbers.');
}

/** Each commit on the default branch itself is one change: a squashed one, or the branch that it merges. */
function mergedChanges(cwd: string): string[][] {
  const range = [`--skip=${values.skip}`, `--max-count=${values.last}`, 'HEAD'];
  // Updates of dependencies would fill the sample with changes in which there is nothing to find.
  const byPeople = ['--perl-regexp', '--author=^(?!.*\\[bot\\])'];
  const lines = git(cwd, 'log', '--first-parent', '--min-parents=1', '--format=%H %P', ...byPeople, ...range).split(
    '\n',
  );
  return lines.filter(Boolean).map((line) => line.split(' '));
}

const rows: [name: string, ...counts: number[]][] = [];
for (const source of positionals) {
  const cwd = folderOf(source);
  const name = source
    .replace(/\.git$/, '')
    .split('/')
    .slice(-2)
    .join('/');
  const totals = { changes: 0, lines: 0, incomplete: 0, blockers: 0, listed: 0 };
  const history = await openHistory(cwd);
  for (const [merged = '', ...parents] of mergedChanges(cwd)) {
    const change = await history.open(merged, parents).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      console.log([name, merged.slice(0, 10), `left out: ${error.message}`].join('\t'));
    });
    if (!change) continue;
    const request = { cwd, access: { env: process.env }, config: { overrides: { provider: 'none' } } };
    const { report } = await reviewChange(change, request);
    totals.changes++;
    totals.lines += change.files.reduce((lines, file) => lines + file.added, 0);
    if (report.coverage !== 'complete') totals.incomplete++;
    for (const { blocking, rule, severity, path, line, side, title } of report.findings) {
      if (blocking) totals.blockers++;
      if (rule === values.rule) totals.listed++;
      if (!blocking && rule !== values.rule) continue;
      console.log([name, merged.slice(0, 10), rule, severity, `${path}:${line}`, side, title].join('\t'));
    }
  }
  await history.close();
  rows.push([`${name} at ${git(cwd, 'rev-parse', '--short', 'HEAD')}`, ...Object.values(totals)]);
}

const sums = [1, 2, 3, 4, 5].map((column) => rows.reduce((sum, row) => sum + Number(row[column]), 0));
console.log(
  `\n| Repository | Changes | Added lines | Not complete | Blockers | \`${values.rule}\` |\n|---|---|---|---|---|---|`,
);
for (const row of [...rows, ['All', ...sums]]) console.log(`| ${row.join(' | ')} |`);
