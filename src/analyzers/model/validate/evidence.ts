import type { Claim } from '../../../core/answer.js';
import type { Place } from '../../../core/finding.js';
import { best, type DiffSearch } from './diff-search.js';
import { lookUpPath } from './paths.js';
import { findFragments, passageOf, quoteReadings } from './quote.js';

export interface Sources {
  diffs: ReadonlyMap<string, DiffSearch>;
  /** Whole files at the head. */
  texts: ReadonlyMap<string, string>;
}

/** The places that a claim's evidence quotes, at the head and among removed lines, and the first path whose quote could not be found. */
export function checkEvidence(
  claim: Claim,
  sources: Sources,
): { places: Place[]; removed: Place[]; missingFrom?: string } {
  const places = new Map<string, Place>();
  const removed: Place[] = [];
  let missingFrom: string | undefined;
  for (const cited of claim.evidence.filter(({ quote }) => quote.trim())) {
    const found = locate(cited, sources);
    if (!found) missingFrom ??= cited.path;
    else if ('removed' in found) removed.push(found.removed);
    else places.set(`${found.path}:${found.line}`, found);
  }
  return { places: [...places.values()], removed, missingFrom };
}

/** Code that the change removes is true evidence, but has no line at the head to link to. */
function locate(cited: Place & { quote: string }, { diffs, texts }: Sources): Place | { removed: Place } | undefined {
  const nearest = (path: string, lines: number[]) => {
    const line = best(lines, (candidate) => [Math.abs(candidate - cited.line)]);
    return line === undefined ? undefined : { path, line };
  };
  const whole = lookUpPath(cited.path, texts);
  const inFile = whole && nearest(whole[0], linesQuoted(cited.quote, whole[1]));
  if (inFile) return inFile;

  const diff = lookUpPath(cited.path, diffs)?.[1];
  const inDiff = diff?.find(cited.quote) ?? [];
  if (!diff || inDiff.length === 0) return undefined;
  const atHead = inDiff.filter(({ side }) => side === 'RIGHT').map(({ line }) => line);
  const removed = nearest(
    diff.file.path,
    inDiff.map(({ line }) => line),
  );
  return nearest(diff.file.path, atHead) ?? (removed && { removed });
}

export function linesQuoted(quote: string, text: string): number[] {
  const passage = passageOf(text.split('\n'));
  for (const fragments of quoteReadings(quote)) {
    const matches = findFragments(fragments, passage);
    if (matches.length > 0) return matches.map(({ first }) => first + 1);
  }
  return [];
}
