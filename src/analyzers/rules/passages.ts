import { type ChangedFile, type DiffLine, diffLines, type Hunk, type Tree, textAfter } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import type { Passage } from '../../languages/script.js';

export type LineSet = Pick<ReadonlySet<number>, 'has'>;

/** A changed file with its new text: all of it where that can be had, else each hunk's. */
export interface FileText {
  path: string;
  added: LineSet;
  /** The unchanged lines that the diff shows. */
  context: LineSet;
  passages: Passage[];
}

function passageOf(hunk: Hunk, isWholeFile: boolean): Passage {
  const first = hunk.lines.find((line) => line.kind !== 'del');
  return { text: `${textAfter(hunk.lines)}\n`, offset: (first?.newLine ?? 1) - 1, isWholeFile };
}

/** Made when it is first asked, since most files hold nothing to ask about. */
function linesOfKind(wanted: DiffLine['kind'], file: ChangedFile): LineSet {
  let numbers: Set<number | undefined> | undefined;
  return {
    has(number) {
      numbers ??= new Set(diffLines(file).map(({ kind, newLine }) => (kind === wanted ? newLine : undefined)));
      return numbers.has(number);
    },
  };
}

export async function readFiles(files: readonly ChangedFile[], after: Tree | undefined): Promise<FileText[]> {
  const isAllInDiff = (file: ChangedFile) => file.status === 'added' && file.hunks.length === 1;
  const wanted = files.filter((file) => !isAllInDiff(file)).map((file) => file.path);
  const texts = wanted.length > 0 ? await after?.read(wanted, LIMITS.addedBytesPerFile) : undefined;
  return files.map((file) => {
    const whole = texts?.get(file.path)?.replaceAll('\r\n', '\n');
    const passages =
      whole === undefined
        ? file.hunks.map((hunk) => passageOf(hunk, isAllInDiff(file)))
        : [{ text: whole, offset: 0, isWholeFile: true }];
    return { path: file.path, added: linesOfKind('add', file), context: linesOfKind('context', file), passages };
  });
}
