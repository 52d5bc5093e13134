import type { Tree, TreeEntry } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import type { ObjectStore } from './store.js';

/**
 * The files of a commit or tree object. Nothing runs until it is asked for, and reading only `known` paths, whose blob
 * ids the caller has, does not list a large repository.
 */
export function storedTree(store: ObjectStore, revision: string, known?: ReadonlyMap<string, string>): Tree {
  let listing: Promise<Map<string, string>> | undefined;
  const blobsByPath = () => {
    listing ??= listBlobs(store, revision);
    return listing;
  };
  return {
    list: async () => [...(await blobsByPath())].map(([path, blob]) => ({ path, blob })),
    async read(paths, maxBytes = LIMITS.changeBytes) {
      const texts = new Map<string, string>();
      if (paths.length === 0) return texts;
      const blobs = known && paths.every((path) => known.has(path)) ? known : await blobsByPath();
      const entries = paths.flatMap((path): TreeEntry[] => {
        const blob = blobs.get(path);
        return blob ? [{ path, blob }] : [];
      });
      const ids = entries.map((entry) => entry.blob);
      const contents = await store.read(ids, maxBytes);
      for (const { path, blob } of entries) {
        const content = contents.get(blob);
        if (content) texts.set(path, decodeText(content));
      }
      return texts;
    },
  };
}

async function listBlobs(store: ObjectStore, revision: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  for (const record of await store.git.records(['ls-tree', '-r', '-z', revision])) {
    const tab = record.indexOf('\t');
    const [mode = '', , blob = ''] = record.slice(0, tab).split(' ');
    if (isRegularFile(mode)) blobs.set(record.slice(tab + 1), blob);
  }
  return blobs;
}

export function isRegularFile(mode: string): boolean {
  return mode.startsWith('100');
}
