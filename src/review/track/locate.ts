import type { FindingRecord } from '../state.js';
import { type ChangeMap, type CodeMap, type CodeMatch, codeDigest, type Span } from './code-map.js';

/** Shorter code, such as `return null;`, turns up in other files by chance. */
const MIN_DISTINCTIVE_LENGTH = 20;

export interface Location extends CodeMatch {
  map: CodeMap;
}

/** A finding of an earlier run, and what has become of its code. */
export interface Earlier {
  record: FindingRecord;
  /** The present path of the record's file, if that is still in the diff. */
  homePath?: string;
  location?: Location;
}

/**
 * Where the code of earlier findings stands now, by id; changed or removed code has no entry. Code that left its file is
 * looked for in the others, if `mayHold` accepts them: what stands in an unchanged file stood there before.
 */
export function locateAll(
  records: readonly FindingRecord[],
  change: ChangeMap,
  mayHold: (path: string) => boolean,
): Map<string, Location> {
  const locations = new Map<string, Location>();
  const spokenFor = new Set<string>();
  for (const record of records) {
    const home = change.homeOf(record);
    const location = home && bestPlace(record, home, () => true);
    if (!location) continue;
    locations.set(record.id, location);
    spokenFor.add(`${record.anchor} ${home.file.path}`);
  }
  const others = change.inView.filter(({ file }) => mayHold(file.path));
  for (const record of records.filter(({ id }) => !locations.has(id))) {
    const home = change.homeOf(record);
    for (const map of others) {
      const { path, status } = map.file;
      if (map === home || spokenFor.has(`${record.anchor} ${path}`)) continue;
      const isRenamed = home === undefined && status === 'added';
      const moved = bestPlace(
        record,
        map,
        (span) => isRenamed || map.textAt(span).join('').trim().length >= MIN_DISTINCTIVE_LENGTH,
      );
      if (!moved) continue;
      locations.set(record.id, moved);
      break;
    }
  }
  return locations;
}

/** A place among the finding's old neighbours, else one that `standsAlone` accepts without them. */
function bestPlace(record: FindingRecord, map: CodeMap, standsAlone: (span: Span) => boolean): Location | undefined {
  // A removed line that was put back is still in the hunk, but no longer part of the change.
  const places = map.find(record).filter((span) => record.onContext || span.isChanged);
  const inScope = places.filter((span) => span.scope === record.scope);
  // One of several identical lines is gone and none has this finding's neighbours: this is the one that went.
  const lostATwin = map.find(record).length < (record.twins ?? 1);
  const candidates = inScope.length > 0 || lostATwin ? inScope : places.filter(standsAlone);
  const distance = ({ line }: Span) => Math.abs(line - record.line);
  if (candidates.length === 0) return undefined;
  return { ...candidates.reduce((nearest, next) => (distance(next) < distance(nearest) ? next : nearest)), map };
}

/** Whether a line that the finding cited as evidence is gone. `texts` holds the cited files at the head. */
export function evidenceChanged(record: FindingRecord, texts: ReadonlyMap<string, string>): boolean {
  return (record.evidence ?? []).some(({ path, anchor }) => {
    const lines = texts.get(path)?.split('\n') ?? [];
    return !lines.some((line) => codeDigest(line) === anchor);
  });
}

/** The other files in which a line that the finding cites is still part of the change. */
export function citedInChange(record: FindingRecord, change: ChangeMap): string[] {
  const isThere = ({ path, line, anchor }: NonNullable<FindingRecord['evidence']>[number]) =>
    change
      .at(path)
      ?.find({ line, endLine: line, side: 'RIGHT', anchor })
      .some(({ isChanged }) => isChanged);
  return (record.evidence ?? [])
    .filter((place) => place.path !== record.path && isThere(place))
    .map(({ path }) => path);
}
