import type { Tree } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import type { PathMatcher } from '../../core/globs.js';
import { grammarFor } from '../../languages/languages.js';

const MB = 1024 * 1024;

/** Past these, deep mode falls back to context, and a search covers part of the repository. */
export const BOUNDS = { files: 20_000, bytes: 200 * MB, fileBytes: MB } as const;
export const TOO_BIG = 'the repository has over 20,000 files or 200 MB of text; narrow it with skip';
const FILES_PER_READ = 5000;
/** Files above this size are read a few at a time, so that no read can take much more memory than the bounds allow. */
const SMALL_FILE_BYTES = 32 * 1024;
const LARGE_FILES_PER_READ = 100;
/** Each read may be a network fetch. After this many, one more reads all that is left. */
const MAX_SEPARATE_READS = 10;

/** The readable text of one side of a change. Every file is read at most once. */
export class Revision {
  /** The blob id of every file, readable or not. */
  readonly blobs: ReadonlyMap<string, string>;
  /** What a search covers: source code first, then other text. */
  readonly searched: readonly string[];
  readonly isReadable: PathMatcher;
  readonly #tree: Tree;
  readonly #sibling?: Revision;
  readonly #texts = new Map<string, string | undefined>();
  readonly #hasTooManyFiles: boolean;
  #bytes = 0;
  #reads = 0;
  #queue = Promise.resolve();

  /** A file that `sibling` has with the same content is read through it. */
  static async open(tree: Tree, isReadable: PathMatcher, sibling?: Revision): Promise<Revision> {
    const blobs = new Map((await tree.list()).map(({ path, blob }) => [path, blob]));
    return new Revision(tree, blobs, isReadable, sibling);
  }

  private constructor(tree: Tree, blobs: Map<string, string>, isReadable: PathMatcher, sibling?: Revision) {
    this.#tree = tree;
    this.#sibling = sibling;
    this.blobs = blobs;
    this.isReadable = isReadable;
    const readable = sibling ? [] : [...blobs.keys()].filter(isReadable);
    const codeFirst = [...readable.filter((path) => grammarFor(path)), ...readable.filter((path) => !grammarFor(path))];
    this.searched = codeFirst.slice(0, BOUNDS.files);
    this.#hasTooManyFiles = readable.length > BOUNDS.files;
  }

  get isOutOfBounds(): boolean {
    return this.#hasTooManyFiles || this.#bytes > BOUNDS.bytes;
  }

  /** Files that are missing, unreadable, binary or too large are left out. */
  async read(paths: readonly string[]): Promise<Map<string, string>> {
    if (paths.some((path) => this.#isUnread(path))) {
      // One read at a time, so that parallel callers do not fetch the same files.
      const load = () => this.#load(paths);
      this.#queue = this.#queue.then(load, load);
      await this.#queue;
    }
    const texts = new Map<string, string>();
    for (const path of paths) {
      const text = this.#texts.get(path);
      if (text !== undefined) texts.set(path, text);
    }
    return texts;
  }

  async text(path: string): Promise<string | undefined> {
    return (await this.read([path])).get(path);
  }

  /** Whether reading was tried, as opposed to being cut short by the bounds. */
  hasRead(path: string): boolean {
    return this.#texts.has(path);
  }

  #isUnread(path: string): boolean {
    return !this.#texts.has(path) && this.blobs.has(path) && this.isReadable(path);
  }

  async #load(paths: readonly string[]): Promise<void> {
    const shared = paths.filter((path) => this.#sibling?.blobs.get(path) === this.blobs.get(path));
    const siblingTexts = await this.#sibling?.read(shared);
    if (siblingTexts) for (const path of shared) this.#texts.set(path, siblingTexts.get(path));
    if (!paths.some((path) => this.#isUnread(path))) return;

    await this.#readInBounds(paths);
    if (++this.#reads === MAX_SEPARATE_READS) await this.#readInBounds(this.searched);
  }

  async #readInBounds(paths: readonly string[]): Promise<void> {
    const unread = unique(paths).filter((path) => this.#isUnread(path));
    if (unread.length === 0) return;
    // A few named files are read even past the bounds: the change itself must be seen.
    if (unread.length <= LARGE_FILES_PER_READ) return this.#readWhole(unread);
    for (const batch of inBatches(unread, FILES_PER_READ)) {
      if (this.#bytes > BOUNDS.bytes) return;
      const small = await this.#tree.read(batch, SMALL_FILE_BYTES);
      for (const [path, text] of small) this.#keep(path, text);
      const large = batch.filter((path) => !small.has(path));
      for (const few of inBatches(large, LARGE_FILES_PER_READ)) {
        if (this.#bytes <= BOUNDS.bytes) await this.#readWhole(few);
      }
    }
  }

  async #readWhole(paths: readonly string[]): Promise<void> {
    const texts = await this.#tree.read(paths, BOUNDS.fileBytes);
    for (const path of paths) this.#keep(path, texts.get(path));
  }

  #keep(path: string, text: string | undefined): void {
    const isBinary = !grammarFor(path) && text?.includes('\0');
    this.#texts.set(path, isBinary ? undefined : text);
    if (!isBinary) this.#bytes += text?.length ?? 0;
  }
}

function* inBatches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
