import type { Config } from '../config/schema.js';
import type { Tree } from '../core/change.js';
import type { Embedder } from '../core/context.js';
import type { SyntaxParser } from '../languages/parser.js';
import { embedChunks } from './index/embeddings.js';
import { readableMatcher } from './index/paths.js';
import { RepositoryIndex } from './index/repository.js';
import { Revision, TOO_BIG } from './index/revision.js';
import { loadModuleSystems } from './modules/systems.js';

interface RefreshOptions {
  tree: Tree;
  commit: string;
  config: Config;
  parser: SyntaxParser;
  cacheDir: string;
  embed?: Embedder;
  progress?: (line: string) => void;
}

interface Refreshed {
  files: number;
  parsed: number;
  /** In chunks. */
  embedded: number;
  /** What was left undone, a line each. */
  warnings: string[];
}

/** Brings the stored index up to a commit, reading only the files that it has not seen. */
export async function refreshIndex({ tree, embed, progress, ...options }: RefreshOptions): Promise<Refreshed> {
  const { config } = options;
  if (config.index.policy === 'none') {
    return { files: 0, parsed: 0, embedded: 0, warnings: ['Nothing was indexed: index.policy is none.'] };
  }
  const head = await Revision.open(tree, readableMatcher(config));
  const repository = new RepositoryIndex({ head, systems: await loadModuleSystems(), ...options });
  const parsed = await repository.index(Infinity, progress);
  const { embedded, failure } =
    embed && config.index.embeddingModel ? await embedChunks(repository, embed, { progress }) : { embedded: 0 };
  await repository.save();

  const warnings: string[] = [];
  if (head.isOutOfBounds) warnings.push(`The index is incomplete: ${TOO_BIG}.`);
  if (config.index.embeddingModel && !embed) warnings.push('Nothing was embedded: no provider is named.');
  if (failure) warnings.push(`Some chunks have no embedding yet: ${failure}`);
  return { files: (await repository.entries()).size, parsed, embedded, warnings };
}
