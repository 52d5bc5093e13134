import { identifiersIn, keywordsOf } from '../../core/tokens.js';

/** A Bloom filter of a file's identifiers and keywords. It rules files out of a search and gives no text away. */
type WordFilter = Uint8Array<ArrayBuffer>;

// About one false match in a hundred.
const BITS_PER_WORD = 10;
const PROBES = 5;

export function hashWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

function bitFor(hash: number, probe: number, filter: WordFilter): number {
  const mixed = Math.imul(hash ^ Math.imul(probe + 1, 0x9e3779b1), 0x85ebca6b);
  return ((mixed ^ (mixed >>> 15)) >>> 1) % (filter.length * 8);
}

export function buildWordFilter(text: string): WordFilter {
  const identifiers = identifiersIn(text);
  const words = new Set([...identifiers, ...identifiers.flatMap(keywordsOf)]);
  const filter = new Uint8Array(Math.ceil((words.size * BITS_PER_WORD) / 8));
  for (const word of words) {
    const hash = hashWord(word);
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, probe, filter);
      filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7));
    }
  }
  return filter;
}

export function mayHold(filter: WordFilter, hash: number): boolean {
  if (filter.length === 0) return false;
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = bitFor(hash, probe, filter);
    if (!((filter[bit >> 3] ?? 0) & (1 << (bit & 7)))) return false;
  }
  return true;
}
