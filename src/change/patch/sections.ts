import { UserError } from '../../core/errors.js';
import { SUBMODULE_MODE } from '../git/diff.js';
import { unquotePath } from '../git/quoting.js';
import { pathFromNames, pathFromPair, readSideName } from './names.js';

const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** But not a mail's signature line, a rule of dashes, or the next file's name. */
const CHANGED_LINE = /^(?!--+ *$|--- )[+-]/;
const MAIL_START = /^From [0-9a-f]{40,64} /;
const GIT_HEADER_FIELD =
  /^(old mode|new mode|deleted file mode|new file mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)/s;
/** Editors and chat programs drop blank lines at the end, and with them up to this much of the last context. */
const CONTEXT_LINES = 3;

/** One file's part of a diff. */
export interface Section {
  path: string;
  renamedFrom?: string;
  isNew?: boolean;
  isDeleted?: boolean;
  isBinary?: boolean;
  /** The diff names the file but leaves its content out. */
  isAbsent?: boolean;
  mode?: string;
  /** Abbreviated blob ids, before and after. */
  ids?: string[];
  /** The text of each hunk, checked to hold as many lines as its header says. */
  hunks: string[];
}

/** Finds the files in a unified diff, amid mail headers, commit messages and other prose. Lines end in `\n`. */
export class SectionScanner {
  private offset = 0;
  private lineNumber = 1;
  private line: string | undefined;

  constructor(
    private readonly text: string,
    private readonly name: string,
    /** The text is only the start of a diff, so its last hunk may be cut short. */
    private readonly isCut: boolean,
  ) {
    this.line = this.lineAt(0);
  }

  *sections(): Generator<Section> {
    let inMessage = false;
    while (this.line !== undefined) {
      const { line } = this;
      if (line.startsWith('diff --git ')) {
        inMessage = false;
        yield this.readGitSection(line);
      } else if (!inMessage && this.atSideNames()) {
        yield this.readPlainSection();
      } else {
        if (MAIL_START.test(line)) inMessage = true;
        else if (line.trimEnd() === '---') inMessage = false;
        const section = inMessage ? undefined : this.readNotice(line);
        if (section) yield section;
        this.advance();
      }
    }
  }

  private readGitSection(header: string): Section {
    const section: Section = { path: pathFromPair(header.slice('diff --git '.length), ' '), hunks: [] };
    for (this.advance(); this.line !== undefined; this.advance()) {
      const [, field, value = ''] = this.line.match(GIT_HEADER_FIELD) ?? [];
      if (!field) break;
      applyHeaderField(section, field, value);
    }
    if (/^(GIT binary patch|Binary files )/.test(this.line ?? '')) {
      section.isBinary = true;
      this.advance();
    } else if (this.atSideNames()) {
      const { isNew, isDeleted, hunks } = this.readPlainSection();
      Object.assign(section, { hunks, isNew: section.isNew || isNew, isDeleted: section.isDeleted || isDeleted });
    } else if (this.line?.startsWith('@@ ')) {
      section.hunks = this.readHunks();
    } else if (section.ids && !section.isNew && !section.isDeleted && !this.isCut) {
      throw this.damaged(`the changes to ${section.path} are missing`);
    }
    return section;
  }

  private readPlainSection(): Section {
    const lines = [this.advance(), this.advance()];
    const [before, after] = lines.map(readSideName);
    // `diff -N` names the missing file as well, which shows where the path starts.
    const [datedBefore, datedAfter] = lines.map((line) => readSideName(line.split('\t', 1)[0] ?? ''));
    const path = pathFromNames(datedBefore, datedAfter);
    return { path, isNew: before === undefined, isDeleted: after === undefined, hunks: this.readHunks() };
  }

