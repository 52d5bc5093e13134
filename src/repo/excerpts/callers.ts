import { posix } from 'node:path';
import { unique } from '../../core/collections.js';
import { closeness } from '../../core/folders.js';
import { isDistinctive, isInComment, lineBefore, linesOf, mentions, mentionsOf } from '../../core/tokens.js';
import { grammarFor, languageOf } from '../../languages/languages.js';
import { WHOLE } from '../../languages/modules/module.js';
import { isModule } from '../index/paths.js';
import { Trace } from '../modules/trace.js';
import type { View } from '../view.js';
import type { Subject } from './changed-symbols.js';
import { computesWith, highestFirst, testPenalty } from './lead.js';

/** A file that uses a subject. */
export interface Caller {
  path: string;
  /** Most telling first. */
  sites: { line: number; code: string }[];
  score: number;
}

/** How many of the likeliest files are parsed for each subject. */
const FILES_EXAMINED = 12;
const IMPORT_LINE =
  /^\s*(?:import\b|from \S+ import\b|export (?:type )?[{*]|\w+,?$)|\brequire\(['"][^()]*\)(?:\.\w+)?;?$/;

const languageAt = (path: string) => {
  const grammar = grammarFor(path);
  return grammar && languageOf(grammar);
};

/** The other files that use a subject, most likely to break first. `mentioning` are the files that hold its name. */
export async function callersOf(
  view: View,
  subject: Subject,
  mentioning: ReadonlyMap<string, string>,
): Promise<Caller[]> {
  const importers = isModule(subject.path) ? await view.importers() : undefined;
  const direct = importers?.get(subject.path) ?? new Set<string>();
  const indirect = new Set([...direct].flatMap((path) => [...(importers?.get(path) ?? [])]));
  const isDefault = await isDefaultExport(view, subject);
  const texts = new Map([...mentioning, ...(isDefault ? await view.after.revision.read([...direct]) : [])]);

  const candidates = [...texts].flatMap(([path, text]) => {
    if (path === subject.path || languageAt(path) !== languageAt(subject.path)) return [];
    const isNeighbour =
      !importers && (posix.dirname(path) === posix.dirname(subject.path) || mentions(text, packageName(subject.path)));
    const namesOwner = subject.owner !== undefined && mentions(text, subject.owner);
    const link = (direct.has(path) || isNeighbour ? 4 : indirect.has(path) ? 2 : 0) + (namesOwner ? 2 : 0);
    if (link === 0 && !isDistinctive(subject.name)) return [];
    const score = link + closeness(path, subject.path) / 10 - testPenalty(path);
    const computes = [...mentionsOf(subject.name, text)].some((site) =>
      computesWith(lineBefore(site) + subject.name + site.after),
    );
    return [{ path, text, base: score, score: score + (computes ? 3 : 0) }];
  });

  const callers: Caller[] = [];
  for (const { path, text, base } of highestFirst(candidates).slice(0, FILES_EXAMINED)) {
    const lines = linesOf(text);
    const scored = (await usingLines(view, subject, path, text, isDefault))
      .map((line) => ({ line, code: (lines[line - 1] ?? '').slice(0, 300) }))
      .filter(({ code }) => !IMPORT_LINE.test(code))
      .map((site) => ({
        ...site,
        score: computesWith(site.code)
          ? 3
          : Number(lines.slice(site.line, site.line + 3).some((next) => computesWith(next.slice(0, 300)))),
      }));
    const sites = highestFirst(scored);
    if (sites[0]) callers.push({ path, sites, score: base + sites[0].score });
  }
  return highestFirst(callers);
}

/** A Go package goes by its folder, a Java class by its file. */
function packageName(path: string): string {
  return path.endsWith('.go') ? posix.basename(posix.dirname(path)) : posix.parse(path).name;
}

/** Importers give a default export any name that they like. */
async function isDefaultExport(view: View, { path, name }: Subject): Promise<boolean> {
  const module = await view.after.module(path);
  const exported = module?.exports.get('default') ?? module?.exports.get(WHOLE);
  return exported?.kind === 'alias' && exported.names.join() === name;
}

/** The lines that use the subject under any name. None when the name there means something else. */
async function usingLines(
  view: View,
  subject: Subject,
  path: string,
  text: string,
  isDefault: boolean,
): Promise<number[]> {
  const module = await view.after.module(path);
  const names = [subject.name];
  let isShadowed = false;
  for (const [local, binding] of module?.locals ?? []) {
    const isCandidate =
      binding.kind === 'alias' && (binding.names.at(-1) === subject.name || (isDefault && binding.names.length <= 1));
    if (!isCandidate && local !== subject.name) continue;
    const trace = new Trace(view.after);
    const target = await trace.follow(path, { names: [local] });
    const found = target.kind === 'module' ? await trace.exported(target.path, WHOLE) : target;
    const isSubject = found.kind === 'definition' && found.path === subject.path && found.label === subject.name;
    if (isSubject) names.push(local);
    else if (local === subject.name) isShadowed = found.kind === 'definition' && found.path !== subject.path;
  }
  const sites = unique(names).flatMap((name) => [...mentionsOf(name, text)]);
  const isMember = (before: string) => /[.'"]$/.test(before);
  const needsDot = isShadowed || (subject.owner !== undefined && module !== undefined && !isDistinctive(subject.name));
  return unique(
    sites.filter((site) => !isInComment(site) && (!needsDot || isMember(site.before))).map(({ line }) => line),
  );
}
