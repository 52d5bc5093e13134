import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { gateFindings } from '../../src/analyzers/model/gate/gate.js';
import { compareWithEarlier, wordingOf } from '../../src/analyzers/model/same-problem.js';
import type { Finding } from '../../src/core/finding.js';
import { commentSchema, isHeldOut, pairSchema, readRows } from './data.js';

type Comment = z.output<typeof commentSchema>;
type Pair = z.output<typeof pairSchema>;

/** The comments come without code, so each is a claim at its weakest: minor, of one category, and all on one line. */
function claimOf({ text }: { text: string }): Finding {
  const [title = text] = text.split(/(?<=[.!?])\s|\n/);
  const place = { path: 'file', line: 1, endLine: 1, side: 'RIGHT' } as const;
  return { ...place, rule: 'bug', source: 'model', severity: 'minor', title, body: text };
}

const isKept = (comment: Comment) => gateFindings([claimOf(comment)], []).findings.length > 0;

/** As blockers, which the gate drops for little else than repeating. */
function isMerged({ a, b }: Pair): boolean {
  const claims = [a, b].map((comment): Finding => ({ ...claimOf(comment), severity: 'major' }));
  return gateFindings(claims, []).dropped.some(({ reason }) => reason.includes('duplicates'));
}

function isRecognised({ a, b }: Pair, isDismissed: boolean): boolean {
  const remembered = (claim: Finding) => ({ ...claim, wording: wordingOf(claim) });
  return compareWithEarlier(remembered(claimOf(a)), remembered(claimOf(b)), { isOnSameCode: true, isDismissed }).isSame;
}

function share<Row>(rows: Row[], holds: (row: Row) => boolean): string {
  const hits = rows.filter(holds).length;
  return rows.length === 0 ? '–' : `${((100 * hits) / rows.length).toFixed(1)}% (${hits}/${rows.length})`;
}

function gateCells(comments: Comment[]): string[] {
  const correct = comments.filter(({ label }) => label);
  const bugs = correct.filter(({ category }) => category !== 'maintainability');
  const rest = comments.filter((comment) => !bugs.includes(comment));
  return [share(bugs, isKept), share(rest, (comment) => !isKept(comment)), share(correct, isKept)];
}

function mergingCells(pairs: Pair[]): string[] {
  const different = pairs.filter(({ same }) => !same);
  const clearly = different.filter(({ ambiguous }) => !ambiguous);
  const repeats = pairs.filter(({ same }) => same);
  return [clearly, different, repeats].map((rows) => share(rows, isMerged));
}

function matchingCells(pairs: Pair[]): string[] {
  const isSame = (pair: Pair) => pair.same;
  const clear = pairs.filter(({ ambiguous }) => !ambiguous);
  return [false, true].flatMap((isDismissed) => {
    const isMatched = (pair: Pair) => isRecognised(pair, isDismissed);
    return [share(clear.filter(isMatched), isSame), share(clear.filter(isSame), isMatched)];
  });
}

function printTable<Row extends { pr: string }>(
  columns: string[],
  sets: Record<string, Row[]>,
  cellsOf: (rows: Row[]) => string[],
) {
  const head = ['Data', 'Pull requests', ...columns];
  const body = Object.entries(sets).flatMap(([name, all]) =>
    [false, true].map((heldOut) => {
      const rows = all.filter(({ pr }) => isHeldOut(pr) === heldOut);
      return [name, `${new Set(rows.map(({ pr }) => pr)).size} ${heldOut ? 'held out' : 'tuning'}`, ...cellsOf(rows)];
    }),
  );
  console.log(`${[head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}

const folder = process.argv[2];
if (!folder || !existsSync(join(folder, 'gate-martian.jsonl'))) {
  console.error('Usage: npm run bench:comments -- FOLDER, a folder with gate-*.jsonl and dedup-*.jsonl files');
  process.exit(2);
}

printTable(
  ['True bug reports kept', 'The rest dropped', 'All correct comments kept'],
  {
    'Code Review Bench': readRows(folder, 'gate-martian', commentSchema),
    'AACR-Bench': readRows(folder, 'gate-aacr', commentSchema),
  },
  gateCells,
);
const pairs = {
  Reworded: readRows(folder, 'dedup-reworded', pairSchema),
  'Across tools': readRows(folder, 'dedup-cross-tool', pairSchema),
};
printTable(['Different bugs merged', 'With overlapping bugs', 'Repeats merged'], pairs, mergingCells);
printTable(['Open: precision', 'Open: recall', 'Dismissed: precision', 'Dismissed: recall'], pairs, matchingCells);
