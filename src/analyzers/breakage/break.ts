import { type ChangedFile, changedLines, type Side } from '../../core/change.js';
import type { Place } from '../../core/finding.js';
import type { LineRange } from '../../languages/modules/module.js';

interface BreakLine {
  side: Side;
  line: number;
}

/** One place that a change breaks. Breaks with the same rule, file and title make one finding. */
export interface Break {
  rule: 'broken-import' | 'broken-call' | 'orphaned-key';
  /** The changed file at fault. */
  file: ChangedFile;
  anchor: BreakLine;
  /** The symbol, key or file that is at stake. */
  subject: string;
  title: string;
  advice: string;
  place: Place;
  /** What is wrong at this place, in a few words. */
  detail?: string;
  isCertain: boolean;
}

export function changedLineIn(file: ChangedFile, side: Side, range: LineRange): BreakLine | undefined {
  const line = changedLines(file, side).find((line) => range.line <= line && line <= range.endLine);
  return line === undefined ? undefined : { side, line };
}

/** The changed line nearest to one that the diff may not hold. A file without hunks has only its first line. */
export function nearestChange(file: ChangedFile, side: Side, line: number): BreakLine {
  for (const tried of [side, side === 'LEFT' ? 'RIGHT' : 'LEFT'] as const) {
    const [nearest] = changedLines(file, tried).sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
    if (nearest !== undefined) return { side: tried, line: nearest };
  }
  return { side: file.status === 'deleted' ? 'LEFT' : 'RIGHT', line: 1 };
}
