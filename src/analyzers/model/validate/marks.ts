import type { Claim } from '../../../core/answer.js';
import { type ChangedFile, diffLines, lineNumberOn } from '../../../core/change.js';
import { REDACTED } from '../../../secrets/redact.js';
import { ELIDED } from '../elide.js';
import type { Home } from './whereabouts.js';

const MARK = /\[(?:REDACTED|ELIDED)\b/i;
const MARK_AS_WORD = /\b(?:redacted|elided)\b/i;
const STAND_IN = /placeholder|\bdummy\b/i;
/** Code that has the mark among other things is quoted, not discussed. */
const QUOTED_CODE = /`[^`\n]*[=(:][^`\n]*`|[\w.]{1,80}\([^()\n]{0,200}\)/g;

/** Whether a claim takes our mask for a secret, or our mark for bulk data, to be what the author wrote. */
export function isAboutOurMark(claim: Claim, home: Home | undefined, originals: readonly ChangedFile[]): boolean {
  const original = originals.find(({ path }) => path === (home?.diff.file.path ?? claim.path));
  if (original && diffLines(original).some(({ text }) => hasMark(text))) return false;
  const prose = [claim.failure, claim.body].join('\n').replace(QUOTED_CODE, ' ');
  const isOnMark = hasMark(claim.quote ?? '') || (home !== undefined && linesAt(home).some(hasMark));
  if (!isOnMark) {
    const nearby = [
      ...claim.evidence.map(({ quote }) => quote),
      ...(home ? diffLines(home.diff.file) : []).map(({ text }) => text),
    ];
    return MARK.test(`${claim.title}\n${prose}`) && nearby.some(hasMark);
  }
  return MARK_AS_WORD.test(`${claim.title}\n${prose}`) || STAND_IN.test(`${claim.title}\n${claim.failure}`);
}

const hasMark = (text: string) => text.includes(REDACTED) || text.includes(ELIDED);

function linesAt({ diff, placement: { anchor } }: Home): string[] {
  return diffLines(diff.file).flatMap((line) => {
    const number = lineNumberOn(anchor.side, line) ?? 0;
    return anchor.line <= number && number <= anchor.endLine ? line.text : [];
  });
}
