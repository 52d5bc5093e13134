import { ruleSettings } from '../config/rule-settings.js';
import type { Analysis } from '../core/ledger.js';
import type { AnalyzerInput } from './input.js';
import { analyzeWithRules } from './rules/analyze.js';
import { analyzeConfig } from './rules/analyze-config.js';
import { analyzeSecrets } from './secrets/analyze.js';
import { analyzeWeakening } from './weakening/analyze.js';

/** The analyzers that every review runs, on nothing but the change. */
const ANALYZERS: readonly ((input: AnalyzerInput) => Promise<Analysis>)[] = [
  analyzeSecrets,
  analyzeConfig,
  analyzeWithRules,
  analyzeWeakening,
];

/** They run side by side, so that one works while another waits for git. */
export function runAnalyzers(input: Omit<AnalyzerInput, 'isOff'>): Promise<Analysis[]> {
  const settingOf = ruleSettings(input.settings.config);
  const isOff = (check: string, path: string) => settingOf(check, path) === 'off';
  return Promise.all(ANALYZERS.map((analyzer) => analyzer({ ...input, isOff })));
}
