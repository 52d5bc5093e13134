import { posix } from 'node:path';
import { isPython } from '../index/paths.js';
import type { Revision } from '../index/revision.js';
import { isPackageJson, isTsconfig } from './manifests.js';
import { isPackageInit, isRequirements, PythonResolver } from './python-resolver.js';
import { ScriptResolver } from './script-resolver.js';

export interface Resolved {
  path: string;
  /** False for a likely guess. */
  isCertain: boolean;
}

export interface LanguageResolver {
  resolve(from: string, specifier: string): Resolved | undefined;
  /** Whether a specifier that leads to no file may be served by an installed package. */
  mayBeExternal(from: string, specifier: string): boolean;
}

/** Which file an import means in one revision. */
export class Resolver implements LanguageResolver {
  readonly #scripts: ScriptResolver;
  readonly #python: PythonResolver;
  readonly #known = new Map<string, Resolved | undefined>();

  static async open(revision: Revision): Promise<Resolver> {
    const paths = [...revision.blobs.keys()].filter(
      (path) => isPackageJson(path) || isTsconfig(path) || isRequirements(path),
    );
    return new Resolver(revision.blobs, await revision.read(paths));
  }

  private constructor(files: ReadonlyMap<string, unknown>, manifests: ReadonlyMap<string, string>) {
    this.#scripts = new ScriptResolver(files, manifests);
    this.#python = new PythonResolver(files, manifests);
  }

  resolve(from: string, specifier: string): Resolved | undefined {
    const key = [posix.dirname(from), posix.extname(from), specifier].join('\0');
    if (!this.#known.has(key)) this.#known.set(key, this.#for(from).resolve(from, specifier));
    return this.#known.get(key);
  }

  mayBeExternal(from: string, specifier: string): boolean {
    return this.#for(from).mayBeExternal(from, specifier);
  }

  /** The module that a Python package holds under this name. */
  submodule(path: string, name: string): string | undefined {
    return isPackageInit(path) ? this.#python.moduleAt(posix.join(posix.dirname(path), name)) : undefined;
  }

  #for(from: string): LanguageResolver {
    return isPython(from) ? this.#python : this.#scripts;
  }
}
