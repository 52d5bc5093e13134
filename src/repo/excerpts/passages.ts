import type { Declaration, Layout } from '../layout/layout.js';
import type { Lead } from './leads.js';

/** A function of at most so many lines is shown whole for a use in it. A longer one gives a window. */
const SHORT_FUNCTION = 22;
/** What happens to a value comes after the line that gets it. */
const WINDOW = { above: 5, below: 8 };
/** A caller also sets up what the edited code is given. */
const CALLER_WINDOW = { above: 14, below: 10 };
const BODY_LINES = { function: 50, type: 24, value: 16 };
/** A comment often states a contract, but a long one is a manual. */
const LONGEST_COMMENT = 5;

const numbersFrom = (first: number, last: number) =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => first + step);

/** The lines that show a lead, in order. */
export function passageOf({ layout, line, kind, clue }: Lead): number[] {
  const declared = kind === 'mentions' || kind === 'breaks' ? undefined : layout.declarationOn(line);
  if (declared) return linesOfDeclaration(layout, declared);
  const holder = layout.around(line).findLast((each) => each.kind !== 'type');
  if (holder && holder.endLine - holder.line < SHORT_FUNCTION) return linesOfDeclaration(layout, holder, line);
  const [first, last] = holder ? [holder.line, holder.endLine] : [1, layout.lines.length];
  const { above, below } = holder && clue?.edit ? CALLER_WINDOW : WINDOW;
  return numbersFrom(Math.max(first, line - above), Math.min(last, line + below));
}

function linesOfDeclaration(layout: Layout, { line, endLine, kind }: Declaration, needed = line): number[] {
  const isRemark = (at: number) => !layout.isCode(at) || /^\s*@/.test(layout.lines[at - 1] ?? '');
  let first = line;
  while (line - first <= LONGEST_COMMENT && layout.lines[first - 2]?.trim() && isRemark(first - 1)) first--;
  const lines = numbersFrom(line - first > LONGEST_COMMENT ? line : first, line - 1);
  let remarks: number[] = [];
  for (let at = line; at <= endLine && (lines.length < BODY_LINES[kind] || at <= needed); at++) {
    if (!layout.isCode(at)) remarks.push(at);
    else {
      lines.push(...(remarks.length > 2 * LONGEST_COMMENT ? [] : remarks), at);
      remarks = [];
    }
  }
  return lines;
}
