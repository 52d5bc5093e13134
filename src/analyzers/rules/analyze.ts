import { type ChangedFile, removals, type Tree } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import { blocks, type Finding } from '../../core/finding.js';
import type { Analysis, Gap, Row } from '../../core/ledger.js';
import { fingerprintOf } from '../../core/text.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { firstLineOf } from '../../languages/script.js';
import type { AnalyzerInput } from '../input.js';
import { customRules } from './custom.js';
import { newlyDangerous } from './newly-dangerous.js';
import { readFiles } from './passages.js';
import { SCANNING_RULES } from './registry.js';
import { findingOf, type ScanningRule } from './rule.js';
import { canRead, type PlacedHit, scanFile } from './scan.js';

const TOO_SLOW: Gap = {
  cause: 'limit',
  reason: 'too slow to analyse',
  advice: 'A file took too long to analyse. Review it by hand, split it, or list it under "skip".',
};

/** Runs the built-in and custom rules on the lines that a change adds, and on old lines that it makes dangerous. */
export async function analyzeWithRules({
  change,
  reviewed,
  settings,
  parser,
  isOff,
}: AnalyzerInput): Promise<Analysis> {
  const rules = [...SCANNING_RULES, ...(await customRules(settings.config))];
  const rulesFor = (path: string) => rules.filter(({ id }) => !isOff(id, path));
  const edits = reviewed.filter(({ added, status }) => added > 0 || (change.before && status !== 'deleted'));
  const { occurrences: added, nearby, unfinished, firstLines } = await scanFiles(edits, change.after, rulesFor, parser);
  const occurrences = [...added, ...(await newlyDangerous(nearby, edits, change.before, parser))];

  // Code that was commented out, was safe where it stood, or lay in a skipped file has not merely moved.
  const fired = unique(occurrences.map(({ rule }) => rule)).filter(({ severity }) => severity !== 'info');
  const removed = await scanFiles(fired.length > 0 ? removals(reviewed) : [], change.before, () => fired, parser);

  const rowOf = (path: string, rule: ScanningRule): Row => {
    const check = rule.id;
    if (isOff(check, path)) return { path, check, result: 'off' };
    if (!canRead(rule, path, firstLines.get(path))) return { path, check, result: 'not-applicable' };
    return unfinished.has(path) && !('find' in rule)
      ? { path, check, result: 'missed', gap: TOO_SLOW }
      : { path, check, result: 'ran' };
  };
  return {
    findings: onePerLine(occurrences, removed.occurrences).map(toFinding),
    removed: distinct(removed.occurrences).map(toFinding),
    rows: reviewed.flatMap(({ path }) => rules.map((rule) => rowOf(path, rule))),
    notes: [],
  };
}

async function scanFiles(
  files: readonly ChangedFile[],
  tree: Tree | undefined,
  rulesFor: (path: string) => ScanningRule[],
  parser: SyntaxParser,
) {
  const found: PlacedHit[][] = [];
  const near: PlacedHit[][] = [];
  const unfinished = new Set<string>();
  const firstLines = new Map<string, string | undefined>();
  for (const reading of await readFiles(files, tree)) {
    const { occurrences, nearby, isComplete } = await scanFile(reading, rulesFor(reading.path), parser);
    found.push(occurrences.sort((a, b) => a.line - b.line));
    near.push(nearby);
    if (!isComplete) unfinished.add(reading.path);
    firstLines.set(reading.path, firstLineOf(reading.passages));
  }
  return { occurrences: found.flat(), nearby: near.flat(), unfinished, firstLines };
}

const placeOf = ({ rule, path, line }: PlacedHit) => `${rule.id}\0${path}\0${line}`;
const fingerprint = ({ doubt = '', code }: PlacedHit) => fingerprintOf(`${doubt}\0${code}`);

function distinct(hits: readonly PlacedHit[]): PlacedHit[] {
  return [...new Map(hits.map((hit) => [`${placeOf(hit)}\0${fingerprint(hit)}`, hit])).values()];
}

/** A rule's new hits on a line are one finding, so none hides behind another that only moved or was dismissed. */
function onePerLine(hits: readonly PlacedHit[], removed: readonly PlacedHit[]): PlacedHit[] {
  const old = new Set(removed.map(fingerprint));
  const isNew = (hit: PlacedHit) => !old.has(fingerprint(hit));
  const weigh = (hit: PlacedHit) => (isNew(hit) ? 2 : 0) + (hit.doubt ? 0 : 1);
  return [...groupBy(hits, placeOf).values()].map((group) => {
    const worst = group.reduce((one, other) => (weigh(other) > weigh(one) ? other : one));
    const fresh = group.filter(isNew);
    if (fresh.length < 2) return worst;
    const code = unique(fresh.map((hit) => hit.code)).join('\0');
    return { ...worst, code, isExposed: fresh.some((hit) => hit.isExposed) };
  });
}

function toFinding(hit: PlacedHit): Finding {
  const { rule, path, line, lines, doubt, isExposed, isInTest, fix } = hit;
  const lowered = blocks(rule.severity) ? 'minor' : 'info';
  return {
    ...findingOf(rule, path, line, doubt),
    ...(fix !== undefined && { fix }),
    severity: doubt ? lowered : rule.severity,
    traits: {
      fingerprint: fingerprint(hit),
      spansOtherLines: lines.some((each) => each !== line),
      relaxedInTests: rule.relaxedInTests,
      isExposed,
      isInTest,
    },
  };
}
