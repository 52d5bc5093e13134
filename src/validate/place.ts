import type { Claim } from '../core/answer.js';
import { type Anchor, best, type DiffSearch, type QuotedAnchor } from './diff-search.js';

export interface Placement {
  anchor: Anchor;
  isQuoted: boolean;
  /** The anchor is exactly the lines that the model quoted and meant its fix to replace. */
  fitsFix: boolean;
}

/** Where a claim belongs in its file's diff, or the reason why it has no place there. */
export function placeClaim(claim: Claim, diff: DiffSearch): Placement | string {
  const claimed: Anchor = {
    side: claim.side ?? 'RIGHT',
    line: claim.line,
    endLine: Math.max(claim.line, claim.endLine ?? claim.line),
  };
  if (!claim.quote?.trim()) return placeByNumber(claim, claimed, diff);
  const quoted = best(diff.find(claim.quote), (found) => [
    found.side !== claimed.side && (claim.side !== undefined || distance(found, claimed) > 0),
    distance(found, claimed),
    found.side !== claimed.side,
    !found.isChanged,
  ]);
  return quoted ? placeByQuote(quoted, claimed, diff) : 'its quote is not in the diff of that file';
}

function placeByNumber(claim: Claim, claimed: Anchor, diff: DiffSearch): Placement | string {
  const mayBeLeft = claim.side === undefined || diff.file.status === 'deleted';
  const anchor = diff.clamp(claimed) ?? (mayBeLeft ? removalAt(claimed, diff) : undefined);
  return anchor ? { anchor: diff.settle(anchor), isQuoted: false, fitsFix: false } : 'its line is not in the diff';
}

function removalAt(claimed: Anchor, diff: DiffSearch): Anchor | undefined {
  const anchor = diff.clamp({ ...claimed, side: 'LEFT' });
  return anchor && diff.settle(anchor).side === 'LEFT' ? anchor : undefined;
}

function placeByQuote(quoted: QuotedAnchor, claimed: Anchor, diff: DiffSearch): Placement {
  const standing = quoted.side === claimed.side ? diff.clamp(claimed) : undefined;
  const staysPut = standing && (contains(standing, quoted) || contains(quoted, standing));
  const anchor = staysPut ? standing : { side: quoted.side, line: quoted.line, endLine: quoted.endLine };
  const coversQuote = anchor.line === quoted.line && anchor.endLine === quoted.endLine;
  const keepsLength = anchor.endLine - anchor.line === claimed.endLine - claimed.line;
  // After a move, only a quote of whole lines shows that these are the lines which the fix was written for.
  const fitsFix = anchor.side === 'RIGHT' && coversQuote && keepsLength && (staysPut || quoted.isWhole);
  return { anchor: diff.settle(anchor), isQuoted: true, fitsFix };
}

function contains(outer: Anchor, inner: Anchor): boolean {
  return outer.line <= inner.line && inner.endLine <= outer.endLine;
}

function distance(a: Anchor, b: Anchor): number {
  return Math.max(0, a.line - b.endLine, b.line - a.endLine);
}
