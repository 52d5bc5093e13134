import type { Config } from '../config/schema.js';
import { RECOMMENDATIONS, type Recommendation } from '../core/answer.js';
import { type ChangedFile, pathsOnBothSides } from '../core/change.js';
import type { PullRequest } from '../core/conversation.js';
import { blocks, SECRET_IN_HISTORY } from '../core/finding.js';
import { globMatcher } from '../core/globs.js';
import type { Ledger } from '../core/ledger.js';
import type { Report } from '../core/report.js';
import { coverageOf } from './coverage.js';
import type { History } from './history.js';
import { type Assessment, type FindingRecord, isBlocking } from './state.js';

/** Findings that do not block, and that a person other than the author has to see. */
const NEEDS_A_PERSON = [
  [SECRET_IN_HISTORY, 'An earlier commit holds a secret, which has to be rotated'],
  ['weakened-check', 'The change weakens a test or another check'],
];

/** What bears on approval beside the code. */
interface Circumstances {
  records: readonly FindingRecord[];
  pullRequest?: Pick<PullRequest, 'author' | 'isDraft' | 'isFork'>;
  history?: Pick<History, 'override' | 'otherBlockStands'>;
}

interface Facts extends Circumstances {
  config: Config;
  files: readonly ChangedFile[];
  ledger: Ledger;
  /** The model's assessments of the present patches, from this run and earlier ones. */
  model: { assessments: readonly Assessment[] };
  /** What `reasonsForPeople` gave. */
  forPeople: readonly string[];
}

export function decide(facts: Facts): Pick<Report, 'decision' | 'lane' | 'coverage' | 'withheld'> {
  const { config, forPeople } = facts;
  const { assessments } = facts.model;
  const coverage = coverageOf(facts.ledger);
  if (facts.records.some(isBlocking)) return { decision: 'REQUEST_CHANGES', lane: 'block', coverage, withheld: [] };

  const lane = coverage === 'complete' && isRoutine(facts) && forPeople.length === 0 ? 'auto' : 'review';
  if (!config.autoApprove.enabled) return { decision: 'COMMENT', lane, coverage, withheld: [] };

  const withheld = reasons(
    ...objections(assessments, config),
    coverage !== 'complete' && `Coverage is ${coverage}`,
    assessments.length === 0 && 'No model reviewed this change',
    ...circumstances(facts),
    ...forPeople,
  );
  return { decision: withheld.length === 0 ? 'APPROVE' : 'COMMENT', lane, coverage, withheld };
}

/** The least favourable of the assessments. One without a recommendation is not an approval. */
export function worstOf(assessments: readonly Assessment[]): { recommendation?: Recommendation; score?: number } {
  const given = new Set(assessments.map((assessment) => assessment.recommendation));
  const worst = RECOMMENDATIONS.findLast((recommendation) => given.has(recommendation));
  const scores = assessments.flatMap((assessment) => assessment.score ?? []);
  return {
    recommendation: worst === 'approve' && given.has(undefined) ? undefined : worst,
    score: scores.length > 0 ? Math.min(...scores) : undefined,
  };
}

function reasons(...candidates: (string | false | undefined)[]): string[] {
  return candidates.filter((candidate) => typeof candidate === 'string');
}

export function objections(assessments: readonly Assessment[], { autoApprove: { minScore } }: Config): string[] {
  if (assessments.length === 0) return [];
  const { recommendation, score } = worstOf(assessments);
  return reasons(
    recommendation !== 'approve' && `Model recommendation: ${recommendation ? `\`${recommendation}\`` : 'none given'}`,
    score !== undefined && score < minScore && `Score ${score} is below minimum ${minScore}`,
    assessments.some((assessment) => assessment.doubted) &&
      'The model made a critical or major claim that was dropped or demoted when it was checked',
  );
}

export function circumstances({ records, pullRequest, history }: Circumstances): string[] {
  const selfDismissed = records.find(
    ({ dismissal, severity }) => dismissal !== undefined && dismissal.by === pullRequest?.author && blocks(severity),
  );
  const standing = records.filter(
    ({ status, dismissal }) => status === 'open' || (dismissal !== undefined && dismissal.by === pullRequest?.author),
  );
  return reasons(
    ...NEEDS_A_PERSON.map(([rule, reason]) => standing.some((record) => record.rule === rule) && reason),
    history?.override && 'This head was passed by an override',
    pullRequest?.isDraft && 'The pull request is a draft',
    pullRequest?.isFork && 'The pull request comes from a fork',
    history?.otherBlockStands &&
      'Another review under the same login requests changes, and an approval would replace it',
    selfDismissed && `The author dismissed blocker \`${selfDismissed.id}\``,
  );
}

function isRoutine({ config: { lanes }, files, records, model: { assessments } }: Facts): boolean {
  return (
    records.every((record) => record.status === 'fixed') &&
    files.reduce((lines, file) => lines + file.added + file.removed, 0) <= lanes.maxAutoLines &&
    files.flatMap(pathsOnBothSides).every(globMatcher(lanes.auto)) &&
    !assessments.some((assessment) => assessment.doubted || assessment.recommendation === 'request_changes')
  );
}
