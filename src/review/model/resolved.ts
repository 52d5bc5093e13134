import type { ModelAnalysis } from '../../analyzers/model/analyze.js';
import type { FindingRecord, State } from '../state.js';
import type { ChangeMap } from '../track/code-map.js';

/**
 * The earlier findings that the model has shown to be fixed, each with the keys of the lines that fix it. It must quote
 * code that has changed since the finding was reported: its word alone, which a reply can sway, fixes nothing.
 */
export function provenFixes(
  answers: ModelAnalysis['answers'],
  records: readonly FindingRecord[],
  diff: ChangeMap,
  { changedLines = {} }: Pick<State, 'changedLines'>,
): Map<string, string[]> {
  const fixes = new Map<string, string[]>();
  for (const record of records.filter(({ reportedIn }) => reportedIn !== diff.digest)) {
    const changedThen = new Set(changedLines[record.reportedIn ?? '']?.split(' '));
    for (const { paths, resolved, passedRubrics } of answers) {
      const quoted = resolved.filter(({ id }) => id === record.id);
      const keys = quoted.flatMap((place) => diff.at(place.path)?.changedLineKeys(place) ?? []);
      const fresh = keys.filter((key) => !changedThen.has(key));
      if (fresh.length > 0) fixes.set(record.id, fresh);
      // A rubric passes by a call that read the file which failed.
      const home = diff.homeOf(record)?.file.path ?? '';
      if (passedRubrics.includes(record.rule) && paths.includes(home)) fixes.set(record.id, []);
    }
  }
  return fixes;
}
