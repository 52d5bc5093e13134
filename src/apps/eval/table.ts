import { terminalSafe } from '../../core/plain-text.js';
import { count } from '../../core/text.js';
import type { Evaluation } from './evaluate.js';
import type { Rate, Score } from './score.js';

const NOTHING = '-';

const ROWS: [label: string, cell: (score: Score) => string][] = [
  ['', (score) => (score.model === 'none' ? 'rules only' : score.model)],
  ['Mode', (score) => score.mode + (score.fellBack > 0 ? ` (${score.fellBack} fell back)` : '')],
  ['Changes reviewed', (score) => `${score.reviewed} of ${score.reviewed + score.notReviewed}`],
  ['Bugs caught', (score) => share(score.caught)],
  ['  95% interval', (score) => interval(score.caught)],
  ['  as a blocker', (score) => share(score.caughtAsBlocker)],
  ['Good changes blocked', (score) => share(score.goodChangesBlocked)],
  ['  95% interval', (score) => interval(score.goodChangesBlocked)],
  ['Comments a change', (score) => decimal(score.commentsPerChange, 2)],
  ['  on good changes', (score) => decimal(score.commentsPerGoodChange, 2)],
  ['Tokens a change', (score) => decimal(perChange(score, score.inputTokens + score.outputTokens), 0)],
  ['Dollars a change', (score) => (score.dollars === null ? 'no price' : decimal(perChange(score, score.dollars), 4))],
  ['Seconds a change', (score) => decimal(perChange(score, score.seconds), 2)],
];

export function renderEvaluation({ source, bugs, goodChanges, results, spent }: Evaluation): string {
  const columns = [ROWS.map(([label]) => label), ...results.map((score) => ROWS.map(([, cell]) => cell(score)))];
  const padded = columns.map((cells) => {
    const width = Math.max(...cells.map((cell) => cell.length));
    return cells.map((cell) => cell.padEnd(width + 3));
  });
  const rows = ROWS.map((_, row) =>
    padded
      .map((cells) => cells[row])
      .join('')
      .trimEnd(),
  );
  const gaps = results.flatMap(({ model, mode, reasons }) =>
    reasons.map((reason) => `Not reviewed by ${model} (${mode}), and not counted: ${reason}`),
  );
  const lines = [
    `${count(bugs, 'known bug')} and ${count(goodChanges, 'good change')}, from ${source}`,
    '',
    ...rows,
    '',
    ...gaps,
    `This run spent ${count(spent.tokens, 'token')}${spent.dollars ? ` and $${decimal(spent.dollars, 4)}` : ''}.`,
  ];
  return `${terminalSafe(lines.join('\n'))}\n`;
}

function share({ count, total, rate }: Rate): string {
  return rate === null ? NOTHING : `${percent(rate)} (${count} of ${total})`;
}

function interval({ interval }: Rate): string {
  return interval ? interval.map(percent).join(' to ') : NOTHING;
}

function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

function perChange({ reviewed }: Score, total: number): number | null {
  return reviewed > 0 ? total / reviewed : null;
}

function decimal(value: number | null, digits: number): string {
  return value?.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits }) ?? NOTHING;
}
