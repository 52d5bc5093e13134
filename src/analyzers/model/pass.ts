import pLimit from 'p-limit';
import type { Answer } from '../../core/answer.js';
import { unique } from '../../core/collections.js';
import { MODES, type ModeUsed } from '../../core/context.js';
import type { Gap } from '../../core/ledger.js';
import { count } from '../../core/text.js';
import { converse } from '../../llm/converse.js';
import type { ModelFailure } from '../../llm/failure.js';
import type { ModelSession } from '../../llm/session.js';
import { REDACTED } from '../../secrets/redact.js';
import type { Brief } from './brief.js';
import { ELIDED } from './elide.js';
import { gatherMaterial, type Material, shrink, taskFor } from './material.js';
import { pathsOf, wholeFile } from './pieces.js';
import { planBatches } from './plan.js';
import { triage } from './triage.js';

export type { Brief } from './brief.js';

const PARALLEL_BATCHES = 4;

export interface Reading {
  paths: string[];
  answer: Answer;
  model: string;
}

interface ModelPass {
  readings: Reading[];
  /** A split file with one failed part is here, and its other parts are among the readings. */
  missed: { path: string; gap: Gap }[];
  notes: string[];
  mode: ModeUsed;
}

type Outcome =
  | { reading: Reading; notes: string[]; narrowedTo?: Omit<ModeUsed, 'asked'> }
  | { paths: string[]; decisive: ModelFailure; failures: ModelFailure[] };

/** Has the model read the change. It never rejects for a model's failure: those files come back as uncovered. */
export async function readChange(session: ModelSession, brief: Brief): Promise<ModelPass> {
  const files = brief.files.map(wholeFile);
  const [primary] = session.models;
  if (files.length === 0) return summarise(brief, []);
  if (primary?.dead && session.models.every((model) => model.dead)) {
    return summarise(brief, [{ paths: pathsOf(files), decisive: primary.dead, failures: [primary.dead] }]);
  }
  let plan = await planBatches(session, brief, files);
  if (plan.leftOut && plan.batches.length > 0)
    plan = await planBatches(session, brief, await triage(session, brief, files));

  const { batches, leftOut } = plan;
  const limit = pLimit(PARALLEL_BATCHES);
  const releases = batches.map((batch) => session.budget.earmark(batch.cost));
  const outcomes = await limit.map(batches, async (batch, index) => {
    const place = batches.length > 1 ? ` (batch ${index + 1} of ${batches.length})` : '';
    session.progress(`The model is reading ${count(pathsOf(batch.pieces).length, 'file')}${place}`);
    return gatherMaterial(session, brief, batch)
      .then((material) => readMaterial(session, material))
      .finally(releases[index]);
  });
  if (leftOut) outcomes.push([{ paths: leftOut.paths, decisive: leftOut.failure, failures: [leftOut.failure] }]);
  return summarise(brief, outcomes.flat());
}

/** A prompt that is too long is tried again with less. */
async function readMaterial(session: ModelSession, material: Material): Promise<Outcome[]> {
  const paths = pathsOf(material.pieces);
  const task = await taskFor(session, material);
  const smaller = shrink(material);
  const outcome = await converse(session, { ...task, canShrink: smaller.length > 0 });

  if ('value' in outcome) {
    const answer = outcome.value;
    // Applying such a fix would put our mark into the code.
    for (const claim of answer.findings)
      if ([REDACTED, ELIDED].some((mark) => claim.fix?.includes(mark))) claim.fix = undefined;
    // A call cannot have seen the fix for a finding that it was not shown.
    answer.resolved = answer.resolved.filter(({ id }) => task.earlierIds.includes(id));
    const unanswered = task.rubricIds.filter((id) => !answer.rubrics.some((rubric) => rubric.id === id));
    const notes = [
      ...task.notes,
      ...(material.note ? [material.note] : []),
      ...unanswered.map((id) => `The model did not answer the rubric ${id}.`),
      ...outcome.passedOver.map((failure) => `The fallback ${outcome.model} answered. ${failure.advice}`),
    ];
    const usedTools = task.tools?.length && !outcome.withoutTools;
    const narrowedTo = usedTools ? undefined : narrowedMode(material.withoutExcerpts, outcome.withoutTools);
    return [{ reading: { paths, answer, model: outcome.model }, notes, narrowedTo }];
  }
  if (!outcome.asksForLess) return [{ paths, ...outcome }];
  const outcomes: Outcome[] = [];
  // One after another, so that each part profits from what the last one learned of the model's limit.
  for (const part of smaller) outcomes.push(...(await readMaterial(session, part)));
  return outcomes;
}

function narrowedMode(withoutExcerpts?: string, withoutTools?: string): Omit<ModeUsed, 'asked'> | undefined {
  if (withoutExcerpts) return { used: 'diff', reason: withoutExcerpts };
  return withoutTools ? { used: 'context', reason: withoutTools } : undefined;
}

function summarise(brief: Brief, outcomes: readonly Outcome[]): ModelPass {
  const read = outcomes.filter((outcome) => 'reading' in outcome);
  const missed = outcomes.filter((outcome) => 'decisive' in outcome);
  const gaps = new Map(missed.flatMap((outcome) => outcome.paths.map((path) => [path, gapOf(outcome)])));
  const [narrowest] = read
    .flatMap((outcome) => outcome.narrowedTo ?? [])
    .sort((a, b) => MODES.indexOf(a.used) - MODES.indexOf(b.used));
  return {
    readings: read.map((outcome) => outcome.reading),
    missed: [...gaps].map(([path, gap]) => ({ path, gap })),
    notes: unique(read.flatMap((outcome) => outcome.notes)),
    mode: { ...brief.codeContext.mode, ...narrowest },
  };
}

function gapOf({ decisive, failures }: { decisive: ModelFailure; failures: ModelFailure[] }): Gap {
  const { kind, message } = decisive;
  const byKind = new Map(failures.map((failure) => [failure.kind, failure.advice]));
  const cause = kind === 'token-cap' || kind === 'dollar-cap' ? kind : 'failed';
  return { cause, reason: message, advice: [...byKind.values()].join(' ') };
}
