import { groupBy } from '../../core/collections.js';
import { blocks, isRubric, isSecret } from '../../core/finding.js';
import { SAME_WORDING, wordingSignature, wordingSimilarity } from '../../core/wording.js';
import type { FindingRecord } from '../state.js';
import type { Location } from './locate.js';
import type { Sighting } from './sighting.js';

/** How far edited code may have moved for wording alone to identify it. */
const NEARBY_LINES = 15;
const TERSE_WORDING = (2 / 3) * SAME_WORDING;

export interface Earlier {
  record: FindingRecord;
  /** The present path of the record's file, if that is still in the diff. */
  homePath?: string;
  location?: Location;
}

/** Pairs this run's findings with earlier ones, one to one, best pair first. */
export function matchFindings(earlier: readonly Earlier[], sightings: readonly Sighting[]): Map<Sighting, Earlier> {
  const kindOf = ({ source, rule }: FindingRecord) => (source === 'model' ? source : `${source} ${rule}`);
  const placesOf = ({ record, homePath }: Earlier) =>
    record.source === 'model' ? [''] : [`code ${record.anchor}`, `scope ${homePath} ${record.scope}`];
  const entries = earlier.flatMap((old) =>
    placesOf(old).map((place) => ({ old, key: `${kindOf(old.record)} ${place}` })),
  );
  const index = groupBy(entries, (entry) => entry.key);

  const pairs = sightings.flatMap((sighting) => {
    const { record } = sighting;
    return placesOf({ record, homePath: record.path })
      .flatMap((place) => index.get(`${kindOf(record)} ${place}`) ?? [])
      .map(({ old }) => ({
        sighting,
        old,
        score: score(old, sighting),
        distance: Math.abs(old.record.line - record.line),
      }))
      .filter((pair) => pair.score > 0);
  });
  pairs.sort((a, b) => b.score - a.score || a.distance - b.distance);

  const matches = new Map<Sighting, Earlier>();
  const taken = new Set<Earlier>();
  for (const { sighting, old } of pairs) {
    if (matches.has(sighting) || taken.has(old)) continue;
    matches.set(sighting, old);
    taken.add(old);
  }
  return matches;
}

/** Above zero when both are one problem. In doubt they are two: a false merge hides a bug, a repeat only annoys. */
function score(old: Earlier, sighting: Sighting): number {
  const wouldSwallowBlocker =
    old.record.status === 'dismissed' && !blocks(old.record.severity) && blocks(sighting.record.severity);
  if (wouldSwallowBlocker) return 0;
  return old.record.source === 'model' ? modelScore(old, sighting) : ruleScore(old, sighting.record);
}

function ruleScore({ record: old, homePath }: Earlier, now: FindingRecord): number {
  const sameFile = homePath === now.path;
  const sameScope = old.scope === now.scope;
  if (old.anchor !== now.anchor) {
    // The line was edited and the rule still fires. A dismissal was for the old code, and another secret is another leak.
    return sameFile && sameScope && old.status === 'open' && !isSecret(old) && old.title === now.title ? 1 : 0;
  }
  // A closed finding follows its code to another file only when the whole file went there.
  if (!sameFile && old.status !== 'open' && (homePath !== undefined || !sameScope)) return 0;
  return 2 + (sameFile ? 8 : 0) + (old.title === now.title ? 4 : 0) + (sameScope ? 2 : 0);
}

function modelScore({ record: old, homePath, location }: Earlier, { record: now, finding }: Sighting): number {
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
