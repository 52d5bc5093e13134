import { type ChangedFile, lineNumberOn, type Tree } from '../../../core/change.js';
import { unique } from '../../../core/collections.js';
import type { Finding, Place } from '../../../core/finding.js';
import { LIMITS } from '../../../core/limits.js';
import { firstBytes } from '../../../core/text.js';
import { section } from '../../../llm/prompt-text.js';
import type { ModelSession } from '../../../llm/session.js';
import { readableMatcher } from '../../../repo/index/paths.js';
import { splitPiece, wholeFile } from '../pieces.js';
import { renderExcerpt, renderFile, renderPath } from './code.js';

const DIFF_BYTES = 12_000;
const EXCERPT_BYTES = 6000;
const LINES_AROUND = 40;
const MOST_EVIDENCE = 3;

export interface Code {
  /** Already redacted. */
  files: readonly ChangedFile[];
  after?: Tree;
}

export async function describeFinding(session: ModelSession, finding: Finding): Promise<string> {
  const { path, line, side, severity, title, body, failure } = finding;
  const place = `${renderPath(path)}:${line}${side === 'LEFT' ? ' (a removed line)' : ''}`;
  const lines = [`${place}, ${severity}: ${title}`, failure && `Failure: ${failure}`, body];
  return session.clip(lines.filter(Boolean).join('\n'), 4000);
}

/** The part of the diff that each finding is in, and the head's code around it and around its evidence. */
export async function codeInView(
  session: ModelSession,
  findings: readonly Finding[],
  { files, after }: Code,
): Promise<string[]> {
  const diffs = findings.flatMap((finding) => {
    const file = files.find(({ path }) => path === finding.path);
    return file ? diffAround(file, finding) : [];
  });
  const places = findings.flatMap((finding) => [finding, ...(finding.evidence ?? []).slice(0, MOST_EVIDENCE)]);
  // The model chose the evidence's paths, so they are held to what its tools may read.
  const paths = unique(places.map((place) => place.path)).filter(readableMatcher(session.config));
  const texts = await after?.read(paths, LIMITS.addedBytesPerFile);
  const excerpts: string[] = [];
  for (const [path, text] of texts ?? []) {
    // Redacted whole, because a window could start in the middle of a private key.
    const lines = (await session.redact(text, path)).split('\n');
    excerpts.push(...places.filter((place) => place.path === path).map((place) => excerptAround(lines, place)));
  }
  return [section('Diff', unique(diffs)), section('Code after the change', unique(excerpts))];
}

function diffAround(file: ChangedFile, { side, line }: Finding): string {
  const pieces = splitPiece(wholeFile(file), DIFF_BYTES);
  const reachesLine = ({ hunks }: ChangedFile) =>
    hunks.some((hunk) => hunk.lines.some((diffLine) => (lineNumberOn(side, diffLine) ?? 0) >= line));
  const piece = pieces.find((candidate) => reachesLine(candidate.file)) ?? pieces.at(-1);
  return firstBytes(renderFile(piece ?? { file }), 2 * DIFF_BYTES);
}

function excerptAround(lines: readonly string[], { path, line }: Place): string {
  const startLine = Math.max(1, line - LINES_AROUND);
  const text = lines.slice(startLine - 1, line + LINES_AROUND).join('\n');
  return renderExcerpt({ path, why: `around line ${line}`, startLine, text: firstBytes(text, EXCERPT_BYTES) });
}
