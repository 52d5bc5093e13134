import type { Answer } from '../../../core/answer.js';
import { blocks, type Finding } from '../../../core/finding.js';
import type { Excerpt } from '../../../core/surroundings.js';
import { count, oneLine, paragraphs } from '../../../core/text.js';
import { fence, section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';
import type { Task } from '../../../llm/task.js';
import { REVIEW_FORMAT, readReview } from '../answer/review.js';
import type { Brief, EarlierFinding } from '../brief.js';
import { type Piece, pathsOf } from '../pieces.js';
import { renderDiff, renderExcerpt, renderPath } from './code.js';
import { REVIEWER_BRIEF } from './reviewer.js';
import { teamInstructions } from './team.js';

const MOST = { titleLength: 300, descriptionLength: 4000, otherPaths: 30, leads: 20, earlier: 100, replies: 5 };

const EARLIER_RULE =
  'Earlier findings: report an open one again, with `sameAs`, if its code is in this diff and the defect remains. ' +
  'List it in `resolved` only if you can see the fix, or a reply shows it to be wrong. Never raise a dismissed one ' +
  'again in any wording. This code has been reviewed before, so add only what matters.';

const LEADS_RULE =
  'The leads come from static analysis and are reported already. Do not repeat them; look for what else the same ' +
  'edits break.';

const EXCERPTS_RULE =
  'The code around the change is there to judge the diff by, and is not under review. When the change breaks it, ' +
  'put the finding on the changed line and cite the broken place in `evidence`.';

const TOOL_ADVICE =
  'You can read the repository at the head of this change with tools. Use them to settle a specific doubt: who else ' +
  'uses what changed, and what called code really does. Answer as soon as you know enough.';

export interface ReviewTask extends Task<Answer> {
  rubricIds: string[];
  earlierIds: string[];
  notes: string[];
}

/** The request to review these pieces of the change. */
export async function reviewTask(
  session: ModelSession,
  brief: Brief,
  pieces: readonly Piece[],
  excerpts: readonly Excerpt[] = [],
): Promise<ReviewTask> {
  const paths = pathsOf(pieces);
  const team = await teamInstructions(session, brief, paths);
  const inBatch = new Set(paths);
  const earlier = earlierFor(brief.earlier, inBatch);
  const leads = brief.surroundings.breakage.filter((lead) => inBatch.has(lead.path)).slice(0, MOST.leads);
  const around = await Promise.all(
    excerpts.map(async (excerpt) =>
      renderExcerpt({ ...excerpt, text: await session.redact(excerpt.text, excerpt.path) }),
    ),
  );
  const diff = renderDiff(pieces);
  const data = paragraphs(
    await describePullRequest(session, brief),
    section('Also changed, but not shown', othersThan(inBatch, brief)),
    section('Code around the change', around),
    section('Leads', leads.map(renderLead)),
    section('Earlier findings', await Promise.all(earlier.map((finding) => renderEarlier(session, finding)))),
    section('Diff', diff),
  );
  return {
    system: paragraphs(REVIEWER_BRIEF, team.text),
    user: paragraphs(
      fence(session.delimiter, data),
      excerpts.length > 0 && EXCERPTS_RULE,
      leads.length > 0 && LEADS_RULE,
      earlier.length > 0 && EARLIER_RULE,
      'Review the diff above and answer in JSON.',
    ),
    // Less their headings: a path can hold a secret too.
    redacted: [...around, ...diff].map((part) => part.slice(part.indexOf('\n') + 1)),
    toolAdvice: TOOL_ADVICE,
    format: REVIEW_FORMAT,
    read: readReview,
    rubricIds: team.rubricIds,
    earlierIds: earlier.map((finding) => finding.id),
    notes: team.notes,
  };
}

export async function describePullRequest(session: ModelSession, { title, description }: Brief): Promise<string> {
  const lines = [
    oneLine(await session.clip(title, MOST.titleLength)),
    await session.clip(description.replaceAll('\r\n', '\n').trim(), MOST.descriptionLength),
  ];
  return section('Title and description', lines.filter(Boolean));
}

function othersThan(inBatch: ReadonlySet<string>, { files, otherPaths }: Brief): string[] {
  const named = otherPaths.slice(0, MOST.otherPaths).map(renderPath);
  const unnamed = otherPaths.length - named.length + files.length - inBatch.size;
  return unnamed > 0 ? [...named, count(unnamed, 'other file')] : named;
}

/** All open blockers, since a fix may be in another file, and the rest of these files' findings. */
function earlierFor(earlier: readonly EarlierFinding[], inBatch: ReadonlySet<string>): EarlierFinding[] {
  const isOpenBlocker = (finding: EarlierFinding) => finding.status === 'open' && blocks(finding.severity);
  const others = earlier.filter((finding) => !isOpenBlocker(finding) && inBatch.has(finding.path));
  const fixedLast = others.toSorted((a, b) => Number(a.status === 'fixed') - Number(b.status === 'fixed'));
  return [...earlier.filter(isOpenBlocker), ...fixedLast.slice(0, MOST.earlier)];
}

async function renderEarlier(
  session: ModelSession,
  { id, status, severity, path, line, title, replies }: EarlierFinding,
) {
  const heading = `- id ${id}, ${status}, ${severity}, ${renderPath(path)}:${line}: ${oneLine(title)}`;
  return [heading, ...(await renderReplies(session, replies))].join('\n');
}

/** The latest replies in a finding's thread. */
export async function renderReplies(session: ModelSession, replies: readonly string[]): Promise<string[]> {
  const redacted = await Promise.all(replies.slice(-MOST.replies).map((reply) => session.clip(reply, 1000)));
  return redacted.map((reply) => `  Reply: ${oneLine(reply)}`);
}

function renderLead({ path, line, title, evidence = [] }: Finding): string {
  const places = evidence.slice(0, 5).map((place) => `${renderPath(place.path)}:${place.line}`);
  return `- ${renderPath(path)}:${line}: ${oneLine(title)}${places.length > 0 ? ` (see ${places.join(', ')})` : ''}`;
}
