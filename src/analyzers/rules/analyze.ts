import { type ChangedFile, removals, type Tree } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { blocks, type Finding } from '../../core/finding.js';
import type { Analysis, Gap, Row } from '../../core/ledger.js';
import { fingerprintOf } from '../../core/text.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { firstLineOf } from '../../languages/script.js';
import type { AnalyzerInput } from '../input.js';
import { customRules } from './custom.js';
import { readFiles } from './passages.js';
import { SCANNING_RULES } from './registry.js';
import { findingOf, type ScanningRule } from './rule.js';
import { canRead, type PlacedHit, scanFile } from './scan.js';

const TOO_SLOW: Gap = {
  cause: 'limit',
  reason: 'too slow to analyse',
  advice: 'A file took too long to analyse. Review it by hand, split it, or list it under "skip".',
};

/** Runs the built-in and custom rules on the lines that a change adds. */
export async function analyzeWithRules({
  change,
  reviewed,
  settings,
  parser,
  isOff,
}: AnalyzerInput): Promise<Analysis> {
  const rules = [...SCANNING_RULES, ...(await customRules(settings.config))];
  const rulesFor = (path: string) => rules.filter(({ id }) => !isOff(id, path));
  const additions = reviewed.filter((file) => file.added > 0);
  const { occurrences, unfinished, firstLines } = await scanFiles(additions, change.after, rulesFor, parser);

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
    findings: occurrences.map(toFinding),
    removed: removed.occurrences.map(toFinding),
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
  const unfinished = new Set<string>();
  const firstLines = new Map<string, string | undefined>();
  for (const reading of await readFiles(files, tree)) {
    const { occurrences, isComplete } = await scanFile(reading, rulesFor(reading.path), parser);
    found.push(occurrences);
    if (!isComplete) unfinished.add(reading.path);
    firstLines.set(reading.path, firstLineOf(reading.passages));
  }
  return { occurrences: found.flat(), unfinished, firstLines };
}

function toFinding({ rule, path, line, code, doubt, isExposed, isInTest, spansOtherLines, fix }: PlacedHit): Finding {
  const lowered = blocks(rule.severity) ? 'minor' : 'info';
  return {
    ...findingOf(rule, path, line, doubt),
    ...(fix !== undefined && { fix }),
    severity: doubt ? lowered : rule.severity,
    traits: {
      fingerprint: fingerprintOf(`${doubt ?? ''}\0${code}`),
      spansOtherLines,
      relaxedInTests: rule.relaxedInTests,
      isExposed,
      isInTest,
    },
  };
}
