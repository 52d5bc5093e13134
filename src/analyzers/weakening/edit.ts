import {
  type Change,
  type ChangedFile,
  diffLines,
  lineNumberOn,
  pathBefore,
  type Side,
  type Tree,
} from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';

/** Longer lines are data, or minified. */
export const MAX_LINE_LENGTH = 500;

/** A file's lines, counted from 0. With only a diff, those outside its hunks are undefined. */
export type Lines = readonly (string | undefined)[];

export interface ChangedLine {
  index: number;
  text: string;
}

/** One changed file, on both sides. */
export interface Edit {
  file: ChangedFile;
  before: Lines;
  after: Lines;
  added: ChangedLine[];
  removed: ChangedLine[];
}

/** One way in which a file weakens a check. Its title quotes no code. */
export interface Weakening {
  title: string;
  side: Side;
  index: number;
}

export const onAdded = (title: string, { index }: { index: number }): Weakening => ({ title, side: 'RIGHT', index });
export const onRemoved = (title: string, { index }: { index: number }): Weakening => ({ title, side: 'LEFT', index });

export function changedOn(side: Side, file: ChangedFile): ChangedLine[] {
  return diffLines(file)
    .filter(({ kind }) => kind === (side === 'RIGHT' ? 'add' : 'del'))
    .map((line) => ({ index: (lineNumberOn(side, line) ?? 1) - 1, text: line.text.slice(0, MAX_LINE_LENGTH) }));
}

export async function readEdits(files: readonly ChangedFile[], change: Pick<Change, 'before' | 'after'>) {
  const edited = files.filter(({ status }) => status === 'modified' || status === 'renamed');
  const [before, after] = await Promise.all([
    change.before?.read(edited.map(pathBefore), LIMITS.addedBytesPerFile),
    change.after?.read(
      edited.map(({ path }) => path),
      LIMITS.addedBytesPerFile,
    ),
  ]);
  return files.map(
    (file): Edit => ({
      file,
      before: linesOn('LEFT', file, before?.get(pathBefore(file))),
      after: linesOn('RIGHT', file, after?.get(file.path)),
      added: changedOn('RIGHT', file),
      removed: changedOn('LEFT', file),
    }),
  );
}

function linesOn(side: Side, file: ChangedFile, whole?: string): Lines {
  if (whole !== undefined) return whole.split(/\r?\n/).map((line) => line.slice(0, MAX_LINE_LENGTH));
  const lines: (string | undefined)[] = [];
  for (const line of diffLines(file)) {
    const number = lineNumberOn(side, line);
    if (number !== undefined) lines[number - 1] = line.text.slice(0, MAX_LINE_LENGTH);
  }
  return Array.from(lines);
}

export const isComment = (text: string): boolean => /^\s*(?:\/\/|\/\*|\*(?: |\/|$)|<!--|;|#(?![![]))/.test(text);

export const PRINTS =
  /^\s*(?:console\.\w+|print(?:ln|f)?!?|t\.Logf?|fmt\.Print\w*|System\.out\.print\w*|Console\.Write\w*|puts|echo)[( ]/;

export const withoutStrings = (text: string): string => text.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/g, '""');

export const wordsIn = (text: string): string[] => text.match(/[A-Za-z_]\w{2,}/g) ?? [];

export const indentOf = (text: string): number => text.length - text.trimStart().length;

/** A line as it stays when it is indented, quoted or punctuated differently. */
export const essenceOf = (text: string): string => text.replace(/[\s"'`,;]/g, '');

export const essenceOfAll = (lines: readonly ChangedLine[]): string =>
  essenceOf(lines.map(({ text }) => text).join(''));

/** The texts of a tree's files, changed or not, whose paths are wanted. */
export async function readTexts(tree: Tree | undefined, isWanted: (path: string) => boolean, most = Infinity) {
  const paths = ((await tree?.list()) ?? []).map(({ path }) => path).filter(isWanted);
  return [...((await tree?.read(paths.slice(0, most), LIMITS.addedBytesPerFile))?.values() ?? [])];
}

const RETIRED_FILES = 3;

/** Many files that are deleted together are a suite or a feature that is retired, and no check that was in the way. */
export const isRetired = (file: ChangedFile, among: readonly ChangedFile[]): boolean =>
  file.status === 'deleted' && among.filter(({ status }) => status === 'deleted').length >= RETIRED_FILES;

/** More changed lines than this set a tool up anew. */
const MAX_ADJUSTED_LINES = 10;

/** In settings that are written anew, one line that comes or goes does not show that they demand less. */
export const isSetUpAnew = ({ added, removed }: Edit): boolean =>
  [added, removed].some(
    (lines) => lines.filter(({ text }) => /\w/.test(text) && !isComment(text)).length > MAX_ADJUSTED_LINES,
  );

/** The lines of a settings file under which a line stands, the nearest first. A `[section]` is the last. */
export function parentsOf(lines: Lines, index: number): string[] {
  // YAML lets a list's items stand at the depth of their key.
  const depthOf = (text: string) => indentOf(text) + (/^\s*- /.test(text) ? 0.5 : 0);
  const parents: string[] = [];
  let depth = depthOf(lines[index] ?? '');
  for (let at = index - 1; at >= Math.max(index - 300, 0); at--) {
    const text = lines[at];
    if (text === undefined) break;
    if (/^\[.*\]\s*$/.test(text)) return [...parents, text];
    if (text.trim() === '' || isComment(text) || depthOf(text) >= depth) continue;
    parents.push(text);
    depth = depthOf(text);
  }
  return parents;
}

/** The setting that a line gives a value to, or whose list it continues. */
export function keyOf({ index, text }: ChangedLine, lines: Lines): string {
  return /[:=(]/.test(text) ? text.replace(/[:=(].*/, '') : (parentsOf(lines, index)[0] ?? '');
}
