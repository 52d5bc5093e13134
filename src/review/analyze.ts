import type { AnalyzerInput } from '../analyzers/input.js';
import { ANALYZERS } from '../analyzers/registry.js';
import type { ruleSettings } from '../config/rule-settings.js';
import type { Analysis } from '../core/ledger.js';
import type { Run } from './setup.js';

/** Everything that the change alone, and the results of other tools, show without a model. */
export async function analyze(
  input: Omit<AnalyzerInput, 'isOff'>,
  settingOf: ReturnType<typeof ruleSettings>,
  { imports, knownSecrets }: Pick<Run, 'imports' | 'knownSecrets'>,
): Promise<Analysis[]> {
  const analyses: Analysis[] = [];
  if (imports?.logs.length) {
    const { importSarif } = await import('../analyzers/sarif/import.js');
    const request = { files: input.reviewed, root: imports.root, tree: input.change.after, knownSecrets };
    analyses.push(await importSarif(imports.logs, request));
  }
  const isOff = (check: string, path: string) => settingOf(check, path) === 'off';
  for (const analyzer of ANALYZERS) analyses.push(await analyzer({ ...input, isOff }));
  return analyses;
}
