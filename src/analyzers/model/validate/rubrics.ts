import type { Config } from '../../../config/schema.js';
import type { Answer } from '../../../core/answer.js';
import type { Finding, Rejection } from '../../../core/finding.js';
import { globMatcher } from '../../../core/globs.js';
import { best, type DiffSearch } from './diff-search.js';

type Rubric = Config['rubrics'][number];

/** Failed rubrics as findings at their quotes. */
export function checkRubrics(
  verdicts: Answer['rubrics'],
  rubrics: readonly Rubric[],
  diffs: readonly DiffSearch[],
): { findings: Finding[]; dropped: Rejection[] } {
  const outcomes = verdicts
    .filter(({ pass }) => !pass)
    .map((verdict) => {
      // Two folders can each have a rubric of one name.
      const named = rubrics.filter(({ id }) => id.toLowerCase() === verdict.id.trim().toLowerCase());
      const placed = named.map((rubric) => placeFailure(verdict, rubric, diffs));
      return (
        placed.find((each) => 'rule' in each) ?? placed[0] ?? reject(verdict.id, 'info', 'no such rubric is configured')
      );
    });
  return {
    findings: outcomes.filter((outcome) => 'rule' in outcome),
    dropped: outcomes.filter((outcome) => 'reason' in outcome),
  };
}

function placeFailure(
  { quote = '', reason = '' }: Answer['rubrics'][number],
  rubric: Rubric,
  diffs: readonly DiffSearch[],
): Finding | Rejection {
  const severity = rubric.raiseTo === 'block' ? 'major' : 'info';
  if (!quote.trim()) return reject(rubric.id, severity, 'it quotes no code');
  const applies = rubric.paths?.length ? globMatcher(rubric.paths) : () => true;
  const places = diffs
    .filter((diff) => applies(diff.file.path))
    .flatMap((diff) => diff.find(quote).map((anchor) => ({ diff, anchor })));
  const place = best(places, ({ anchor }) => [!anchor.isChanged, !anchor.isWhole, anchor.side === 'LEFT']);
  if (!place) return reject(rubric.id, severity, 'its quote is not in the diff of a file that the rubric covers');
  const { side, line, endLine } = place.diff.settle(place.anchor);
  return {
    rule: `rubric/${rubric.id}`,
    source: 'model',
    severity,
    path: place.diff.file.path,
    side,
    line,
    endLine,
    title: `Rubric failed: ${rubric.question}`,
    body: reason,
  };
}

/** A rubric's verdict names no file, so one that is rejected has no place. */
function reject(id: string, severity: Rejection['severity'], reason: string): Rejection {
  return { path: '', line: 0, title: `Rubric failed: ${id}`, severity, reason };
}
