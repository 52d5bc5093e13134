import { numbersFrom } from '../../core/collections.js';

/** A gap of so few lines costs less to fill than to mark. */
export const SMALLEST_GAP = 2;

/** The lines in order, with every small gap filled that parts one from another or from a line that `isTaken`. */
export function withGapsFilled(lines: Iterable<number>, isTaken: (line: number) => boolean = () => false): number[] {
  const filled = new Set(lines);
  const has = (line: number) => filled.has(line) || isTaken(line);
  for (const line of [...filled]) {
    for (const step of [-1, 1]) {
      if (has(line + step)) continue;
      const beyond = numbersFrom(1, SMALLEST_GAP + 1).map((distance) => line + distance * step);
      for (const each of beyond.slice(0, Math.max(0, beyond.findIndex(has)))) filled.add(each);
    }
  }
  return [...filled].sort((a, b) => a - b);
}
