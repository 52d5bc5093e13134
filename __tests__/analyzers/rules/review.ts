import { runRules } from '../../../src/analyzers/rules/run.js';
import { SyntaxParser } from '../../../src/languages/parser.js';
import { addedFile, makeChange, makeConfig } from '../../support/builders.js';

export const parser = new SyntaxParser();

export function rulesOn(change, settings = {}, skipped = []) {
  const reviewed = change.files.filter((file) => !skipped.includes(file));
  return runRules({ change, reviewed, skipped, config: makeConfig(settings), configPath: '.ai-review.yml', parser });
}

/** Each finding as `rule severity path:line`. */
export async function summarise(change, settings = {}) {
  const { findings } = await rulesOn(change, settings);
  return findings.map(({ rule, severity, path, line }) => `${rule} ${severity} ${path}:${line}`);
}

export const adding = (path, code) => makeChange([addedFile(path, code)]);
