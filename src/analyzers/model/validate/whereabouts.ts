import type { Claim } from '../../../core/answer.js';
import { unique } from '../../../core/collections.js';
import type { Place } from '../../../core/finding.js';
import { type Anchor, best, type DiffSearch } from './diff-search.js';
import { linesQuoted, type Sources } from './evidence.js';
import { lookUpPath, pathReadings } from './paths.js';
import { type Placement, placeClaim } from './place.js';

export interface Home {
  diff: DiffSearch;
  placement: Placement;
}

interface Homeless {
  reason: string;
  /** Where its quote is, outside the diff. */
  atHead?: Place;
}

/** A claim goes where its quote is. When that is outside the diff, it goes to a changed line that its evidence quotes. */
export function findHome(claim: Claim, sources: Sources): Home | Homeless {
  const candidates = diffsMeantBy(claim.path, sources);
  const tried = candidates.map((diff) => ({ diff, placement: placeClaim(claim, diff) }));
  const placed = tried.filter((home): home is Home => typeof home.placement !== 'string');
  // Among several files, only a quote can choose.
  const homes = candidates.length > 1 ? likeliest(placed, claim) : placed;
  if (homes.length === 1 && homes[0]) return homes[0];

  const atHead = homes.length === 0 ? quotedAtHead(claim, sources) : undefined;
  const isQuoted = homes.length > 0 || atHead !== undefined;
  const cause = isQuoted || !claim.quote?.trim() ? changedEvidence(claim, sources) : undefined;
  if (cause)
    return { diff: cause.diff, placement: { anchor: cause.anchor, isQuoted, fitsFix: false, matchesQuote: false } };
  if (homes.length > 1) return { reason: 'it names no file, and its quote is in several' };
  if (atHead) return { reason: 'its code is outside the diff', atHead };
  if (!claim.path) return { reason: 'it names no file, and quotes nothing in the diff' };
  const placement = tried[0]?.placement;
  return { reason: typeof placement === 'string' ? placement : 'its file is not in the diff' };
}

/** The file of that path, else those whose path ends so. No path at all may mean any. */
export function diffsMeantBy(path: string, { diffs }: Sources): DiffSearch[] {
  const exact = lookUpPath(path, diffs)?.[1];
  if (exact) return [exact];
  const endings = pathReadings(path).map((reading) => `/${reading}`);
  return unique(diffs.values()).filter(({ file }) => !path || endings.some((ending) => file.path.endsWith(ending)));
}

/** The added or removed lines that a quote is on. */
export function changedQuote(
  { path = '', line = 0, quote = '' }: Partial<Place> & { quote?: string },
  sources: Sources,
): { diff: DiffSearch; anchor: Anchor } | undefined {
  // A lone bracket is on some changed line of every diff.
  if (!/[\p{L}\p{N}]/u.test(quote)) return undefined;
  const found = diffsMeantBy(path, sources).flatMap((diff) =>
    diff.find(quote).flatMap((anchor) => (anchor.isChanged ? { diff, anchor } : [])),
  );
  const nearest = best(found, ({ anchor }) => [anchor.side === 'LEFT', Math.abs(anchor.line - line)]);
  if (!nearest) return undefined;
  const { side, line: first, endLine } = nearest.diff.settle(nearest.anchor);
  return { diff: nearest.diff, anchor: { side, line: first, endLine } };
}

function changedEvidence({ evidence }: Claim, sources: Sources) {
  return evidence.map((cited) => changedQuote(cited, sources)).find(Boolean);
}

function likeliest(homes: Home[], { line }: Claim): Home[] {
  const quoted = homes.filter(({ placement }) => placement.isQuoted);
  const atLine = quoted.filter(({ placement: { anchor } }) => anchor.line <= line && line <= anchor.endLine);
  return atLine.length > 0 ? atLine : quoted;
}

function quotedAtHead({ path, line, quote = '' }: Claim, sources: Sources): Place | undefined {
  if (!/[\p{L}\p{N}]/u.test(quote)) return undefined;
  const named = lookUpPath(path, sources.texts);
  const texts = named ? [named] : path ? [] : [...sources.texts];
  const places = texts.flatMap(([at, text]) => linesQuoted(quote, text).map((found) => ({ path: at, line: found })));
  return best(places, (place) => [Math.abs(place.line - line)]);
}
