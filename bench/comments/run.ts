import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { gateFindings } from '../../src/analyzers/model/gate/gate.js';
import { SAME_WORDING, wordingSignature, wordingSimilarity } from '../../src/core/wording.js';
import { commentSchema, isHeldOut, pairSchema, readRows } from './data.js';

type Comment = z.output<typeof commentSchema>;
type Pair = z.output<typeof pairSchema>;

/** The comments have no code to be checked against, so each meets the gate at its weakest: as a minor, uncategorised claim. */
function isKept({ text }: Comment): boolean {
  const [title = text] = text.split(/(?<=[.!?])\s|\n/);
  const place = { path: 'file', line: 1, endLine: 1, side: 'RIGHT' } as const;
  const { findings } = gateFindings(
    [{ ...place, rule: 'bug', source: 'model', severity: 'minor', title, body: text }],
    [],
  );
  return findings.length > 0;
}

function isMatched({ a, b }: Pair): boolean {
  return wordingSimilarity(wordingSignature(a.text), wordingSignature(b.text)) >= SAME_WORDING;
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

function matchingCells(pairs: Pair[]): string[] {
  const isSame = (pair: Pair) => pair.same;
  const clear = pairs.filter(({ ambiguous }) => !ambiguous);
  return [
    share(clear.filter(isMatched), isSame),
    share(clear.filter(isSame), isMatched),
    share(pairs.filter(isMatched), isSame),
  ];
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
printTable(
  ['Precision', 'Recall', 'Precision with ambiguous pairs'],
  {
    Reworded: readRows(folder, 'dedup-reworded', pairSchema),
    'Across tools': readRows(folder, 'dedup-cross-tool', pairSchema),
  },
  matchingCells,
);
