import { posix } from 'node:path';
import { type Change, pathsOnBothSides, type Tree } from '../core/change.js';
import { unique } from '../core/collections.js';
import { UserError } from '../core/errors.js';
import { foldersAbove } from '../core/folders.js';
import { decodeText } from '../core/text.js';
import { defaultConfig } from './defaults.js';
import { ConfigError } from './error.js';
import type { ConfigSources, ConfigText } from './extends.js';
import { CONFIG_PATHS } from './files.js';
import type { Layer } from './layers.js';
import type { Overrides } from './overrides.js';
import type { Config } from './schema.js';

/** Reads a file of another repository on the same server. Undefined when it has no such file. */
type RemoteReader = (repository: string, path: string, ref?: string) => Promise<Uint8Array | undefined>;

type ReadFiles = (paths: readonly string[]) => Promise<Map<string, string>>;

export interface ConfigRequest {
  trusted: Tree;
  /** Without one, the config of every subfolder is read. */
  change?: Pick<Change, 'files' | 'after'>;
  /** The config's path in the repository, when it is not the usual one. */
  path?: string;
  /** A file that the user named, which takes the place of the repository's. */
  file?: { name: string; bytes: Uint8Array };
  /** The workflow's own settings, which lie beneath the repository's. */
  input?: string;
  readRemote?: RemoteReader;
  ruleIds: readonly string[];
  overrides: Overrides;
}

export interface LoadedConfig {
  config: Config;
  /** Every path of this repository that settings are read from, or would be if it had a file. */
  paths: string[];
  /** What the settings were made from, in order. */
  layers?: Layer[];
  /** The invalid file that this change repairs, and why it was left out. That makes coverage partial. */
  repairing?: { path: string; why: string };
  /** The first fault that the config would have with these files in place of the base's. */
  faultWith?(read: ReadFiles): Promise<ConfigError | undefined>;
}

/** Defaults, the workflow's `config`, what the file extends, the file, the subfolders' files, then inputs or flags. */
export async function loadConfig(request: ConfigRequest): Promise<LoadedConfig> {
  const { trusted, change, readRemote } = request;
  const opened = new Set<string>(CONFIG_PATHS);
  const readTrusted: ReadFiles = (paths) => {
    for (const path of paths) opened.add(path);
    return trusted.read(paths);
  };
  const remote: ConfigSources['readRemote'] = async ({ repository, path, ref }) => {
    if (!readRemote) throw new UserError('no server is known here');
    return readRemote(repository, path, ref);
  };
  // What a change proposes is never fetched: with the config's token, its author could probe private repositories.
  const editedFile = change?.files.find(({ path }) => path === posix.normalize(request.file?.name ?? '.'))?.path;
  const loadProposed = (read: ReadFiles) =>
    load({ ...request, file: undefined, path: editedFile ?? request.path }, read, async () => 'unknown');
  const faultWith = (read: ReadFiles) => loadProposed(read).then(() => undefined, asConfigError);
  const finish = async ({ config, layers }: Awaited<ReturnType<typeof load>>): Promise<LoadedConfig> => {
    const paths = [...opened, ...(editedFile ? [editedFile] : [])];
    const overridden = Object.values(request.overrides).some(isGiven)
      ? (await import('./overrides.js')).applyOverrides(config, request.overrides)
      : config;
    return {
      config: overridden,
      paths,
      layers: [...layers, layerOfOverrides(overridden, request.overrides)],
      faultWith,
    };
  };

  try {
    return await finish(await load(request, readTrusted, remote, { mustExist: true }));
  } catch (error) {
    const fault = asConfigError(error);
    const edited = change?.files.flatMap(pathsOnBothSides).find((path) => opened.has(path));
    if (!edited || !change?.after || request.file) throw fault;
    const { files, after } = change;
    const { unknown } = await loadProposed((paths) => readProposed(paths, trusted, { files, after }));
    // A fault in another repository is repaired from here only by no longer naming it.
    if (fault.via && unknown.includes(fault.via)) throw fault;

    // The workflow's settings still hold, and so do the root's when the fault is in a subfolder's.
    const leftOut = isNested(fault.file, request) ? [fault.file] : rootPaths(request);
    const rest = await load(request, (paths) => trusted.read(paths.filter((path) => !leftOut.includes(path))), remote);
    const why = `The config on the base is invalid (${fault.message}). This change repairs it, so it was reviewed with default settings in its place.`;
    return { ...(await finish(rest)), repairing: { path: edited, why } };
  }
}

