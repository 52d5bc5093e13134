import type { Claim } from '../../../core/answer.js';
import { type Anchor, best, type DiffSearch, type QuotedAnchor } from './diff-search.js';

export interface Placement {
  anchor: Anchor;
  isQuoted: boolean;
  /** The anchor is the lines that the model's fix was written for. */
  fitsFix: boolean;
  /** The anchor starts and ends where the quote does. */
  matchesQuote: boolean;
}

/** Models often get the side wrong, so an occurrence on the other side only counts as this many lines further off. */
const OTHER_SIDE_DISTANCE = 10;

/** Where a claim belongs in its file's diff, or the reason why it has no place there. */
export function placeClaim(claim: Claim, diff: DiffSearch): Placement | string {
  const claimed: Anchor = {
    side: claim.side ?? 'RIGHT',
    line: claim.line,
    endLine: Math.max(claim.line, claim.endLine ?? claim.line),
  };
  if (!claim.quote?.trim()) return placeByNumber(claim, claimed, diff);
  const quoted = best(diff.find(claim.quote), (found) => [
    (claim.line > 0 ? distance(found, claimed) : 0) + (found.side === claimed.side ? 0 : OTHER_SIDE_DISTANCE),
    !found.isChanged,
  ]);
  if (!quoted) return 'its quote is not in the diff of that file';
  // A lone bracket is found in every file, so it cannot show that the finding belongs elsewhere.
  const isVague = distance(quoted, claimed) > 0 && !/[\p{L}\p{N}]/u.test(claim.quote);
  return isVague ? placeByNumber(claim, claimed, diff) : placeByQuote(quoted, claimed, diff);
}

function placeByNumber(claim: Claim, claimed: Anchor, diff: DiffSearch): Placement | string {
  const mayBeLeft = claim.side === undefined || diff.file.status === 'deleted';
  const found = diff.clamp(claimed) ?? (mayBeLeft ? removalAt(claimed, diff) : undefined);
  if (!found) return 'its line is not in the diff';
  const anchor = diff.settle(found);
  return { anchor, isQuoted: false, fitsFix: isSame(anchor, claimed), matchesQuote: false };
}

function removalAt(claimed: Anchor, diff: DiffSearch): Anchor | undefined {
  const anchor = diff.clamp({ ...claimed, side: 'LEFT' });
  return anchor && diff.settle(anchor).side === 'LEFT' ? anchor : undefined;
}

function placeByQuote(quoted: QuotedAnchor, claimed: Anchor, diff: DiffSearch): Placement {
  const standing = quoted.side === claimed.side ? diff.clamp(claimed) : undefined;
  const staysPut = standing && (contains(standing, quoted) || contains(quoted, standing));
  const anchor = diff.settle(staysPut ? standing : { side: quoted.side, line: quoted.line, endLine: quoted.endLine });
  const matchesQuote = isSame(anchor, quoted);
  // After a move, only a quote of as many whole lines shows that these are the lines which the fix was written for.
  const movedWhole = matchesQuote && quoted.isWhole && anchor.endLine - anchor.line === claimed.endLine - claimed.line;
  return { anchor, isQuoted: true, fitsFix: isSame(anchor, claimed) || movedWhole, matchesQuote };
}

function isSame(a: Anchor, b: Anchor): boolean {
  return a.side === b.side && a.line === b.line && a.endLine === b.endLine;
}

function contains(outer: Anchor, inner: Anchor): boolean {
  return outer.line <= inner.line && inner.endLine <= outer.endLine;
}

function distance(a: Anchor, b: Anchor): number {
  return Math.max(0, a.line - b.endLine, b.line - a.endLine);
}
