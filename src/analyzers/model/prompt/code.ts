import { type ChangedFile, type DiffLine, diffLines, type Hunk } from '../../../core/change.js';
import { groupBy } from '../../../core/collections.js';
import type { Excerpt } from '../../../core/context.js';
import type { Place } from '../../../core/finding.js';
import { sizeOf } from '../../../llm/budget.js';

const SIGNS = { add: '+', del: '-', context: ' ' };
/** Findings are mostly on added lines, and their quotes place them, so other lines are numbered only this often. */
const SPARSE_STEP = 5;

export const DIFF_NOTATION =
  'A diff line is its number, then + (added), - (removed; numbered in the old file) or a space (unchanged), then the ' +
  'code. Some numbers are left out, and a near one will do. @@ marks a gap. Excerpts outside the diff are dedented.';

/** A file name cannot start a line of its own, where it could pass for a heading. */
export function renderPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

export function listPlaces(places: readonly Place[]): string {
  return places.map(({ path, line }) => `${renderPath(path)}:${line}`).join(', ');
}

export interface ShownFile {
  file: ChangedFile;
  /** Some of its hunks are missing. */
  isPart?: boolean;
}

/** Numbers every added line, unless lines are so short and so many that the numbers would add over 15% to the diff. */
export function renderDiff(files: readonly ShownFile[]): string[] {
  const lines = files.flatMap(({ file }) => diffLines(file));
  const plainBytes = lines.reduce((total, line) => total + Buffer.byteLength(line.text) + 2, 0);
  const allowedBytes = 1.15 * plainBytes + 2000 + 100 * files.length;
  let rendered: string[] = [];
  for (const step of [1, 2, 5, 10]) {
    rendered = files.map((shown) => renderFile(shown, step));
    if (sizeOf(rendered) <= allowedBytes) break;
  }
  return rendered;
}

export function renderFile({ file, isPart }: ShownFile, step = 1): string {
  const status = file.oldPath ? `renamed from ${renderPath(file.oldPath)}` : file.status;
  const heading = `### ${renderPath(file.path)} (${status}${isPart ? '; only part of its diff is shown' : ''})`;
  return [heading, ...file.hunks.map((hunk) => renderHunk(hunk, step))].join('\n');
}

export function renderHunk({ heading, lines }: Hunk, step = 1): string {
  const stepOf = ({ kind }: DiffLine) => (kind === 'add' ? step : Math.max(step, SPARSE_STEP));
  const rendered = lines.map((line, index) =>
    renderLine(line, line.kind === lines[index - 1]?.kind ? stepOf(line) : 1),
  );
  return [`@@ ${heading}`.trimEnd(), ...rendered].join('\n');
}

export function renderLine({ kind, text, newLine, oldLine }: DiffLine, step = 1): string {
  const number = newLine ?? oldLine ?? 0;
  return number % step === 0 ? numbered(number, SIGNS[kind], text) : SIGNS[kind] + text;
}

/** File by file, each excerpt under one line of heading. Their text must already be redacted. */
export function renderExcerpts(excerpts: readonly Excerpt[]): string[] {
  return [...groupBy(excerpts, ({ path }) => path).values()].flatMap((inFile) =>
    inFile.sort((a, b) => a.startLine - b.startLine).map((excerpt, index) => renderExcerpt(excerpt, index === 0)),
  );
}

/** The indentation that all its lines share is left out. */
export function renderExcerpt({ path, why, startLine, text }: Excerpt, opensFile = true): string {
  const lines = text.split(/\r?\n/);
  const indent = Math.min(...lines.map((line) => line.search(/\S/)).filter((at) => at >= 0));
  const rendered = lines.map((line, index) => {
    const [number, code] = [startLine + index, line.slice(indent)];
    if (index === 0) return `${number} ${code}`;
    return number % SPARSE_STEP === 0 ? numbered(number, ' ', code) : ` ${code}`.trimEnd();
  });
  return [opensFile ? `### ${renderPath(path)} (${why})` : `@@ ${why}`, ...rendered].join('\n');
}

/** Where excerpts are and why they matter, one line a file. */
export function renderSignposts(excerpts: readonly Excerpt[]): string[] {
  const placeOf = ({ startLine, text, why }: Excerpt) =>
    `${startLine}-${startLine + text.split('\n').length - 1} ${why}`;
  return Array.from(
    groupBy(excerpts, ({ path }) => path),
    ([path, inFile]) => `- ${renderPath(path)}: ${inFile.map(placeOf).join('; ')}`,
  );
}

/** What of a rendered file or excerpt needs no more masking. Its heading does, since a path can hold a secret too. */
export function withoutHeading(rendered: string): string {
  return rendered.slice(rendered.indexOf('\n') + 1);
}

/** No finding starts on a blank line or a lone bracket, and their numbers would cost more than they do. */
function numbered(number: number, sign: string, text: string): string {
  return /[^\s{}()[\],;]/.test(text) ? `${number}${sign}${text}` : `${sign}${text}`.trimEnd();
}
