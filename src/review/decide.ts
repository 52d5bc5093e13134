import type { Config } from '../config/schema.js';
import { RECOMMENDATIONS, type Recommendation } from '../core/answer.js';
import type { ChangedFile } from '../core/change.js';
import type { PullRequest } from '../core/conversation.js';
import { blocks } from '../core/finding.js';
import { globMatcher } from '../core/globs.js';
import { codeSpan } from '../core/plain-text.js';
import type { Coverage, Decision, Lane } from '../core/report.js';
import { type FindingRecord, isBlocking, type Verdict } from './state.js';

export interface Facts {
  config: Config;
  configPath: string;
  files: readonly ChangedFile[];
  records: readonly FindingRecord[];
  coverage: Coverage;
  /** The model's verdicts on the present patches, from this run and earlier ones. */
  verdicts: readonly Verdict[];
  pullRequest?: Pick<PullRequest, 'author' | 'isDraft' | 'isFork'>;
  everyFileSkipped: boolean;
  addsIgnoreComment: boolean;
  unseen: readonly string[];
  overridden: boolean;
  /** Another tool has requested changes under the reviewer's login. */
  otherBlockStands: boolean;
}

export interface Ruling {
  decision: Decision;
  lane: Lane;
  /** Why an enabled auto-approval was withheld. */
  withheld: string[];
  /** The verdicts that stand in the way of approval, when nothing else does. */
  soleObstacles: Verdict[];
}

export function decide(facts: Facts): Ruling {
  const { config, verdicts } = facts;
  if (facts.records.some(isBlocking))
    return { decision: 'REQUEST_CHANGES', lane: 'block', withheld: [], soleObstacles: [] };

  const lane = isRoutine(facts) && needsPeople(facts).length === 0 ? 'auto' : 'review';
  if (!config.autoApprove.enabled) return { decision: 'COMMENT', lane, withheld: [], soleObstacles: [] };

  const obstacles = [...circumstances(facts), ...needsPeople(facts)];
  const withheld = [...objections(verdicts, config), ...obstacles];
  return {
    decision: withheld.length === 0 ? 'APPROVE' : 'COMMENT',
    lane,
    withheld,
    soleObstacles: obstacles.length > 0 ? [] : verdicts.filter((verdict) => objections([verdict], config).length > 0),
  };
}

/** The least favourable of the verdicts. One without a recommendation is not an approval. */
export function worstOf(verdicts: readonly Verdict[]): { recommendation?: Recommendation; score?: number } {
  const given = new Set(verdicts.map((verdict) => verdict.recommendation));
  const worst = RECOMMENDATIONS.findLast((recommendation) => given.has(recommendation));
  const scores = verdicts.flatMap((verdict) => verdict.score ?? []);
  return {
    recommendation: worst === 'approve' && given.has(undefined) ? undefined : worst,
    score: scores.length > 0 ? Math.min(...scores) : undefined,
  };
}

function reasons(...candidates: (string | false | undefined)[]): string[] {
  return candidates.filter((candidate) => typeof candidate === 'string');
}

function objections(verdicts: readonly Verdict[], { autoApprove: { minScore } }: Config): string[] {
  if (verdicts.length === 0) return [];
  const { recommendation, score } = worstOf(verdicts);
  return reasons(
    recommendation !== 'approve' && `Model recommendation: ${recommendation ? `\`${recommendation}\`` : 'none given'}`,
    score !== undefined && score < minScore && `Score ${score} is below minimum ${minScore}`,
    verdicts.some((verdict) => verdict.doubted) &&
      'The model made a critical or major claim that was dropped or demoted when it was checked',
  );
}

function circumstances({ coverage, verdicts, pullRequest, overridden, otherBlockStands }: Facts): string[] {
  return reasons(
    coverage !== 'complete' && `Coverage is ${coverage}`,
    verdicts.length === 0 && 'No model reviewed this change',
    overridden && 'This head was passed by an override',
    pullRequest?.isDraft && 'The pull request is a draft',
    pullRequest?.isFork && 'The pull request comes from a fork',
    otherBlockStands && 'Another review under the same login requests changes, and an approval would replace it',
  );
}

function needsPeople(facts: Facts): string[] {
  return [...sensitiveFiles(facts), ...hiddenCode(facts)];
}

function pathsOf(files: readonly ChangedFile[]): string[] {
  return files.flatMap((file) => (file.oldPath ? [file.oldPath, file.path] : [file.path]));
}

function sensitiveFiles({ config, configPath, files }: Facts): string[] {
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

function hiddenCode({ addsIgnoreComment, unseen, records, pullRequest, everyFileSkipped }: Facts) {
  const selfDismissed = records.find(
    ({ dismissal, severity }) => dismissal !== undefined && dismissal.by === pullRequest?.author && blocks(severity),
  );
  return reasons(
    addsIgnoreComment && 'The change adds an `ai-review-ignore` comment',
    ...unseen,
    selfDismissed && `The author dismissed blocker \`${selfDismissed.id}\``,
    everyFileSkipped && 'Every file was skipped',
  );
}

function isRoutine({ config: { lanes }, files, records, coverage, verdicts }: Facts): boolean {
  return (
    coverage === 'complete' &&
    records.every((record) => record.status === 'fixed') &&
    files.reduce((lines, file) => lines + file.added + file.removed, 0) <= lanes.maxAutoLines &&
    pathsOf(files).every(globMatcher(lanes.auto)) &&
    !verdicts.some((verdict) => verdict.doubted || verdict.recommendation === 'request_changes')
  );
}
