import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';

const optionalText = z.string().optional().catch(undefined);
const versions = z.record(z.string(), z.string()).catch({});
const entryPoints = z.unknown().optional();

const packageSchema = z.object({
  name: optionalText,
  version: optionalText,
  source: optionalText,
  module: optionalText,
  main: optionalText,
  types: optionalText,
  exports: entryPoints,
  imports: entryPoints,
  workspaces: entryPoints,
  dependencies: versions,
  devDependencies: versions,
  peerDependencies: versions,
});

const tsconfigSchema = z.object({
  extends: z.union([z.string().transform((one) => [one]), z.array(z.string())]).catch([]),
  compilerOptions: z
    .object({ baseUrl: optionalText, paths: z.record(z.string(), z.array(z.string())).optional().catch(undefined) })
    .catch({}),
});

export type PackageJson = z.output<typeof packageSchema>;

/** A tsconfig's mappings, with every path counted from the repository's root. */
export interface PathMappings {
  baseUrl?: string;
  paths: Record<string, string[]>;
}

const MAX_EXTENDS = 8;
const MAX_CONDITION_DEPTH = 6;

export const isTsconfig = (path: string) => /^[tj]sconfig.*\.json$/.test(posix.basename(path));
export const isPackageJson = (path: string) => posix.basename(path) === 'package.json';

/** These files are often written with comments and trailing commas. One that cannot be read says nothing. */
function parseLeniently<Schema extends z.ZodType>(schema: Schema, text = ''): z.output<Schema> | undefined {
  try {
    return schema.safeParse(parse(text)).data;
  } catch {
    return undefined;
  }
}

export function parsePackageJson(text: string): PackageJson | undefined {
  return parseLeniently(packageSchema, text);
}

/** `texts` holds the configs that this one may extend. */
export function readPathMappings(path: string, texts: ReadonlyMap<string, string>): PathMappings {
  let baseUrl: string | undefined;
  let declared: { paths: Record<string, string[]>; folder: string } | undefined;
  const pending = [path];
  for (let steps = 0, file = pending.pop(); file && steps < MAX_EXTENDS; steps++, file = pending.pop()) {
    const config = parseLeniently(tsconfigSchema, texts.get(file));
    const folder = posix.dirname(file);
    const options = config?.compilerOptions;
    if (options?.baseUrl !== undefined) baseUrl ??= posix.join(folder, options.baseUrl);
    if (options?.paths) declared ??= { paths: options.paths, folder };
    for (const parent of config?.extends ?? []) pending.push(posix.join(folder, parent.replace(/(\.json)?$/, '.json')));
  }
  const from = baseUrl ?? declared?.folder ?? '.';
  const entries = Object.entries(declared?.paths ?? {});
  const paths = entries.map(([pattern, targets]) => [pattern, targets.map((target) => posix.join(from, target))]);
  return { baseUrl, paths: Object.fromEntries(paths) };
}

/** The targets of the most specific pattern that matches, as in tsconfig `paths` and package `exports`. */
export function mappedTargets(mappings: unknown, specifier: string): string[] {
  if (typeof mappings !== 'object' || mappings === null) return [];
  const matches = Object.entries(mappings).flatMap(([pattern, target]) => {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined) return pattern === specifier ? [{ rank: Infinity, target, star: '' }] : [];
    if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    return [{ rank: prefix.length, target, star: specifier.slice(prefix.length, specifier.length - suffix.length) }];
  });
  const [best] = matches.sort((a, b) => b.rank - a.rank);
  return best ? leavesOf(best.target).map((target) => target.split('*').join(best.star)) : [];
}

/** The files that a package offers under a subpath such as `.` or `./button`. */
export function packageTargets(manifest: PackageJson, subpath: string): string[] {
  const { exports, source, module, main, types } = manifest;
  if (exports === undefined) {
    return subpath === '.'
      ? [source, module, main, types, 'index', 'src/index'].filter((path) => path !== undefined)
      : [subpath, `src/${subpath}`];
  }
  const hasSubpaths = Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
  return mappedTargets(hasSubpaths ? exports : { '.': exports }, subpath);
}

function leavesOf(target: unknown, depth = 0): string[] {
  if (typeof target === 'string') return [target];
  if (typeof target !== 'object' || target === null || depth > MAX_CONDITION_DEPTH) return [];
  return Object.values(target).flatMap((value) => leavesOf(value, depth + 1));
}
