import { posix } from 'node:path';
import type { ImportResolver, ModuleSystem, Resolved } from '../../languages/modules/system.js';
import type { Revision } from '../index/revision.js';
import { moduleSystemFor, moduleSystems } from './systems.js';

/** Resolves the imports of one revision, each by the rules of the importer's language. */
export class Resolver implements ImportResolver {
  readonly #byLanguage: ReadonlyMap<ModuleSystem | undefined, ImportResolver>;
  readonly #known = new Map<string, Resolved | undefined>();

  static async open(revision: Revision): Promise<Resolver> {
    const systems = moduleSystems();
    const paths = [...revision.blobs.keys()].filter((path) => systems.some(({ isManifest }) => isManifest(path)));
    const manifests = await revision.read(paths);
    return new Resolver(new Map(systems.map((system) => [system, system.openResolver(revision.blobs, manifests)])));
  }

  private constructor(byLanguage: ReadonlyMap<ModuleSystem, ImportResolver>) {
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
    return this.#byLanguage.get(moduleSystemFor(path));
  }
}
