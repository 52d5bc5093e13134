import { type Change, type ChangedFile, pathBefore, type Tree } from '../core/change.js';
import type { PathMatcher } from '../core/globs.js';
import { readableMatcher } from './index/paths.js';
import { RepositoryIndex, type RepositoryOptions } from './index/repository.js';
import { Revision } from './index/revision.js';
import { findImporters, type Importers } from './modules/graph.js';
import { Program } from './modules/program.js';
import { survivorMatcher } from './modules/survivors.js';
import { loadModuleSystems } from './modules/systems.js';

/** The repository on both sides of a change. Nothing is read or parsed until it is asked for. */
export interface View {
  repository: RepositoryIndex;
  before: Program;
  after: Program;
  /** Every changed file, by its path after the change. */
  changed: ReadonlyMap<string, ChangedFile>;
  /** The same files by their path before it. */
  changedFrom: ReadonlyMap<string, ChangedFile>;
  /** The head with nothing held back, for looking up where a variable is set. Never shown to a model. */
  unfiltered: Tree;
  importers(): Promise<Importers>;
  /** Whether a path that the change removes may still load. */
  maySurvive(path: string): boolean;
}

export const isGone = (file: ChangedFile): boolean => file.status === 'deleted' || file.status === 'renamed';

export async function openView(
  change: Pick<Change, 'files' | 'head'> & { before: Tree; after: Tree },
  { config, parser, cacheDir }: Omit<RepositoryOptions, 'head' | 'commit' | 'systems'>,
): Promise<View> {
  const isReadable = readableMatcher(config);
  const head = await Revision.open(change.after, isReadable);
  const systems = await loadModuleSystems();
  const repository = new RepositoryIndex({ systems, config, parser, cacheDir, head, commit: change.head });
  const after = new Program(head, parser, systems);
  const before = new Program(await Revision.open(change.before, isReadable, head), parser, systems, after);
  let importers: Promise<Importers> | undefined;
  let survivors: PathMatcher | undefined;
  return {
    repository,
    before,
    after,
    changed: new Map(change.files.map((file) => [file.path, file])),
    changedFrom: new Map(
      change.files.filter(({ status }) => status !== 'added').map((file) => [pathBefore(file), file]),
    ),
    unfiltered: change.after,
    importers() {
      importers ??= findImporters(repository, change.files.some(isGone) ? [after, before] : [after]);
      return importers;
    },
    maySurvive(path) {
      survivors ??= survivorMatcher(change.files);
      return survivors(path);
    },
  };
}
