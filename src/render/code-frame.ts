import { type ChangedFile, diffLines, lineNumberOn, type Side } from '../core/change.js';
import { groupBy } from '../core/collections.js';
import { type Finding, isSecret, SECRET_IN_HISTORY } from '../core/finding.js';
import { truncate } from '../core/text.js';

const LINES_AROUND = 1;
const MAX_MARKED_LINES = 6;
const MAX_WIDTH = 160;

export interface FrameLine {
  number: number;
  text: string;
  /** The finding is about this line. */
  marked: boolean;
}

/** Gives the diff's lines around a finding. A line that holds a secret is in no frame, redacted or not. */
export function codeFrames(files: readonly ChangedFile[], findings: readonly Finding[]) {
  const filesByPath = new Map(files.map((file) => [file.path, file]));
  const secretsByPath = groupBy(findings.filter(isSecret), (finding) => finding.path);
  const indexes = new Map<string, Map<number | undefined, string>>();

  const linesOf = (path: string, side: Side) => {
    const known = indexes.get(side + path);
    if (known) return known;
    const file = filesByPath.get(path);
    const lines = new Map((file ? diffLines(file) : []).map((line) => [lineNumberOn(side, line), line.text]));
    for (const secret of secretsByPath.get(path) ?? []) {
      for (let number = secret.line; side === secret.side && number <= secret.endLine; number++) lines.delete(number);
    }
    indexes.set(side + path, lines);
    return lines;
  };

  return ({ rule, path, side, line, endLine }: Finding): FrameLine[] => {
    const lines = linesOf(path, side);
    if (!lines.has(line) || rule === SECRET_IN_HISTORY) return [];
    const last = Math.min(endLine, line + MAX_MARKED_LINES - 1) + LINES_AROUND;
    const frame: FrameLine[] = [];
    for (let number = line - LINES_AROUND; number <= last; number++) {
      const text = lines.get(number);
      const marked = number >= line && number <= endLine;
      if (text === undefined || (!marked && text.trim() === '')) continue;
      frame.push({ number, marked, text: truncate(text, MAX_WIDTH).replaceAll('\t', '    ') });
    }
    return frame;
  };
}
