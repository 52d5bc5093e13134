import type { Layout } from '../layout/layout.js';
import type { Candidate, Signals } from './signals.js';

/** Fitted to the lines that decided real regressions, by `npm run bench:odds`. */
const WEIGHTS: Readonly<Signals> = {
  nearUse: 1.18,
  inDeclaration: 0.63,
  leadsInFunction: 0.42,
  leadsInOtherFile: 0.53,
  changedNames: 0.57,
  surroundings: 0.63,
  title: 0.93,
  copyOfChanged: 0.79,
  isHeading: 0.68,
  functionLength: -0.06,
  // The fit gives 1 and about 0. Without a slope, an excerpt that is cheap to extend runs far to one side of the edit.
  inChangedFile: 1.25,
  distanceFromEdit: -0.12,
};
export const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

/** By file and line, the chance that a line decides the review, given that one of the candidates does. */
export function oddsOf(candidates: readonly Candidate[]): Map<Layout, Map<number, number>> {
  const odds = new Map<Layout, Map<number, number>>();
  let total = 0;
  for (const { layout, line, signals } of candidates) {
    const weight = Math.exp(SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], 0));
    odds.set(layout, (odds.get(layout) ?? new Map<number, number>()).set(line, weight));
    total += weight;
  }
  for (const inFile of odds.values()) for (const [line, weight] of inFile) inFile.set(line, weight / total);
  return odds;
}
