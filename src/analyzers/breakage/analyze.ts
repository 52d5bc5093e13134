import { type ChangedFile, pathBefore } from '../../core/change.js';
import type { Analysis, Gap, Row } from '../../core/ledger.js';
import type { Use } from '../../languages/modules/module.js';
import type { Deadline } from '../../repo/deadline.js';
import { TOO_BIG } from '../../repo/index/revision.js';
import { isModule } from '../../repo/modules/systems.js';
import { isGone, type View } from '../../repo/view.js';
import type { Break } from './break.js';
import { findConsumers } from './consumers.js';
import { toFindings } from './findings.js';
import { findOrphans, findRemovals, mayDefineKeys } from './keys.js';
import { findLostMembers } from './members.js';
import { searchMethods } from './methods.js';
import { withoutNativeModules } from './native-modules.js';
import { findTouches, type Touch } from './touched.js';
import { UseChecker } from './uses.js';

const OUT_OF_TIME: Gap = {
  cause: 'limit',
  reason: 'the search for its users ran out of time',
  advice:
    'The search for what the change breaks reached its time limit. Raise context.maxSeconds, or split the change.',
};
const OUT_OF_BOUNDS: Gap = {
  cause: 'limit',
  reason: 'the repository is too large to search',
  advice: `Not every file was searched for uses: ${TOO_BIG}.`,
};
const UNPARSED: Gap = {
  cause: 'limit',
  reason: 'too large to compare with its users',
  advice: 'A file over 1 MB, or one that takes too long to parse, is not compared with its users. Add it to skip.',
};

interface BreakageInput {
  view: View;
  reviewed: readonly ChangedFile[];
  deadline: Deadline;
  isOff(check: string, path: string): boolean;
}

/** Why a search of the repository on a file's behalf is incomplete, if it is. */
type GapOf = (file: ChangedFile) => Gap | undefined;

/** Every place that the reviewed files break, and that deletions and renames without a text to review do. */
export async function analyzeBreakage({ view, reviewed, deadline, isOff }: BreakageInput): Promise<Analysis> {
  const reviewedPaths = new Set(reviewed.map(({ path }) => path));
  const { isReadable } = view.after.revision;
  const files = [...view.changed.values()].filter(
    (file) =>
      reviewedPaths.has(file.path) || (isGone(file) && (isReadable(pathBefore(file)) || file.kind === 'binary')),
  );
  const uses = await checkUses(view, files, deadline);
  const keys = await checkKeys(view, files, deadline);
  const known = new Set(uses.breaks.map(({ subject }) => subject));

  const rowOf = (file: ChangedFile, check: Break['rule'], applies: boolean, gapOf: GapOf): Row => {
    const { path } = file;
    if (isOff(check, path)) return { path, check, result: 'off' };
    const gap = applies && gapOf(file);
    return gap ? { path, check, result: 'missed', gap } : { path, check, result: applies ? 'ran' : 'not-applicable' };
  };
  return {
    findings: toFindings([...uses.breaks, ...keys.breaks.filter(({ subject }) => !known.has(subject))]),
    rows: files.flatMap((file) => {
      const isParsed = isModule(file.path) && isReadable(file.path);
      return [
        // A module can import a file of any kind.
        rowOf(file, 'broken-import', isParsed || isGone(file), uses.gapOf),
        rowOf(file, 'broken-call', isParsed, uses.gapOf),
        rowOf(file, 'orphaned-key', mayDefineKeys(file.path), keys.gapOf),
      ];
    }),
    notes: [],
  };
}

async function checkUses(view: View, files: readonly ChangedFile[], deadline: Deadline) {
  const breaks: Break[] = [];
  /** By path, what is known of the files that have been compared with their earlier selves. */
  const compared = new Map<string, 'touched' | 'untouched' | 'unparsed'>();
  const isInTime = await deadline.finishes(async () => {
    const atFault = new Set(await withoutNativeModules(view, files));
    const { touches, unparsed } = await findTouches(view, [...atFault], deadline);
    for (const { path, status } of files) compared.set(path, status === 'renamed' ? 'touched' : 'untouched');
    for (const { path } of touches) compared.set(path, 'touched');
    for (const { path } of unparsed) compared.set(path, 'unparsed');
    for await (const found of brokenUses(view, files, touches, deadline)) {
      breaks.push(...found.filter(({ file }) => atFault.has(file)));
    }
  });
  const gapOf: GapOf = ({ path, status }) => {
    const state = status === 'added' ? 'untouched' : compared.get(path);
    return state === 'unparsed' ? UNPARSED : state === 'untouched' ? undefined : searchGap(view, isInTime);
  };
  return { breaks, gapOf };
}

/** The breaks in one user after another, so that those found in time are kept. */
async function* brokenUses(view: View, files: readonly ChangedFile[], touches: readonly Touch[], deadline: Deadline) {
  const consumers = await findConsumers(view, touches, deadline);
  const methods = touches.flatMap((touch) => touch.methods);
  const methodNames = new Set(methods.map(({ name }) => name));
  const { unambiguous, callers } = await searchMethods(view, methods, deadline);
  for (const { path, name } of callers) consumers.add(path, [name]);
  for (const { status, path } of files) if (status === 'renamed') consumers.add(path, 'any');
  const paths = [...consumers.keys()].filter(isModule).sort();
  await view.after.revision.read(paths);
  for (const path of paths) {
    deadline.check();
    const names = consumers.get(path) ?? 'any';
    const uses = (await view.after.module(path, 'uses'))?.uses ?? [];
    // Following a use parses the files on its way, so only those that can lead to the change are followed.
    const isRelevant = ({ reference, member }: Use) =>
      names === 'any' ||
      [member, ...(reference?.names ?? [])].some((name = '') => names.has(name) || methodNames.has(name));
    yield await new UseChecker(view, path, unambiguous).check(uses.filter(isRelevant), deadline);
  }
  yield* findLostMembers(view, touches, deadline);
}

async function checkKeys(view: View, files: readonly ChangedFile[], deadline: Deadline) {
  let breaks: Break[] = [];
  let searched = new Set(files.filter(({ removed }) => removed > 0));
  const isInTime = await deadline.finishes(async () => {
    const removals = await findRemovals(view, files, deadline);
    searched = new Set(removals.map(({ file }) => file));
    breaks = await findOrphans(view, removals, deadline);
  });
  const gapOf: GapOf = (file) => (searched.has(file) ? searchGap(view, isInTime) : undefined);
  return { breaks, gapOf };
}

function searchGap(view: View, isInTime: boolean): Gap | undefined {
  if (!isInTime) return OUT_OF_TIME;
  return view.repository.head.isOutOfBounds ? OUT_OF_BOUNDS : undefined;
}
