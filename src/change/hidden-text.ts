import type { ChangedFile } from '../core/change.js';
import { inMegabytes, LIMITS } from '../core/limits.js';
import { hasBinaryName, hasSourceName } from '../core/path-kind.js';
import { decodeText } from '../core/text.js';
import { type DiffEntry, diffTexts, type Version } from './git/diff.js';
import type { ObjectStore } from './git/store.js';
import { isRegularFile } from './git/tree.js';
import { type HunkReader, OVER_CHANGE_BYTES } from './hunks.js';

/** Source with a stray NUL stays far below this. Real binary data, or UTF-16 without its mark, does not. */
const MAX_NUL_SHARE = 0.1;
const FEW_NULS = 8;
export const BINARY_SOURCE = 'named like source, but holds binary data';

export interface Suspect {
  file: ChangedFile;
  entry: DiffEntry;
}

/**
 * Git calls a file binary for one NUL byte, for being UTF-16 or for its size, and such a file may still run.
 * Gives each of these files its hunks if it is text after all, or says why it stays unread.
 */
export async function revealHiddenText(store: ObjectStore, reader: HunkReader, all: Suspect[]): Promise<void> {
  const suspects = await withinLimits(store, all);
  const ids = suspects.flatMap(({ entry }) => blobsOf(entry));
  const blobs = await store.read(ids);
  const bytesOf = (version?: Version) => (version && blobs.get(version.id)) ?? Buffer.alloc(0);

  const revealed: { file: ChangedFile; texts: [string, string] }[] = [];
  for (const { file, entry } of suspects) {
    const latest = bytesOf(entry.after ?? entry.before);
    if (!hasSourceName(file.path) && !startsLikeText(latest)) continue;
    const [before, after] = [readable(bytesOf(entry.before)), readable(bytesOf(entry.after))];
    if (after === undefined) file.unread = BINARY_SOURCE;
    else if (entry.after || before !== undefined) revealed.push({ file, texts: [before ?? '', after] });
  }
  if (revealed.length === 0) return;

  for (const { file } of revealed) file.kind = 'text';
  const pairs = revealed.map(({ texts }) => texts);
  for await (const [index, patch] of diffTexts(store, pairs)) {
    Object.assign(revealed[index]?.file ?? {}, reader.read(patch));
  }
}

/** The suspects that are worth reading and small enough to read. Marks those that are too large. */
async function withinLimits(store: ObjectStore, all: Suspect[]): Promise<Suspect[]> {
  const suspects = all.filter(({ file }) => !hasBinaryName(file.path));
  const sizes = await store.ensure(suspects.flatMap(({ entry }) => blobsOf(entry)));
  const fitting: Suspect[] = [];
  let bytesLeft: number = LIMITS.changeBytes;
  for (const suspect of suspects) {
    const size = Math.max(...blobsOf(suspect.entry).map((id) => sizes.get(id) ?? 0));
    if (size <= Math.min(LIMITS.fileBytes, bytesLeft)) {
      bytesLeft -= size;
      fitting.push(suspect);
    } else if (suspect.entry.after) {
      const isHuge = size > LIMITS.fileBytes;
      suspect.file.unread = isHuge ? `over the limit of ${inMegabytes(LIMITS.fileBytes)} a file` : OVER_CHANGE_BYTES;
    }
  }
  return fitting;
}

function blobsOf({ before, after }: DiffEntry): string[] {
  return [before, after].flatMap((version) => (version && isRegularFile(version.mode) ? [version.id] : []));
}

/** A `#!` line, a UTF-16 byte order mark, or content that only the file's other version made git call binary. */
function startsLikeText(bytes: Buffer): boolean {
  return ['#!', '\xff\xfe', '\xfe\xff'].includes(bytes.toString('latin1', 0, 2)) || !bytes.includes(0);
}

function readable(bytes: Buffer): string | undefined {
  const text = decodeText(bytes);
  return isMostlyText(text) ? text : undefined;
}

export function isMostlyText(text: string): boolean {
  let nuls = 0;
  for (let at = text.indexOf('\0'); at >= 0; at = text.indexOf('\0', at + 1)) nuls++;
  return nuls <= Math.max(FEW_NULS, text.length * MAX_NUL_SHARE);
}
