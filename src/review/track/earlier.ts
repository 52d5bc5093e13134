import type { ChangedFile } from '../../core/change.js';
import { digest } from '../../core/text.js';
import type { History } from '../history.js';
import type { FindingRecord, State } from '../state.js';
import { ChangeMap } from './code-map.js';
import { applyDismissals, type Dismissers } from './dismiss.js';
import { locateAll } from './locate.js';

/** The state has little room. New files beyond these count as new in every run. */
const MAX_SKIPPED_KEYS = 500;

/**
 * The findings before this run, from each reading of the history in turn: whatever the run began with stays, even if
 * the summary was deleted meanwhile. A command is applied first, since it is about the finding that its author saw.
 */
export function earlierFindings(
  readings: readonly History[],
  diff: ChangeMap,
  dismissers: Dismissers,
): FindingRecord[] {
  const byId = new Map(readings.flatMap(({ state }) => state.findings).map((record) => [record.id, record]));
  const commanded = readings.at(-1)?.dismissals.filter(({ how }) => how === 'command') ?? [];
  return withRelapses(applyDismissals([...byId.values()], commanded, dismissers), diff);
}

/**
 * A model need not say a thing twice, so its fixed finding is open again once the code is back as it was, or the fix is
 * gone. Until this run has judged it, such a record keeps the reason for which it had been closed.
 */
function withRelapses(records: FindingRecord[], diff: ChangeMap): FindingRecord[] {
  // The open ones are located too, since a copy of the code that has a finding of its own is no relapse.
  const claims = records.filter(({ source }) => source === 'model');
  const locations = locateAll(claims, diff, () => true);
  const isBack = (record: FindingRecord) => {
    const location = locations.get(record.id);
    if (!location || record.status !== 'fixed') return false;
    const { fixedBy, closedBecause } = record;
    // Cited code can lie outside the change, so its return is noticed later, when it has been read.
    if (fixedBy?.length === 0 && record.evidence?.length) return false;
    if (record.reportedIn === diff.digest) return true;
    if (closedBecause === 'fixed-elsewhere') return !fixedBy?.every((key) => diff.changedLineKeys().has(key));
    const isAsItWas = location.scope === record.scope && location.map.isLaidOutAs(location, record);
    return isAsItWas && fixedBy === undefined;
  };
  return records.map((record) =>
    isBack(record) ? { ...record, status: 'open', closedBecause: record.closedBecause ?? 'not-reported' } : record,
  );
}

/**
 * The files that hold an open finding, under whatever name they now have. Those whose finding is fixed count too, so
 * that the run which fixes it and the next one select the same files. Code that was moved and edited at once cannot be
 * followed, so any new file may hold it, except those that the last run already skipped.
 */
export function pathsWithOpenFindings({ findings, skippedNew = '' }: State, files: readonly ChangedFile[]): string[] {
  const diff = new ChangeMap(files, { isTracked: false });
  const records = findings.filter(({ status }) => status !== 'dismissed');
  const strayed = records.filter((record) => record.status === 'open' && diff.hasLostHome(record));
  const locations = locateAll(strayed, diff, () => true);
  const homes = records.map(
    (record) => (locations.get(record.id)?.map ?? diff.homeOf(record))?.file.path ?? record.path,
  );
  if (strayed.every(({ id }) => locations.has(id))) return homes;
  const skippedBefore = new Set(skippedNew.split(' '));
  return [...homes, ...newPaths(files).filter((path) => !skippedBefore.has(pathKey(path)))];
}

/** What the state keeps of the skipped files. It is needed only while a finding is open. */
export function skippedNewKeys(records: readonly FindingRecord[], skipped: readonly ChangedFile[]): string | undefined {
  if (!records.some(({ status }) => status === 'open')) return undefined;
  return newPaths(skipped).slice(0, MAX_SKIPPED_KEYS).map(pathKey).join(' ') || undefined;
}

function newPaths(files: readonly ChangedFile[]): string[] {
  return files.filter(({ status, kind }) => status === 'added' && kind === 'text').map(({ path }) => path);
}

const pathKey = (path: string) => digest(path, 5);
