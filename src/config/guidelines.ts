import { posix } from 'node:path';
import type { Tree } from '../core/change.js';
import { unique } from '../core/collections.js';
import { foldersAbove } from '../core/folders.js';
import { globMatcher, type PathMatcher } from '../core/globs.js';
import { LIMITS } from '../core/limits.js';
import { readFrontMatter } from './front-matter.js';
import type { Config } from './schema.js';

const IMPORT_DEPTH = 5;
const MOST_IMPORTS = 100;
const IMPORT = /(?<=^|[\s(])@((?:\.{0,2}\/)*[\w.][\w./-]*\w)/gm;
const CODE = /^(```|~~~)[\s\S]*?^\1|`[^`\n]*`/gm;

/** One of the team's `policyFiles`, or a file that one imports. */
export interface Guideline {
  path: string;
  /** It holds beneath this folder, given with its final slash. Empty for the whole repository. */
  folder: string;
  /** The patterns that its front matter names, which narrow it further. */
  globs?: string[];
  /** Whole, and not yet redacted. */
  text: string;
}

export function governs({ folder, globs }: Guideline): PathMatcher {
  const matches = globs && globMatcher(globs);
  return (path) => path.startsWith(folder) && (!matches || matches(path) || matches(path.slice(folder.length)));
}

/**
 * The guidelines that may bear on these paths, or without paths all of them, the most specific first. `paths` in the
 * result is every file that could add to them.
 */
export async function loadGuidelines(
  trusted: Tree,
  { policyFiles }: Pick<Config, 'policyFiles'>,
  governed?: readonly string[],
) {
  const places = await placesOf(trusted, policyFiles, governed);
  const texts = await trusted.read(unique(places.map(({ path }) => path)), LIMITS.configBytes);
  const named = places.flatMap(({ path, folder }): Guideline[] => {
    const { globs, body } = readFrontMatter(path, (texts.get(path) ?? '').replaceAll('\r\n', '\n'));
    return body && globs?.length !== 0 ? [{ path, folder, globs, text: body }] : [];
  });

  const guidelines = governed ? named.filter((guideline) => governed.some(governs(guideline))) : named;
  const paths = new Set(texts.keys());
  const keyOf = ({ path, folder, globs }: Omit<Guideline, 'text'>) => JSON.stringify([path, folder, globs]);
  const seen = new Set(guidelines.map(keyOf));
  for (let depth = 0, level = [...guidelines]; depth < IMPORT_DEPTH && level.length > 0; depth++) {
    const wanted = level.flatMap((parent) => importsOf(parent).map((candidates) => ({ parent, candidates })));
    if (wanted.length === 0) break;
    const imported = await trusted.read(unique(wanted.flatMap(({ candidates }) => candidates)), LIMITS.configBytes);
    level = [];
    for (const { parent, candidates } of wanted) {
      for (const candidate of candidates) paths.add(candidate);
      const path = candidates.find((candidate) => imported.has(candidate)) ?? '';
      const guideline = { ...parent, path, text: (imported.get(path) ?? '').replaceAll('\r\n', '\n').trim() };
      if (!guideline.text || guideline.text.includes('\0') || seen.has(keyOf(guideline))) continue;
      seen.add(keyOf(guideline));
      level.push(guideline);
    }
    guidelines.push(...level);
  }
  const specificity = ({ folder, globs }: Guideline) => folder.split('/').length + (globs ? 1.5 : 0);
  return { guidelines: guidelines.sort((a, b) => specificity(b) - specificity(a)), paths: [...paths] };
}

/** A bare name is looked for in every folder, and holds there. Listing the repository is spared where that is all. */
async function placesOf(trusted: Tree, entries: readonly string[], governed?: readonly string[]) {
  const isBareName = (entry: string) => !/[/*?[{!]/.test(entry);
  const withSlash = (folder: string) => (folder === '.' ? '' : `${folder}/`);
  const folders = unique(['.', ...(governed ?? []).flatMap(foldersAbove)])
    .sort()
    .map(withSlash);
  const listed = governed && entries.every(isBareName) ? [] : (await trusted.list()).map(({ path }) => path).sort();
  const exclusions = entries.filter((entry) => entry.startsWith('!'));
  const isExcluded = globMatcher(exclusions.map((entry) => entry.slice(1)));
  const places = entries
    .filter((entry) => !exclusions.includes(entry))
    .flatMap((entry) => {
      if (governed && isBareName(entry)) return folders.map((folder) => ({ path: folder + entry, folder }));
      const exact = /[*?[{]/.test(entry) || isBareName(entry) ? [] : [posix.join('.', entry)];
      // A file that may stand in any folder is about that folder. One in a fixed place is about the whole repository.
      const isOnePerFolder =
        !entry.includes('/') || (/[*?]/.test(posix.dirname(entry)) && !/[*?]/.test(posix.basename(entry)));
      return unique([...exact, ...listed.filter(globMatcher([entry]))]).map((path) => {
        const aboveToolFolder = /^((?:.*\/)?)\.(?:cursor|claude|github)\//.exec(path)?.[1];
        return { path, folder: aboveToolFolder ?? (isOnePerFolder ? withSlash(posix.dirname(path)) : '') };
      });
    });
  return [...new Map(places.filter(({ path }) => !isExcluded(path)).map((place) => [place.path, place])).values()];
}

/** For each `@path` outside code, where it may lead: beside the file, else from the root. It never leaves the repository. */
function importsOf({ path, text }: Guideline): string[][] {
  const written = unique(Array.from(text.replace(CODE, ' ').matchAll(IMPORT), ([, target = '']) => target));
  return written
    .filter((target) => !target.startsWith('/'))
    .slice(0, MOST_IMPORTS)
    .map((target) => unique([posix.join(posix.dirname(path), target), posix.normalize(target)]))
    .map((candidates) => candidates.filter((candidate) => !candidate.startsWith('..')));
}
