import { groupBy } from '../../../core/collections.js';
import { blocks, compareSeverity, type Finding, isRubric, type Rejection, rejectionOf } from '../../../core/finding.js';
import { isRepeat } from '../same-problem.js';
import { whyNoise } from './noise.js';

interface Gated {
  /** The model's findings that stay. */
  findings: Finding[];
  dropped: Rejection[];
  demoted: Rejection[];
}

/**
 * Decides which of the model's validated findings are worth posting, beside the `others` from rules and SARIF.
 * `teamText` gives all that the team has told the reviewer about a path.
 */
export function gateFindings(
  claims: readonly Finding[],
  others: readonly Finding[],
  teamText: (path: string) => string = () => '',
): Gated {
  const dropped: Rejection[] = [];
  const demoted: Rejection[] = [];
  const worthwhile: Finding[] = [];
  for (const claim of claims) {
    const noise = isRubric(claim) ? undefined : whyNoise(claim, teamText(claim.path));
    if (noise) {
      dropped.push(rejectionOf(claim, noise));
    } else if (claim.rule === 'style' && claim.severity !== 'info') {
      demoted.push(rejectionOf(claim, 'style never blocks and is never inline'));
      worthwhile.push({ ...claim, severity: 'info' });
    } else {
      worthwhile.push(claim);
    }
  }
  const merged = mergeRepeats(worthwhile, others);
  return { ...merged, dropped: [...dropped, ...merged.dropped], demoted };
}

/** Claims are taken most severe first, so the one that stays is never the milder. */
function mergeRepeats(claims: Finding[], others: readonly Finding[]): Omit<Gated, 'demoted'> {
  const standingByPath = groupBy(others, ({ path }) => path);
  const outcomes = new Map<Finding, Finding>();
  const dropped: Rejection[] = [];
  for (const claim of claims.toSorted((a, b) => compareSeverity(a.severity, b.severity))) {
    const standing = standingByPath.get(claim.path) ?? [];
    const original = standing.find((other) => canAbsorb(other, claim) && isRepeat(claim, other));
    if (original) {
      const name = original.source === 'model' ? 'another finding' : `the ${original.rule} finding`;
      dropped.push(rejectionOf(claim, `it duplicates ${name} on line ${original.line}`));
      const kept = outcomes.get(original);
      if (kept && !kept.sameAs && claim.sameAs) outcomes.set(original, { ...kept, sameAs: claim.sameAs });
    } else {
      outcomes.set(claim, claim);
      standingByPath.set(claim.path, [...standing, claim]);
    }
  }
  return { findings: claims.flatMap((claim) => outcomes.get(claim) ?? []), dropped };
}

function canAbsorb(other: Finding, claim: Finding): boolean {
  // A team's rubric is reported under its own name.
  if (isRubric(claim) || isRubric(other)) return claim.rule === other.rule;
  return blocks(other.severity) || compareSeverity(other.severity, claim.severity) <= 0;
}
