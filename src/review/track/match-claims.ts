import { compareWithEarlier } from '../../analyzers/model/same-problem.js';
import { isRubric } from '../../core/finding.js';
import type { Earlier } from './locate.js';
import type { Occurrence } from './record.js';

/** How far edited code may have moved for wording alone to identify it. */
const NEARBY_LINES = 15;

/** Above zero when a model's finding restates an earlier one. */
export function claimScore({ record: old, homePath, location }: Earlier, { record: now, finding }: Occurrence): number {
  const isOnSameCode = location?.side === now.side && location.line <= now.endLine && now.line <= location.endLine;
  const isDismissed = old.status === 'dismissed';
  const { isSame: alike, similarity: wording } = compareWithEarlier(old, now, { isOnSameCode, isDismissed });
  const named = finding.sameAs === old.id;
  const sameRule = old.rule === now.rule;
  // A rubric asks one question of a file, however the model words the answer.
  if (isRubric(old) || isRubric(now)) return sameRule && homePath === now.path ? 1 + wording : 0;

  if (location) {
    if (location.map.file.path !== now.path) return 0;
    if (isOnSameCode) return named || alike ? 4 + (named ? 2 : 0) + wording : 0;
    return named && alike ? 2 + wording : 0;
  }
  if (homePath !== now.path)
    return alike && (named || (old.status === 'open' && old.anchor === now.anchor)) ? 1 + wording : 0;
  if (named) return 3 + wording;
  const samePlace = old.scope === now.scope || (!isDismissed && Math.abs(old.line - now.line) <= NEARBY_LINES);
  return sameRule && alike && samePlace ? 1 + wording : 0;
}
