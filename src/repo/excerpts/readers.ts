import { addedTexts, type ChangedFile, pathBefore } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import { closeness } from '../../core/folders.js';
import { isProse } from '../../core/path-kind.js';
import { isDistinctive, lineBefore, mentions } from '../../core/tokens.js';
import { KEY_KINDS } from '../keys/kinds.js';
import { isQuoted, type KeySite, removedSites, sitesOf } from '../keys/sites.js';
import type { View } from '../view.js';
import { computesWith, highestFirst, type LeadGroup, testPenalty } from './lead.js';

const MAX_KEYS = 200;
const KEYS_SHOWN = 8;
const SITES_PER_READER = 2;
/** A word in more files than this is vocabulary, unless the line defines it as a key. */
const COMMON = 25;

interface ChangedKey {
  site: KeySite;
  /** The added lines no longer have it. Otherwise its value changed. */
  isGone: boolean;
  isDefinition: boolean;
}

/** For each key or string on a removed line, the files that still read it. The likeliest to break come first. */
export async function keyReaders(
  view: View,
  files: readonly ChangedFile[],
  maxReaders: number,
): Promise<LeadGroup[][]> {
  const edited = files.filter(({ path, removed }) => removed > 0 && !isProse(path));
  const texts = await view.before.revision.read(edited.map(pathBefore));
  const weightOf = ({ site, isGone, isDefinition }: ChangedKey) =>
    Number(isGone) * 4 + Number(isDefinition) * 4 + Number(isDistinctive(site.key)) * 2 - testPenalty(site.path);
  const all = edited.flatMap((file) => changedKeys(file, texts.get(pathBefore(file))));
  const keys = highestFirst(all.map((key) => ({ ...key, score: weightOf(key) }))).slice(0, MAX_KEYS);
  const mentioning = await view.repository.search(unique(keys.map(({ site }) => site.key)));

  const found = keys.flatMap((key) => {
    const holders = [...(mentioning.get(key.site.key) ?? [])].filter(([path]) => !isProse(path));
    if (holders.length > COMMON && !key.isDefinition) return [];
    const readers = readersOf(key, new Map(holders)).slice(0, maxReaders);
    return readers[0] ? [{ readers, score: key.score + readers[0].score - holders.length / COMMON }] : [];
  });
  return highestFirst(found)
    .slice(0, KEYS_SHOWN)
    .map(({ readers }) => readers.map(({ leads }) => leads));
}

function changedKeys(file: ChangedFile, textBefore: string | undefined): ChangedKey[] {
  const added = addedTexts(file).join('\n');
  const byKey = groupBy(removedSites(file, textBefore), ({ key }) => key);
  return [...byKey.values()].slice(0, MAX_KEYS).flatMap((sites) => {
    const definition = sites.find((site) => KEY_KINDS.some((kind) => kind.defines(site)));
    const site = definition ?? sites.find((each) => isQuoted(each) || isProperty(each));
    if (!site || /\b(?:from|import|require\()\s?['"]$/.test(site.before)) return [];
    const isGone = !mentions(added, site.key);
    const isTelling = definition !== undefined || isDistinctive(site.key) || (isGone && isQuoted(site));
    return isTelling ? [{ site, isGone, isDefinition: definition !== undefined }] : [];
  });
}

/** A key of an object or a field, as opposed to a local variable. */
function isProperty(site: KeySite): boolean {
  return (
    !site.isCode || /^\??:/.test(site.after) || /\b(?:self|this)\.$/.test(site.before) || /^[A-Z0-9_]+$/.test(site.key)
  );
}

function readersOf({ site: removed, isGone }: ChangedKey, holders: ReadonlyMap<string, string>) {
  const sites = sitesOf(removed.key, holders).filter(({ path }) => path !== removed.path);
  const relying = new Set(
    KEY_KINDS.filter((kind) => kind.defines(removed)).flatMap((kind) => kind.orphans(removed, sites)),
  );
  const why = isGone
    ? `still uses ${removed.key}, which the change removes`
    : `uses ${removed.key}, whose line changed`;
  const scored = sites.flatMap((site) => {
    const isRead = isQuoted(site) || (/\.$/.test(site.before) && !site.after.startsWith('('));
    if (!relying.has(site) && !isRead && !isDistinctive(site.key)) return [];
    const code = lineBefore(site) + site.key + site.after.split('\n', 1).join('');
    const score = Number(relying.has(site)) * 5 + Number(isRead) * 2 + Number(site.isCode) + Number(computesWith(code));
    return [{ ...site, score: score + closeness(site.path, removed.path) / 10 - testPenalty(site.path) }];
  });
  return [...groupBy(highestFirst(scored), ({ path }) => path).values()].map((inFile) => ({
    score: inFile[0]?.score ?? 0,
    leads: inFile.slice(0, SITES_PER_READER).map(({ path, line }) => ({ path, line, why })),
  }));
}
