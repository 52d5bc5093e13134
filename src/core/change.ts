export interface DiffLine {
  kind: 'add' | 'del' | 'context';
  /** Without the diff's prefix and the line ending. */
  text: string;
  /** Counted from 1 in the file before the change. Absent on an added line. */
  oldLine?: number;
  /** Counted from 1 in the file after the change. Absent on a deleted line. */
  newLine?: number;
}

export interface Hunk {
  /** What git prints after the second `@@`: usually the enclosing function. */
  heading: string;
  lines: DiffLine[];
}

export interface ChangedFile {
  /** The path after the change; for a deleted file, the path that it had. */
  path: string;
  /** Set on a renamed file only. */
  oldPath?: string;
  /** A rename that changes how the file is treated. All its lines count as added. */
  treatAsNew?: true;
  /** With `treatAsNew`, the old file with all its lines as added, if it was held to the same standard as the new one. */
  formerly?: ChangedFile;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: 'text' | 'binary' | 'symlink' | 'submodule';
  hunks: Hunk[];
  added: number;
  removed: number;
  /** Why text that should be reviewed is missing from `hunks`, such as a size limit. It makes coverage partial. */
  unread?: string;
}

export interface TreeEntry {
  path: string;
  /** The git blob id of the content. */
  blob: string;
}

/** The regular files of one revision. Symlinks and submodules are not part of it. */
export interface Tree {
  list(): Promise<TreeEntry[]>;
  /** Reads many files in one batch. A path that does not exist, or holds more than `maxBytes`, is left out. */
  read(paths: readonly string[], maxBytes?: number): Promise<Map<string, string>>;
}

/** One commit's own changes. Those of a merge are the files that differ from every parent. */
export interface Commit {
  id: string;
  files: ChangedFile[];
}

export interface Change {
  /** The commit that the diff starts from (the merge base), or null for a diff file. */
  base: string | null;
  /** The reviewed commit, or null when the change is not a commit. */
  head: string | null;
  files: ChangedFile[];
  /** Where config and policy files come from: the base branch's tip when there is one, never the pull request. */
  trusted: Tree;
  /** The code on each side of the diff. A diff file has neither. */
  before?: Tree;
  after?: Tree;
  /** The commits whose lines later work may have removed, the oldest first. It throws a UserError if some cannot be had. */
  earlierCommits?(): AsyncIterable<Commit>;
  /** Which of these paths the trusted .gitattributes files mark `linguist-generated` or `linguist-vendored`. */
  linguistAttributes(paths: readonly string[]): Promise<Map<string, 'generated' | 'vendored'>>;
  /** What the reader should know about how the change was obtained. Plain text. */
  notes?: string[];
  /** Removes temporary files. */
  close(): Promise<void>;
}

/** RIGHT is the file after the change, LEFT the file before it. */
export type Side = 'RIGHT' | 'LEFT';

export function lineNumberOn(side: Side, line: DiffLine): number | undefined {
  return side === 'RIGHT' ? line.newLine : line.oldLine;
}

/** Without `flatMap`, which is slow in V8: every stage asks for these. */
export function diffLines({ hunks }: ChangedFile): DiffLine[] {
  const lines = hunks[0]?.lines.slice() ?? [];
  for (const hunk of hunks.slice(1)) for (const line of hunk.lines) lines.push(line);
  return lines;
}

/** These lines as they stand after the change, as one text. */
export function textAfter(lines: readonly DiffLine[]): string {
  const texts = [];
  for (const line of lines) if (line.kind !== 'del') texts.push(line.text);
  return texts.join('\n');
}

export function addedTexts(file: ChangedFile): string[] {
  return diffLines(file)
    .filter(({ kind }) => kind === 'add')
    .map(({ text }) => text);
}

/** The numbers of the added lines, or on the left of the removed ones. */
export function changedLines(file: ChangedFile, side: Side): number[] {
  const changed = diffLines(file).filter(({ kind }) => kind !== 'context');
  return changed.map((line) => lineNumberOn(side, line)).filter((number) => number !== undefined);
}

/** From a line that the change leaves alone to the number that it had before. */
export function lineBefore(file: ChangedFile): (line: number) => number {
  const shifts = [{ from: 0, by: 0 }];
  for (const { oldLine, newLine } of diffLines(file)) {
    if (oldLine && newLine && oldLine - newLine !== shifts.at(-1)?.by)
      shifts.push({ from: newLine, by: oldLine - newLine });
  }
  return (line) => line + (shifts.findLast(({ from }) => from <= line)?.by ?? 0);
}

export function pathBefore(file: Pick<ChangedFile, 'path' | 'oldPath'>): string {
  return file.oldPath ?? file.path;
}

export function pathsOnBothSides({ path, oldPath }: ChangedFile): string[] {
  return oldPath ? [oldPath, path] : [path];
}

const OPPOSITE_KIND = { add: 'del', del: 'add', context: 'context' } as const;
const OPPOSITE_STATUS = { added: 'deleted', deleted: 'added', modified: 'modified', renamed: 'renamed' } as const;

/** The change that would undo this one. Checks that run on it see what the change removes. */
export function removals(files: readonly ChangedFile[]): ChangedFile[] {
  return files.flatMap((file) => file.formerly ?? (file.kind === 'text' && file.removed > 0 ? reversed(file) : []));
}

function reversed(file: ChangedFile): ChangedFile {
  const reverse = ({ kind, text, oldLine, newLine }: DiffLine): DiffLine => ({
    kind: OPPOSITE_KIND[kind],
    text,
    oldLine: newLine,
    newLine: oldLine,
  });
  return {
    path: pathBefore(file),
    status: OPPOSITE_STATUS[file.status],
    kind: file.kind,
    hunks: file.hunks.map((hunk) => ({ heading: hunk.heading, lines: hunk.lines.map(reverse) })),
    added: file.removed,
    removed: file.added,
  };
}
