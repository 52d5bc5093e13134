import type { FindingRecord, Verdict } from '../state.js';
import type { ChangeMap } from './code-map.js';
import { evidenceChanged } from './locate.js';

/** The verdicts, limited to the patches that `keep` accepts. */
export function limitVerdicts(verdicts: readonly Verdict[], keep: (patch: string) => boolean): Verdict[] {
  return verdicts
    .map((verdict) => ({ ...verdict, patches: verdict.patches.filter(keep) }))
    .filter((verdict) => verdict.patches.length > 0);
}

/**
 * The files that the model has to read: those whose patch it has not seen, and those with a finding that rests on
 * code elsewhere which has since changed. `patches` gives each path's key.
 */
export function pathsToRead(
  patches: ReadonlyMap<string, string>,
  earlier: { verdicts: readonly Verdict[]; findings: readonly FindingRecord[] },
  change: ChangeMap,
  evidence: ReadonlyMap<string, string>,
): string[] {
  const seen = new Set(earlier.verdicts.flatMap((verdict) => verdict.patches));
  const present = new Set(patches.values());
  const unsettled = earlier.findings.filter((record) =>
    record.status === 'fixed'
      ? record.fixedBy?.some((patch) => !present.has(patch))
      : record.status === 'open' && evidenceChanged(record, evidence),
  );
  const again = new Set(unsettled.map((record) => change.homeOf(record)?.file.path));
  return [...patches].filter(([path, patch]) => !seen.has(patch) || again.has(path)).map(([path]) => path);
}
