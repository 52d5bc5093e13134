import { isRubric } from '../../core/finding.js';
import { SAME_WORDING, wordingSignature, wordingSimilarity } from '../../core/wording.js';
import type { Earlier } from './locate.js';
import type { Occurrence } from './record.js';

/** How far edited code may have moved for wording alone to identify it. */
const NEARBY_LINES = 15;
const TERSE_WORDING = (2 / 3) * SAME_WORDING;

/** Above zero when a model's finding restates an earlier one. */
export function claimScore({ record: old, homePath, location }: Earlier, { record: now, finding }: Occurrence): number {
  const wording = wordingSimilarity(old.wording ?? wordingSignature(old.title), now.wording ?? '');
  const named = finding.sameAs === old.id;
  const sameRule = old.rule === now.rule;
  // Across categories the titles must agree too, since a weak model pastes one explanation under every title.
  const titlesAgree = () => wordingSimilarity(wordingSignature(old.title), wordingSignature(now.title)) > 0;
  const alike = old.title === now.title || (wording >= SAME_WORDING && (sameRule || titlesAgree()));
  // A rubric asks one question of a file, however the model words the answer.
  if (isRubric(old) || isRubric(now)) return sameRule && homePath === now.path ? 1 + wording : 0;

  if (location) {
    if (location.map.file.path !== now.path) return 0;
    const overlaps = location.side === now.side && location.line <= now.endLine && now.line <= location.endLine;
    // Terse texts share few words. On the same code and category less will do, where a merge silences nothing.
    const isTerseRepeat = sameRule && old.status !== 'dismissed' && wording >= TERSE_WORDING;
    if (overlaps) return named || alike || isTerseRepeat ? 4 + (named ? 2 : 0) + wording : 0;
    return named && alike ? 2 + wording : 0;
  }
  if (homePath !== now.path)
    return alike && (named || (old.status === 'open' && old.anchor === now.anchor)) ? 1 + wording : 0;
  if (named) return 3 + wording;
  const samePlace =
    old.scope === now.scope || (old.status !== 'dismissed' && Math.abs(old.line - now.line) <= NEARBY_LINES);
  return sameRule && alike && samePlace ? 1 + wording : 0;
}
