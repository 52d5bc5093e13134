import { MODEL_CHECK, type Row } from '../../core/ledger.js';
import { loadProviders, PROVIDER_NAMES } from '../../providers/registry.js';
import type { Background } from '../background.js';
import type { Run } from '../setup.js';
import type { ModelInput, ModelReview } from './types.js';

/** For a caller with time to spare. One piece loads after another, so that its other work is not held up for long. */
export async function loadModelCode(provider?: string): Promise<void> {
  await import('../../llm/open-session.js');
  await import('./consult.js');
  const named = await loadProviders(PROVIDER_NAMES.filter((name) => name === provider));
  for (const { loadSdk } of Object.values(named)) await loadSdk?.();
}

/** The model's part of a run. Its code loads only when a provider is named. */
export async function reviewWithModel(run: Run, background: Background, input: ModelInput): Promise<ModelReview> {
  if (run.session) return (await import('./consult.js')).consultModel(run, run.session, background, input);
  const gap = background.modelBarred;
  return {
    findings: [],
    rows: input.reviewed.flatMap(({ path }): Row[] =>
      gap ? [{ path, check: MODEL_CHECK, result: 'missed', gap }] : [],
    ),
    notes: [],
    dropped: [],
    demoted: [],
    resolved: new Map(),
    assessments: [],
    evidence: new Map(),
    names: [],
    remarks: { questions: [], unplaced: [], changes: [] },
    mode: input.context.mode,
    hasFreshBudget: false,
  };
}
