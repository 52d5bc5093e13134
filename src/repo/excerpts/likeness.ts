import { keywordsOf } from '../../core/tokens.js';

const NAME = /[A-Za-z_]\w{2,}/g;
const MAX_LINE_LENGTH = 200;
const MAX_COMPARED = 300;

/** What a line is made of: its names, and the words in them. */
export interface Terms {
  names: string[];
  words: string[];
}

/** Compares lines by the names and words that they share. What is rare among the lines read so far counts most. */
export class Vocabulary {
  readonly #wordsOf = new Map<string, string[]>();
  readonly #counts = { names: new Map<string, number>(), words: new Map<string, number>() };
  #lines = 0;

  read(text: string): Terms {
    const names = [...new Set(text.slice(0, MAX_LINE_LENGTH).match(NAME))];
    const words: string[] = [];
    for (const name of names) {
      const known = this.#wordsOf.get(name) ?? keywordsOf(name);
      this.#wordsOf.set(name, known);
      for (const word of known) if (!words.includes(word)) words.push(word);
    }
    for (const name of names) this.#counts.names.set(name, (this.#counts.names.get(name) ?? 0) + 1);
    for (const word of words) this.#counts.words.set(word, (this.#counts.words.get(word) ?? 0) + 1);
    this.#lines++;
    return { names, words };
  }

  /** How much of a sample's vocabulary a line has. Each term is worth 1, shared among the lines that have it. */
  overlapWith(sample: readonly Terms[], kind: keyof Terms): (line: Terms) => number {
    const wanted = new Set(sample.flatMap((terms) => terms[kind]));
    const shares = new Map([...wanted].map((term) => [term, 1 / (2 + (this.#counts[kind].get(term) ?? 0))]));
    const scale = 1 / Math.sqrt(wanted.size + 5);
    return (line) => scale * line[kind].reduce((sum, term) => sum + (shares.get(term) ?? 0), 0);
  }

  /** From 0 to 1, how nearly a line is a copy of one in the sample. */
  closenessTo(sample: readonly Terms[]): (line: Terms) => number {
    const rarity = (name: string) => Math.log(this.#lines / (this.#counts.names.get(name) ?? 1));
    const massOf = ({ names }: Terms) => names.reduce((sum, name) => sum + rarity(name), 0);
    const holders = new Map<string, { mass: number }[]>();
    for (const terms of sample.slice(0, MAX_COMPARED)) {
      const other = { mass: massOf(terms) };
      for (const name of terms.names) holders.set(name, [...(holders.get(name) ?? []), other]);
    }
    return (line) => {
      if (!line.names.some((name) => holders.has(name))) return 0;
      const shared = new Map<{ mass: number }, number>();
      for (const name of line.names) {
        for (const other of holders.get(name) ?? []) shared.set(other, (shared.get(other) ?? 0) + rarity(name));
      }
      const mass = massOf(line);
      // The constant keeps two lines of one name each from passing for copies.
      return Math.max(...[...shared].map(([other, both]) => both / (mass + other.mass - both + 6)));
    };
  }
}
