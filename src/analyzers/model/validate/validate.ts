import type { Config } from '../../../config/schema.js';
import type { Answer, Claim } from '../../../core/answer.js';
import { type ChangedFile, pathBefore } from '../../../core/change.js';
import { unique } from '../../../core/collections.js';
import { blocks, type Finding, type Rejection, rejectionOf } from '../../../core/finding.js';
import { DiffSearch } from './diff-search.js';
import { checkEvidence, type Sources } from './evidence.js';
import { statesFailure } from './failure.js';
import { lookUpPath, pathReadings } from './paths.js';
import { type Placement, placeClaim } from './place.js';
import { checkRubrics } from './rubrics.js';

interface Grounds {
  /** The whole diff, redacted as the model saw it. */
  files: readonly ChangedFile[];
  /** The redacted head text of `evidencePaths(answer)`. */
  evidence: ReadonlyMap<string, string>;
  config: Config;
}

/** The files to read for `validateAnswer`. Some may not exist. */
export function evidencePaths(answer: Answer): string[] {
  return unique(answer.findings.flatMap((claim) => claim.evidence.flatMap(({ path }) => pathReadings(path))));
}

/** Checks each claim against the code, and keeps it where its quote really is and as severe as its grounds allow. */
export function validateAnswer(
  answer: Answer,
  { files, evidence, config }: Grounds,
): { findings: Finding[]; dropped: Rejection[]; demoted: Rejection[] } {
  const diffs = files.map((file) => new DiffSearch(file));
  const sources = { diffs: byPath(diffs), texts: evidence };
  const outcomes = answer.findings.map((claim) => checkClaim(claim, sources));
  const rubrics = checkRubrics(answer.rubrics, config.rubrics, diffs);
  return {
    findings: [...outcomes.flatMap(({ finding }) => finding ?? []), ...rubrics.findings],
    dropped: [...answer.unreadable, ...outcomes.flatMap(({ dropped }) => dropped ?? []), ...rubrics.dropped],
    demoted: outcomes.flatMap(({ demoted }) => demoted ?? []),
  };
}

/** A renamed file also answers to its old path, unless another file has taken it. */
function byPath(diffs: DiffSearch[]): Map<string, DiffSearch> {
  return new Map([
    ...diffs.map((diff) => [pathBefore(diff.file), diff] as const),
    ...diffs.map((diff) => [diff.file.path, diff] as const),
  ]);
}

function checkClaim(claim: Claim, sources: Sources): { finding?: Finding; dropped?: Rejection; demoted?: Rejection } {
  const diff = lookUpPath(claim.path, sources.diffs)?.[1];
  if (!diff) return { dropped: rejectionOf(claim, 'its file is not in the diff') };
  const placement = placeClaim(claim, diff);
  if (typeof placement === 'string') return { dropped: rejectionOf(claim, placement) };

  const { places, missingFrom } = checkEvidence(claim, sources);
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
