import type { Config } from '../../config/schema.js';
import { type ChangedFile, diffLines, pathBefore } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import type { Excerpt, IsShown } from '../../core/context.js';
import type { Finding } from '../../core/finding.js';
import { isProse, isTest } from '../../languages/path-kind.js';
import type { Deadline } from '../deadline.js';
import { Layout } from '../layout/layout.js';
import type { View } from '../view.js';
import { type Clue, cluesIn, type Sides } from './clues.js';
import { furtherClues } from './further.js';
import { type Lead, LeadFinder } from './leads.js';
import { oddsOf } from './odds.js';
import { Packer } from './packer.js';
import { passagesOf } from './passages.js';
import { candidatesOf } from './signals.js';

const MAX_CLUES = 200;
const MAX_LEADS = 1100;
/** The shares of `maxBytes` that are filled. The rest is for known breaks. */
const ROOM = { most: 0.355, least: 0.22, perDiffByte: 0.25 };
const MAX_CHANGED_FILES = 100;
/** Above any guess. */
const KNOWN_BREAK = 10_000;

export interface GatherOptions {
  view: View;
  breakage: readonly Finding[];
  budget: Config['context'];
  deadline: Deadline;
  /** By default, the lines of the hunks. */
  isShown?: IsShown;
  /** Of the pull request or the commit. */
  title?: string;
}

interface Found {
  sides: Sides[];
  leads: Lead[];
}

/** The code most likely to decide whether these files' changes are right. `isComplete` is false when time ran out. */
export async function gatherExcerpts(
  paths: readonly string[],
  options: GatherOptions,
): Promise<{ excerpts: Excerpt[]; isComplete: boolean }> {
  const { files, leads, candidates, isShown, isComplete } = await findCandidates(paths, options);
  const packer = new Packer({ limits: options.budget, room: roomFor(files, options.budget), isShown });
  return { excerpts: await packer.pack(passagesOf(leads, oddsOf(candidates))).excerpts(leads), isComplete };
}

/** What there is to choose from: the leads, best first, and the lines around them and in the changed files. */
export async function findCandidates(paths: readonly string[], options: GatherOptions) {
  const files = paths.flatMap((path) => options.view.changed.get(path) ?? []);
  const inHunks = new Map(files.map((file) => [file.path, new Set(diffLines(file).map(({ newLine }) => newLine))]));
  const { title, isShown = (path, line) => inHunks.get(path)?.has(line) ?? false } = options;
  const found: Found = { sides: [], leads: [] };
  const isComplete = await options.deadline.finishes(() => findLeads(files, options, found));
  // To have seen the first line of a function, or the bare call of an edited one, is not to have seen enough.
  const leads = found.leads
    .filter(({ layout, line, kind, clue }) => kind === 'declares' || clue?.edit || !isShown(layout.path, line))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MAX_LEADS);
  const guesses = leads.filter(({ kind }) => kind !== 'breaks');
  return { files, leads, candidates: candidatesOf(found.sides, guesses, { title, isShown }), isShown, isComplete };
}

/** A small diff says least by itself, and leaves most room. */
function roomFor(files: readonly ChangedFile[], { maxBytes }: Config['context']): number {
  const diffBytes = files.flatMap(diffLines).reduce((sum, { text }) => sum + text.length, 0);
  return Math.max(ROOM.least * maxBytes, ROOM.most * maxBytes - ROOM.perDiffByte * diffBytes);
}

/** Adds to what is found as it goes, the cheapest to find first. */
async function findLeads(changed: readonly ChangedFile[], options: GatherOptions, { leads, sides }: Found) {
  const { view, budget, deadline } = options;
  // A test that breaks tells its own story in CI, so tests count only when nothing else changes.
  const hasLiveCode = changed.some(({ path }) => !isTest(path) && !isProse(path));
  const accepts = (path: string) => !isProse(path) && !(hasLiveCode && isTest(path));
  const files = changed.filter(({ path }) => accepts(path)).slice(0, MAX_CHANGED_FILES);
  const finder = new LeadFinder();
  leads.push(...(await knownBreaks(changed, options, finder)));

  const after = await view.after.revision.read(files.map(({ path }) => path));
  const before = await view.before.revision.read(files.map(pathBefore));
  sides.push(
    ...files.map(
      (file): Sides => ({
        file,
        before: new Layout(file.path, before.get(pathBefore(file)) ?? ''),
        after: finder.layout(file.path, after.get(file.path) ?? ''),
      }),
    ),
  );
  const clues = sides.flatMap((each) => {
    deadline.check();
    return cluesIn(each, budget.maxSymbols);
  });

  const follow = async (wanted: Clue[]) => {
    const strongest = strongestOf(wanted);
    const holders = await view.repository.search(unique(strongest.map(({ name }) => name)), { accepts, deadline });
    for (const clue of strongest) {
      deadline.check();
      leads.push(...finder.leadsFor(clue, holders.get(clue.name) ?? new Map()));
    }
  };
  await follow(clues);
  const followed = new Set(clues.filter((clue) => clue.edit).map(({ name }) => name));
  await follow(furtherClues(leads).filter(({ name }) => !followed.has(name)));
}

/** A name that many changed files have is followed from the two in which it counts most. */
function strongestOf(clues: readonly Clue[]): Clue[] {
  const sorted = clues.toSorted((a, b) => Math.max(b.declared, b.used) - Math.max(a.declared, a.used));
  return [...groupBy(sorted, ({ name }) => name).values()].flatMap((alike) => alike.slice(0, 2)).slice(0, MAX_CLUES);
}

async function knownBreaks(files: readonly ChangedFile[], options: GatherOptions, finder: LeadFinder): Promise<Lead[]> {
  const { view, breakage, budget } = options;
  const paths = new Set(files.map(({ path }) => path));
  const places = breakage
    .filter(({ path }) => paths.has(path))
    .flatMap(({ evidence = [], rule, title }) =>
      evidence.slice(0, 2 * budget.maxCallers).map((place) => ({ ...place, rule, title })),
    );
  const texts = await view.after.revision.read(places.map(({ path }) => path));
  return places.map(({ path, line, rule, title }) => {
    const layout = finder.layout(path, texts.get(path) ?? '');
    return { layout, line, kind: 'breaks', name: rule, worth: KNOWN_BREAK, topic: title };
  });
}
