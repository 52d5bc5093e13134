import type { ChangedFile, DiffLine, Hunk } from '../../core/change.js';
import type { Excerpt } from '../../core/surroundings.js';

const SIGNS = { add: '+', del: '-', context: ' ' };

export const DIFF_NOTATION =
  'A diff line is its number, then + (added), - (removed; numbered in the old file) or a space, then the code.';

/** A file name cannot start a line of its own, where it could pass for a heading. */
export function renderPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

export function renderFile(file: ChangedFile, remark?: string): string {
  const status = file.oldPath ? `renamed from ${renderPath(file.oldPath)}` : file.status;
  const heading = `### ${renderPath(file.path)} (${status}${remark ? `; ${remark}` : ''})`;
  return [heading, ...file.hunks.map(renderHunk)].join('\n');
}

export function renderHunk({ heading, lines }: Hunk): string {
  return [`@@ ${heading}`.trimEnd(), ...lines.map(renderLine)].join('\n');
}

export function renderLine({ kind, text, newLine, oldLine }: DiffLine): string {
  return numbered(newLine ?? oldLine, SIGNS[kind], text);
}

/** The text must already be redacted. */
export function renderExcerpt({ path, why, startLine, text }: Excerpt): string {
  const lines = text.split(/\r?\n/).map((line, index) => numbered(startLine + index, ' ', line));
  return [`### ${renderPath(path)} (${why})`, ...lines].join('\n');
}

/** No finding starts on a blank line or a lone bracket, and their numbers would cost more than they do. */
function numbered(number: number | undefined, sign: string, text: string): string {
  return /[^\s{}()[\],;]/.test(text) ? `${number}${sign}${text}` : `${sign}${text}`.trimEnd();
}
