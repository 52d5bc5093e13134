import { type ChangedFile, diffLines } from '../../core/change.js';
import { globMatcher } from '../../core/globs.js';
import { codeSpan } from '../../markdown/plain.js';
import { isTest } from '../../rules/paths.js';
import { isPython } from '../index/paths.js';
import { WHOLE } from '../modules/module.js';
import { type Hop, Trace } from '../modules/trace.js';
import { isGone, pathBefore, type View } from '../view.js';
import { type Break, nearestChange } from './break.js';

export type Fault = Pick<Break, 'file' | 'anchor' | 'subject' | 'title' | 'advice' | 'isCertain'>;

/**
 * Finds the changed file at fault for a reference that is now missing: the last step of its old way that no longer
 * exists. `missing` is the export that is not found now, or undefined when a file is not.
 */
export async function blameMissing(
  view: View,
  oldWay: readonly Hop[],
  missing: string | undefined,
): Promise<Fault | undefined> {
  for (const hop of oldWay.toReversed()) {
    const file = view.changedFrom.get(hop.path);
    if (!file) continue;
    if (hop.name === undefined) {
      if (isGone(file)) return goneFile(view, file);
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

function goneFile(view: View, file: ChangedFile): Fault {
  const path = pathBefore(file);
  const isRenamed = file.status === 'renamed';
  return {
    file,
    anchor: nearestChange(file, isRenamed ? 'RIGHT' : 'LEFT', 1),
    subject: path,
    title: `${codeSpan(path)} is ${isRenamed ? 'renamed' : 'deleted'} but is still imported`,
    advice: isRenamed ? `Import ${codeSpan(file.path)} instead.` : 'Remove each import, or keep the file.',
    isCertain: !isNewlyIgnored(view, path) && !(isPython(path) && addsModuleAlias(view)),
  };
}

function addsModuleAlias(view: View): boolean {
  const lines = [...view.changed.values()].filter(({ path }) => isPython(path) && !isTest(path)).flatMap(diffLines);
  return lines.some(({ kind, text }) => kind === 'add' && /\bsys\.modules\[[^\]]{1,200}\] = /.test(text));
}

/** A file that leaves git and enters .gitignore is generated from now on. */
function isNewlyIgnored(view: View, path: string): boolean {
  return [...view.changed.values()].some((file) => {
    const folder = file.path.replace(/\.gitignore$/, '');
    if (folder === file.path || !path.startsWith(folder)) return false;
    const patterns = diffLines(file).filter(({ kind, text }) => kind === 'add' && /^[^#\s]/.test(text));
    return globMatcher(patterns.map(({ text }) => text))(path.slice(folder.length));
  });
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
