import { terminalSafe } from '../core/plain-text.js';
import type { ReportedFinding } from '../core/report.js';
import { oneLine } from '../core/text.js';

export function renderFindingRows(findings: readonly ReportedFinding[]): string {
  const rows = findings.map(({ id, status, severity, path, line, rule, title, dismissal }) => {
    const note = dismissal ? ` (by ${dismissal.by}${dismissal.note && `: ${dismissal.note}`})` : '';
    return [id, status, severity, `${path}:${line}`, rule, title + note];
  });
  return table(rows) || 'No findings.';
}

interface MemoryRow {
  key: string;
  kind: string;
  pullRequest: number;
  rule?: string;
  by: string;
  note: string;
}

export function renderMemoryRows(entries: readonly MemoryRow[]): string {
  const rows = entries.map(({ key, kind, rule, pullRequest, by, note }) => [
    key,
    kind,
    rule ?? '',
    `#${pullRequest}`,
    by,
    note,
  ]);
  return table(rows) || 'The team memory is empty.';
}

function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(terminalSafe(cell))));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
