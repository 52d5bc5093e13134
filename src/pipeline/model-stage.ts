import type { Answer } from '../core/answer.js';
import type { ChangedFile } from '../core/change.js';
import { unique } from '../core/collections.js';
import { blocks, type Finding } from '../core/finding.js';
import { LIMITS } from '../core/limits.js';
import type { Surroundings } from '../core/surroundings.js';
import { digest } from '../core/text.js';
import { gateFindings } from '../gate/gate.js';
import { type Brief, readChange } from '../model/pass.js';
import { loadPolicy, type Policy, settingsDigest } from '../model/policy.js';
import type { ModelSession } from '../model/session.js';
import { verifyBlockers } from '../model/verify.js';
import { redact, redactFiles } from '../secrets/redact.js';
import type { FindingRecord, Verdict } from '../state/state.js';
import { patchDigest } from '../track/code-map.js';
import { locateAll } from '../track/locate.js';
import { limitVerdicts, pathsToRead } from '../track/verdicts.js';
import { markCommittable } from '../validate/suggestion.js';
import { evidencePaths, validateAnswer } from '../validate/validate.js';
import { earlierRecords } from './conclude.js';
import { type ModelReview, noModelReview } from './model-review.js';
import type { Run } from './request.js';
import { survey } from './scan.js';

const MAX_FIXING_PATCHES = 8;

/** What the model is to read in this run. */
export interface Assignment {
  run: Run;
  session: ModelSession;
  /** Every reviewed file, redacted, riskiest first. */
  files: ChangedFile[];
  policy: Policy;
  /** Each path's key: its patch and the settings that shape its review. */
  patches: Map<string, string>;
  /** Identifies what a verdict was given on. While it holds, a second opinion would be paying twice. */
  basis: string;
  paths: string[];
  evidence: Map<string, string>;
}

export async function assignFiles(run: Run, session: ModelSession): Promise<Assignment> {
  const { config } = run.settings;
  const { state, directives } = run.history;
  const reviewed = run.selection.reviewed.map(({ file }) => file);
  const findings = earlierRecords(run, run.history);
  const cited = findings.flatMap((record) => (record.status === 'open' && record.evidence) || []);
  const [files, policy, evidence] = await Promise.all([
    redactFiles(reviewed, run.knownSecrets),
    loadPolicy(
      run.change.trusted,
      config,
      reviewed.map((file) => file.path),
    ),
    readEvidence(
      run,
      cited.map(({ path }) => path),
    ),
  ]);
  const patches = new Map(
    reviewed.map((file) => [file.path, digest([patchDigest(file), settingsDigest(file.path, config, policy)], 10)]),
  );
  const verdicts = directives.fullPass && !run.modelWithheld ? [] : state.verdicts;
  const dismissedBlockers = findings.filter((record) => record.status === 'dismissed' && blocks(record.severity));
  const basis = digest([run.changeDigest, dismissedBlockers.map(({ id }) => id).sort()], 8);
  const paths = pathsToRead(patches, { verdicts, findings }, run.map, evidence);
  return { run, session, files, policy, patches, basis, paths, evidence };
}

export function briefFor({ run, files, policy, paths }: Assignment, surroundings: Surroundings): Brief {
  const assigned = new Set(paths);
  const unchanged = new Set(files.map((file) => file.path).filter((path) => !assigned.has(path)));
  const records = earlierRecords(run, run.history).filter((record) => record.source === 'model');
  const locations = locateAll(records, run.map, unchanged);
  const earlier = records.map((record) => {
    const { id, severity, title, status, dismissal } = record;
    const location = locations.get(id);
    const path = (location?.map ?? run.map.homeOf(record))?.file.path ?? record.path;
    const note = dismissal?.note ? [`${dismissal.by}: ${dismissal.note}`] : [];
    const replies = [...(run.history.directives.replies.get(id) ?? []), ...note];
    return { id, path, line: location?.line ?? record.line, severity, title, status, replies };
  });
  return {
    files: files.filter((file) => assigned.has(file.path)),
    otherPaths: [...unchanged],
    title: run.title,
    description: run.description,
    guidance: run.memory?.guidance ?? [],
    policy,
    surroundings,
    earlier,
  };
}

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
    notes: pass.notes,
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

type Readings = Awaited<ReturnType<typeof readChange>>['readings'];

async function checkReadings(
  assignment: Assignment,
  readings: Readings,
  uncovered: ReadonlyMap<string, string>,
  known: readonly Finding[],
) {
  const { run, session, files, patches, basis } = assignment;
  const { change, parser } = run;
  const { config } = run.settings;
  const cited = await readEvidence(
    run,
    readings.flatMap(({ answer }) => evidencePaths(answer)),
  );
  const evidence = new Map([...assignment.evidence, ...cited]);

  const validated = readings.map(({ answer }) => validateAnswer(answer, { files, evidence, config }));
  const gated = gateFindings(
    validated.flatMap(({ findings }) => findings),
    [...known],
  );
  const verified = config.review.verify
    ? await verifyBlockers(session, gated.findings, { files, after: change.after })
    : { findings: gated.findings, dropped: [] };
  const findings = config.suggestions
    ? await markCommittable(verified.findings, { change, parser })
    : verified.findings;

  // The gate drops a serious claim only as a repeat of a finding that stands, which raises no doubt.
  const laterRejections = [...gated.demoted, ...verified.dropped];
  const verdicts: Verdict[] = [];
  const resolved = new Map<string, string[]>();
  readings.forEach(({ paths, answer }, index) => {
    const read = paths.filter((path) => !uncovered.has(path)).flatMap((path) => patches.get(path) ?? []);
    const rejections = [
      ...(validated[index]?.dropped ?? []),
      ...(validated[index]?.demoted ?? []),
      ...laterRejections.filter(({ path }) => paths.includes(path)),
    ];
    const doubted = rejections.some(({ severity }) => blocks(severity));
    if (read.length > 0) {
      verdicts.push({
        patches: read,
        recommendation: answer.recommendation,
        score: answer.overallScore,
        doubted,
        basis,
      });
    }
    for (const { id } of [...answer.resolved, ...passedRubrics(run, answer, paths)])
      resolved.set(id, read.slice(0, MAX_FIXING_PATCHES));
  });
  return {
    findings,
    verdicts,
    resolved,
    evidence,
    dropped: [...validated, gated, verified].flatMap(({ dropped }) => dropped),
    demoted: [...validated, gated].flatMap(({ demoted }) => demoted),
  };
}

/** The earlier failures of rubrics that now pass. A pass counts only from a call that read the file which failed. */
function passedRubrics({ history, map }: Run, answer: Answer, paths: readonly string[]): FindingRecord[] {
  const passed = new Set(answer.rubrics.filter(({ pass }) => pass).map(({ id }) => `rubric/${id}`));
  return history.state.findings.filter(
    (record) => passed.has(record.rule) && paths.includes(map.homeOf(record)?.file.path ?? ''),
  );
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

async function readEvidence({ change, knownSecrets }: Run, paths: readonly string[]): Promise<Map<string, string>> {
  const evidence = new Map<string, string>();
  if (paths.length === 0 || !change.after) return evidence;
  for (const [path, text] of await change.after.read(unique(paths), LIMITS.addedBytesPerFile)) {
    evidence.set(path, await redact(text, knownSecrets, path));
  }
  return evidence;
}
