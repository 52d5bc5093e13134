import type { Embedder, Tool } from '../../core/context.js';
import { quantise } from '../index/embeddings.js';
import type { Entry } from '../index/entry.js';
import type { Revision } from '../index/revision.js';
import { shownLines } from '../index/shown.js';
import { keywordRanker, type RankedChunk, rankByVector } from './ranking.js';
import { defineTool, fitting, numbered, optionalCount, query } from './tool.js';

const DEFAULT_RESULTS = 3;
const MAX_RESULTS = 10;

/** `embed` is given only when the chunks have vectors. */
export function semanticSearchTool(
  head: Revision,
  entries: ReadonlyMap<string, Entry>,
  maxBytes: number,
  embed: Embedder | undefined,
): Tool {
  const rankByKeywords = keywordRanker(head, entries);
  const description = embed
    ? 'Finds the passages of code that are nearest in meaning to a description, by embeddings.'
    : 'Finds passages by keywords that the code would contain. For when you know no name.';
  const shape = {
    query: query.describe('What the code is about.'),
    k: optionalCount.describe(`How many, up to ${MAX_RESULTS}.`),
  };

  async function byMeaning(text: string, amount: number): Promise<RankedChunk[]> {
    const [vector] = (await embed?.([text]).catch(() => undefined)) ?? [];
    return vector ? rankByVector(entries, quantise(vector), amount) : [];
  }

  return defineTool('semantic_search', description, shape, async (input) => {
    const amount = Math.min(input.k || DEFAULT_RESULTS, MAX_RESULTS);
    const nearest = await byMeaning(input.query, amount);
    const ranked = nearest.length > 0 ? nearest : await rankByKeywords(input.query, amount);
    const passages =
      embed && nearest.length === 0 ? ['Embedding the query failed, so this is ranked by keywords.'] : [];
    for (const { path, chunk } of ranked) {
      const [first, last] = chunk;
      const lines = await shownLines(path, await head.text(path), first, last);
      passages.push(
        [`${path}:${first}-${last}`, ...fitting(numbered(lines, first), maxBytes / ranked.length)].join('\n'),
      );
    }
    return [...passages, ...(ranked.length === 0 ? ['Nothing matches.'] : [])].join('\n\n');
  });
}
