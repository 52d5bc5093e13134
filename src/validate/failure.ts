import type { Claim } from '../core/answer.js';

/** Scripts written without spaces, in which a word is about two characters. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const CHARACTERS_PER_WORD = 2.5;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** A value, a call or an arrow: what lets two words state a trigger and its result. */
const NOTATION = /[\p{N}=→`]|->|\w[([]/u;

/**
 * Whether `failure` can hold a trigger and a consequence. It is judged by its shape, so that every language fares
 * alike: "N/A" and "unknown" are too short for both, and a repeat of the title adds neither.
 */
export function statesFailure({ failure = '', title }: Pick<Claim, 'failure' | 'title'>): boolean {
  const unspacedWords = (failure.match(UNSPACED)?.length ?? 0) / CHARACTERS_PER_WORD;
  const words = wordsOf(failure.replace(UNSPACED, ' ')).length + unspacedWords;
  const repeatsTitle = wordsOf(title).join('').includes(wordsOf(failure).join(''));
  return words >= (NOTATION.test(failure) ? 2 : 3) && !repeatsTitle;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}
