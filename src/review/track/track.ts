import { blocks, type Finding, isFindingId } from '../../core/finding.js';
import { checkOf, type Ledger } from '../../core/ledger.js';
import { digest } from '../../core/text.js';
import type { History, TeamMemory } from '../history.js';
import type { ModelReview } from '../model/types.js';
import type { Judged } from '../policy/ignore.js';
import type { FindingRecord } from '../state.js';
import { closed, locateUnreported, whyClosed } from './close.js';
import type { ChangeMap } from './code-map.js';
import { applyDismissals, type Dismissers } from './dismiss.js';
import { type Earlier, evidenceChanged } from './locate.js';
import { matchFindings } from './match.js';
import { type Occurrence, occurrenceOf, placedAt } from './record.js';

/** What one run found, and what it looked at. Silence about a finding means something only where the ledger says so. */
interface Observation {
  diff: ChangeMap;
  ledger: Ledger;
  judged: readonly Pick<Judged, 'kept' | 'silenced'>[];
  model: Pick<ModelReview, 'resolved' | 'evidence'>;
  history: Pick<History, 'dismissals' | 'resolvedThreads'>;
  dismissers: Dismissers;
  memory?: Pick<TeamMemory, 'isMuted'>;
}

export interface Tracked {
  records: FindingRecord[];
  /** This run's full text of a finding, by id. */
  reported: Map<string, Finding>;
  muted: Finding[];
}

/** Carries the earlier findings through one run: each is reported again, carried along, or closed with a reason. */
export function track(records: readonly FindingRecord[], observation: Observation): Tracked {
  const { diff, ledger, judged, model, history } = observation;
  const silenced = new Set(judged.flatMap((each) => each.silenced).map(({ finding }) => finding));
  const occurrences = [...judged.flatMap(({ kept }) => kept), ...silenced].map((each) =>
    occurrenceOf(each, diff, model.evidence),
  );
  const earlier: Earlier[] = records.map((record) => ({ record, homePath: diff.homeOf(record)?.file.path }));
  // A model's finding is matched by its place. The others are searched for only when they were not reported again.
  locateUnreported(
    earlier.filter(({ record }) => record.source === 'model'),
    diff,
    ledger,
  );
  const matches = matchFindings(earlier, occurrences);
  const matched = new Set(matches.values());
  const unreported = earlier.filter((old) => !matched.has(old));
  locateUnreported(
    unreported.filter(({ record }) => record.source !== 'model' && record.status !== 'fixed'),
    diff,
    ledger,
  );

  const tracked: Tracked = {
    records: unreported.map((old) => carry(old, observation)),
    reported: new Map(),
    muted: [],
  };
  const newId = idSource(records);
  for (const occurrence of occurrences) {
    const { finding } = occurrence;
    const old = matches.get(occurrence);
    if (silenced.has(finding)) {
      if (old) tracked.records.push(asSilenced(old.record, occurrence.record));
    } else if (!old && observation.memory?.isMuted(finding)) {
      tracked.muted.push(finding);
    } else {
      const record = old
        ? seenAgain(old, occurrence.record, observation)
        : { ...occurrence.record, id: newId(occurrence) };
      tracked.records.push(record);
      // A restatement that was too mild to lower a blocker does not replace its text either.
      if (record.severity === finding.severity) tracked.reported.set(record.id, finding);
    }
  }
  return { ...tracked, records: applyDismissals(tracked.records, history.dismissals, observation.dismissers) };
}

/** Ids come from the code, so a run that can store nothing (a fork's) gives the same ones every time. */
function idSource(records: readonly FindingRecord[]): (occurrence: Occurrence) => string {
  const taken = new Set(records.map((record) => record.id));
  const attempts = new Map<string, number>();
  return ({ finding, record: { origin, path, rule, anchor, severity, fingerprint } }) => {
    // With the fingerprint, dismissing a blocker by id does not cover a call whose other lines have changed.
    const beyond = blocks(severity) && finding.traits?.spansOtherLines ? [fingerprint] : [];
    const seed = JSON.stringify([origin ?? path, rule, anchor, blocks(severity), ...beyond]);
    for (let attempt = attempts.get(seed) ?? 0; ; attempt++) {
      const id = digest([seed, attempt], 6);
      if (taken.has(id) || !isFindingId(id)) continue;
      taken.add(id);
      attempts.set(seed, attempt);
      return id;
    }
  };
}

function seenAgain({ record: old, location }: Earlier, now: FindingRecord, observation: Observation): FindingRecord {
  const { id, status, openedIn, dismissal, closedBecause } = old;
  const isOpenAgain = status === 'fixed' || closedBecause === 'settings' || hasRelapsed(old);
  if (isOpenAgain) return reopened({ ...now, id }, observation);
  const resolvedBeforeRelapse = (old.resolvedBeforeRelapse && observation.history.resolvedThreads.has(id)) || undefined;
  // A model that calls the same code milder on another day has fixed nothing.
  if (old.source === 'model' && location && blocks(old.severity) && !blocks(now.severity)) {
    return placedAt(old, location.map, location);
  }
  const addedLines = status === 'open' ? now.addedLines : undefined;
  return { ...now, id, status, openedIn, dismissal, closedBecause, resolvedBeforeRelapse, addedLines };
}

function asSilenced(old: FindingRecord, now: FindingRecord): FindingRecord {
  return old.status === 'dismissed'
    ? old
    : closed({ ...now, id: old.id, openedIn: old.openedIn }, { reason: 'silenced' });
}

function hasRelapsed({ status, closedBecause }: FindingRecord): boolean {
  return status === 'open' && closedBecause !== undefined;
}

function reopened(
  { fixedBy, closedBecause, dismissal, ...record }: FindingRecord,
  { diff, history }: Observation,
): FindingRecord {
  // A thread that was resolved over a fix says nothing about the relapse.
  const resolvedBeforeRelapse = history.resolvedThreads.has(record.id) || undefined;
  return { ...record, status: 'open', openedIn: diff.digest, resolvedBeforeRelapse };
}

function carry(old: Earlier, observation: Observation): FindingRecord {
  const { record, location, homePath } = old;
  const { diff, ledger, model } = observation;
  const follow = (each: FindingRecord) => {
    if (location) return placedAt(each, location.map, location);
    return homePath ? { ...each, path: homePath, origin: diff.at(homePath)?.file.oldPath } : each;
  };
  if (record.status === 'dismissed') return follow(record);
  if (record.status === 'fixed') {
    const restedOnCitedCode = record.closedBecause === 'not-reported' && record.fixedBy?.length === 0;
    if (!location) return record;
    return follow(
      restedOnCitedCode && !evidenceChanged(record, model.evidence) ? reopened(record, observation) : record,
    );
  }
  const closing = whyClosed(old, observation);
  if (closing) return closed(follow(record), closing);
  const open = follow(hasRelapsed(record) ? reopened(record, observation) : record);
  const isUnseen = (record.movedUnseen || open.path !== record.path) && !ledger.covers(open.path, checkOf(record));
  return { ...open, movedUnseen: isUnseen || undefined };
}
