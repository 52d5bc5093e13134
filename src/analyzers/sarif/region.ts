import { type ChangedFile, diffLines } from '../../core/change.js';
import { isNotebook } from '../../languages/path-kind.js';
import type { Region } from './log.js';

export interface SarifTarget {
  file: ChangedFile;
  added: Set<number>;
  /** In a notebook, the line of the file that holds each line of its code cells. */
  code: number[];
}

interface LineRange {
  line: number;
  endLine: number;
}

/** The added lines that a result is about. One that has no usable line goes to the first, rather than be lost. */
export function linesOf(region: Region, { file, added, code }: SarifTarget, tool: string): LineRange | undefined {
  const [firstAdded] = added;
  const fallback = firstAdded === undefined ? undefined : { line: firstAdded, endLine: firstAdded };
  const start = region.startLine ?? undefined;
  // A result about a whole file counts only when the file is new.
  if (start === undefined) return file.status === 'added' || isNotebook(file.path) ? fallback : undefined;
  if (start < 1) return fallback;
  // A region that ends in column 1 has nothing on that line.
  const end = Math.max(start, (region.endLine ?? start) - (region.endColumn === 1 ? 1 : 0));
  if (tool !== 'ruff' || !isNotebook(file.path)) return firstRun(start, end, added);

  // Ruff counts the lines of all code cells as if they were one script.
  const first = code[start - 1];
  return first === undefined ? fallback : firstRun(first, code[end - 1] ?? first, added);
}

/** The first run of added lines in a range. */
function firstRun(first: number, last: number, added: Set<number>): LineRange | undefined {
  const line = added.has(first) || first === last ? first : [...added].find((each) => each > first && each <= last);
  if (line === undefined || !added.has(line)) return undefined;
  let endLine = line;
  while (endLine < last && added.has(endLine + 1)) endLine++;
  return { line, endLine };
}

/** Whether the code that the tool quotes stands on the result's line in this file. */
export function quotes({ snippet, startLine }: Region, { file }: SarifTarget): boolean {
  const quote = snippet?.text?.trim().split('\n', 1)[0]?.trim();
  return !!quote && diffLines(file).some(({ newLine, text }) => newLine === startLine && text.includes(quote));
}

/** Jupyter saves each line of a cell on a line of its own. A notebook that is saved otherwise yields nothing. */
export function codeLinesOf(notebook = ''): number[] {
  const lines = notebook.split('\n').map((line) => line.trim());
  const types = lines.flatMap((line) => /^"cell_type": "(\w+)"/.exec(line)?.[1] ?? []);
  const cells: number[][] = [];
  let isInSource = false;
  for (const [index, line] of lines.entries()) {
    if (isInSource && line.startsWith('"')) {
      cells.at(-1)?.push(index + 1);
      // A final line break starts one more line.
      if (/(?<!\\)(?:\\\\)*\\n"$/.test(line.slice(-40))) cells.at(-1)?.push(index + 1);
      continue;
    }
    isInSource = line === '"source": [';
    if (isInSource) cells.push([]);
    else if (/^"source": \[\],?$/.test(line)) cells.push([index + 1]);
  }
  return cells.length === types.length ? cells.filter((_, index) => types[index] === 'code').flat() : [];
}
