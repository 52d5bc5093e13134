import { groupBy } from '../../core/collections.js';
import { SECRET_IN_HISTORY } from '../../core/finding.js';
import { checkOf, type Ledger, MODEL_CHECK } from '../../core/ledger.js';
import type { ClosingReason } from '../../core/report.js';
import type { ModelReview } from '../model/types.js';
import type { FindingRecord } from '../state.js';
import type { ChangeMap } from './code-map.js';
import { citedInChange, type Earlier, evidenceChanged, locateAll } from './locate.js';

const EXEMPTED = { by: 'the config', note: "The base branch's settings no longer apply this check to this file." };

interface Closing {
  reason: Exclude<ClosingReason, 'dismissed'>;
  /** Set when the finding's own code still stands: the keys of the lines that fix it, where those are known. */
  fixedBy?: string[];
}

interface Grounds {
  diff: ChangeMap;
  ledger: Ledger;
  model: Pick<ModelReview, 'resolved' | 'evidence'>;
}

/** Finds where each finding's code stands now, in its own file or in one that its check has not settled. */
export function locateUnreported(earlier: readonly Earlier[], diff: ChangeMap, ledger: Ledger): void {
  for (const [check, group] of groupBy(earlier, ({ record }) => checkOf(record))) {
    // A rule that ran would have reported the code. A model is free to say nothing.
    const settled = check === MODEL_CHECK ? 'cached' : 'ran';
    const records = group.map(({ record }) => record);
    const locations = locateAll(records, diff, (path) => ledger.resultOf(path, check) !== settled);
    for (const old of group) old.location = locations.get(old.record.id);
  }
}

/** Why an open finding that was not reported again is closed. Without a reason it stays open. */
export function whyClosed({ record, location, homePath }: Earlier, grounds: Grounds): Closing | undefined {
  const { diff, ledger, model } = grounds;
  const check = checkOf(record);
  const path = location?.map.file.path ?? homePath;
  // A file that moves to an exempt path has chosen its own exemption.
  if (path === record.path && !record.movedUnseen && ledger.resultOf(path, check) === 'off')
    return { reason: 'settings' };
  if (record.rule === SECRET_IN_HISTORY) {
    return ledger.rows.some((row) => row.check === SECRET_IN_HISTORY) ? undefined : { reason: 'code-gone' };
  }
  const fixedBy = model.resolved.get(record.id);
  if (fixedBy) return location ? { reason: 'fixed-elsewhere', fixedBy } : { reason: 'not-reported' };

  if (record.source === 'model') {
    const wasRead = (each: string) => ledger.resultOf(each, check) === 'ran';
    if (location) {
      if (!wasRead(location.map.file.path)) return undefined;
      if (!location.map.isLaidOutAs(location, record)) return { reason: 'not-reported' };
      return evidenceChanged(record, model.evidence) ? { reason: 'not-reported', fixedBy: [] } : undefined;
    }
    if (!citedInChange(record, diff).every((each) => wasRead(each) || ledger.resultOf(each, check) !== 'missed'))
      return undefined;
  }
  if (path !== undefined && ledger.covers(path, check)) return { reason: 'not-reported' };
  return !location && isGone(record, grounds) ? { reason: 'code-gone' } : undefined;
}

/** Whether code that is no longer found was taken out. Code that was edited needs its check. */
function isGone(record: FindingRecord, { diff, ledger }: Grounds): boolean {
  const home = diff.homeOf(record);
  // A file that left the change may have been renamed and edited, so the finding waits until new files have been read.
  if (!home || diff.hasLostHome(record))
    return diff.all.every(
      ({ file }) => file.status !== 'added' || ledger.resultOf(file.path, checkOf(record)) !== 'missed',
    );
  const { unread, kind } = home.file;
  if (unread || kind !== 'text') return false;
  return record.side === 'LEFT' || home.addsNothingBeyond(record.addedLines);
}

export function closed(record: FindingRecord, { reason, fixedBy }: Closing): FindingRecord {
  const rest = {
    ...record,
    closedBecause: reason,
    fixedBy: reason === 'silenced' ? [] : fixedBy,
    addedLines: undefined,
  };
  return reason === 'settings' ? { ...rest, status: 'dismissed', dismissal: EXEMPTED } : { ...rest, status: 'fixed' };
}
