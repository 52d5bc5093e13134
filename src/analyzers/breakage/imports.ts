import { type ChangedFile, pathBefore } from '../../core/change.js';
import { codeSpan } from '../../core/plain-text.js';
import { WHOLE } from '../../languages/modules/module.js';
import { isPython } from '../../repo/index/paths.js';
import { type Hop, Trace } from '../../repo/modules/trace.js';
import { isGone, type View } from '../../repo/view.js';
import { type Break, nearestChange } from './break.js';

type ImportFault = Pick<Break, 'file' | 'anchor' | 'subject' | 'title' | 'advice' | 'isCertain'>;

/**
 * Finds the changed file at fault for a reference that is now missing: the last step of its old way that no longer
 * exists. `missing` is the export that is not found now, or undefined when a file is not.
 */
export async function blameMissing(
  view: View,
  oldWay: readonly Hop[],
  missing: string | undefined,
): Promise<ImportFault | undefined> {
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

function goneExport(file: ChangedFile, name: string, line: number): ImportFault {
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

function goneFile(view: View, file: ChangedFile): ImportFault {
  const path = pathBefore(file);
  const isRenamed = file.status === 'renamed';
  return {
    file,
    anchor: nearestChange(file, isRenamed ? 'RIGHT' : 'LEFT', 1),
    subject: path,
    title: `${codeSpan(path)} is ${isRenamed ? 'renamed' : 'deleted'} but is still imported`,
    advice: isRenamed ? `Import ${codeSpan(file.path)} instead.` : 'Remove each import, or keep the file.',
    isCertain: !view.maySurvive(path),
  };
}

/** A file that moved and left a relative import behind. */
export function strandedImport(file: ChangedFile, specifier: string, line: number): ImportFault {
  return {
    file,
    anchor: nearestChange(file, 'RIGHT', line),
    subject: specifier,
    title: `${codeSpan(specifier)} cannot be imported from this file's new place`,
    advice: 'Rewrite the import for the new folder.',
    isCertain: true,
  };
}
