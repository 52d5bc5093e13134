import type { FindingRecord } from '../state/state.js';
import { type ChangeMap, type CodeMap, codeDigest, type Span } from './code-map.js';

export interface Location extends Span {
  map: CodeMap;
}

/**
 * Where an earlier finding's code stands now, or undefined when it was changed or removed. Code that left its file is
 * looked for in the others, except those in `unchanged`: whatever stands there stood there before.
 */
export function locate(record: FindingRecord, change: ChangeMap, unchanged: ReadonlySet<string>): Location | undefined {
  const home = change.homeOf(record);
  const atHome = home && bestPlace(record, home, false);
  if (atHome) return atHome;
  for (const map of change.all) {
    if (map === home || unchanged.has(map.file.path)) continue;
    // While the old file is still there, a common line elsewhere is only the same code among the same neighbours.
    const moved = bestPlace(record, map, home !== undefined && map.file.status !== 'added');
    if (moved) return moved;
  }
  return undefined;
}

function bestPlace(record: FindingRecord, map: CodeMap, needsScope: boolean): Location | undefined {
  const places = map.find(record);
  const inScope = places.filter((span) => map.scopeAt(span) === record.scope);
  // One of several identical lines is gone and none has this finding's neighbours: this is the one that went.
  const lostATwin = places.length < (record.twins ?? 1);
  const candidates = inScope.length > 0 || needsScope || lostATwin ? inScope : places;
  const [nearest] = candidates.toSorted((a, b) => Math.abs(a.line - record.line) - Math.abs(b.line - record.line));
  return nearest && { ...nearest, map };
}

/** Whether a line that the finding cited as evidence is gone. `texts` holds the cited files at the head. */
export function evidenceChanged(record: FindingRecord, texts: ReadonlyMap<string, string>): boolean {
  return (record.evidence ?? []).some(({ path, anchor }) => {
    const lines = texts.get(path)?.split('\n') ?? [];
    return !lines.some((line) => codeDigest(line) === anchor);
  });
}
