import { applyIgnoreComments } from '../analyzers/rules/ignore.js';
import { runRules } from '../analyzers/rules/run.js';
import { ruleSettings } from '../config/rule-settings.js';
import type { Finding, Silenced } from '../core/finding.js';
import { Ledger } from '../core/ledger.js';
import type { Surroundings } from '../core/surroundings.js';
import { redact } from '../secrets/redact.js';
import type { Run } from './request.js';

/** Everything that is found without a model. */
export interface Scan {
  findings: Finding[];
  /** With the silenced ones: the model need not report those either. */
  known: Finding[];
  silenced: Silenced[];
  addsIgnoreComment: boolean;
  checks: string[];
  /** The tools whose SARIF was imported. */
  tools: string[];
  uncovered: { path: string; reason: string }[];
  notes: string[];
}

/** `forModel` is false when no code will go to a model, so that only breakage is looked for. */
export async function survey(run: Run, forModel: boolean): Promise<Surroundings> {
  const { change, parser, cacheDir, session } = run;
  const { config } = run.settings;
  if (config.review.mode === 'diff') {
    return {
      mode: { asked: 'diff', used: 'diff', reason: null },
      breakage: [],
      tools: [],
      excerptsFor: async () => [],
    };
  }
  const { openSurroundings } = await import('./open-context.js');
  const files = run.selection.reviewed.map(({ file }) => file);
  return openSurroundings({
    change,
    files,
    config,
    parser,
    cacheDir,
    forModel,
    embed: forModel ? session?.embed : undefined,
  });
}

export async function scanChange(run: Run, breakage: readonly Finding[]): Promise<Scan> {
  const { change, parser, selection, pullRequest, knownSecrets } = run;
  const { config, path: configPath } = run.settings;
  const reviewed = selection.reviewed.map(({ file }) => file);
  const skipped = selection.skipped.map(({ file }) => file);
  const imported = await importResults(run);
  const rules = await runRules({ change, reviewed, skipped, config, configPath, parser });

  const trustNew = !pullRequest?.isFork && (config.dismissBy === 'write' || !pullRequest);
  const found = [...rules.findings, ...breakage, ...imported.findings];
  const { kept, silenced, addsIgnoreComment } = await applyIgnoreComments(found, change, { trustNew, parser });
  return {
    findings: kept,
    known: found,
    silenced: await Promise.all(
      silenced.map(async (use) => ({ ...use, reason: await redact(use.reason, knownSecrets) })),
    ),
    addsIgnoreComment,
    checks: rules.checks,
    tools: imported.tools,
    uncovered: rules.uncovered,
    notes: imported.notes,
  };
}

async function importResults({ sarif, change, selection, settings: { config }, knownSecrets }: Run) {
  if (!sarif?.logs.length) return { findings: [], tools: [], notes: [] };
  const { importSarif } = await import('../analyzers/sarif/import.js');
  const files = selection.reviewed.map(({ file }) => file);
  const imported = await importSarif(sarif.logs, { files, root: sarif.root, tree: change.after, knownSecrets });
  const settingFor = ruleSettings(config);
  const findings = imported.findings.flatMap((finding) => {
    const severity = settingFor(finding.rule, finding.path) ?? finding.severity;
    return severity === 'off' ? [] : [{ ...finding, severity }];
  });
  const ledger = new Ledger(imported.rows);
  const advice = new Set(ledger.gaps().map((gap) => gap.advice));
  return { findings, tools: ledger.checks(), notes: [...advice, ...imported.notes] };
}
