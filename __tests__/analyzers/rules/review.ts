import { ruleSettings } from '../../../src/config/rule-settings.js';
import { Ledger } from '../../../src/core/ledger.js';
import { SyntaxParser } from '../../../src/languages/parser.js';
import { analyze } from '../../../src/review/analyze.js';
import { applyPolicy } from '../../../src/review/policy/policy.js';
import { addedFile, makeChange, makeConfig } from '../../support/builders.js';

export const parser = new SyntaxParser();

export function analysesOf(change, config = makeConfig(), reviewed = change.files) {
  const settings = { config, path: '.ai-review.yml' };
  return analyze({ change, reviewed, settings, parser }, ruleSettings(config), { knownSecrets: [] });
}

/** What the analyzers find, after the policy step. */
export async function rulesOn(change, settings = {}, skipped = []) {
  const reviewed = change.files.filter((file) => !skipped.includes(file));
  const config = makeConfig(settings);
  const analyses = await analysesOf(change, config, reviewed);
  const { kept } = await applyPolicy(analyses, {
    change,
    reviewed,
    settingOf: ruleSettings(config),
    parser,
    trustsAuthor: true,
  });
  const ledger = new Ledger(analyses.flatMap(({ rows }) => rows));
  return { findings: kept, ledger, checks: ledger.checks() };
}

/** Each finding as `rule severity path:line`. */
export async function summarise(change, settings = {}) {
  const { findings } = await rulesOn(change, settings);
  return findings.map(({ rule, severity, path, line }) => `${rule} ${severity} ${path}:${line}`);
}

export const adding = (path, code) => makeChange([addedFile(path, code)]);
