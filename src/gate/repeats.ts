import type { Finding } from '../core/finding.js';
import { SAME_WORDING, wordingSignature, wordingSimilarity } from '../core/wording.js';

/**
 * A model seldom makes one point twice in a review, but often makes two about the same code in the same terms. So a
 * repeat within a review needs more than a finding that returns in a later one.
 */
const REPEATED_WORDING = 1.5 * SAME_WORDING;
/** The same report a line or two away, as when one quotes a call and the other its argument. */
const NEARBY_LINES = 2;

export function isRepeat(claim: Finding, kept: Finding): boolean {
  const gap = Math.max(claim.line - kept.endLine, kept.line - claim.endLine);
  if (claim.side !== kept.side || gap > NEARBY_LINES) return false;
  return gap <= 0 && wordingSimilarity(signatureOf(claim), signatureOf(kept)) >= REPEATED_WORDING;
}

function signatureOf({ title, body, failure = '' }: Finding): string {
  return wordingSignature(`${title}\n${body}\n${failure}`);
}
