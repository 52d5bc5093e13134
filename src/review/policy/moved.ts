import { groupBy } from '../../core/collections.js';
import { compareSeverity, type Finding, isSecret } from '../../core/finding.js';

/**
 * The findings whose code the change also removes, from a place where it was at least as serious and as exposed.
 * Each removal accounts for one finding, so a copy is not a move, and for one in its own file if it can.
 */
export function findMovedFindings(findings: readonly Finding[], removed: readonly Finding[]): Set<Finding> {
  const identify = (finding: Finding) =>
    `${isSecret(finding) ? 'secret' : finding.rule} ${finding.traits?.fingerprint}`;
  const arrivals = findings.filter(({ traits }) => traits?.fingerprint);
  const moved = new Set<Finding>();
  const spent = new Set<Finding>();
  for (const keyOf of [(finding: Finding) => `${finding.path}\0${identify(finding)}`, identify]) {
    const unspent = removed.filter((departure) => !spent.has(departure));
    const mostSeriousLast = unspent.sort((a, b) => compareSeverity(b.severity, a.severity));
    const available = groupBy(mostSeriousLast, keyOf);
    for (const arrival of arrivals.filter((finding) => !moved.has(finding))) {
      const departures = available.get(keyOf(arrival));
      const departure = departures?.at(-1);
      if (!departure || compareSeverity(departure.severity, arrival.severity) > 0) continue;
      if (arrival.traits?.isExposed && !departure.traits?.isExposed) continue;
      departures?.pop();
      spent.add(departure);
      moved.add(arrival);
    }
  }
  return moved;
}
