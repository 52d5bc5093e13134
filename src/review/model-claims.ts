import { gateFindings } from '../analyzers/model/gate/gate.js';
import type { Reading } from '../analyzers/model/pass.js';
import { markCommittable } from '../analyzers/model/validate/suggestion.js';
import { evidencePaths, validateAnswer } from '../analyzers/model/validate/validate.js';
import { verifyBlockers } from '../analyzers/model/verify.js';
import type { Answer } from '../core/answer.js';
import { blocks, type Finding } from '../core/finding.js';
import { type Assignment, readEvidence } from './model-assignment.js';
import type { Run } from './request.js';
import type { FindingRecord, Verdict } from './state.js';

const MAX_FIXING_PATCHES = 8;

/** Validates, gates and verifies what the model answered. */
export async function checkReadings(
  assignment: Assignment,
  readings: readonly Reading[],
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
    known,
  );
  const verified = config.review.verify
    ? await verifyBlockers(session, gated.findings, { files, after: change.after })
    : { findings: gated.findings, dropped: [], notes: [] };
  const findings = config.suggestions
    ? await markCommittable(verified.findings, { change, parser })
    : verified.findings;

  // The gate drops a serious claim only as praise or as a repeat of a finding that stands: neither raises a doubt.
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
    notes: verified.notes,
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
