import type { Change, ChangedFile, DiffLine, Hunk, Side } from '../../core/change.js';
import { lineNumberOn, pathBefore } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { count } from '../../core/text.js';

export const ELIDED = '[ELIDED';

/** Base64 or hexadecimal, escapes included, or a list of bytes. Neither alphabet can spell a call or an operator. */
const LONG_RUN = /[\w+/\\-]{256,}|\d[\da-fx, ]{1000,}/g;
const SHORTEST_RUN = 256;
/** One line of wrapped base64, bare or as a string. */
const WRAPPED_LINE = /^\s*(?:\+ ?)?b?["']?([A-Za-z\d+/]{60,})={0,2}(?:\\n)?["']?[ ,+\\\r]{0,4}$/;
const FEWEST_WRAPPED_LINES = 10;
const OUTPUTS_START = /^\s*"outputs":\s*\[\s*$/;

export const isNotebook = (path: string): boolean => path.toLowerCase().endsWith('.ipynb');

const looksEncoded = (run: string) => /[\dA-Z]/.test(run);
const mayBeEncoded = (line: string) => line.length >= SHORTEST_RUN || WRAPPED_LINE.test(line);

/** Replaces encoded data by a mark. It keeps the number of lines. */
export function elideText(text: string): string {
  const texts = text.split('\n');
  if (!texts.some(mayBeEncoded)) return text;
  const lines = texts.map((line, index): DiffLine => ({ kind: 'context', text: line, newLine: index + 1 }));
  const kept = new Map(elideHunk({ heading: '', lines }, () => false).lines.map((line) => [line.newLine, line.text]));
  return lines.map(({ newLine }) => kept.get(newLine) ?? '').join('\n');
}

function elideRuns(text: string): string {
  return text.replace(LONG_RUN, (run) =>
    looksEncoded(run) ? `${ELIDED} ${count(run.length, 'character')} of encoded data]` : run,
  );
}

/** The files without encoded data and notebooks' outputs, which cost many tokens and tell a reviewer nothing. */
export async function elideFiles(
  files: readonly ChangedFile[],
  { before, after }: Pick<Change, 'before' | 'after'>,
): Promise<ChangedFile[]> {
  const notebooks = files.filter(({ path }) => isNotebook(path));
  const [oldTexts, newTexts] = await Promise.all(
    notebooks.length === 0
      ? []
      : [
          before?.read(notebooks.map(pathBefore), 20 * LIMITS.addedBytesPerFile),
          after?.read(
            notebooks.map(({ path }) => path),
            20 * LIMITS.addedBytesPerFile,
          ),
        ],
  );
  return files.map((file) => {
    const isOutput = isNotebook(file.path)
      ? outputMatcher(file, oldTexts?.get(pathBefore(file)), newTexts?.get(file.path))
      : () => false;
    return { ...file, hunks: file.hunks.map((hunk) => elideHunk(hunk, isOutput)) };
  });
}

function elideHunk({ heading, lines }: Hunk, isOutput: (line: DiffLine) => boolean): Hunk {
  const isWrapped = ({ text }: DiffLine) => looksEncoded(WRAPPED_LINE.exec(text)?.[1] ?? '');
  const withoutOutputs = collapse(lines, isOutput, 1, 'notebook output');
  const kept = collapse(withoutOutputs, isWrapped, FEWEST_WRAPPED_LINES, 'encoded data');
  return {
    heading,
    lines: kept.map((line) => (line.text.length < SHORTEST_RUN ? line : { ...line, text: elideRuns(line.text) })),
  };
}

/** Puts one marked line in place of each run of at least `fewest` bulk lines of one kind. */
function collapse(lines: readonly DiffLine[], isBulk: (line: DiffLine) => boolean, fewest: number, what: string) {
  const runs: { bulk: boolean; first: DiffLine; lines: DiffLine[] }[] = [];
  for (const line of lines) {
    const [bulk, last] = [isBulk(line), runs.at(-1)];
    if (last?.bulk === bulk && last.first.kind === line.kind) last.lines.push(line);
    else runs.push({ bulk, first: line, lines: [line] });
  }
  return runs.flatMap(({ bulk, first, lines: run }) =>
    bulk && run.length >= fewest ? [{ ...first, text: `${ELIDED} ${count(run.length, 'line')} of ${what}]` }] : run,
  );
}

/** Without the whole notebook, only the outputs that start within a hunk can be told. */
function outputMatcher(file: ChangedFile, oldText?: string, newText?: string): (line: DiffLine) => boolean {
  const numbersOn = (side: Side, whole?: string) => {
    const passages = whole
      ? [whole.split('\n').map((text, index) => ({ text, number: index + 1 }))]
      : file.hunks.map(({ lines }) =>
          lines.flatMap((line) => {
            const number = lineNumberOn(side, line);
            return number === undefined ? [] : { text: line.text, number };
          }),
        );
    return new Set(passages.flatMap(outputLines));
  };
  const [left, right] = [numbersOn('LEFT', oldText), numbersOn('RIGHT', newText)];
  return ({ oldLine = 0, newLine }) => (newLine === undefined ? left.has(oldLine) : right.has(newLine));
}

/** Brackets decide and not indentation, with which an author could pass a cell's source off as output. */
function outputLines(lines: readonly { text: string; number: number }[]): number[] {
  const numbers: number[] = [];
  let depth = 0;
  for (const { text, number } of lines) {
    if (depth === 0) {
      depth = Number(OUTPUTS_START.test(text));
      continue;
    }
    for (const [bracket] of text
      .replace(/\\./g, '')
      .replace(/"[^"]*"/g, '')
      .matchAll(/[[\]]/g)) {
      if (depth > 0) depth += bracket === '[' ? 1 : -1;
    }
    if (depth > 0) numbers.push(number);
  }
  return numbers;
}
