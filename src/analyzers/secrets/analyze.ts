import { removals } from '../../core/change.js';
import type { Analysis, Row } from '../../core/ledger.js';
import type { AnalyzerInput } from '../input.js';
import { scanSecrets, secret } from '../rules/secret.js';
import { scanEarlierCommits } from './history.js';

/** Looks for credentials in every file's name, every text file, skipped ones included, and every commit. */
export async function analyzeSecrets({ change, isOff }: AnalyzerInput): Promise<Analysis> {
  const texts = change.files.filter((file) => file.kind === 'text');
  const found = await scanSecrets(change.files);
  const history = await scanEarlierCommits(change, found);
  const rows = texts.map(
    ({ path }): Row => ({ path, check: secret.id, result: isOff(secret.id, path) ? 'off' : 'ran' }),
  );
  return {
    findings: [...found, ...history.findings],
    removed: found.length > 0 ? await scanSecrets(removals(texts)) : [],
    rows: [...rows, ...history.rows.filter(({ path }) => !isOff(secret.id, path))],
    notes: [],
  };
}
