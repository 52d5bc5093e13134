import type { Analysis } from '../../core/ledger.js';
import { codeSpan } from '../../core/plain-text.js';
import { redact } from '../../secrets/redact.js';
import type { AnalyzerInput } from '../input.js';
import { findConfigFault, invalidConfig, isConfigFile } from './invalid-config.js';
import { RULES } from './registry.js';
import { findingOf } from './rule.js';

/** The config is checked even where it is skipped, since a broken one stops every later review. */
export async function analyzeConfig({ change, settings, isOff }: AnalyzerInput): Promise<Analysis> {
  const check = invalidConfig.id;
  const ruleIds = RULES.map((rule) => rule.id);
  const analysis: Analysis = { findings: [], rows: [], notes: [] };
  for (const file of change.files.filter((each) => isConfigFile(each, settings.path))) {
    const { path } = file;
    const fault = await findConfigFault(file, change, ruleIds);
    analysis.rows.push({ path, check, result: isOff(check, path) ? 'off' : 'ran' });
    if (fault)
      analysis.findings.push(findingOf(invalidConfig, path, fault.line, `${codeSpan(await redact(fault.detail))}.`));
  }
  if (settings.repairing) {
    const gap = { cause: 'unreadable', reason: 'invalid on the base', advice: settings.repairing } as const;
    analysis.rows.push({ path: settings.path, check: 'settings', result: 'missed', gap });
  }
  return analysis;
}
