import type { Config } from '../../config/schema.js';
import type { Embedder, Tool } from '../../core/context.js';
import { messageOf } from '../../core/errors.js';
import { embedChunks } from '../index/embeddings.js';
import type { RepositoryIndex } from '../index/repository.js';
import { TOO_BIG } from '../index/revision.js';
import { findCallersTool } from './find-callers.js';
import { readFileTool } from './read-file.js';
import { searchSymbolsTool } from './search-symbols.js';
import { semanticSearchTool } from './semantic-search.js';

const INDEXING_MS = 90_000;
/** Embedding a whole repository is the job of `ai-review index`; a review only fills in what changed. */
const EMBEDDING_SHARE_OF_BUDGET = 0.25;

/** Indexes the head and gives the four tools, or else why there can be none. */
export async function openTools(
  repository: RepositoryIndex,
  config: Config,
  embed: Embedder | undefined,
): Promise<{ tools: Tool[]; obstacle?: string; notes: string[] }> {
  const { head } = repository;
  const notes: string[] = [];
  let parsed: number;
  try {
    // All text is read now, so that no tool call waits for the network.
    if (!head.isOutOfBounds) await head.read(head.searched);
    if (head.isOutOfBounds) return { tools: [], obstacle: TOO_BIG, notes };
    parsed = await repository.index(Date.now() + INDEXING_MS);
  } catch (error) {
    return { tools: [], obstacle: `no index could be built: ${messageOf(error)}`, notes };
  }

  const entries = await repository.entries();
  const isComplete = entries.size === head.searched.length;
  const embedder = config.index.embeddingModel && isComplete ? embed : undefined;
  const maxTokens = config.budget.maxTokensPerPr * EMBEDDING_SHARE_OF_BUDGET;
  const { embedded, failure } = embedder ? await embedChunks(repository, embedder, { maxTokens }) : { embedded: 0 };
  if (failure) notes.push(`semantic_search ranks by keywords: ${failure}`);
  if (parsed > 0 || embedded > 0) await repository.save().catch((error) => notes.push(messageOf(error)));
  if (!isComplete) return { tools: [], obstacle: 'indexing takes too long; run ai-review index first', notes };

  const maxBytes = config.deep.maxToolOutputBytes;
  const tools = [
    readFileTool(head, maxBytes),
    searchSymbolsTool(repository, entries, maxBytes),
    findCallersTool(repository, maxBytes),
    semanticSearchTool(head, entries, maxBytes, failure ? undefined : embedder),
  ];
  return { tools, notes };
}