  /** A line outside any file's section that still tells of a change. */
  private readNotice(line: string): Section | undefined {
    if (/^diff --(cc|combined) /.test(line)) {
      const advice = 'Make a plain one with git show --first-parent, or git diff A B.';
      throw new UserError(`${this.name}:${this.lineNumber}: this is the combined diff of a merge. ${advice}`);
    }
    if (HUNK_HEADER.test(line)) throw this.damaged('this hunk has no "---" and "+++" lines to name its file');
    const binary = line.match(/^Binary files (.+) differ *$/)?.[1];
    if (binary) return { path: pathFromPair(binary, ' and '), isBinary: true, hunks: [] };
    const [, folder, file] = line.match(/^Only in ([^:]+): (.+)/) ?? [];
    if (folder && this.isRecursiveDiff()) {
      return { path: [...folder.split('/').filter(Boolean).slice(1), file].join('/'), isAbsent: true, hunks: [] };
    }
    const submodule = line.match(/^Submodule (.+) [0-9a-f]{7,64}\.{2,3}[0-9a-f]{7,64}\b/)?.[1];
    return submodule ? { path: submodule, mode: SUBMODULE_MODE, hunks: [] } : undefined;
  }

  private isRecursiveDiff(): boolean {
    return /^(Only in |diff -|Binary files |Common subdirectories)/.test(this.text);
  }

  private readHunks(): string[] {
    const hunks: string[] = [];
    while (this.line?.startsWith('@@')) {
      hunks.push(this.readHunk());
      while (this.line?.trim() === '') this.advance();
    }
    if (hunks.length === 0 && !this.isCut) throw this.damaged('a hunk header such as "@@ -1,2 +1,3 @@" is missing');
    while (this.line?.startsWith(' ')) this.advance();
    if (CHANGED_LINE.test(this.line ?? '')) throw this.damaged('the hunk above has more lines than its header says');
    return hunks;
  }

  private readHunk(): string {
    const [header, oldCount = '1', newCount = '1'] = this.line?.match(HUNK_HEADER) ?? [];
    if (!header) throw this.damaged('this hunk header is not of the form "@@ -1,2 +1,3 @@"');
    const start = this.offset;
    let [oldLeft, newLeft] = [Number(oldCount), Number(newCount)];
    let hasChanges = false;
    for (this.advance(); this.line !== undefined; this.advance()) {
      // An empty line is context that lost its space.
      const prefix = this.line[0] ?? ' ';
      if (prefix === '\\') continue;
      const [takesOld, takesNew] = [prefix === ' ' || prefix === '-', prefix === ' ' || prefix === '+'];
      if (!(takesOld || takesNew) || (takesOld && oldLeft === 0) || (takesNew && newLeft === 0)) break;
      if (takesOld) oldLeft--;
      if (takesNew) newLeft--;
      hasChanges ||= prefix !== ' ';
    }
    const atEnd = this.line === undefined;
    const lacksOnlyContext = oldLeft === newLeft && oldLeft <= (atEnd ? CONTEXT_LINES : 0);
    if (!(hasChanges && lacksOnlyContext) && !(atEnd && this.isCut)) {
      throw this.damaged('the hunk does not have the lines that its header says');
    }
    // The note on a missing final newline is translated by some tools, and parse-diff knows it in English only.
    return this.text.slice(start, this.offset).replace(/\n\\[^\n]*/g, '');
  }

  private atSideNames(): boolean {
    if (!this.line?.startsWith('--- ')) return false;
    return this.text.startsWith('+++ ', this.offset + this.line.length + 1);
  }

  /** Moves on, and returns the line that it leaves. */
  private advance(): string {
    const left = this.line ?? '';
    this.offset += left.length + 1;
    this.lineNumber++;
    this.line = this.lineAt(this.offset);
    return left;
  }

  private lineAt(offset: number): string | undefined {
    if (offset >= this.text.length) return undefined;
    const end = this.text.indexOf('\n', offset);
    return this.text.slice(offset, end < 0 ? undefined : end);
  }

  private damaged(problem: string): UserError {
    const advice = 'The diff was cut short or edited: make it again with git diff or diff -u.';
    return new UserError(`${this.name}:${this.lineNumber}: ${problem}. ${advice}`);
  }
}

function applyHeaderField(section: Section, field: string, value: string): void {
  if (field === 'rename from') section.renamedFrom = unquotePath(value);
  if (field === 'rename to' || field === 'copy to') section.path = unquotePath(value);
  if (field === 'new file mode' || field === 'copy to') section.isNew = true;
  if (field === 'deleted file mode') section.isDeleted = true;
  if (field.endsWith('mode')) section.mode = value.trim();
  if (field === 'index') {
    const [ids = '', mode] = value.split(' ');
    section.ids = ids.split('..');
    section.mode = mode || section.mode;
  }
}
