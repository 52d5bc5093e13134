import { type ChangedFile, pathBefore } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { isModule } from '../../repo/index/paths.js';
import { isGone, type View } from '../../repo/view.js';
import type { Break } from './break.js';
import { findConsumers } from './consumers.js';
import { findOrphans } from './keys.js';
import { searchMethods } from './methods.js';
import { findTouches } from './touched.js';
import { UseChecker } from './uses.js';

/** Every place that the reviewed files break, and that deletions and renames without a text to review do. */
export async function findBreaks(view: View, reviewed: readonly ChangedFile[]): Promise<Break[]> {
  const reviewedPaths = new Set(reviewed.map(({ path }) => path));
  const { isReadable } = view.after.revision;
  // The reviewed files may have been redacted, so the originals are used.
  const files = [...view.changed.values()].filter(
    (file) =>
      reviewedPaths.has(file.path) || (isGone(file) && (isReadable(pathBefore(file)) || file.kind === 'binary')),
  );
  const atFault = new Set(files);
  const broken = (await findBrokenUses(view, files)).filter(({ file }) => atFault.has(file));
  const known = new Set(broken.map(({ subject }) => subject));
  const orphans = await findOrphans(view, files);
  return [...broken, ...orphans.filter(({ subject }) => !known.has(subject))];
}

async function findBrokenUses(view: View, files: readonly ChangedFile[]): Promise<Break[]> {
  const touches = await findTouches(view, files);
  const consumers = await findConsumers(view, touches);
  const { unambiguous, callers } = await searchMethods(
    view,
    touches.flatMap(({ methods }) => methods),
  );
  const moved = files.filter(({ status, path }) => status === 'renamed' && isModule(path)).map(({ path }) => path);
  const paths = unique([...consumers, ...callers, ...moved]).sort();
  await view.after.revision.read(paths);

  const breaks: Break[][] = [];
  for (const path of paths) {
    const module = await view.after.module(path);
    if (module) breaks.push(await new UseChecker(view, path, module, unambiguous).check());
  }
  return breaks.flat();
}
