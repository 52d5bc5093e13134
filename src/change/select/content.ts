import { type ChangedFile, diffLines, lineNumberOn, pathBefore, type Side, type Tree } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';

const FILES_PER_READ = 500;
const MINIFIED_LINE_LENGTH = 1000;
const MAX_CHARACTERS_PER_STATEMENT = 100;
const MAX_SPACE_SHARE = 0.08;
const MIN_MINIFIED_SHARE = 0.9;
const LFS_POINTER_LINE = /^(version https:\/\/git-lfs\.github\.com\/spec\/v1|oid sha256:[0-9a-f]{64}|size \d+)$/;

/** A script or style sheet whose changed text is nearly all long lines of dense code. A long string is not that. */
export function looksMinified(file: ChangedFile, side: Side): boolean {
  if (!/\.([cm]?js|css)$/.test(file.path)) return false;
  if (!file.hunks.some((hunk) => hunk.lines.some(({ text }) => text.length >= MINIFIED_LINE_LENGTH))) return false;
  const code = diffLines(file).filter((line) => lineNumberOn(side, line) && !isBlankOrComment(line.text));
  const dense = code.filter(({ text }) => isDense(text));
  return dense.length > 0 && dense.length >= code.length * MIN_MINIFIED_SHARE;
}

function isBlankOrComment(text: string): boolean {
  return text.length < MINIFIED_LINE_LENGTH && /^(\/[/*]|\*|$)/.test(text.trimStart());
}

function isDense(text: string): boolean {
  if (text.length < MINIFIED_LINE_LENGTH) return false;
  const occurrences = (pattern: RegExp) => text.length - text.replace(pattern, '').length;
  const hasStatements = occurrences(/[;{}]/g) * MAX_CHARACTERS_PER_STATEMENT >= text.length;
  return hasStatements && occurrences(/ /g) <= text.length * MAX_SPACE_SHARE;
}

/** Each file with its whole text, without holding all of them in memory. */
export async function* readInBatches(tree: Tree, files: readonly ChangedFile[], side: Side) {
  const pathOf = (file: ChangedFile) => (side === 'LEFT' ? pathBefore(file) : file.path);
  for (let start = 0; start < files.length; start += FILES_PER_READ) {
    const batch = files.slice(start, start + FILES_PER_READ);
    const texts = await tree.read(batch.map(pathOf), LIMITS.fileBytes);
    for (const file of batch) yield [file, texts.get(pathOf(file))] as const;
  }
}

/** The three lines that Git LFS commits in place of a file. */
export function isLfsPointer(file: ChangedFile): boolean {
  if (file.added > 3) return false;
  const lines = diffLines(file).filter((line) => line.kind !== 'del');
  return lines.length === 3 && lines[0]?.newLine === 1 && lines.every((line) => LFS_POINTER_LINE.test(line.text));
}
