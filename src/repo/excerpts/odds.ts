import type { Layout } from '../layout/layout.js';
import type { Candidate, Signals } from './signals.js';

/** Fitted to the lines that decided real regressions, by `npm run bench:odds`. */
const WEIGHTS: Readonly<Signals> = {
  nearUse: 1.21,
  inDeclaration: 0.65,
  leadsInFunction: 0.58,
  leadsInOtherFile: 0.48,
  changedNames: 0.69,
  surroundings: 0.73,
  title: 0.58,
  copyOfChanged: 0.53,
  isHeading: 0.68,
  functionLength: -0.13,
  inChangedFile: 0.53,
  // The fit gives about 0. This much breaks ties in favour of the nearer line.
  distanceFromEdit: -0.02,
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
