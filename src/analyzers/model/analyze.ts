import type { Recommendation, Remarks } from '../../core/answer.js';
import type { Change, ChangedFile, Tree } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import type { ModeUsed } from '../../core/context.js';
import { blocks, type Finding, type Rejection } from '../../core/finding.js';
import { type Analysis, MODEL_CHECK, type Row } from '../../core/ledger.js';
import { LIMITS } from '../../core/limits.js';
import type { ModelSession } from '../../llm/session.js';
import type { Brief } from './brief.js';
import { gateFindings } from './gate/gate.js';
import { readChange } from './pass.js';
import { teamTextFor } from './team-settings.js';
import type { Resolution } from './validate/remarks.js';
import { evidencePaths, validateAnswer } from './validate/validate.js';
import { verifyBlockers } from './verify.js';

/** What one call said of the files that it read, beside its findings. */
export interface CheckedAnswer {
  paths: string[];
  model: string;
  summary?: string;
  recommendation?: Recommendation;
  score?: number;
  /** A critical or major claim was dropped or demoted when it was checked. */
  doubted: boolean;
  /** The earlier findings that it calls fixed, each with the changed lines that it quotes as the fix. */
  resolved: Resolution[];
  remarks: Remarks;
  /** As rules: `rubric/ID`. */
  passedRubrics: string[];
}

export interface ModelAnalysis extends Analysis {
  answers: CheckedAnswer[];
  dropped: Rejection[];
  demoted: Rejection[];
  /** The head's text of the files that findings cite. */
  evidence: Map<string, string>;
  mode: ModeUsed;
}

interface Grounds {
  change: Change;
  /** Every reviewed file, redacted and elided. */
  files: readonly ChangedFile[];
  /** The findings that need no repeating. */
  known: readonly Finding[];
}

/** Asks the model about the brief's files, then validates, gates and verifies what it claims. */
export async function analyzeWithModel(session: ModelSession, brief: Brief, grounds: Grounds): Promise<ModelAnalysis> {
  const { change, files, known } = grounds;
  const { config } = session;
  const { readings, missed, notes, mode } = await readChange(session, brief);
  const evidence = await readEvidence(
    session,
    change.after,
    readings.flatMap(({ answer, paths }) => evidencePaths(answer, paths)),
  );

  const validated = readings.map((reading) => ({
    ...reading,
    ...validateAnswer(reading.answer, { files, originals: change.files, evidence, config }),
  }));
  const gated = gateFindings(
    validated.flatMap(({ findings }) => findings),
    known,
    (path) => teamTextFor(path, config, brief.guidelines, brief.guidance),
  );
  const { openTools } = brief.codeContext;
  const verified = config.review.verify
    ? await verifyBlockers(session, gated.findings, { ...brief, files, openTools })
    : { findings: gated.findings, dropped: [], demoted: [], notes: [] };

  // The gate drops a serious claim only as praise or as a repeat of a finding that stands: neither raises a doubt.
  const laterRejections = [...gated.demoted, ...verified.dropped, ...verified.demoted];
  const answers = validated.map(({ paths, model, answer, dropped, demoted, ...checked }): CheckedAnswer => {
    const rejections = [...dropped, ...demoted, ...laterRejections.filter(({ path }) => paths.includes(path))];
    const { questions, unplaced, changes, resolved } = checked;
    return {
      paths,
      model,
      summary: answer.summary,
      recommendation: answer.recommendation,
      score: answer.overallScore,
      doubted: rejections.some(({ severity }) => blocks(severity)),
      resolved,
      remarks: { questions, unplaced, changes: changes.filter(({ path }) => paths.includes(path)) },
      passedRubrics: answer.rubrics.filter(({ pass }) => pass).map(({ id }) => `rubric/${id}`),
    };
  });
  const read = unique(readings.flatMap(({ paths }) => paths));
  return {
    findings: verified.findings.map(withTraits),
    rows: [
      ...read.map((path): Row => ({ path, check: MODEL_CHECK, result: 'ran' })),
      ...missed.map(({ path, gap }): Row => ({ path, check: MODEL_CHECK, result: 'missed', gap })),
    ],
    notes: [...notes, ...verified.notes],
    answers,
    evidence,
    mode,
    dropped: [...validated, gated, verified].flatMap(({ dropped }) => dropped),
    demoted: [...validated, gated, verified].flatMap(({ demoted }) => demoted),
  };
}

/** Only a claim that was checked as a blocker may be one, and unsafe code is excused in tests as a rule's would be. */
function withTraits(finding: Finding): Finding {
  const traits = {
    isUnproven: !blocks(finding.severity),
    relaxedInTests: finding.rule === 'security',
    isExposed: true,
  };
  return { ...finding, traits };
}

/** These files at the head, redacted. */
export async function readEvidence(session: ModelSession, after: Tree | undefined, paths: readonly string[]) {
  const evidence = new Map<string, string>();
  if (paths.length === 0 || !after) return evidence;
  for (const [path, text] of await after.read(unique(paths), LIMITS.addedBytesPerFile)) {
    evidence.set(path, await session.redact(text, path));
  }
  return evidence;
}
