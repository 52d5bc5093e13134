import { groupBy } from '../../core/collections.js';
import type { Finding } from '../../core/finding.js';
import { codeSpan } from '../../core/plain-text.js';
import { count } from '../../core/text.js';
import { isTest } from '../../languages/path-kind.js';
import { brokenCall } from '../rules/broken-call.js';
import { brokenImport } from '../rules/broken-import.js';
import { orphanedKey } from '../rules/orphaned-key.js';
import type { Break } from './break.js';

const RULES = { 'broken-import': brokenImport, 'broken-call': brokenCall, 'orphaned-key': orphanedKey };
const MAX_EVIDENCE = 20;
const MAX_NAMED = 5;

/** One finding for each symbol, key or file. */
export function toFindings(breaks: readonly Break[]): Finding[] {
  const groups = groupBy(breaks, ({ file, title }) => `${file.path}\0${title}`);
  return [...groups.values()].flatMap((group): Finding[] => {
    const places = mostTellingFirst(group);
    const [first] = places;
    if (!first) return [];
    const { rule, file, anchor, title, advice, isCertain } = first;

    const named = places
      .slice(0, MAX_NAMED)
      .map(({ place, detail }) => `${codeSpan(`${place.path}:${place.line}`)}${detail ? ` (${detail})` : ''}`);
    const more = places.length > MAX_NAMED ? ` and ${count(places.length - MAX_NAMED, 'more place')}` : '';
    const verb = isCertain && rule !== 'orphaned-key' ? 'breaks' : 'may break';
    return [
      {
        rule,
        source: 'rule',
        severity: isCertain ? RULES[rule].severity : 'minor',
        path: file.path,
        ...anchor,
        endLine: anchor.line,
        title,
        traits: { isUnproven: !isCertain },
        body: `This ${verb} ${named.join(', ')}${more}. ${advice}`,
        evidence: places.slice(0, MAX_EVIDENCE).map(({ place }) => place),
      },
    ];
  });
}

/** Each line once: certain before uncertain, the first of each file before its others, and tests last. */
function mostTellingFirst(breaks: readonly Break[]): Break[] {
  const ranked = [...groupBy(breaks, ({ place }) => place.path).values()].flatMap((inFile) => {
    const sorted = inFile.toSorted((a, b) => Number(b.isCertain) - Number(a.isCertain) || a.place.line - b.place.line);
    const lines = [...groupBy(sorted, ({ place }) => place.line).values()].flatMap((onLine) => onLine.slice(0, 1));
    return lines.map((each, index) => ({
      each,
      rank: Number(!each.isCertain) * 4 + Number(isTest(each.place.path)) * 2 + Number(index > 0),
    }));
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ each }) => each);
}
