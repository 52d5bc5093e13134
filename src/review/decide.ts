import type { Selection } from '../change/select/select.js';
import type { LoadedConfig } from '../config/load.js';
import type { Config } from '../config/schema.js';
import { RECOMMENDATIONS, type Recommendation } from '../core/answer.js';
import type { ChangedFile } from '../core/change.js';
import type { PullRequest } from '../core/conversation.js';
import { blocks, SECRET_IN_HISTORY } from '../core/finding.js';
import { globMatcher } from '../core/globs.js';
import { codeSpan } from '../core/plain-text.js';
import type { Coverage, Report } from '../core/report.js';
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

export interface Facts extends Circumstances {
  config: Config;
  files: readonly ChangedFile[];
  coverage: Coverage;
  /** The model's assessments of the present patches, from this run and earlier ones. */
  assessments: readonly Assessment[];
  /** What `reasonsForPeople` gave. */
  forPeople: readonly string[];
}

export function decide(facts: Facts): Pick<Report, 'decision' | 'lane' | 'withheld'> {
  const { config, assessments, coverage, forPeople } = facts;
  if (facts.records.some(isBlocking)) return { decision: 'REQUEST_CHANGES', lane: 'block', withheld: [] };

  const lane = isRoutine(facts) && forPeople.length === 0 ? 'auto' : 'review';
  if (!config.autoApprove.enabled) return { decision: 'COMMENT', lane, withheld: [] };

  const withheld = reasons(
    ...objections(assessments, config),
    coverage !== 'complete' && `Coverage is ${coverage}`,
    assessments.length === 0 && 'No model reviewed this change',
    ...circumstances(facts),
    ...forPeople,
  );
  return { decision: withheld.length === 0 ? 'APPROVE' : 'COMMENT', lane, withheld };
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

/** What the change touches or hides that only a person may approve, as Markdown. */
export function reasonsForPeople({
  settings,
  selection,
  scanned,
  masked = [],
}: {
  settings: Pick<LoadedConfig, 'config' | 'path'>;
  selection: Pick<Selection, 'files' | 'reviewed' | 'unseen'>;
  scanned: { addsIgnoreComment: boolean };
  /** The files in which the mask for secrets hid what may be code from the model. */
  masked?: readonly string[];
}): string[] {
  return reasons(
    ...sensitiveFiles(settings, selection.files),
    scanned.addsIgnoreComment && 'The change adds an `ai-review-ignore` comment',
    ...selection.unseen,
    masked[0] && `The model did not see all the code of ${codeSpan(masked[0])}, since part of it is masked as a secret`,
    selection.reviewed.length === 0 && 'Every file was skipped',
  );
}

function pathsOf(files: readonly ChangedFile[]): string[] {
  return files.flatMap((file) => (file.oldPath ? [file.oldPath, file.path] : [file.path]));
}

function sensitiveFiles(
  { config, path: configPath }: Pick<LoadedConfig, 'config' | 'path'>,
  files: readonly ChangedFile[],
): string[] {
  const kinds: [string, string[]][] = [
    ['a workflow', ['/.github/workflows/', '/.github/actions/']],
    ['the review config', [`/${configPath}`, '/.ai-review.yml', '/.ai-review.yaml']],
    ['a policy file', config.policyFiles],
    ['git attributes', ['.gitattributes']],
    ['a protected path', config.lanes.protected],
  ];
  const paths = pathsOf(files);
  return kinds.flatMap(([kind, globs]) => {
    const touched = paths.find(globMatcher(globs));
    return touched ? [`The change touches ${kind}: ${codeSpan(touched)}`] : [];
  });
}

function isRoutine({ config: { lanes }, files, records, coverage, assessments }: Facts): boolean {
  return (
    coverage === 'complete' &&
    records.every((record) => record.status === 'fixed') &&
    files.reduce((lines, file) => lines + file.added + file.removed, 0) <= lanes.maxAutoLines &&
    pathsOf(files).every(globMatcher(lanes.auto)) &&
    !assessments.some((assessment) => assessment.doubted || assessment.recommendation === 'request_changes')
  );
}
