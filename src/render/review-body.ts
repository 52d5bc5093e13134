import type { Decision, Report, ReportedFinding } from '../core/report.js';
import { count, paragraphs } from '../core/text.js';
import type { BlobUrl } from './finding.js';
import { findingList, withinLength } from './finding-list.js';
import { inertLine } from './markdown/inert.js';

interface ReviewBody {
  report: Report;
  /** What is submitted, which is COMMENT where a verdict cannot stand. */
  event: Decision;
  fresh: readonly ReportedFinding[];
  /** New findings whose inline comments the host refused. */
  unanchored: readonly ReportedFinding[];
  /** Why the host refused the verdict. */
  refusal?: string;
  blobUrl: BlobUrl;
}

/** The text at the top of a review, without its marker. */
export function renderReviewBody(review: ReviewBody, maxLength: number): string {
  const { report, event, unanchored, blobUrl } = review;
  const open = report.findings.filter((finding) => finding.status === 'open');
  const listed = open.filter((finding) => event === 'APPROVE' || finding.blocking || unanchored.includes(finding));
  const explains = (finding: ReportedFinding) => unanchored.includes(finding);
  return withinLength(maxLength, (limit) =>
    paragraphs(
      ...opening(review),
      review.refusal && inertLine(review.refusal, 600),
      unanchored.length > 0 && 'Some comments could not be attached to their lines, so they are given here.',
      findingList(listed, { blobUrl, limit, explains, commands: true }),
    ),
  );
}

function opening({ report, event, fresh }: ReviewBody): string[] {
  if (event === 'APPROVE') {
    const { score, recommendation } = report.model ?? {};
    return [
      '✅ Auto-approved',
      `Score: ${score == null ? 'none given' : `${score}/10`} · Model recommendation: \`${recommendation}\``,
    ];
  }
  const blockers = report.findings.filter((finding) => finding.blocking).length;
  if (blockers === 0)
    return [
      fresh.length > 0
        ? `${count(fresh.length, 'new finding')}. Nothing blocks the merge.`
        : 'Nothing blocks the merge.',
    ];
  return [
    `❌ **Changes requested: ${count(blockers, 'blocking finding')}.** ` +
      'An open critical or major finding forced this, regardless of score and recommendation.',
    'Push a fix, and the next run lifts this. If a finding is wrong, somebody with write access can dismiss it by ' +
      'posting the command beside it as a comment.',
  ];
}
