import type { ChangedFile } from '../core/change.js';
import { LIMITS } from '../core/limits.js';
import { decodeText } from '../core/text.js';
import { hasBinaryName, hasSourceName } from '../languages/path-kind.js';
import { type DiffEntry, diffTexts, type Version } from './git/diff.js';
import type { ObjectStore } from './git/store.js';
import { isRegularFile } from './git/tree.js';
import { type HunkReader, noContent } from './hunks.js';
import { OVER_LIMIT, UNREADABLE } from './unread.js';

/** Source with a stray NUL stays far below this. Real binary data, or UTF-16 without its mark, does not. */
const MAX_ODD_SHARE = 0.1;
const FEW = 8;
/** More NULs than this after a shebang are an archive that the script carries, as in a PHAR or a zipapp. */
const MOST_IN_SCRIPT = 64;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells data from text
const NOT_IN_TEXT = /[\0-\x08\x0e-\x1a\ufffd]/g;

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
    const textOf = (version?: Version) => {
      const text = decodeText(bytesOf(version));
      return isText(file.path, text) ? text : undefined;
    };
    const [before, after] = [textOf(entry.before), textOf(entry.after)];
    if (after === undefined)
      Object.assign(file, unreadableAs(file.path, bytesOf(entry.after).toString('latin1', 0, 2)));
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
      suspect.file.unread = size > LIMITS.fileBytes ? OVER_LIMIT.fileBytes : OVER_LIMIT.changeBytes;
    }
  }
  return fitting;
}

function blobsOf({ before, after }: DiffEntry): string[] {
  return [before, after].flatMap((version) => (version && isRegularFile(version.mode) ? [version.id] : []));
}

/** `start` is the file's first characters. */
function isSource(path: string, start: string): boolean {
  return hasSourceName(path) || start.startsWith('#!');
}

/** Source may be in any encoding, so only NULs count against it. Any other file has to read as text throughout. */
export function isText(path: string, text: string): boolean {
  if (!text.includes('\0')) return true;
  const odd = text.length - text.replace(isSource(path, text) ? /\0/g : NOT_IN_TEXT, '').length;
  if (odd > MOST_IN_SCRIPT && text.startsWith('#!')) return false;
  return odd <= Math.max(isSource(path, text) ? FEW : 1, text.length * MAX_ODD_SHARE);
}

/** What is known of a file that is not text. */
export function unreadableAs(path: string, start = ''): Omit<ChangedFile, 'path' | 'status'> {
  return { kind: 'binary', ...noContent(), ...(isSource(path, start) && { unread: UNREADABLE.binary }) };
}
