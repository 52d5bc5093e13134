import { analyzeWithModel, type ModelAnalysis, readEvidence } from '../../analyzers/model/analyze.js';
import { settingsDigest } from '../../analyzers/model/team-settings.js';
import { unique } from '../../core/collections.js';
import { blocks } from '../../core/finding.js';
import { type Gap, Ledger, MODEL_CHECK, type Row } from '../../core/ledger.js';
import { digest } from '../../core/text.js';
import type { ModelSession } from '../../llm/session.js';
import type { Background } from '../background.js';
import { circumstances } from '../decide.js';
import { historyOf } from '../history.js';
import type { Run } from '../setup.js';
import { type Assessment, isBlocking } from '../state.js';
import { patchDigest } from '../track/code-map.js';
import { evidenceChanged, locateAll } from '../track/locate.js';
import { prepareBrief } from './brief.js';
import { basisOf, limitAssessments, outdatedPaths, type PatchKeys, unassessedPaths, unsettledPaths } from './plan.js';
import { byPatch, fitToStore, followPatches, presentRemarks, presentSummary, storedRemarks } from './remarks.js';
import { provenFixes } from './resolved.js';
import type { ModelInput, ModelReview } from './types.js';

/** Has the model read the files that no earlier assessment settles. */
export async function consultModel(
  run: Run,
  session: ModelSession,
  background: Background,
  input: ModelInput,
): Promise<ModelReview> {
  const { config } = run.settings;
  const { reviewed, diff, known } = input;
  const { history = historyOf(), modelBarred } = background;
  const claims = known.records.filter(({ source }) => source === 'model');
  const cited = claims.flatMap((record) => (record.status !== 'dismissed' && record.evidence) || []);
  const { files, guidelines, briefFor } = await prepareBrief(run, session, background, input);
  const evidence = await readEvidence(
    session,
    run.change.after,
    cited.map(({ path }) => path),
  );

  const settingsOf = (path: string) => settingsDigest(path, config, guidelines, session.models[0]?.name);
  const keys = new Map(reviewed.map((file) => [file.path, digest([patchDigest(file), settingsOf(file.path)], 10)]));
  const hasFreshBudget = history.fullPass && !modelBarred;
  const earlier = hasFreshBudget ? [] : history.state.verdicts;
  const unassessed = new Set(unassessedPaths(keys, earlier));
  const locations = locateAll(claims, diff, (path) => !keys.has(path) || unassessed.has(path));
  const needed = new Set([
    ...unassessed,
    ...unsettledPaths(claims, locations, diff, evidence).filter((path) => keys.has(path)),
  ]);

  const passes: ModelAnalysis[] = [];
  const read = async (paths: ReadonlySet<string>) => {
    if (paths.size === 0 || modelBarred) return;
    const others = [...known.analyses, ...passes].flatMap(({ findings }) => findings);
    const otherSummaries = new Map(storedRemarks(keys, earlier).changes.map(({ path, summary }) => [path, summary]));
    const earlierSummary = paths.size < keys.size ? history.state.model?.summary : undefined;
    const brief = { ...(await briefFor(paths, locations)), otherSummaries, earlierSummary };
    passes.push(await analyzeWithModel(session, brief, { ...run, files, known: others }));
  };
  const resolved = () =>
    provenFixes(
      passes.flatMap(({ answers }) => answers),
      claims,
      diff,
      history.state,
    );

  // An old opinion is worth paying for again only when nothing else stands in the way of approval.
  const basis = basisOf(diff, known.records);
  const outdated = mayBeApproved(run, background, input) ? outdatedPaths(keys, earlier, basis, config) : [];
  const standing = claims.filter((record) => isBlocking(record) && locations.has(record.id));
  await read(standing.length === 0 ? new Set([...needed, ...outdated]) : needed);
  const fixed = resolved();
  const isCleared =
    standing.every((record) => fixed.has(record.id) || evidenceChanged(record, evidence)) &&
    !passes.some(({ findings }) => findings.some(({ severity }) => blocks(severity)));
  if (standing.length > 0 && isCleared) await read(new Set(outdated.filter((path) => !needed.has(path))));

  const rows = rowsOf(
    keys,
    needed,
    passes.flatMap((pass) => pass.rows),
    modelBarred,
  );
  const given = passes.flatMap((pass) => pass.answers);
  // What is stored is also what is shown, so that a second run gives the same report.
  const answers = background.history ? given.map((answer) => fitToStore(answer, files)) : given;
  const ledger = new Ledger(rows);
  const assessments = followPatches(assessmentsOf(keys, ledger, earlier, answers, basis), keys, reviewed);
  return {
    rows,
    findings: passes.flatMap((pass) => pass.findings),
    dropped: passes.flatMap((pass) => pass.dropped),
    demoted: passes.flatMap((pass) => pass.demoted),
    notes: unique(passes.flatMap((pass) => pass.notes)),
    resolved: resolved(),
    assessments,
    remarks: presentRemarks(keys, ledger, assessments, answers),
    evidence: new Map([evidence, ...passes.map((pass) => pass.evidence)].flatMap((texts) => [...texts])),
    names: unique(answers.map(({ model }) => model)),
    summary: presentSummary(keys, history.state, answers),
    mode: passes[0]?.mode ?? input.context.mode,
    usage: { ...session.usage },
    hasFreshBudget,
  };
}

function mayBeApproved({ settings }: Run, { pullRequest, history }: Background, { known }: ModelInput): boolean {
  const dismissedBlockers = known.records.filter(({ status, severity }) => status === 'dismissed' && blocks(severity));
  const isDismissed = (finding: { rule: string; path: string }) =>
    dismissedBlockers.some(({ rule, path }) => rule === finding.rule && path === finding.path);
  return (
    settings.config.autoApprove.enabled &&
    known.forPeople.length === 0 &&
    circumstances({ pullRequest, history, records: known.records }).length === 0 &&
    known.findings.every((finding) => !blocks(finding.severity) || isDismissed(finding))
  );
}

/** Where a reading that was not needed did not come about, the earlier one still covers the file. */
function rowsOf(keys: PatchKeys, needed: ReadonlySet<string>, attempts: readonly Row[], barred?: Gap): Row[] {
  const check = MODEL_CHECK;
  const attempted = new Ledger(attempts);
  const counted = attempts.filter(({ path }) => needed.has(path) || attempted.covers(path, check));
  const untouched = [...keys.keys()].filter((path) => !(needed.has(path) && !barred) && !attempted.covers(path, check));
  return [
    ...counted,
    ...untouched.map(
      (path): Row =>
        barred && needed.has(path) ? { path, check, result: 'missed', gap: barred } : { path, check, result: 'cached' },
    ),
  ];
}

function assessmentsOf(
  keys: PatchKeys,
  ledger: Ledger,
  earlier: readonly Assessment[],
  answers: ModelAnalysis['answers'],
  basis: string,
): Assessment[] {
  const keysThat = (result: Row['result'], paths: Iterable<string>) =>
    [...paths].filter((path) => ledger.resultOf(path, MODEL_CHECK) === result).flatMap((path) => keys.get(path) ?? []);
  const cached = new Set(keysThat('cached', keys.keys()));
  const ran = new Set(keysThat('ran', keys.keys()));
  const fresh = answers.map(({ paths, recommendation, score, doubted, remarks }) => {
    return {
      patches: keysThat('ran', paths),
      recommendation,
      score,
      doubted,
      basis,
      remarks: byPatch(remarks, paths, keys),
    };
  });
  return [...limitAssessments(earlier, (key) => cached.has(key)), ...limitAssessments(fresh, (key) => ran.has(key))];
}
