import type { Config } from '../../config/schema.js';
import { blocks } from '../../core/finding.js';
import { digest } from '../../core/text.js';
import { objections } from '../decide.js';
import type { Assessment, FindingRecord } from '../state.js';
import type { ChangeMap } from '../track/code-map.js';
import { citedInChange, evidenceChanged, type Location } from '../track/locate.js';

/** Each path's key: its patch and the settings that shape its review. */
export type PatchKeys = ReadonlyMap<string, string>;

/** The assessments, limited to the patches that `keep` accepts. */
export function limitAssessments(assessments: readonly Assessment[], keep: (patch: string) => boolean): Assessment[] {
  return assessments
    .map((assessment) => ({
      ...assessment,
      patches: assessment.patches.filter(keep),
      remarks: assessment.remarks?.filter(({ patch }) => keep(patch)),
    }))
    .filter(({ patches }) => patches.length > 0);
}

/** Identifies what an assessment was made of. While it holds, a second opinion would be paying twice. */
export function basisOf(diff: ChangeMap, records: readonly FindingRecord[]): string {
  const dismissedBlockers = records.filter((record) => record.status === 'dismissed' && blocks(record.severity));
  return digest([diff.digest, dismissedBlockers.map(({ id }) => id).sort()], 8);
}

/** The files whose present patch has no assessment. */
export function unassessedPaths(keys: PatchKeys, assessments: readonly Assessment[]): string[] {
  const seen = new Set(assessments.flatMap(({ patches }) => patches));
  return [...keys].filter(([, key]) => !seen.has(key)).map(([path]) => path);
}

/** The files to read again for the sake of an open finding whose code, cited code or former fix has changed. */
export function unsettledPaths(
  records: readonly FindingRecord[],
  locations: ReadonlyMap<string, Location>,
  diff: ChangeMap,
  evidence: ReadonlyMap<string, string>,
): string[] {
  return records
    .filter(({ status, source }) => status === 'open' && source === 'model')
    .flatMap((record) => {
      const home = diff.homeOf(record)?.file.path;
      const isInDoubt = record.closedBecause !== undefined || evidenceChanged(record, evidence);
      // The same bug may stand in the other places that it cites.
      const others = locations.has(record.id) ? [] : citedInChange(record, diff);
      return isInDoubt && home ? [home, ...others] : others;
    });
}

/** The files whose assessment stands in the way of approval, and was made of a change that has moved on since. */
export function outdatedPaths(keys: PatchKeys, assessments: readonly Assessment[], basis: string, config: Config) {
  const present = new Set(keys.values());
  const obstacles = limitAssessments(assessments, (key) => present.has(key)).filter(
    (assessment) => objections([assessment], config).length > 0,
  );
  if (obstacles.some((assessment) => assessment.basis === basis)) return [];
  const outdated = new Set(obstacles.flatMap(({ patches }) => patches));
  return [...keys].filter(([, key]) => outdated.has(key)).map(([path]) => path);
}
