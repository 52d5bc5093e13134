import { closest, distance } from 'fastest-levenshtein';

/** A name without its letter case and separators, so that `min_severity` and `minSeverity` are one. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** The choice that `typed` most resembles, unless none is close. */
export function nearest(typed: string, choices: readonly string[]): string | undefined {
  const folded = fold(typed).slice(0, 100);
  const candidates = choices.map(fold);
  const best = closest(folded, candidates);
  if (distance(folded, best) <= Math.max(2, best.length / 3)) return choices[candidates.indexOf(best)];
  return choices.find((choice) => folded.length >= 4 && fold(choice).includes(folded));
}

/** Stricter than `nearest`, for where other names are legal: `no-evla` is a slip for `no-eval`, and `no-var` is not. */
export function isSlipFor(typed: string, name: string): boolean {
  const [a, b] = [fold(typed), fold(name)];
  if (Math.abs(a.length - b.length) > 2) return false;
  const edits = distance(a, b);
  const sameLetters = [...a].sort().join('') === [...b].sort().join('');
  return edits <= 1 || (edits === 2 && (sameLetters || b.length >= 9));
}
