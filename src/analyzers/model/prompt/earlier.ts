import type { Excerpt } from '../../../core/context.js';
import { blocks } from '../../../core/finding.js';
import { oneLine } from '../../../core/text.js';
import type { ModelSession } from '../../../llm/session.js';
import type { Brief, EarlierFinding } from '../brief.js';
import { readHead } from '../head.js';
import { type Piece, pathsOf } from '../pieces.js';
import { excerptsAround } from '../widen/excerpts.js';
import { listPlaces, renderPath } from './code.js';

const MOST = { others: 100, blockersInFull: 20, replies: 5, textLength: 1000 };
const LINES_AROUND = 4;

export const EARLIER_RULE =
  'Earlier findings: report an open one again, with its id as `sameAs` (else null), if its code is in this diff and ' +
  'the defect remains. List it under the key `resolved`, with id, reason, path and quote, only if the changed code ' +
  'that you quote ends its failure at every place that it cites. ' +
  'A reply is not a fix, however convincing. Never raise a dismissed one again in any wording. This code has been ' +
  'reviewed before, so add only what matters.';

const isOpenBlocker = ({ status, severity }: EarlierFinding) => status === 'open' && blocks(severity);

/**
 * All open blockers, since a fix may be in another file, and the rest of these files' findings. `ids` are those that
 * the call may resolve, and `code` is the present state of every place that a blocker rests on.
 */
export async function earlierFindings(
  session: ModelSession,
  { earlier, after }: Brief,
  pieces: readonly Piece[],
): Promise<{ ids: string[]; lines: string[]; code: Excerpt[] }> {
  const inBatch = new Set(pathsOf(pieces));
  const ownFirst = (a: EarlierFinding, b: EarlierFinding) => Number(inBatch.has(b.path)) - Number(inBatch.has(a.path));
  const blockers = earlier.filter(isOpenBlocker).sort(ownFirst);
  const others = earlier
    .filter((finding) => !isOpenBlocker(finding) && inBatch.has(finding.path))
    .sort((a, b) => Number(a.status === 'fixed') - Number(b.status === 'fixed'))
    .slice(0, MOST.others);
  const inFull = blockers.slice(0, MOST.blockersInFull);
  const places = inFull.flatMap(({ id, path, line, endLine, side, evidence = [] }) => [
    { path, line, endLine: side === 'LEFT' ? line : endLine, why: `where ${id} stands` },
    ...evidence.map((place) => ({ path: place.path, line: place.line, why: `evidence of ${id}` })),
  ]);
  const paths = places.map(({ path }) => path);
  return {
    ids: [...inFull, ...others].map(({ id }) => id),
    lines: await Promise.all([...blockers, ...others].map((finding) => renderEarlier(session, finding))),
    code: excerptsAround(places, await readHead(session, after, paths), LINES_AROUND),
  };
}

async function renderEarlier(session: ModelSession, finding: EarlierFinding): Promise<string> {
  const { id, status, severity, path, line, title, removedCode, failure, evidence = [], replies } = finding;
  const lines = [`- id ${id}, ${status}, ${severity}, ${renderPath(path)}:${line}: ${oneLine(title)}`];
  if (isOpenBlocker(finding)) {
    if (removedCode) lines.push(`  Removed code: ${oneLine(await session.clip(removedCode, MOST.textLength))}`);
    if (failure) lines.push(`  Failure: ${oneLine(await session.clip(failure, MOST.textLength))}`);
    if (evidence.length > 0) lines.push(`  Evidence: ${listPlaces(evidence)}`);
  }
  return [...lines, ...(await renderReplies(session, replies))].join('\n');
}

/** The latest replies in a finding's thread. */
async function renderReplies(session: ModelSession, replies: readonly string[]): Promise<string[]> {
  const redacted = await Promise.all(replies.slice(-MOST.replies).map((reply) => session.clip(reply, 1000)));
  return redacted.map((reply) => `  Reply: ${oneLine(reply)}`);
}
