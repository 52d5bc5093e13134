import { posix } from 'node:path';
import { type ChangedFile, pathBefore } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { foldersAbove } from '../../core/folders.js';
import { isProse } from '../../languages/path-kind.js';
import { nativeModulesIn } from '../../languages/python/modules/native.js';
import { isPython } from '../../repo/index/paths.js';
import { isGone, type View } from '../../repo/view.js';

/** The files without the Python modules that are gone because the head builds them from Rust, C or C++. */
export async function withoutNativeModules(view: View, files: readonly ChangedFile[]): Promise<ChangedFile[]> {
  const { blobs } = view.after.revision;
  const namesOf = (file: ChangedFile) => {
    const path = pathBefore(file);
    if (!isGone(file) || !isPython(path)) return [];
    // One extension can replace a whole package.
    const packages = foldersAbove(path).filter((folder) => !blobs.has(posix.join(folder, '__init__.py')));
    const replaced = packages.filter((folder) => view.changedFrom.has(posix.join(folder, '__init__.py')));
    return [path, ...replaced].map((each) => posix.parse(each).name).filter((name) => name !== '__init__');
  };
  const tokens = unique(files.flatMap(namesOf)).flatMap((name) => [name, `PyInit_${name}`]);
  const holders = await view.repository.search(tokens, { accepts: (path) => !isProse(path) });
  const texts = unique([...holders.values()].flatMap((byPath) => [...byPath.values()]));
  const built = new Set(texts.flatMap(nativeModulesIn));
  return files.filter((file) => !namesOf(file).some((name) => built.has(name)));
}
