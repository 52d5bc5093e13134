import { blocks, type Finding } from '../../core/finding.js';
import { digest } from '../../core/text.js';
import { isFindingId } from '../../pull-request/commands/parse.js';
import type { FindingRecord } from '../state.js';
import type { ChangeMap } from './code-map.js';
import { evidenceChanged, locateAll } from './locate.js';
import { type Earlier, matchFindings } from './match.js';
import { placedAt, sight } from './sighting.js';

/** What one run looked at. Silence about a finding means something only where the run looked. */
export interface Observation {
  change: ChangeMap;
  changeDigest: string;
  findings: readonly Finding[];
  /** Files that the rules could not cover. */
  unscanned: ReadonlySet<string>;
  /** Whether the tool behind this imported rule reported in this run. */
  wasImported(rule: string): boolean;
  /** Files whose present patch the model read in an earlier run. */
  unchanged: ReadonlySet<string>;
  /** Files that the model read in this run. */
  read: ReadonlySet<string>;
  /** Files that the model should have read and did not. */
  unread: ReadonlySet<string>;
  /** The ids that the model declared resolved, each with the patches that it was reading. */
  resolved: ReadonlyMap<string, string[]>;
  /** The head's text of every file that a finding cites as evidence. */
  evidence: ReadonlyMap<string, string>;
  /** The findings whose thread is resolved and will stay so. */
  resolvedThreads: ReadonlySet<string>;
  isMuted(finding: Finding): boolean;
}

export interface Tracked {
  records: FindingRecord[];
  /** This run's full text of a finding, by id. */
  sighted: Map<string, Finding>;
  muted: Finding[];
}

/** Carries the earlier findings through one run: each is seen again, carried along, or fixed. */
export function track(records: readonly FindingRecord[], observation: Observation): Tracked {
  const { change, changeDigest, evidence } = observation;
  // A rule looks at every file in every run, so its findings need no searching.
  const locations = locateAll(
    records.filter(({ source }) => source !== 'rule'),
    change,
    observation.unchanged,
  );
  const earlier = records.map((record) => ({
    record,
    homePath: change.homeOf(record)?.file.path,
    location: locations.get(record.id),
  }));
  const sightings = observation.findings.map((finding) => sight(finding, change, changeDigest, evidence));
  const matches = matchFindings(earlier, sightings);
  const matched = new Set(matches.values());

  const carried = earlier.filter((old) => !matched.has(old)).map((old) => carry(old, observation));
  const tracked: Tracked = { records: carried, sighted: new Map(), muted: [] };
  const newId = idSource(records);
  for (const sighting of sightings) {
    const old = matches.get(sighting);
    if (!old && observation.isMuted(sighting.finding)) {
      tracked.muted.push(sighting.finding);
      continue;
    }
    const record = old
      ? seenAgain(old, sighting.record, observation)
      : { ...sighting.record, id: newId(sighting.record) };
    tracked.records.push(record);
    // A restatement that was too mild to lower a blocker does not replace its text either.
    if (record.severity === sighting.finding.severity) tracked.sighted.set(record.id, sighting.finding);
  }
  return tracked;
}

/** Ids come from the code, so a run that can store nothing (a fork's) gives the same ones every time. */
function idSource(records: readonly FindingRecord[]): (record: FindingRecord) => string {
  const taken = new Set(records.map((record) => record.id));
  const attempts = new Map<string, number>();
  return ({ origin, path, rule, anchor, severity }) => {
    const seed = JSON.stringify([origin ?? path, rule, anchor, blocks(severity)]);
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
  const { id, status, openedIn, dismissal } = old;
  if (status === 'fixed') return reopened({ ...now, id }, observation);
  const resolvedBeforeRelapse = (old.resolvedBeforeRelapse && observation.resolvedThreads.has(id)) || undefined;
  // A model that calls the same code milder on another day has fixed nothing.
  if (old.source === 'model' && location && blocks(old.severity) && !blocks(now.severity)) {
    return placedAt(old, location.map, location);
  }
  return { ...now, id, status, openedIn, dismissal, resolvedBeforeRelapse };
}

function reopened(
  { fixedBy, ...record }: FindingRecord,
  { changeDigest, resolvedThreads }: Observation,
): FindingRecord {
  // A thread that was resolved over a fix says nothing about the relapse.
  const resolvedBeforeRelapse = resolvedThreads.has(record.id) || undefined;
  return { ...record, status: 'open', openedIn: changeDigest, resolvedBeforeRelapse };
}

function carry(old: Earlier, observation: Observation): FindingRecord {
  const { record, location, homePath } = old;
  const followed = homePath
    ? { ...record, path: homePath, origin: observation.change.at(homePath)?.file.oldPath }
    : record;
  const placed = location ? placedAt(record, location.map, location) : followed;
  if (record.status === 'dismissed') return placed;
  if (record.status === 'fixed') {
    // The very patches that the model reported it in are back, whatever the model says of them today.
    const isReverted = record.reportedIn === observation.changeDigest && !evidenceChanged(record, observation.evidence);
    if (isReverted && location) return placedAt(reopened(record, observation), location.map, location);
    return observation.read.has(placed.path)
      ? { ...placed, fixedBy: location && observation.resolved.get(record.id) }
      : placed;
  }
  if (!isFixed(old, observation)) return placed;
  return {
    ...placed,
    status: 'fixed',
    addedLines: undefined,
    fixedBy: location && observation.resolved.get(record.id),
  };
}

function isFixed(old: Earlier, observation: Observation): boolean {
  const { record, homePath, location } = old;
  if (record.source === 'model') return isModelFindingFixed(old, observation);
  if (homePath === undefined && !location) return true;
  if (homePath !== undefined && observation.unscanned.has(homePath)) return false;
  return record.source === 'rule' || observation.wasImported(record.rule);
}

function isModelFindingFixed({ record, location }: Earlier, observation: Observation): boolean {
  const { change, changeDigest, resolved, read, unchanged, evidence } = observation;
  if (resolved.has(record.id) && record.reportedIn !== changeDigest) return true;
  if (location) {
    const isLaidOutAnew = location.map.verbatimAt(location) !== record.verbatim;
    return read.has(location.map.file.path) && (isLaidOutAnew || evidenceChanged(record, evidence));
  }

  const home = change.homeOf(record);
  // A renamed file may also have been edited, so the finding waits until the new files have been read.
  if (!home) return change.all.every(({ file }) => file.status !== 'added' || !observation.unread.has(file.path));
  if (home.file.unread) return false;
  const onlyWentAway = record.side === 'LEFT' || home.addsNothingBeyond(record.addedLines);
  return onlyWentAway || read.has(home.file.path) || unchanged.has(home.file.path);
}
