import { groupBy } from '../core/collections.js';
import { blocks, compareSeverity, type Finding, type Rejection, rejectionOf } from '../core/finding.js';
import { whyNoise } from './noise.js';
import { isRepeat } from './repeats.js';

/**
 * Decides which of the model's validated findings are worth posting. `others`, from rules and SARIF, are only compared
 * with. A blocker that reaches the gate has shown its grounds, and is never dropped for its wording.
 */
export function gateFindings(
  claims: readonly Finding[],
  others: readonly Finding[],
): { findings: Finding[]; dropped: Rejection[]; demoted: Rejection[] } {
  const dropped: Rejection[] = [];
  const demoted: Rejection[] = [];
  const worthwhile: Finding[] = [];
  for (const claim of claims) {
    const isStyle = claim.rule === 'style';
    const isExempt = isRubric(claim) || (blocks(claim.severity) && !isStyle);
    const noise = isExempt ? undefined : whyNoise(claim);
    if (noise) {
      dropped.push(rejectionOf(claim, noise));
    } else if (isStyle && claim.severity !== 'info') {
      demoted.push(rejectionOf(claim, 'style never blocks and is never inline'));
      worthwhile.push({ ...claim, severity: 'info' });
    } else {
      worthwhile.push(claim);
    }
  }
  const { findings, merged } = mergeRepeats(worthwhile, others);
  return { findings, dropped: [...dropped, ...merged], demoted };
}

/** The most severe wording of a problem is the one that stays, so a merge cannot lower a severity. */
function mergeRepeats(claims: Finding[], others: readonly Finding[]): { findings: Finding[]; merged: Rejection[] } {
  const standingByPath = groupBy(others, ({ path }) => path);
  const kept = new Map<Finding, Finding>();
  const merged: Rejection[] = [];
  for (const claim of claims.toSorted((a, b) => compareSeverity(a.severity, b.severity))) {
    const standing = standingByPath.get(claim.path) ?? [];
    const original = standing.find((other) => canAbsorb(other, claim) && isRepeat(claim, other));
    if (original) {
      const name = original.source === 'model' ? 'another finding' : `the ${original.rule} finding`;
      merged.push(rejectionOf(claim, `it duplicates ${name} on line ${original.line}`));
      if (claim.sameAs && kept.has(original)) kept.set(original, { sameAs: claim.sameAs, ...original });
    } else {
      kept.set(claim, claim);
      standingByPath.set(claim.path, [...standing, claim]);
    }
  }
  return { findings: claims.flatMap((claim) => kept.get(claim) ?? []), merged };
}

function canAbsorb(other: Finding, claim: Finding): boolean {
  // A team's rubric is reported under its own name.
  if (isRubric(claim) || isRubric(other)) return claim.rule === other.rule;
  return compareSeverity(other.severity, claim.severity) <= 0;
}

function isRubric({ rule }: Finding): boolean {
  return rule.startsWith('rubric/');
}
