import { type ChangedFile, lineNumberOn, type Tree } from '../../../core/change.js';
import { unique } from '../../../core/collections.js';
import type { Finding, Place } from '../../../core/finding.js';
import { firstBytes } from '../../../core/text.js';
import { section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';
import { readHead } from '../head.js';
import { bytesOf, type Piece, splitPiece, wholeFile } from '../pieces.js';
import { excerptsAround, withoutShown } from '../widen/excerpts.js';
import { widen } from '../widen/widen.js';
import { listPlaces, renderExcerpts, renderFile, renderPath, withoutHeading } from './code.js';

const DIFF_BYTES = 8000;
/** The rest of the change is shown while the whole stays below this. */
const WHOLE_DIFF_BYTES = 5000;
const ALLOWANCE = { functions: 6000, related: 4000 };
const LINES_AROUND = 12;

export interface ReviewedCode {
  /** Already redacted. */
  files: readonly ChangedFile[];
  after?: Tree;
}

export async function describeFinding(session: ModelSession, finding: Finding): Promise<string> {
  const { path, line, side, title, body, failure, evidence = [] } = finding;
  const place = `${renderPath(path)}:${line}${side === 'LEFT' ? ' (a removed line)' : ''}`;
  const cited = evidence.length > 0 && `Evidence: ${listPlaces(evidence)}`;
  const lines = [`${place}: ${title}`, failure && `Failure: ${failure}`, cited, body];
  return session.clip(lines.filter(Boolean).join('\n'), 4000);
}

/** The diff and the function that each finding is in, and the code at all of its evidence. No line is shown twice. */
export async function codeInView(
  session: ModelSession,
  findings: readonly Finding[],
  { files, after }: ReviewedCode,
): Promise<{ text: string[]; redacted: string[] }> {
  const places = findings.flatMap((finding) => [
    finding,
    ...(finding.evidence ?? []),
    ...(finding.traits?.removedEvidence ?? []).map((place) => ({ ...place, side: 'LEFT' as const })),
  ]);
  const texts = await readHead(session, after, unique(places.map(({ path }) => path)));
  const pieces = files.flatMap((file) => partsAt(file, places));
  let bytes = bytesOf(pieces);
  for (const file of files) {
    if (bytes >= WHOLE_DIFF_BYTES) break;
    const other = wholeFile(file);
    if (bytes + other.bytes > WHOLE_DIFF_BYTES || places.some(({ path }) => path === file.path)) continue;
    pieces.push(other);
    bytes += other.bytes;
  }
  const widened = widen(pieces, texts, ALLOWANCE);
  const atHead = places.filter((place) => !('side' in place && place.side === 'LEFT'));
  const cited = atHead.map(({ path, line }) => ({ path, line, why: 'cited' }));
  const excerpts = renderExcerpts(withoutShown(excerptsAround(cited, texts, LINES_AROUND), widened));
  const diffs = widened.map((piece) => firstBytes(renderFile(piece), 3 * DIFF_BYTES));
  return {
    text: [section('Diff', diffs), section('Other code after the change', excerpts)],
    redacted: [...diffs, ...excerpts].map(withoutHeading),
  };
}

/** The parts of a file's diff that these places are in, or nearest to. */
function partsAt(file: ChangedFile, places: readonly (Place & Partial<Pick<Finding, 'side'>>)[]): Piece[] {
  const inFile = places.filter(({ path }) => path === file.path);
  const parts = inFile.length > 0 ? splitPiece(wholeFile(file), DIFF_BYTES) : [];
  const chosen = inFile.map(({ side = 'RIGHT', line }) => {
    const reaches = ({ file: { hunks } }: Piece) =>
      hunks.some((hunk) => hunk.lines.some((diffLine) => (lineNumberOn(side, diffLine) ?? 0) >= line));
    return parts.find(reaches) ?? parts.at(-1);
  });
  return parts.filter((part) => chosen.includes(part));
}
