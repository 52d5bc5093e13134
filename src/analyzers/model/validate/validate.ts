import type { Config } from '../../../config/schema.js';
import type { Answer, Claim, Remarks, UnplacedClaim } from '../../../core/answer.js';
import { type ChangedFile, pathBefore } from '../../../core/change.js';
import { unique } from '../../../core/collections.js';
import { blocks, type Finding, type Rejection, rejectionOf } from '../../../core/finding.js';
import { DiffSearch } from './diff-search.js';
import { checkEvidence, type Sources } from './evidence.js';
import { statesFailure } from './failure.js';
import { isAboutOurMark } from './marks.js';
import { pathReadings } from './paths.js';
import type { Placement } from './place.js';
import { checkChanges, checkQuestions, checkResolved, type Resolution } from './remarks.js';
import { checkRubrics } from './rubrics.js';
import { findHome } from './whereabouts.js';

interface Grounds {
  /** The whole diff, redacted and elided as the model saw it. */
  files: readonly ChangedFile[];
  /** The same files as their author wrote them, which tells our marks from the author's. */
  originals?: readonly ChangedFile[];
  /** The redacted head text of `evidencePaths(answer)`. */
  evidence: ReadonlyMap<string, string>;
  config: Config;
}

interface Validated extends Remarks {
  findings: Finding[];
  dropped: Rejection[];
  demoted: Rejection[];
  resolved: Resolution[];
}

interface Checked {
  finding?: Finding;
  dropped?: Rejection;
  demoted?: Rejection;
  unplaced?: UnplacedClaim;
}

const MOST_FILES_SEARCHED = 20;

/** The files to read for `validateAnswer`. Some may not exist. `read` are the paths that the answer is about. */
export function evidencePaths({ findings }: Answer, read: readonly string[] = []): string[] {
  const named = findings.flatMap((claim) => [claim, ...claim.evidence]).map(({ path }) => path);
  const searched = named.includes('') ? read.slice(0, MOST_FILES_SEARCHED) : [];
  return unique([...named.filter(Boolean).flatMap(pathReadings), ...searched]);
}

/** Checks each claim against the code, and keeps it where its quote really is and as severe as its grounds allow. */
export function validateAnswer(answer: Answer, { files, originals = [], evidence, config }: Grounds): Validated {
  const diffs = files.map((file) => new DiffSearch(file));
  const sources = { diffs: byPath(diffs), texts: evidence };
  const outcomes = answer.findings.map((claim) => checkClaim(claim, sources, originals));
  const rubrics = checkRubrics(answer.rubrics, config.rubrics, diffs);
  const lost = [...answer.unreadable, ...rubrics.dropped].filter(({ severity }) => blocks(severity));
  return {
    findings: [...outcomes.flatMap(({ finding }) => finding ?? []), ...rubrics.findings],
    dropped: [...answer.unreadable, ...outcomes.flatMap(({ dropped }) => dropped ?? []), ...rubrics.dropped],
    demoted: outcomes.flatMap(({ demoted }) => demoted ?? []),
    unplaced: [...outcomes.flatMap(({ unplaced }) => unplaced ?? []), ...lost.map((claim) => ({ ...claim, body: '' }))],
    questions: checkQuestions(answer.questions, sources),
    changes: checkChanges(answer.changes, sources),
    resolved: checkResolved(answer.resolved, sources),
  };
}

/** A renamed file also answers to its old path, unless another file has taken it. */
function byPath(diffs: DiffSearch[]): Map<string, DiffSearch> {
  return new Map([
    ...diffs.map((diff) => [pathBefore(diff.file), diff] as const),
    ...diffs.map((diff) => [diff.file.path, diff] as const),
  ]);
}

function checkClaim(claim: Claim, sources: Sources, originals: readonly ChangedFile[]): Checked {
  const home = findHome(claim, sources);
  if (isAboutOurMark(claim, 'diff' in home ? home : undefined, originals)) {
    return { dropped: rejectionOf(claim, 'it is about a mark of ours, which is not in the code') };
  }
  if ('reason' in home) {
    const dropped = rejectionOf({ ...claim, ...home.atHead }, home.reason);
    const isWorthNaming = claim.category !== 'style' && (blocks(claim.severity) || home.atHead !== undefined);
    const body = [claim.failure, claim.body].filter(Boolean).join(' ');
    return { dropped, unplaced: isWorthNaming ? { ...dropped, body } : undefined };
  }

  const { diff, placement } = home;
  const { places, removed, missingFrom } = checkEvidence(claim, sources);
  const finding: Finding = {
    rule: claim.category ?? 'bug',
    source: 'model',
    severity: claim.severity,
    path: diff.file.path,
    ...placement.anchor,
    title: claim.title,
    body: claim.body ?? '',
    ...(statesFailure(claim) && { failure: claim.failure }),
    ...(places.length > 0 && { evidence: places }),
    ...(removed.length > 0 && { traits: { removedEvidence: removed } }),
    ...fixOf(claim, placement),
    ...(claim.sameAs && { sameAs: claim.sameAs }),
  };
  const reason = blocks(claim.severity) ? whyNotBlocking(finding, placement, missingFrom) : undefined;
  return reason ? { finding: { ...finding, severity: 'minor' }, demoted: rejectionOf(finding, reason) } : { finding };
}

function fixOf({ fix }: Claim, { anchor, fitsFix, matchesQuote }: Placement): Pick<Finding, 'fix' | 'committable'> {
  if (!fix?.trim() || !fitsFix || anchor.side === 'LEFT') return {};
  const lines = fix.replaceAll('\r\n', '\n').replace(/\n$/, '');
  const code = lines.trim().match(/^```[\w+#-]*\n(.*)\n```$/s)?.[1] ?? lines;
  return matchesQuote ? { fix: code } : { fix: code, committable: false };
}

function whyNotBlocking(finding: Finding, placement: Placement, missingFrom?: string): string | undefined {
  // The gate lowers style further, whatever its grounds.
  if (finding.rule === 'style') return undefined;
  if (!placement.isQuoted) return 'it quotes no code';
  if (!finding.failure) return 'it states no concrete failure';
  return missingFrom === undefined ? undefined : `its evidence was not found in ${missingFrom}`;
}
