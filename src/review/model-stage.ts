import { readChange } from '../analyzers/model/pass.js';
import { unique } from '../core/collections.js';
import type { Finding } from '../core/finding.js';
import type { Surroundings } from '../core/surroundings.js';
import { type Assignment, briefFor } from './model-assignment.js';
import { checkReadings } from './model-claims.js';
import { type ModelReview, noModelReview } from './model-review.js';
import { survey } from './scan.js';
import type { Verdict } from './state.js';
import { limitVerdicts } from './track/verdicts.js';

export { assignFiles } from './model-assignment.js';

/** Asks the model, then validates and gates what it claims. `known` are the findings that need no repeating. */
export async function consultModel(
  assignment: Assignment,
  surroundings: Surroundings,
  known: readonly Finding[],
): Promise<ModelReview> {
  const { run, session, patches, paths } = assignment;
  const assigned = new Set(paths);
  const unchanged = new Set([...patches.keys()].filter((path) => !assigned.has(path)));
  const kept = new Set([...unchanged].map((path) => patches.get(path)));
  const verdicts = limitVerdicts(run.history.state.verdicts, (patch) => kept.has(patch));
  const cached = { ...noModelReview(), unchanged, verdicts, evidence: assignment.evidence };
  if (paths.length === 0) return cached;
  if (run.modelWithheld) {
    const { reason, advice } = run.modelWithheld;
    return { ...cached, uncovered: new Map(paths.map((path) => [path, reason])), advice: [advice] };
  }

  const pass = await readChange(session, briefFor(assignment, surroundings));
  const uncovered = new Map(pass.uncovered.map(({ path, reason }) => [path, reason]));
  const checked = await checkReadings(assignment, pass.readings, uncovered, known);
  return {
    ...checked,
    unchanged,
    uncovered,
    advice: pass.advice,
    notes: [...pass.notes, ...checked.notes],
    mode: pass.mode,
    verdicts: [...verdicts, ...checked.verdicts],
    read: new Set(pass.readings.flatMap((reading) => reading.paths).filter((path) => !uncovered.has(path))),
    failed: pass.readings.length === 0 && pass.uncovered.some(({ cause }) => cause === 'failure'),
    names: unique(pass.readings.map((reading) => reading.model)),
    summary:
      unique(pass.readings.flatMap(({ answer }) => answer.summary || []))
        .slice(0, 3)
        .join(' ') || undefined,
  };
}

/** Has the model read again the files whose earlier verdict alone stands in the way of approval. */
export async function reconsider(
  assignment: Assignment,
  known: readonly Finding[],
  first: ModelReview,
  obstacles: readonly Verdict[],
): Promise<ModelReview> {
  if (obstacles.some((verdict) => verdict.basis === assignment.basis)) return first;
  const stale = new Set(obstacles.flatMap((verdict) => verdict.patches));
  const paths = [...assignment.patches].filter(([, patch]) => stale.has(patch)).map(([path]) => path);
  const surroundings = await survey(assignment.run, !assignment.run.modelWithheld);
  const second = await consultModel({ ...assignment, paths }, surroundings, [...known, ...first.findings]);

  // Where the second reading did not come about, the earlier one still covers the file.
  const renewed = new Set([...second.read].map((path) => assignment.patches.get(path)));
  return {
    ...first,
    findings: [...first.findings, ...second.findings],
    dropped: [...first.dropped, ...second.dropped],
    demoted: [...first.demoted, ...second.demoted],
    resolved: new Map([...first.resolved, ...second.resolved]),
    evidence: new Map([...first.evidence, ...second.evidence]),
    read: new Set([...first.read, ...second.read]),
    names: unique([...first.names, ...second.names]),
    verdicts: [
      ...limitVerdicts(first.verdicts, (patch) => !renewed.has(patch)),
      ...limitVerdicts(second.verdicts, (patch) => renewed.has(patch)),
    ],
  };
}
