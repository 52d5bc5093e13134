import { groupBy, numbersFrom } from '../../../core/collections.js';
import type { Excerpt } from '../../../core/context.js';
import type { Place } from '../../../core/finding.js';
import { truncate } from '../../../core/text.js';
import type { Piece } from '../pieces.js';
import { linesShown } from './widen.js';

const MAX_LINE_LENGTH = 400;

/** A window of `reach` lines each way around each place. Windows may overlap until `withoutShown` has been at them. */
export function excerptsAround(
  places: readonly (Place & { endLine?: number; why: string })[],
  texts: ReadonlyMap<string, string>,
  reach: number,
): Excerpt[] {
  return [...groupBy(places, ({ path }) => path)].flatMap(([path, inFile]) => {
    const lines = texts.get(path)?.split(/\r?\n/) ?? [];
    return inFile
      .filter(({ line }) => line <= lines.length)
      .sort((a, b) => a.line - b.line)
      .map(({ line, endLine = line, why }) => {
        const startLine = Math.max(1, line - reach);
        const window = lines.slice(startLine - 1, Math.min(endLine, line + 2 * reach) + reach);
        return { path, why, startLine, text: window.map((text) => truncate(text, MAX_LINE_LENGTH)).join('\n') };
      });
  });
}

/** The head's lines that these pieces show, by path. */
export function shownIn(pieces: readonly Piece[]): Map<string, Set<number>> {
  const byPath = groupBy(pieces, ({ file }) => file.path);
  return new Map(
    [...byPath].map(([path, parts]) => [path, new Set(parts.flatMap(({ file }) => [...linesShown(file)]))]),
  );
}

/** The excerpts less every line that the pieces, `others` or an earlier excerpt show, so that none is paid for twice. */
export function withoutShown(
  excerpts: readonly Excerpt[],
  pieces: readonly Piece[],
  others: readonly Excerpt[] = [],
): Excerpt[] {
  if (excerpts.length === 0) return [];
  const shown = shownIn(pieces);
  const takeNew = (excerpt: Excerpt): Excerpt[] => {
    const lines = excerpt.text.split('\n');
    const taken = shown.get(excerpt.path) ?? new Set();
    shown.set(excerpt.path, taken);
    const runs: { startLine: number; lines: string[] }[] = [];
    for (const number of numbersFrom(excerpt.startLine, excerpt.startLine + lines.length - 1)) {
      if (taken.has(number)) continue;
      taken.add(number);
      const last = runs.at(-1);
      if (!last || last.startLine + last.lines.length !== number) runs.push({ startLine: number, lines: [] });
      runs.at(-1)?.lines.push(lines[number - excerpt.startLine] ?? '');
    }
    return runs
      .map((run) => ({ ...excerpt, startLine: run.startLine, text: run.lines.join('\n') }))
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  };
  others.forEach(takeNew);
  return excerpts.flatMap(takeNew);
}
