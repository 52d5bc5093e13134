import { type ChangedFile, diffLines, pathBefore } from '../../core/change.js';
import { globMatcher, type PathMatcher } from '../../core/globs.js';
import { codeSpan } from '../../markdown/plain.js';
import { isTest } from '../../rules/paths.js';
import { isPython } from '../index/paths.js';
import { WHOLE } from '../modules/module.js';
import { type Hop, Trace } from '../modules/trace.js';
import { isGone, type View } from '../view.js';
import { type Break, nearestChange } from './break.js';

const GITIGNORE = '.gitignore';
const MODULE_ALIAS = /\bsys\.modules\[[^\]]{1,200}\] = /;

export type Fault = Pick<Break, 'file' | 'anchor' | 'subject' | 'title' | 'advice' | 'isCertain'>;

/**
 * Finds the changed file at fault for a reference that is now missing: the last step of its old way that no longer
 * exists. `missing` is the export that is not found now, or undefined when a file is not.
 */
export async function blameMissing(
  view: View,
  oldWay: readonly Hop[],
  missing: string | undefined,
  maySurvive: PathMatcher,
): Promise<Fault | undefined> {
  for (const hop of oldWay.toReversed()) {
    const file = view.changedFrom.get(hop.path);
    if (!file) continue;
    if (hop.name === undefined) {
      if (isGone(file)) return goneFile(file, maySurvive);
    } else if (hop.name === missing) {
      const isLost = isGone(file) || (await new Trace(view.after).exported(file.path, hop.name)).kind === 'missing';
      const isHiddenFromStars = (await view.after.module(file.path))?.starNames?.has(hop.name) === false;
      if (isLost || isHiddenFromStars) return goneExport(file, hop.name, hop.line);
    }
  }
  return undefined;
}

function goneExport(file: ChangedFile, name: string, line: number): Fault {
  const what = name === 'default' || name === WHOLE ? 'The default export' : codeSpan(name);
  return {
    file,
    anchor: nearestChange(file, 'LEFT', line),
    subject: name,
    title: `${what} is no longer ${isPython(file.path) ? 'in this module' : 'exported'} but is still used`,
    advice: 'Update each use, or keep the old name as an alias.',
    isCertain: true,
  };
}

function goneFile(file: ChangedFile, maySurvive: PathMatcher): Fault {
  const path = pathBefore(file);
  const isRenamed = file.status === 'renamed';
  return {
    file,
    anchor: nearestChange(file, isRenamed ? 'RIGHT' : 'LEFT', 1),
    subject: path,
    title: `${codeSpan(path)} is ${isRenamed ? 'renamed' : 'deleted'} but is still imported`,
    advice: isRenamed ? `Import ${codeSpan(file.path)} instead.` : 'Remove each import, or keep the file.',
    isCertain: !maySurvive(path),
  };
}

/** Which removed files may still load: one that enters .gitignore is generated now, and Python can alias a module. */
export function survivorMatcher(files: readonly ChangedFile[]): PathMatcher {
  const addedTo = (file: ChangedFile) => diffLines(file).flatMap(({ kind, text }) => (kind === 'add' ? [text] : []));
  const addsAlias = files.some(
    (file) => isPython(file.path) && !isTest(file.path) && addedTo(file).some((text) => MODULE_ALIAS.test(text)),
  );
  const ignores = files
    .filter(({ path }) => path.endsWith(GITIGNORE))
    .map((file) => ({
      folder: file.path.slice(0, -GITIGNORE.length),
      matches: globMatcher(addedTo(file).filter((text) => /^[^#\s]/.test(text))),
    }));
  return (path) =>
    (addsAlias && isPython(path)) ||
    ignores.some(({ folder, matches }) => path.startsWith(folder) && matches(path.slice(folder.length)));
}

/** A file that moved and left a relative import behind. */
export function strandedImport(file: ChangedFile, specifier: string, line: number): Fault {
  return {
    file,
    anchor: nearestChange(file, 'RIGHT', line),
    subject: specifier,
    title: `${codeSpan(specifier)} cannot be imported from this file's new place`,
    advice: 'Rewrite the import for the new folder.',
    isCertain: true,
  };
}
