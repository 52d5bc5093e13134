import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.js';
import { foldersAbove } from '../../../core/folders.js';
import type { ImportResolver, Resolved } from '../../modules/system.js';
import {
  isPackageJson,
  isTsconfig,
  mappedTargets,
  type PackageJson,
  type PathMappings,
  packageTargets,
  parsePackageJson,
  readPathMappings,
} from './manifests.js';

const TYPED_FIRST = [
  '.ts',
  '.tsx',
  '.d.ts',
  '.js',
  '.jsx',
  '.mjs',
  '.cjs',
  '.mts',
  '.cts',
  '.json',
  '.vue',
  '.svelte',
  '.node',
];
const PLAIN_FIRST = ['.js', '.jsx', ...TYPED_FIRST];
/** React Native picks one of these for each platform. */
const BY_PLATFORM = ['.native', '.ios', '.android', '.web'].flatMap((platform) =>
  ['.tsx', '.ts', '.jsx', '.js'].map((extension) => platform + extension),
);
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:esm?|cjs|types|src)\/)?/;
const RELATIVE = /^\.\.?(?:\/|$)/;

export const isTypeScript = (path: string) => /\.(?:[cm]?ts|tsx)$/i.test(path);

interface Package {
  folder: string;
  manifest: PackageJson;
}

/** Resolves specifiers as Node, TypeScript and bundlers do, within the repository. */
export class ScriptResolver implements ImportResolver {
  readonly #files: ReadonlyMap<string, unknown>;
  readonly #packageIn = new Map<string, Package>();
  readonly #packagesNamed: Map<string | undefined, Package[]>;
  readonly #mappingsIn = new Map<string, PathMappings[]>();

  constructor(files: ReadonlyMap<string, unknown>, manifests: ReadonlyMap<string, string>) {
    this.#files = files;
    // By length, so that tsconfig.json comes before tsconfig.app.json.
    for (const [path, text] of [...manifests].sort(([a], [b]) => a.length - b.length)) {
      const folder = posix.dirname(path);
      const manifest = isPackageJson(path) && parsePackageJson(text);
      if (manifest) this.#packageIn.set(folder, { folder, manifest });
      if (isTsconfig(path)) {
        this.#mappingsIn.set(folder, [...(this.#mappingsIn.get(folder) ?? []), readPathMappings(path, manifests)]);
      }
    }
    this.#packagesNamed = groupBy(this.#packageIn.values(), ({ manifest }) => manifest.name);
  }

  resolve(from: string, written: string): Resolved | undefined {
    const specifier = written.replace(/\?.*/, '');
    const folders = foldersAbove(from);
    const first = (stems: string[], isCertain: boolean) => {
      const path = stems.map((stem) => this.#fileAt(stem, isTypeScript(from))).find(Boolean);
      return path ? { path, isCertain } : undefined;
    };
    if (RELATIVE.test(specifier)) {
      const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
      return first([posix.join(posix.dirname(from), specifier, isFolder ? '/' : '')], true);
    }

    const mappings = folders.map((folder) => this.#mappingsIn.get(folder)).find(Boolean) ?? [];
    const own = folders.map((folder) => this.#packageIn.get(folder)).find(Boolean);
    const home = own?.folder ?? '.';
    const name = packageNameOf(specifier);
    const [only, another] = this.#packagesNamed.get(name) ?? [];
    const named = own?.manifest.name === name ? own : another ? undefined : only;
    const conventional = /^[@~]\//.test(specifier) ? ['src', '.'] : [];
    return (
      first(
        mappings.flatMap(({ paths }) => mappedTargets(paths, specifier)),
        true,
      ) ??
      first(
        mappings.flatMap(({ baseUrl }) => (baseUrl ? [posix.join(baseUrl, specifier)] : [])),
        true,
      ) ??
      first(withSources(home, mappedTargets(own?.manifest.imports, specifier)), true) ??
      (named &&
        first(
          withSources(named.folder, packageTargets(named.manifest, `.${specifier.slice(name.length)}`)),
          this.#isLinked(named, own),
        )) ??
      // A bundler's alias, which is configured in code and can only be guessed.
      first(
        conventional.map((folder) => posix.join(home, folder, specifier.slice(2))),
        false,
      )
    );
  }

  mayBeExternal(from: string, specifier: string): boolean {
    if (RELATIVE.test(specifier) || /^(?:[@~]\/|#)/.test(specifier)) return false;
    const name = packageNameOf(specifier);
    if (this.#packagesNamed.has(name)) return false;
    const packages = foldersAbove(from).map((folder) => this.#packageIn.get(folder));
    const isInstalled = packages.some((owner) => wantedVersion(owner, name)?.startsWith('workspace:') === false);
    return isBuiltin(specifier) || isInstalled;
  }

  /** Whether a user gets this package from the repository, as opposed to a published release of it. */
  #isLinked(target: Package, user: Package | undefined): boolean {
    const wanted = wantedVersion(user, target.manifest.name ?? '');
    if (target === user || /^(workspace|file|link):/.test(wanted ?? '')) return true;
    const isWorkspace = foldersAbove(posix.join(target.folder, 'package.json')).some(
      (folder) =>
        this.#packageIn.get(folder)?.manifest.workspaces !== undefined ||
        ['pnpm-workspace.yaml', 'lerna.json'].some((name) => this.#files.has(posix.join(folder, name))),
    );
    return isWorkspace && [undefined, '*', target.manifest.version].includes(wanted?.replace(/^[~^]/, ''));
  }

  #fileAt(stem: string, prefersTyped: boolean): string | undefined {
    const extensions = [...(prefersTyped ? TYPED_FIRST : PLAIN_FIRST), ...BY_PLATFORM];
    const exists = (path: string) => this.#files.has(path);
    const asFile = (path: string) => {
      // TypeScript names a source by the file that it compiles to.
      const [built, flavour = ''] = /\.([cm])?jsx?$|\.d\.[cm]?ts$/.exec(path) ?? [];
      const endings = [`.${flavour}ts`, '.tsx', '.ts', `.d.${flavour}ts`];
      const sources = built ? endings.map((ending) => path.slice(0, -built.length) + ending) : [];
      const exact = prefersTyped ? [...sources, path] : [path, ...sources];
      return exact.find(exists) ?? extensions.map((extension) => path + extension).find(exists);
    };
    const folder = posix.join(stem, '.').replace(/\/$/, '');
    const main = this.#packageIn.get(folder)?.manifest.main;
    return (
      (stem.endsWith('/') ? undefined : asFile(stem)) ??
      (main === undefined
        ? undefined
        : (asFile(posix.join(folder, main)) ?? asFile(posix.join(folder, main, 'index')))) ??
      asFile(posix.join(folder, 'index'))
    );
  }
}

function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

function wantedVersion(user: Package | undefined, name: string): string | undefined {
  const { dependencies, devDependencies, peerDependencies } = user?.manifest ?? {};
  return new Map(Object.entries({ ...peerDependencies, ...devDependencies, ...dependencies })).get(name);
}

/** A package names its built files, which are seldom committed. Their sources come first. */
function withSources(folder: string, targets: string[]): string[] {
  const sources = targets
    .filter((target) => BUILD_FOLDER.test(target))
    .map((target) => target.replace(BUILD_FOLDER, 'src/'));
  return [...sources, ...targets].map((target) => posix.join(folder, target));
}
