import type { Report } from '../../src/core/report.js';

type Reported = Report['findings'][number];

/** A report, or why there is none. */
export type Outcome = Pick<Report, 'decision' | 'coverage' | 'findings'> | { error: string };

const placeOf = ({ path, line, side, rule }: Reported) => `${path}:${line}${side === 'LEFT' ? ' (old)' : ''} ${rule}`;

const whole = (sign: string, finding: Reported) => `${sign} ${placeOf(finding)} [${finding.severity}] ${finding.title}`;

function changedFields(before: object, after: object, fields: string[]): string[] {
  return fields.flatMap((field) => {
    const [from, to] = [before, after].map((side) => JSON.stringify(side[field]));
    return from === to ? [] : [`${field} ${from} → ${to}`];
  });
}

/** From the surest sign that two findings are one to the weakest. */
const PAIRINGS = [(finding: Reported) => finding.id, placeOf];

/** One line for each difference: `-` only the old bundle found it, `+` only the new one, `~` both, but differently. */
export function differences(before: Outcome, after: Outcome): string[] {
  if ('error' in before || 'error' in after) {
    const errors = Object.entries({ old: before, new: after });
    return errors.flatMap(([name, side]) => ('error' in side ? [`! the ${name} bundle failed: ${side.error}`] : []));
  }
  const lines = changedFields(before, after, ['decision', 'coverage']).map((change) => `~ ${change}`);
  const [lost, gained] = [new Set(before.findings), new Set(after.findings)];
  for (const keyOf of PAIRINGS) {
    for (const old of lost) {
      const twin = [...gained].find((finding) => keyOf(finding) === keyOf(old));
      if (!twin) continue;
      lost.delete(old);
      gained.delete(twin);
      // A field that only the new bundle has is an addition to the report, not a difference in the finding.
      lines.push(...changedFields(old, twin, Object.keys(old)).map((change) => `~ ${placeOf(old)}: ${change}`));
    }
  }
  return [...lines, ...[...lost].map((one) => whole('-', one)), ...[...gained].map((one) => whole('+', one))];
}
