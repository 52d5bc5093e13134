import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../core/limits.js';
import { unquotePath } from './quoting.js';
import type { ObjectStore } from './store.js';

const FILE_HEADER = Buffer.from('\ndiff --git ');
const PATCH_OPTIONS = ['--patch', '--unified=3', '--no-ext-diff', '--no-textconv'];
/** Git compares every deleted file with every added one, so past this many of each it finds only the obvious renames. */
const RENAME_CANDIDATES = 2000;
export const SUBMODULE_MODE = '160000';
const SYMLINK_MODE = '120000';

export interface Version {
  path: string;
  mode: string;
  id: string;
}

/** One changed path. An added file has no `before`, a deleted one no `after`. */
export interface DiffEntry {
  before?: Version;
  after?: Version;
}

/** The blobs that `diffTrees` will read. Finding them reads none. */
export async function changedBlobs(store: ObjectStore, from: string, to: string): Promise<string[]> {
  const entries = parseListing(await store.git.text(['diff-tree', '-r', '--no-renames', from, to]));
  const versions = entries.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  return versions.filter((version) => version.mode !== SUBMODULE_MODE).map((version) => version.id);
}

/** Each changed file with its patch, one at a time, so that the whole diff is never in memory. */
export async function* diffTrees(
  store: ObjectStore,
  from: string,
  to: string,
  paths: readonly string[] = [],
): AsyncGenerator<[DiffEntry, Buffer]> {
  const git = store.git.withConfig([['core.bigFileThreshold', String(LIMITS.fileBytes)]]);
  const renames = ['--find-renames', `-l${RENAME_CANDIDATES}`];
  const only = paths.map((path) => `:(literal)${path}`);
  const sections = splitAtFiles(
    git.stream(['diff-tree', '-r', '--raw', ...renames, ...PATCH_OPTIONS, from, to, '--', ...only]),
  );
  const nextSection = async () => {
    const section = await sections.next();
    if (section.done) throw new Error('git listed more files than it printed patches for');
    return section.value;
  };
  // The listing comes first, and gives names and modes without the ambiguity of a patch's header.
  for (const entry of parseListing((await nextSection()).toString())) {
    const patch = await nextSection();
    // Git prints a change of type, such as from a symlink to a file, as a deletion and an addition.
    yield [entry, changesType(entry) ? Buffer.concat([patch, await nextSection()]) : patch];
  }
  if (!(await sections.next()).done) throw new Error('git printed more patches than it listed files');
}

/** The patch of each pair of texts that differ, by its place in the list. NUL characters count as text. */
export async function* diffTexts(store: ObjectStore, pairs: [string, string][]): AsyncGenerator<[number, Buffer]> {
  const writeTree = async (side: 0 | 1) => {
    const folder = store.scratch.newFolder();
    for (const [index, pair] of pairs.entries()) writeFileSync(join(folder, String(index)), pair[side]);
    const git = store.git.withEnv({ GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${folder}.index` });
    await git.text(['add', '--all']);
    return git.text(['write-tree']);
  };
  const trees = await Promise.all([writeTree(0), writeTree(1)]);
  for await (const patch of splitAtFiles(store.git.stream(['diff-tree', '--text', ...PATCH_OPTIONS, ...trees]))) {
    const index = patch.toString('latin1', 0, 40).match(/^diff --git a\/(\d+)/)?.[1];
    if (index) yield [Number(index), patch];
  }
}

function changesType({ before, after }: DiffEntry): boolean {
  return before !== undefined && after !== undefined && before.mode.slice(0, 3) !== after.mode.slice(0, 3);
}

/** Reads lines of the form `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS<tab>PATH[<tab>NEW_PATH]`. */
export function parseListing(listing: string): DiffEntry[] {
  const lines = listing.split('\n').filter((line) => line.startsWith(':'));
  return lines.map((line) => {
    const [fields = '', oldPath = '', newPath = oldPath] = line.slice(1).split('\t');
    const [oldMode = '', newMode = '', oldId = '', newId = '', status] = fields.split(' ');
    return {
      before: status === 'A' ? undefined : { path: unquotePath(oldPath), mode: oldMode, id: oldId },
      after: status === 'D' ? undefined : { path: unquotePath(newPath), mode: newMode, id: newId },
    };
  });
}

/** Cuts before each file's header. No line of content can look like one, since each has a prefix. */
async function* splitAtFiles(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  let parts: Buffer[] = [];
  let undecided: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    let rest = Buffer.concat([undecided, chunk]);
    for (let at = rest.indexOf(FILE_HEADER); at >= 0; at = rest.indexOf(FILE_HEADER)) {
      yield Buffer.concat([...parts, rest.subarray(0, at + 1)]);
      parts = [];
      rest = rest.subarray(at + 1);
    }
    // A header can straddle two chunks.
    const decided = Math.max(0, rest.length - FILE_HEADER.length);
    parts.push(rest.subarray(0, decided));
    undecided = rest.subarray(decided);
  }
  yield Buffer.concat([...parts, undecided]);
}

export function kindOfMode(mode: string | undefined): 'symlink' | 'submodule' | 'text' {
  if (mode === SYMLINK_MODE) return 'symlink';
  return mode === SUBMODULE_MODE ? 'submodule' : 'text';
}
