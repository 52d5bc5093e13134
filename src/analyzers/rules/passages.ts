import { type ChangedFile, diffLines, type Hunk, type Tree } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import type { Passage } from '../../languages/script.js';

/** A changed file with its new text: all of it where that can be had, else each hunk's. */
export interface FileText {
  path: string;
  added: Set<number>;
  /** The unchanged lines that the diff shows. */
  context: Set<number>;
  passages: Passage[];
}

function passageOf(hunk: Hunk, isWholeFile: boolean): Passage {
  const lines = hunk.lines.filter((line) => line.kind !== 'del');
  const text = lines.map((line) => line.text).join('\n');
  return { text: `${text}\n`, offset: (lines[0]?.newLine ?? 1) - 1, isWholeFile };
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
    const [added, context] = [new Set<number>(), new Set<number>()];
    for (const { kind, newLine } of diffLines(file)) if (newLine) (kind === 'add' ? added : context).add(newLine);
    return { path: file.path, added, context, passages };
  });
}
