import type { Claim } from '../../../core/answer.js';

/** Scripts written without spaces, in which a character counts as part of a word. */
const IDEOGRAPH = /\p{sc=Han}/gu;
const SYLLABLE = /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}/]*/gu;
/** A value, a call or an arrow: what lets two words state a trigger and its result. */
const NOTATION = /[\p{N}=→`]|->|\w[([]/u;

/**
 * Whether `failure` can hold a trigger and a consequence. It is judged by its shape, so that every language fares
 * alike: "N/A" and "unknown" are too short for both, and a repeat of the title adds neither.
 */
export function statesFailure({ failure = '', title }: Pick<Claim, 'failure' | 'title'>): boolean {
  const [stated, titled] = [wordsOf(failure), wordsOf(title)];
  if (titled.includes(stated) || countWords(stated.replace(titled, ' ')) < 2) return false;
  return countWords(stated) >= (NOTATION.test(failure) ? 2 : 3);
}

function wordsOf(text: string): string {
  return text.toLowerCase().match(WORD)?.join(' ') ?? '';
}

function countWords(text: string): number {
  const occurrences = (pattern: RegExp, within = text) => within.match(pattern)?.length ?? 0;
  const spaced = text.replace(IDEOGRAPH, ' ').replace(SYLLABLE, ' ');
  return occurrences(WORD, spaced) + 0.6 * occurrences(IDEOGRAPH) + occurrences(SYLLABLE) / 3;
}
