import { RULES } from '../analyzers/rules/registry.js';
import type { Selection } from '../change/select/select.js';
import type { Config } from '../config/schema.js';
import { unique } from '../core/collections.js';
import { type Analysis, checkOf, Ledger, MODEL_CHECK, type Row } from '../core/ledger.js';
import type { Coverage } from '../core/report.js';
import type { FindingRecord } from './state.js';

/** Stands for every check, on a file whose text none of them was given. */
const ANY_CHECK = 'any check';

export function coverageOf(ledger: Ledger): Coverage {
  const model = ledger.rows.filter(({ check }) => check === MODEL_CHECK);
  const neededAnswer = model.some((row) => row.result === 'missed' && row.gap.cause === 'failed');
  if (neededAnswer && !model.some(({ result }) => result === 'ran')) return 'failed';
  return ledger.gaps().length > 0 ? 'partial' : 'complete';
}

/** The analyzers' rows, and those that none writes: for skipped files, and for rules that the config no longer has. */
export function ledgerOf(
  analyses: readonly Analysis[],
  skipped: Selection['skipped'],
  earlier: readonly FindingRecord[],
  config: Pick<Config, 'customRules'>,
): Ledger {
  const checks = unique(earlier.map(checkOf));
  const rules = new Set([...RULES, ...config.customRules].map(({ id }) => id));
  const retired = earlier.filter((record) => record.source === 'rule' && !rules.has(checkOf(record)));
  return new Ledger([
    ...analyses.flatMap(({ rows }) => rows),
    ...skipped.flatMap(({ file: { path }, gap, basis }): Row[] => {
      if (gap) return unique([ANY_CHECK, ...checks]).map((check) => ({ path, check, result: 'missed', gap }));
      return checks.map((check) => ({ path, check, result: basis === 'settings' ? 'off' : 'not-applicable' }));
    }),
    ...retired.map((record): Row => ({ path: record.path, check: checkOf(record), result: 'off' })),
  ]);
}
