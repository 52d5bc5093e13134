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
export declare function lineNumberOn(side: Side, line: DiffLine): number | undefined;
/** Without `flatMap`, which is slow in V8: every stage asks for these. */
export declare function diffLines({ hunks }: ChangedFile): DiffLine[];
/** These lines as they stand after the change, as one text. */
export declare function textAfter(lines: readonly DiffLine[]): string;
export declare function addedTexts(file: ChangedFile): string[];
/** The numbers of the added lines, or on the left of the removed ones. */
export declare function changedLines(file: ChangedFile, side: Side): number[];
/** From a line that the change leaves alone to the number that it had before. */
export declare function lineBefore(file: ChangedFile): (line: number) => number;
export declare function pathBefore(file: Pick<ChangedFile, 'path' | 'oldPath'>): string;
export declare function pathsOnBothSides({ path, oldPath }: ChangedFile): string[];
/** The change that would undo this one. Checks that run on it see what the change removes. */
export declare function removals(files: readonly ChangedFile[]): ChangedFile[];