/** The files as they would be once the change is merged. */
export async function readProposed(
  paths: readonly string[],
  trusted: Tree,
  change: Pick<Change, 'files'> & { after: Pick<Tree, 'read'> },
) {
  const changed = new Set(change.files.flatMap(pathsOnBothSides));
  const [kept, edited] = await Promise.all([
    trusted.read(paths.filter((path) => !changed.has(path))),
    change.after.read(paths.filter((path) => changed.has(path))),
  ]);
  return new Map([...kept, ...edited]);
}

/** The YAML reader and the schema load only when there is a file. */
async function load(
  request: ConfigRequest,
  read: ReadFiles,
  readRemote: ConfigSources['readRemote'],
  { mustExist = false } = {},
) {
  const { input, ruleIds, change, trusted } = request;
  const own = await ownConfig(request, read, mustExist);
  const texts = [...(input?.trim() ? [{ name: 'the config input', text: input, address: { path: '' } }] : []), ...own];
  if (texts.length === 0) return { config: defaultConfig(), layers: [], unknown: [] };

  const { resolveLayers } = await import('./extends.js');
  const { chosenProvider } = await import('./overrides.js');
  const readLocal = async (path: string) => (await read([path])).get(path);
  const root = await resolveLayers(texts, { readLocal, readRemote }, ruleIds, chosenProvider(request.overrides));
  if (!root.config.nested) return root;
  let { config, layers } = root;

  const { withNested } = await import('./nested.js');
  const governed = change ? change.files.flatMap(pathsOnBothSides) : (await trusted.list()).map(({ path }) => path);
  const folders = unique(governed.flatMap(foldersAbove)).filter((folder) => folder !== '.');
  const placesIn = (folder: string) => CONFIG_PATHS.map((name) => `${folder}/${name}`);
  const found = await read(folders.flatMap(placesIn));
  for (const folder of folders.sort()) {
    const path = placesIn(folder).find((each) => found.has(each));
    // The root's config may be kept in a folder, or extend a file there that has the usual name.
    if (!path || layers.some(({ name }) => name === path)) continue;
    const nested = await withNested(config, path, found.get(path) ?? '', ruleIds);
    [config, layers] = [nested.config, [...layers, nested.layer]];
  }
  return { ...root, config, layers };
}

async function ownConfig(request: ConfigRequest, read: ReadFiles, mustExist: boolean): Promise<ConfigText[]> {
  const { file, change } = request;
  if (file) {
    const isInside = !posix.isAbsolute(file.name) && !file.name.startsWith('..');
    return [{ name: file.name, text: decodeText(file.bytes), address: { path: isInside ? file.name : '' } }];
  }
  const candidates = rootPaths(request);
  const texts = await read(candidates);
  const path = candidates.find((candidate) => texts.has(candidate));
  if (path !== undefined) return [{ name: path, text: texts.get(path) ?? '', address: { path } }];
  const isAdded = change?.files.some(({ status, path }) => status !== 'deleted' && candidates.includes(path));
  if (!mustExist || !request.path?.trim() || isAdded) return [];
  throw new UserError(
    `The config file ${candidates[0]} is not on the base branch. Correct config-path, or add the file.`,
  );
}

const isGiven = (typed: unknown) => String(typed ?? '').trim() !== '';

/** What the inputs or flags have set in `config`. */
function layerOfOverrides(config: Config, overrides: Overrides): Layer {
  const given = (section: object) =>
    Object.fromEntries(Object.entries(section).filter(([key]) => isGiven(overrides[key as keyof Overrides])));
  return { name: 'a flag or input', values: { ...given(config), review: given(config.review) } };
}

function rootPaths({ path }: ConfigRequest): readonly string[] {
  return path?.trim() ? [posix.normalize(path.trim())] : CONFIG_PATHS;
}

function isNested(path: string, request: ConfigRequest): boolean {
  return CONFIG_PATHS.some((name) => path.endsWith(`/${name}`)) && !rootPaths(request).includes(path);
}

function asConfigError(error: unknown): ConfigError {
  if (error instanceof ConfigError) return error;
  throw error;
}
