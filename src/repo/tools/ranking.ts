import { unique } from '../../core/collections.js';
import { identifiersIn, keywordsOf, linesOf } from '../../core/tokens.js';
import { isProse, isTest } from '../../languages/path-kind.js';
import { similarity } from '../index/embeddings.js';
import type { Chunk, Entry } from '../index/entry.js';
import type { Revision } from '../index/revision.js';
import { hashWord, mayHold } from '../index/word-filter.js';

export interface RankedChunk {
  path: string;
  chunk: Chunk;
  score: number;
}

const MAX_TERMS = 16;
const FILES_EXAMINED = 25;
const CHARACTERS_EXAMINED = 1_000_000;

const best = <Item extends { score: number }>(items: Item[], amount: number) =>
  items.sort((a, b) => b.score - a.score).slice(0, amount);
const keywordsIn = (text: string) => identifiersIn(text).flatMap(keywordsOf);

export function rankByVector(entries: ReadonlyMap<string, Entry>, vector: Uint8Array, amount: number): RankedChunk[] {
  const ranked: RankedChunk[] = [];
  for (const [path, { chunks, vectors }] of entries) {
    for (const [index, chunk] of chunks.entries()) {
      const own = vectors?.[index];
      if (own?.length === vector.length) ranked.push({ path, chunk, score: similarity(own, vector) });
    }
  }
  return best(ranked, amount);
}

/** Picks files by their word filters and names, then scores their chunks. Rare words count most. */
export function keywordRanker(head: Revision, entries: ReadonlyMap<string, Entry>) {
  const files = [...entries].map(([path, { words, chunks, symbols }]) => ({
    path,
    words,
    chunks,
    symbols,
    names: [path, ...symbols.map(({ name }) => name)].join(' ').toLowerCase(),
    // A long file holds many words by chance.
    lengthFactor: 1 / (1 + Math.log10(1 + words.length / 2000)),
    importance: isTest(path) || isProse(path) ? 0.6 : 1,
  }));

  return async (query: string, amount: number): Promise<RankedChunk[]> => {
    const terms = unique(keywordsIn(query))
      .slice(0, MAX_TERMS)
      .map((word) => {
        const hash = hashWord(word);
        const holders = files.filter(({ words }) => mayHold(words, hash)).length;
        return { word, hash, weight: Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5)) };
      });
    const total = (credit: (term: (typeof terms)[number]) => number) =>
      terms.reduce((sum, term) => sum + term.weight * credit(term), 0);
    const scored = files.map((file) => {
      const score = total(({ word, hash }) => (mayHold(file.words, hash) ? 1 + Number(file.names.includes(word)) : 0));
      return { file, score: score * file.lengthFactor * file.importance };
    });

    const ranked: RankedChunk[] = [];
    let examined = 0;
    for (const { file } of best(
      scored.filter(({ score }) => score > 0),
      FILES_EXAMINED,
    )) {
      if (examined > CHARACTERS_EXAMINED) break;
      const text = (await head.text(file.path)) ?? '';
      examined += text.length;
      const lines = linesOf(text.toLowerCase());
      for (const chunk of file.chunks) {
        const [first, last] = chunk;
        const body = lines.slice(first - 1, last).join('\n');
        const declared = file.symbols.filter(({ line }) => first <= line && line <= last).map(({ name }) => name);
        const names = [file.path, ...declared].join(' ').toLowerCase();
        const score = total(({ word }) => {
          const frequency = body.split(word).length - 1;
          return frequency === 0 ? 0 : frequency / (frequency + 1) + Number(names.includes(word)) / 2;
        });
        if (score > 0) ranked.push({ path: file.path, chunk, score: score * file.importance });
      }
    }
    return best(ranked, amount);
  };
}
