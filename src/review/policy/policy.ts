import { type RuleSetting, ruleSettings } from '../../config/rule-settings.js';
import type { Config } from '../../config/schema.js';
import type { Change, ChangedFile } from '../../core/change.js';
import type { PullRequest } from '../../core/conversation.js';
import { blocks, type Finding, isRubric, isSecret, type Severity } from '../../core/finding.js';
import type { Analysis } from '../../core/ledger.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { isChore, isUnshipped } from '../../languages/path-kind.js';
import { applyIgnoreComments, type Judged } from './ignore.js';
import { findMovedFindings } from './moved.js';

const MOVED = 'This change only moves or reformats the code, so it does not block.';
const IN_TEST = 'It is in a test, an example or a build file, so it does not block.';
const IN_CHORE = 'It is in a script for developers, so it does not block.';

interface Policy {
  change: Change;
  reviewed: readonly ChangedFile[];
  settingOf: ReturnType<typeof ruleSettings>;
  /** The author may silence a blocker with an ignore comment. */
  trustsAuthor: boolean;
  parser: SyntaxParser;
}

export function policyFor(
  config: Config,
  { change, reviewed }: Pick<Policy, 'change' | 'reviewed'>,
  parser: SyntaxParser,
  pullRequest?: Pick<PullRequest, 'isFork'>,
): Policy {
  const trustsAuthor = !pullRequest || (!pullRequest.isFork && config.dismissBy === 'write');
  return { change, reviewed, settingOf: ruleSettings(config), trustsAuthor, parser };
}

/** Settles how much each finding counts, whoever found it: the config's severities, test code, moves, ignore comments. */
export async function applyPolicy(
  analyses: readonly Pick<Analysis, 'findings' | 'removed'>[],
  { change, reviewed, settingOf, trustsAuthor, parser }: Policy,
): Promise<Judged> {
  const found = analyses.flatMap(({ findings }) => findings);
  const removed = analyses.flatMap((analysis) => analysis.removed ?? []);
  // Moves are judged by where the code stands, so that a setting for one folder does not hide or invent one.
  const byPlace = found.map((finding) => ({ finding, relaxed: relaxedByPlace(finding) }));
  const moved = findMovedFindings(
    byPlace.map(({ relaxed }) => relaxed),
    removed.map(relaxedByPlace),
  );
  const graded = byPlace.flatMap(({ finding, relaxed }) => {
    const setting = settingOf(finding.rule, finding.path);
    if (setting === 'off') return [];
    const settled = setting ? withSetting(finding, setting) : relaxed;
    return moved.has(relaxed) ? asMoved(settled) : settled;
  });

  // Only a rule can say which code is at fault, so other blockers are judged by the declaration around them.
  const unidentified = graded.filter((each) => each.source !== 'rule' && blocks(each.severity) && !isRubric(each));
  const finder = unidentified.length > 0 ? await import('./moved-declarations.js') : undefined;
  const inMoved = new Set(await finder?.findInMovedDeclarations(unidentified, change, reviewed, parser));
  const findings = graded.map((finding) => (inMoved.has(finding) ? asMoved(finding) : finding));
  return applyIgnoreComments(findings, change, { trustsAuthor, parser });
}

function relaxedByPlace(finding: Finding): Finding {
  const { traits, path, severity, source } = finding;
  if (!traits?.relaxedInTests) return finding;
  if ((isUnshipped(path) || traits.isInTest) && source === 'rule') return lowered(finding, 'info', IN_TEST);
  if (!blocks(severity)) return finding;
  if (isUnshipped(path)) return lowered(finding, 'minor', IN_TEST);
  return isChore(path) && !traits.isExposed ? lowered(finding, 'minor', IN_CHORE) : finding;
}

/** A severity that the team set stands, except that it cannot make an unproven finding block. */
function withSetting(finding: Finding, setting: Exclude<RuleSetting, 'off'>): Finding {
  return finding.traits?.isUnproven && blocks(setting) ? finding : { ...finding, severity: setting };
}

function asMoved(finding: Finding): Finding {
  // A moved secret still needs rotating, and another source's blocker is still worth a look.
  const isWorthAComment = isSecret(finding) || finding.source !== 'rule';
  if (isWorthAComment) return blocks(finding.severity) ? lowered(finding, 'minor', MOVED) : finding;
  return finding.severity === 'info' ? finding : lowered(finding, 'info', MOVED);
}

function lowered(finding: Finding, severity: Severity, why: string): Finding {
  return { ...finding, severity, body: `${why} ${finding.body}`.trim() };
}
