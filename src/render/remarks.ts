import type { Remarks } from '../core/answer.js';
import type { Place } from '../core/finding.js';
import { codeSpan } from '../core/plain-text.js';
import { type BlobUrl, collapsed, placeLink } from './finding.js';
import { bulletList } from './finding-list.js';
import { inertLine } from './markdown/inert.js';

const MOST_REMARKS = 10;

/** The claims that have no line in the diff, and the open questions. */
export function remarkSections({ unplaced, questions }: Remarks, blobUrl: BlobUrl | undefined, limit: number) {
  const most = Math.min(Math.max(limit, 1), MOST_REMARKS);
  const at = (place: Place) => place.path && `${place.line > 0 ? placeLink(place, blobUrl) : codeSpan(place.path)} · `;
  const claims = bulletList(unplaced, most, (claim) => {
    const text = `${at(claim)}${inertLine(claim.title)} (${claim.severity}; ${inertLine(claim.reason)})`;
    return claim.body ? `${text}: ${inertLine(claim.body, 600)}` : text;
  });
  const asked = bulletList(questions, most, (each) => {
    const text = at(each) + inertLine(each.question, 600);
    return each.check ? `${text} _To settle it:_ ${inertLine(each.check, 300)}` : text;
  });
  return [
    claims && `**Claims with no place in the diff** (these do not block)\n\n${claims}`,
    asked && `**Open questions** (these do not block)\n\n${asked}`,
  ];
}

export function walkthrough({ changes }: Remarks, limit: number): string {
  const lines = bulletList(changes, limit, ({ path, summary }) => `${codeSpan(path)}: ${inertLine(summary)}`);
  return lines && collapsed('Walkthrough', lines);
}
