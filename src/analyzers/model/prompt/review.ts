import type { Answer } from '../../../core/answer.js';
import type { Excerpt } from '../../../core/context.js';
import type { Finding } from '../../../core/finding.js';
import { count, oneLine, paragraphs } from '../../../core/text.js';
import { fence, section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';
import type { Task } from '../../../llm/task.js';
import { readReview, reviewFormat } from '../answer/review.js';
import type { Brief } from '../brief.js';
import { elideText } from '../elide.js';
import { type Piece, pathsOf } from '../pieces.js';
import { withoutShown } from '../widen/excerpts.js';
import { listPlaces, renderDiff, renderExcerpts, renderPath, renderSignposts, withoutHeading } from './code.js';
import { coveredByRules } from './covered.js';
import { EARLIER_RULE, earlierFindings } from './earlier.js';
import { REVIEWER_BRIEF } from './reviewer.js';
import { teamInstructions } from './team.js';

const MOST = {
  titleLength: 300,
  descriptionLength: 4000,
  otherPaths: 30,
  leads: 20,
  signposts: 12,
  issues: 3,
  issueLength: 2000,
};

const LEADS_RULE =
  'The leads come from static analysis and are reported already. Do not repeat them; look for what else the same ' +
  'edits break.';

const EXCERPTS_RULE =
  'The code around the change is there to judge the diff by, and is not under review. When the change breaks it, ' +
  'put the finding on the changed line and cite the broken place in `evidence`.';

const ISSUES_RULE =
  'The linked issues say what was asked for. If the change leaves out or contradicts a part of that, say so in a ' +
  'question, or in a finding when a changed line shows it.';

const TOOL_ADVICE =
  'You can read the repository at the head of this change with tools. Each round costs as much as this whole request ' +
  'again, so plan on one. List your suspicions first, then ask at once for what would settle them: the other users of ' +
  'what changed, what newly called code really does, and whoever consumes the data. Ask by name or by listed lines, ' +
  'and not for what is shown. Leave nothing as a question that a lookup would settle.';

export interface ReviewTask extends Task<Answer> {
  rubricIds: string[];
  earlierIds: string[];
  notes: string[];
}

/** The request to review these pieces of the change. The excerpts must already be redacted. `signposts` are only named. */
export async function reviewTask(
  session: ModelSession,
  brief: Brief,
  pieces: readonly Piece[],
  { excerpts = [], signposts = [] }: { excerpts?: readonly Excerpt[]; signposts?: readonly Excerpt[] } = {},
): Promise<ReviewTask> {
  const paths = pathsOf(pieces);
  const team = await teamInstructions(session, brief, paths);
  const inBatch = new Set(paths);
  const earlier = await earlierFindings(session, brief, pieces);
  const leads = brief.codeContext.breakage.filter((lead) => inBatch.has(lead.path)).slice(0, MOST.leads);
  const around = renderExcerpts([...excerpts, ...withoutShown(earlier.code, pieces, excerpts)]);
  const issues = await describeIssues(session, brief);
  const diff = renderDiff(pieces);
  const data = paragraphs(
    await describePullRequest(session, brief),
    section('Linked issues', issues),
    brief.earlierSummary && section('Your summary before the latest push', [brief.earlierSummary]),
    section('Also changed, but not shown', othersThan(inBatch, brief)),
    section('Code around the change', around),
    section('Related code, not shown', renderSignposts(signposts.slice(0, MOST.signposts))),
    section('Leads', leads.map(renderLead)),
    section('Earlier findings', earlier.lines),
    section('Diff', diff),
  );
  return {
    system: paragraphs(REVIEWER_BRIEF, team.text),
    user: paragraphs(
      fence(session.delimiter, data),
      issues.length > 0 && ISSUES_RULE,
      excerpts.length > 0 && EXCERPTS_RULE,
      leads.length > 0 && LEADS_RULE,
      earlier.ids.length > 0 && EARLIER_RULE,
      coveredByRules(paths, brief.checksOn),
      'Review the diff above and answer in JSON.',
    ),
    redacted: [...around, ...diff].map(withoutHeading),
    toolAdvice: TOOL_ADVICE,
    format: reviewFormat({ hasEarlier: earlier.ids.length > 0, hasRubrics: team.rubricIds.length > 0 }),
    read: readReview,
    rubricIds: team.rubricIds,
    earlierIds: earlier.ids,
    notes: team.notes,
  };
}

export async function describePullRequest(
  session: ModelSession,
  { title = '', description = '' }: { title?: string; description?: string },
): Promise<string> {
  const lines = [
    oneLine(await session.clip(title, MOST.titleLength)),
    await prose(session, description, MOST.descriptionLength),
  ];
  return section('Title and description', lines.filter(Boolean));
}

export function describeIssues(session: ModelSession, { issues = [] }: Pick<Brief, 'issues'>): Promise<string[]> {
  const described = issues.slice(0, MOST.issues);
  return Promise.all(
    described.map(({ number, title, body }) => prose(session, `#${number}: ${title}\n${body}`, MOST.issueLength)),
  );
}

async function prose(session: ModelSession, text: string, maxLength: number): Promise<string> {
  return elideText(await session.clip(text.replaceAll('\r\n', '\n').trim(), maxLength));
}

function othersThan(inBatch: ReadonlySet<string>, { files, otherPaths, otherSummaries }: Brief): string[] {
  const named = otherPaths
    .slice(0, MOST.otherPaths)
    .map((path) => [renderPath(path), otherSummaries?.get(path)].filter(Boolean).join(': '));
  const unnamed = otherPaths.length - named.length + files.length - inBatch.size;
  return unnamed > 0 ? [...named, count(unnamed, 'other file')] : named;
}

function renderLead({ path, line, title, evidence = [] }: Finding): string {
  const places = listPlaces(evidence.slice(0, 5));
  return `- ${renderPath(path)}:${line}: ${oneLine(title)}${places && ` (see ${places})`}`;
}
