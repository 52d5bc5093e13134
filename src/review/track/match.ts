import { groupBy } from '../../core/collections.js';
import { blocks, isSecret } from '../../core/finding.js';
import type { FindingRecord } from '../state.js';
import type { Earlier } from './locate.js';
import { claimScore } from './match-claims.js';
import type { Occurrence } from './record.js';

type Matches = Map<Occurrence, Earlier>;

/** What two findings of one rule must share to be one, and the earlier findings for which that is enough. */
interface Likeness {
  shares: readonly ('path' | 'anchor' | 'title' | 'scope')[];
  holdsFor?(old: Earlier): boolean;
}

const isOpen = ({ record }: Earlier) => record.status === 'open';

/** The strongest first. */
const LIKENESSES: readonly Likeness[] = [
  { shares: ['path', 'anchor', 'title', 'scope'] },
  { shares: ['path', 'anchor', 'title'] },
  { shares: ['path', 'anchor', 'scope'] },
  { shares: ['path', 'anchor'] },
  // A closed finding follows its code to another file only when the whole file went there.
  { shares: ['anchor', 'scope'], holdsFor: (old) => isOpen(old) || old.homePath === undefined },
  { shares: ['anchor'], holdsFor: isOpen },
  // The line was edited and the rule still fires. A dismissal was for the old code, and another secret is another leak.
  { shares: ['path', 'scope', 'title'], holdsFor: (old) => isOpen(old) && !isSecret(old.record) },
];

/** Pairs this run's findings with earlier ones, one to one. In doubt they are two: a false merge hides a bug. */
export function matchFindings(earlier: readonly Earlier[], occurrences: readonly Occurrence[]): Matches {
  const isClaim = ({ record }: { record: FindingRecord }) => record.source === 'model';
  const isComputed = (each: { record: FindingRecord }) => !isClaim(each);
  return new Map([
    ...matchClaims(earlier.filter(isClaim), occurrences.filter(isClaim)),
    ...matchByCode(earlier.filter(isComputed), occurrences.filter(isComputed)),
  ]);
}

/** A dismissal covers the code that was dismissed, at the weight that it had then. */
function dismissalCovers(old: FindingRecord, now: FindingRecord): boolean {
  const isSameCode = old.fingerprint === undefined || old.fingerprint === now.fingerprint;
  return old.status !== 'dismissed' || (isSameCode && (blocks(old.severity) || !blocks(now.severity)));
}

function matchClaims(earlier: readonly Earlier[], occurrences: readonly Occurrence[]): Matches {
  const isCovered = ({ record, location }: Earlier, now: FindingRecord) => {
    const isEdited = record.status === 'dismissed' && !location && record.anchor !== now.anchor;
    return dismissalCovers(record, now) && !(isEdited && blocks(now.severity));
  };
  const pairs = occurrences.flatMap((occurrence) =>
    earlier
      .filter((old) => isCovered(old, occurrence.record))
      .map((old) => ({ occurrence, old, score: claimScore(old, occurrence) }))
      .filter(({ score }) => score > 0),
  );
  pairs.sort((a, b) => b.score - a.score || distance(a.old, a.occurrence) - distance(b.old, b.occurrence));
  const matches: Matches = new Map();
  const taken = new Set<Earlier>();
  for (const { occurrence, old } of pairs) {
    if (matches.has(occurrence) || taken.has(old)) continue;
    matches.set(occurrence, old);
    taken.add(old);
  }
  return matches;
}

/** By look-up and not by comparing pairs, since a file can hold thousands of identical lines. */
function matchByCode(earlier: readonly Earlier[], occurrences: readonly Occurrence[]): Matches {
  const matches: Matches = new Map();
  const taken = new Set<Earlier>();
  const byLine = (a: { record: FindingRecord }, b: { record: FindingRecord }) => a.record.line - b.record.line;
  for (const { shares, holdsFor = () => true } of LIKENESSES) {
    const keyOf = (record: FindingRecord) =>
      [record.source, record.rule, ...shares.map((field) => record[field])].join('\0');
    const candidates = earlier.filter((old) => !taken.has(old) && holdsFor(old)).sort(byLine);
    const groups = groupBy(candidates, ({ record, homePath = '' }) => keyOf({ ...record, path: homePath }));
    const unmatched = occurrences.filter((occurrence) => !matches.has(occurrence)).sort(byLine);
    for (const [key, group] of groupBy(unmatched, ({ record }) => keyOf(record))) {
      for (const [occurrence, old] of pairInOrder(group, groups.get(key) ?? [])) {
        matches.set(occurrence, old);
        taken.add(old);
      }
    }
  }
  return matches;
}

/** Both lists are in the order of their lines. The longer one passes over those that lie further off than the next. */
function* pairInOrder(
  occurrences: readonly Occurrence[],
  earlier: readonly Earlier[],
): Generator<[Occurrence, Earlier]> {
  let [at, oldAt] = [0, 0];
  for (let now = occurrences[0], old = earlier[0]; now && old; now = occurrences[at], old = earlier[oldAt]) {
    const spare = occurrences.length - at - (earlier.length - oldAt);
    const [next = now, nextOld = old] = [occurrences[at + 1], earlier[oldAt + 1]];
    const fits = dismissalCovers(old.record, now.record);
    if (spare > 0 && (!fits || distance(old, next) < distance(old, now))) at++;
    else if (!fits || (spare < 0 && distance(nextOld, now) < distance(old, now))) oldAt++;
    else {
      yield [now, old];
      at++;
      oldAt++;
    }
  }
}

function distance(old: Earlier, now: Occurrence): number {
  return Math.abs(old.record.line - now.record.line);
}
