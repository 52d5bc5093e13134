import { posix } from 'node:path';
import { unique } from '../../../core/collections.js';
import { foldersAbove } from '../../../core/folders.js';
import { mentions } from '../../../core/tokens.js';
import type { ImportResolver, Resolved } from '../../modules/system.js';

const INIT = '__init__.py';
const MODULE_FORMS = [`/${INIT}`, '.py', '/__init__.pyi', '.pyi', '.pyx', '.c', '.so'];
/** Standard modules that projects also use as file names, or once carried a copy of. */
const STANDARD = new Set(
  `abc argparse ast asyncio base64 calendar code collections configparser contextlib copy csv dataclasses datetime
  decimal email enum functools hashlib html http importlib inspect io ipaddress json locale logging math numbers
  operator os parser pathlib platform profile queue random re secrets select signal socket ssl statistics string
  subprocess sys tempfile test threading time token tomllib types typing unittest uuid warnings xml zoneinfo`.split(
    /\s+/,
  ),
);

export const isRequirements = (path: string) =>
  /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements.*\.(txt|in))$/.test(posix.basename(path));
export const isPackageInit = (path: string) => /^__init__\.pyi?$/.test(posix.basename(path));

/** Resolves imports against the folders that a project is likely to have on its module path. */
export class PythonResolver implements ImportResolver {
  readonly #files: ReadonlyMap<string, unknown>;
  readonly #folders = new Set<string>();
  /** By the name of each top-level package, the folders that hold one. */
  readonly #rootsOf = new Map<string, string[]>();
  readonly #requirements: string;

  constructor(files: ReadonlyMap<string, unknown>, manifests: ReadonlyMap<string, string>) {
    this.#files = files;
    for (const path of [...files.keys()].filter((path) => /\.pyi?$/.test(path))) {
      for (const folder of foldersAbove(path)) this.#folders.add(folder);
    }
    for (const folder of this.#folders) {
      const [root, name] = [posix.dirname(folder), posix.basename(folder)];
      const isTopLevel = this.#isPackage(folder) && !foldersAbove(folder).some((above) => this.#isPackage(above));
      if (isTopLevel) this.#rootsOf.set(name, [...(this.#rootsOf.get(name) ?? []), root]);
    }
    const texts = [...manifests].filter(([path]) => isRequirements(path)).map(([, text]) => text);
    this.#requirements = texts.join('\n').toLowerCase().replaceAll('-', '_');
  }

  resolve(from: string, specifier: string): Resolved | undefined {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const parts = specifier.slice(dots).split('.');
    const at = (root: string, isCertain: boolean) => {
      const path = this.#moduleAt(posix.join(root, ...parts));
      return path ? { path, isCertain } : undefined;
    };
    if (dots > 0) return at(posix.join(posix.dirname(from), '../'.repeat(dots - 1), '.').replace(/\/$/, ''), true);

    const [top = ''] = parts;
    if (STANDARD.has(top)) return undefined;
    const above = foldersAbove(from);
    const isInPackage = (folder: string) =>
      folder !== '.' && [folder, ...foldersAbove(folder)].some((each) => each !== '.' && this.#isPackage(each));
    const nearby = unique(
      above.filter((folder) => !isInPackage(folder)).flatMap((folder) => [folder, posix.join(folder, 'src')]),
    );
    const holdsTop = (root: string) => this.#files.has(this.#moduleAt(posix.join(root, top)) ?? '');
    const near = nearby.find(holdsTop);
    if (near) return at(near, true);
    const [only, another] = this.#rootsOf.get(top) ?? [];
    if (only) return at(only, another === undefined);
    // A package without __init__.py loses to an installed one of the same name, so it must hold the whole path.
    return nearby.map((root) => at(root, true)).find(Boolean);
  }

  mayBeExternal(from: string, specifier: string): boolean {
    const [top = ''] = specifier.split('.');
    if (top === '' || this.#files.has(this.resolve(from, top)?.path ?? '')) return false;
    return STANDARD.has(top) || mentions(this.#requirements, top.toLowerCase());
  }

  submodule(path: string, name: string): string | undefined {
    return isPackageInit(path) ? this.#moduleAt(posix.join(posix.dirname(path), name)) : undefined;
  }

  /** A package without an `__init__.py` goes by the path that one would have. */
  #moduleAt(stem: string): string | undefined {
    const file = MODULE_FORMS.map((form) => posix.normalize(stem + form)).find((path) => this.#files.has(path));
    return file ?? (this.#folders.has(stem) ? posix.join(stem, INIT) : undefined);
  }

  #isPackage(folder: string): boolean {
    return this.#files.has(posix.join(folder, INIT));
  }
}
