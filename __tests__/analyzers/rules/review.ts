import { Ledger } from '../../../src/core/ledger.js';
import { SyntaxParser } from '../../../src/languages/parser.js';
import { analyze } from '../../../src/review/analyze.js';
import { applyPolicy, policyFor } from '../../../src/review/policy/policy.js';
import { loadSettings } from '../../../src/review/setup.js';
import { addedFile, makeChange, makeConfig, makeTree } from '../../support/builders.js';

export const parser = new SyntaxParser();

export async function analysesOf(change, config = makeConfig(), reviewed = change.files) {
  const settings = { ...(await loadSettings({ trusted: makeTree(), overrides: {} })), config };
  return (await analyze({ settings, parser, knownSecrets: [] }, { change, reviewed })).analyses;
}

/** What the analyzers find, after the policy step. */
export async function rulesOn(change, settings = {}, skipped = []) {
  const reviewed = change.files.filter((file) => !skipped.includes(file));
  const config = makeConfig(settings);
  const analyses = await analysesOf(change, config, reviewed);
  const { kept } = await applyPolicy(analyses, policyFor(config, { change, reviewed }, parser));
  const ledger = new Ledger(analyses.flatMap(({ rows }) => rows));
  return { findings: kept, ledger, checks: ledger.checks() };
}

/** Each finding as `rule severity path:line`. */
export async function summarise(change, settings = {}) {
  const { findings } = await rulesOn(change, settings);
  return findings.map(({ rule, severity, path, line }) => `${rule} ${severity} ${path}:${line}`);
}

export const adding = (path, code) => makeChange([addedFile(path, code)]);
