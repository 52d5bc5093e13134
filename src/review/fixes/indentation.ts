import { isIndentationMeaningful } from '../../languages/path-kind.js';

const TAB_WIDTH = 4;

const indentOf = (line = '') => /^[ \t]*/.exec(line)?.[0] ?? '';
const widthOf = (line = '') => indentOf(line).replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
const hasCode = (line: string) => line.trim() !== '';

/**
 * The fix, indented as the file is: with its tabs or its spaces, and as deep as the lines that it replaces.
 * Undefined when that could change what the code means.
 */
export function indentLike(
  fix: readonly string[],
  { path, lines, quoted }: { path: string; lines: readonly string[]; quoted: readonly string[] },
): string[] | undefined {
  const [fixed, old] = [fix.filter(hasCode), quoted.filter(hasCode)];
  if (fixed.length === 0 || old.length === 0) return [...fix];
  const step = stepOf(old.some((line) => widthOf(line) > 1) ? old : [], lines);
  const foreign = step === '\t' ? /^ {2}/ : /^\t/;
  const isInStyle = step === undefined || !fixed.some((line) => foreign.test(line) && !quoted.includes(line));
  const startsAlike = indentOf(fixed[0]) === indentOf(old[0]);
  if (isInStyle && startsAlike) return [...fix];

  // There, a fix that moves code sideways may still parse, as something else.
  if (isIndentationMeaningful(path)) {
    if (widthOf(fixed[0]) !== widthOf(old[0])) return undefined;
  } else if (isInStyle) {
    const isAboutLayout = fixed.map((line) => line.trim()).join('\n') === old.map((line) => line.trim()).join('\n');
    if (isAboutLayout) return [...fix];
    if (fixed.length > 1 && indentOf(fixed.at(-1)) === indentOf(old.at(-1)) && !opensBlock(fixed, old)) {
      // Models often trim the start of a fix, which costs its first line alone the indentation.
      return fix.map((line, index) => (index === 0 && widthOf(line) === 0 ? indentOf(old[0]) + line : line));
    }
  }
  return reindent(fix, quoted, indentOf(old[0]), step ?? '  ');
}

/** Whether an unindented first line is followed by its own body, which shows that the whole fix starts at the margin. */
function opensBlock([first = '', second]: readonly string[], [old]: readonly string[]): boolean {
  return widthOf(first) === 0 && /[{([:]\s*$/.test(first) && widthOf(second) <= widthOf(old);
}

/** Keeps each line's depth relative to the first. A line that the fix repeats as it stands may be part of a string. */
function reindent(fix: readonly string[], quoted: readonly string[], base: string, step: string): string[] {
  const widths = fix.filter(hasCode).map(widthOf);
  const fixStep = usualStep(widths) ?? TAB_WIDTH;
  return fix.map((line) => {
    if (!hasCode(line) || quoted.includes(line)) return line;
    const offset = widthOf(line) - (widths[0] ?? 0);
    const levels = Math.floor(offset / fixStep);
    const indent = levels >= 0 ? base + step.repeat(levels) : base.slice(0, levels * step.length);
    return indent + ' '.repeat(offset - levels * fixStep) + line.slice(indentOf(line).length);
  });
}

/** One level of indentation. A file may mix tabs and spaces, so the lines nearby decide between them. */
function stepOf(nearby: readonly string[], lines: readonly string[]): string | undefined {
  const indented = (nearby.length > 0 ? nearby : lines).filter((line) => hasCode(line) && widthOf(line) > 1);
  if (indented.length === 0) return undefined;
  const usesTabs = indented.filter((line) => line.startsWith('\t')).length * 2 > indented.length;
  return usesTabs ? '\t' : ' '.repeat(usualStep(lines.filter(hasCode).map(widthOf)) ?? TAB_WIDTH);
}

/** The commonest step from one line to the next. One of a single space only aligns the stars of a comment. */
function usualStep(widths: readonly number[]): number | undefined {
  const tally = new Map<number, number>();
  for (const [index, width] of widths.entries()) {
    const rise = Math.abs(width - (widths[index - 1] ?? width));
    if (rise > 1) tally.set(rise, (tally.get(rise) ?? 0) + 1);
  }
  return [...tally].sort(([a, ofA], [b, ofB]) => ofB - ofA || a - b)[0]?.[0];
}
