import type { Layout } from '../layout/layout.js';
import type { Candidate, Signals } from './signals.js';

/** Fitted to the lines that decided real regressions, by `npm run bench:odds`. */
const WEIGHTS: Readonly<Signals> = {
  nearUse: 1.2,
  inDeclaration: 0.63,
  leadsInFunction: 0.54,
  leadsInOtherFile: 0.4,
  changedNames: 0.7,
  surroundings: 0.56,
  title: 0.58,
  copyOfChanged: 0.63,
  isHeading: 0.75,
  functionLength: -0.1,
  inChangedFile: 0.52,
  distanceFromEdit: -0.08,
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
