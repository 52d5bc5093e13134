import { type RuleSetting, ruleSettings } from '../../config/rule-settings.js';
import type { Config } from '../../config/schema.js';
import type { Change, ChangedFile, Tree } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { blocks, type Finding, type Severity } from '../../core/finding.js';
import { isChore, isUnshipped } from '../../core/path-kind.js';
import { codeSpan } from '../../core/plain-text.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { redact } from '../../secrets/redact.js';
import { customRules } from './custom.js';
import { findConfigFault, invalidConfig, isConfigFile } from './invalid-config.js';
import { findMoves, removals, unformatted } from './moved.js';
import { findMovedSecrets } from './moved-credentials.js';
import { readFiles } from './passages.js';
import { RULES, SCANNING_RULES } from './registry.js';
import type { RuleDoc, ScanningRule } from './rule.js';
import { type Occurrence, scanFile } from './scan.js';
import { scanSecrets, secret } from './secret.js';

export interface RuleRequest {
  change: Change;
  reviewed: ChangedFile[];
  /** These get the secret scan only. */
  skipped: ChangedFile[];
  config: Config;
  configPath: string;
  parser: SyntaxParser;
}

export interface RuleResult {
  findings: Finding[];
  /** The ids of the rules that ran. */
  checks: string[];
  uncovered: { path: string; reason: string }[];
}

type Settings = (rule: string, path: string) => RuleSetting | undefined;

interface Grade {
  severity: Severity;
  /** Why it is not the rule's own severity. */
  note?: string;
}

const MOVED: Grade = { severity: 'info', note: 'This change only moves or reformats the code, so it does not block.' };
const IN_TEST: Grade = { severity: 'info', note: 'It is in a test, an example or a build file, so it is only listed.' };
const IN_CHORE: Grade = { severity: 'minor', note: 'It is in a script for developers, so it does not block.' };

function findingOf(rule: RuleDoc, path: string, line: number, severity: Severity, note?: string): Finding {
  const body = [rule.rationale, note, rule.advice].filter(Boolean).join(' ');
  return { rule: rule.id, source: 'rule', severity, path, line, endLine: line, side: 'RIGHT', title: rule.title, body };
}

async function scanFiles(
  files: readonly ChangedFile[],
  tree: Tree | undefined,
  rulesFor: (path: string) => ScanningRule[],
  parser: SyntaxParser,
) {
  const found: Occurrence[][] = [];
  const unparsed: string[] = [];
  for (const reading of await readFiles(files, tree)) {
    const { occurrences, isComplete } = await scanFile(reading, rulesFor(reading.path), parser);
    found.push(occurrences);
    if (!isComplete) unparsed.push(reading.path);
  }
  return { occurrences: found.flat(), unparsed };
}

/** A severity that the user set stands. */
function grade({ rule, path, doubt, isExposed }: Occurrence, settingOf: Settings): Grade {
  const setting = settingOf(rule.id, path);
  if (setting && setting !== 'off') return { severity: setting, note: doubt };
  if (rule.relaxedInTests && isUnshipped(path)) return IN_TEST;
  if (doubt) return { severity: blocks(rule.severity) ? 'minor' : 'info', note: doubt };
  if (rule.relaxedInTests && blocks(rule.severity) && isChore(path) && !isExposed) return IN_CHORE;
  return { severity: rule.severity };
}

async function checkCode({ change, reviewed, parser }: RuleRequest, rules: ScanningRule[], settingOf: Settings) {
  const files = reviewed.filter((file) => file.added > 0);
  const rulesFor = (path: string) => rules.filter((rule) => settingOf(rule.id, path) !== 'off');
  const { occurrences, unparsed } = await scanFiles(files, change.after, rulesFor, parser);
  const graded = occurrences.map((occurrence) => ({ ...occurrence, ...grade(occurrence, settingOf) }));

  // The same rules run on what the change removes. Code that was commented out, or was safe there, has not moved.
  const fired = unique(graded.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule));
  const removed = await scanFiles(fired.length > 0 ? removals(change.files) : [], change.before, () => fired, parser);
  const identify = ({ rule, doubt, code }: Occurrence) => [rule.id, doubt, unformatted(code)].join('\0');
  const moved = findMoves<Occurrence>(graded, removed.occurrences, identify);

  const findings = graded.map((each) => {
    const { severity, note } = moved.has(each) ? MOVED : each;
    return findingOf(each.rule, each.path, each.line, severity, note);
  });
  return { findings, unparsed };
}

async function checkSecrets({ change, reviewed, skipped }: RuleRequest, settingOf: Settings): Promise<Finding[]> {
  const found = await scanSecrets([...reviewed, ...skipped].filter((file) => file.kind === 'text' && file.added > 0));
  const moved = await findMovedSecrets(found, change.files);
  return found.flatMap((finding) => {
    const severity = settingOf(finding.rule, finding.path) ?? finding.severity;
    if (severity === 'off') return [];
    const isExcused = blocks(severity) && moved.has(finding);
    return isExcused
      ? { ...finding, severity: 'minor', body: `${MOVED.note} ${finding.body}` }
      : { ...finding, severity };
  });
}

/** The config is checked even where it is skipped, since a broken one stops every later review. */
async function checkConfig({ change, configPath }: RuleRequest, settingOf: Settings): Promise<Finding[]> {
  const ruleIds = RULES.map((rule) => rule.id);
  const findings: Finding[] = [];
  for (const file of change.files.filter((each) => isConfigFile(each, configPath))) {
    const severity = settingOf(invalidConfig.id, file.path) ?? invalidConfig.severity;
    if (severity === 'off') continue;
    const fault = await findConfigFault(file, change, ruleIds);
    if (!fault) continue;
    const note = `${codeSpan(await redact(fault.detail))}.`;
    findings.push(findingOf(invalidConfig, file.path, fault.line, severity, note));
  }
  return findings;
}

/** Runs the built-in and custom rules on the lines that a change adds. */
export async function runRules(request: RuleRequest): Promise<RuleResult> {
  const settingOf = ruleSettings(request.config);
  const rules = [...SCANNING_RULES, ...(await customRules(request.config))];
  const secrets = await checkSecrets(request, settingOf);
  const config = await checkConfig(request, settingOf);
  const code = await checkCode(request, rules, settingOf);

  const isOnSomewhere = (id: string) => request.change.files.some((file) => settingOf(id, file.path) !== 'off');
  return {
    findings: [...secrets, ...config, ...code.findings],
    checks: [secret, invalidConfig, ...rules].map((rule) => rule.id).filter(isOnSomewhere),
    uncovered: code.unparsed.map((path) => ({ path, reason: 'too slow to analyse' })),
  };
}
