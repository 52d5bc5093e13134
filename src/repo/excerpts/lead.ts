import type { Place } from '../../core/finding.js';
import { isTest } from '../../core/path-kind.js';

/** A line outside the diff that the change may break. */
export interface Lead extends Place {
  why: string;
}

/** Leads that belong together, such as the lines of one calling file. */
export type LeadGroup = Lead[];

/** The first of every list, then the second of every list, and so on, so that no list starves the others. */
export function interleaved<Item>(lists: readonly (readonly Item[])[]): Item[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

export function highestFirst<Item extends { score: number }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => b.score - a.score);
}

/** A test that breaks tells its own story in CI, so other code comes first. */
export const testPenalty = (path: string): number => (isTest(path) ? 8 : 0);

/** Arithmetic and comparisons on a value are where a changed unit, scale or sign goes wrong. */
export function computesWith(code: string): boolean {
  return /[\w)\]] ?(?:\*|\/\/?|%) ?\d|\d ?\* ?\w|[\w)\]] (?:[-+*/]=?|[<>]=?) [\w(]|\b(?:sleep|setTimeout|setInterval|timedelta|Date|toFixed)\(/.test(
    code,
  );
}
