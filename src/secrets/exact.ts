import { groupBy, unique } from '../core/collections.js';
import type { TextRange } from './match.js';

/** Anything shorter, such as the key `x` for a local server, would match ordinary text. */
const SHORTEST = 6;

/** Finds many exact values in one pass over a text. */
export function exactFinder(values: Iterable<string>): (text: string) => TextRange[] {
  const lines = Array.from(values).flatMap((value) => value.split('\n').map((line) => line.trim()));
  const wanted = new Set(lines.filter((line) => line.length >= SHORTEST));
  if (wanted.size === 0) return () => [];

  const byPrefix = groupBy(wanted, (value) => value.slice(0, SHORTEST));
  const lengths = new Map(Array.from(byPrefix, ([prefix, group]) => [prefix, unique(group.map((v) => v.length))]));
  const classes = Array.from({ length: SHORTEST }, (_, index) => characterClass([...byPrefix.keys()], index));
  const candidates = new RegExp(`(?=${classes.join('')})[^]`, 'g');

  return (text) => {
    const spans: TextRange[] = [];
    for (const { index: start } of text.matchAll(candidates)) {
      for (const length of lengths.get(text.slice(start, start + SHORTEST)) ?? []) {
        if (wanted.has(text.slice(start, start + length))) spans.push({ start, end: start + length });
      }
    }
    return spans;
  };
}

/** Matches the characters that these prefixes have at one index. */
function characterClass(prefixes: string[], index: number): string {
  const codes = unique(prefixes.map((prefix) => prefix.charCodeAt(index)));
  return `[${codes.map((code) => `\\u${code.toString(16).padStart(4, '0')}`).join('')}]`;
}
