import { posix } from 'node:path';
import type { ImportResolver, Resolved } from '../../languages/modules/system.js';
import type { Language } from '../../languages/pack.js';
import type { Revision } from '../index/revision.js';
import { type ModuleSystems, moduleLanguageOf } from './systems.js';

/** Resolves the imports of one revision, each by the rules of the importer's language. */
export class Resolver implements ImportResolver {
  readonly #byLanguage: ReadonlyMap<Language | undefined, ImportResolver>;
  readonly #known = new Map<string, Resolved | undefined>();

  static async open(revision: Revision, byLanguage: ModuleSystems): Promise<Resolver> {
    const systems = [...byLanguage.values()];
    const paths = [...revision.blobs.keys()].filter((path) => systems.some(({ isManifest }) => isManifest(path)));
    const manifests = await revision.read(paths);
    return new Resolver(
      new Map([...byLanguage].map(([language, system]) => [language, system.openResolver(revision.blobs, manifests)])),
    );
  }

  private constructor(byLanguage: ReadonlyMap<Language | undefined, ImportResolver>) {
    this.#byLanguage = byLanguage;
  }

  resolve(from: string, specifier: string): Resolved | undefined {
    const key = [posix.dirname(from), posix.extname(from), specifier].join('\0');
    if (!this.#known.has(key)) this.#known.set(key, this.#for(from)?.resolve(from, specifier));
    return this.#known.get(key);
  }

  mayBeExternal(from: string, specifier: string): boolean {
    return this.#for(from)?.mayBeExternal(from, specifier) ?? true;
  }

  submodule(path: string, name: string): string | undefined {
    return this.#for(path)?.submodule?.(path, name);
  }

  #for(path: string): ImportResolver | undefined {
    return this.#byLanguage.get(moduleLanguageOf(path));
  }
}
