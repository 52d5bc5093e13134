import type { RepositoryIndex } from '../index/repository.js';
import type { Program } from './program.js';

/** For each file, the modules at the head that may import it. */
export type Importers = ReadonlyMap<string, ReadonlySet<string>>;

/** Specifiers are resolved in each of `programs`, so that the importers of a deleted file are known too. */
export async function findImporters(repository: RepositoryIndex, programs: readonly Program[]): Promise<Importers> {
  const specifiers = await repository.specifiers();
  const importers = new Map<string, Set<string>>();
  for (const program of programs) {
    const resolver = await program.resolver();
    for (const [importer, written] of specifiers) {
      for (const specifier of written) {
        const path = resolver.resolve(importer, specifier)?.path;
        if (path) importers.set(path, (importers.get(path) ?? new Set<string>()).add(importer));
      }
    }
  }
  return importers;
}
