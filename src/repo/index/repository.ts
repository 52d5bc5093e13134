import type { Config } from '../../config/schema.js';
import type { PathMatcher } from '../../core/globs.js';
import { identifiersIn, mentions } from '../../core/tokens.js';
import type { SyntaxParser } from '../../languages/parser.js';
import type { Deadline } from '../deadline.js';
import { isModule, type ModuleSystems, moduleLanguageOf } from '../modules/systems.js';
import { buildEntry, type Entry, entryKey } from './entry.js';
import type { Revision } from './revision.js';
import { SnapshotStore } from './store.js';
import { hashWord, mayHold } from './word-filter.js';

/** With more tokens than this, listing a file's identifiers once beats scanning it for each. */
const FEW_TOKENS = 40;
const PROGRESS_EVERY = 500;

export interface RepositoryOptions {
  head: Revision;
  commit: string | null;
  config: Config;
  parser: SyntaxParser;
  systems: ModuleSystems;
  cacheDir: string;
}

interface SearchOptions {
  accepts?: PathMatcher;
  deadline?: Deadline;
}

/** The head commit and its index. Questions are answered from stored entries where there are some, else from the text. */
export class RepositoryIndex {
  readonly head: Revision;
  readonly #options: RepositoryOptions;
  readonly #store?: SnapshotStore;
  #entries?: Promise<Map<string, Entry>>;

  constructor(options: RepositoryOptions) {
    this.head = options.head;
    this.#options = options;
    if (options.config.index.policy === 'stored') this.#store = new SnapshotStore(options.cacheDir);
  }

  /** By path: the files that are indexed so far. */
  entries(): Promise<Map<string, Entry>> {
    this.#entries ??= this.#loadEntries();
    return this.#entries;
  }

  /** Indexes every file that has no entry, until the deadline. Gives how many that was. */
  async index(deadline = Infinity, progress?: (line: string) => void): Promise<number> {
    const entries = await this.entries();
    const missing = this.head.searched.filter((path) => !entries.has(path));
    const texts = await this.head.read(missing);
    let parsed = 0;
    for (const path of missing) {
      if (Date.now() > deadline || !this.head.hasRead(path)) break;
      // A binary or oversized file gets an empty entry, so that it is not fetched again.
      const text = texts.get(path) ?? '';
      entries.set(path, await buildEntry(path, text, this.#options.parser, this.#scanSpecifiers(path, text)));
      if (++parsed % PROGRESS_EVERY === 0) progress?.(`Indexed ${parsed} of ${missing.length} files`);
    }
    return parsed;
  }

  async save(): Promise<void> {
    const keyed = [...(await this.entries())].map(([path, entry]) => [this.#keyOf(path), entry] as const);
    const { embeddingModel } = this.#options.config.index;
    await this.#store?.save(this.#options.commit, { embeddingModel, entries: Object.fromEntries(keyed) });
  }

  /** What each module may import. */
  async specifiers(): Promise<Map<string, string[]>> {
    const entries = await this.entries();
    const modules = this.head.searched.filter(isModule);
    const texts = await this.head.read(modules.filter((path) => !entries.has(path)));
    return new Map(
      modules.map((path) => [path, entries.get(path)?.specifiers ?? this.#scanSpecifiers(path, texts.get(path) ?? '')]),
    );
  }

  /** For each token, the text of the files in which it stands whole, by path. All are read in one batch. */
  async search(
    tokens: readonly string[],
    { accepts = () => true, deadline }: SearchOptions = {},
  ): Promise<Map<string, Map<string, string>>> {
    if (tokens.length === 0) return new Map();
    const entries = await this.entries();
    const queries = tokens.map((token) => {
      const parts = identifiersIn(token);
      return { token, parts, hashes: parts.map(hashWord), files: new Map<string, string>() };
    });
    const possibleIn = (path: string) => {
      const words = entries.get(path)?.words;
      return words ? queries.filter(({ hashes }) => hashes.every((hash) => mayHold(words, hash))) : queries;
    };
    const paths = this.head.searched.filter((path) => accepts(path) && possibleIn(path).length > 0);
    for (const [path, text] of await this.head.read(paths)) {
      deadline?.check();
      const possible = possibleIn(path);
      const identifiers = possible.length > FEW_TOKENS ? new Set(identifiersIn(text)) : undefined;
      for (const { token, parts, files } of possible) {
        if (identifiers && !parts.every((part) => identifiers.has(part))) continue;
        if (mentions(text, token)) files.set(path, text);
      }
    }
    return new Map(queries.map(({ token, files }) => [token, files]));
  }

  #scanSpecifiers(path: string, text: string): string[] {
    return this.#options.systems.get(moduleLanguageOf(path))?.scanSpecifiers(text) ?? [];
  }

  #keyOf(path: string): string {
    return entryKey(path, this.head.blobs.get(path));
  }

  async #loadEntries(): Promise<Map<string, Entry>> {
    const snapshot = await this.#store?.load(this.#options.commit);
    const sameModel = snapshot?.embeddingModel === this.#options.config.index.embeddingModel;
    const entries = new Map<string, Entry>();
    for (const path of this.head.searched) {
      const entry = snapshot?.entries[this.#keyOf(path)];
      if (entry) entries.set(path, sameModel ? entry : { ...entry, vectors: undefined });
    }
    return entries;
  }
}
