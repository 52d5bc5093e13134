import { groupBy, numbersFrom } from '../../core/collections.js';
import { MAX_LINE_LENGTH } from '../index/shown.js';
import type { Declaration, Layout } from '../layout/layout.js';
import type { Lead } from './leads.js';
import { spanOf } from './regions.js';

/** Lines that are shown together or not at all. */
export interface RelatedPassage {
  layout: Layout;
  lines: number[];
  /** The best reason for looking here. */
  lead?: Lead;
  /** For the lines of its file, the chance that each decides the review. */
  odds: ReadonlyMap<number, number>;
}

const LIKELIEST_LINES = 500;
/** A function of at most so many lines is shown whole for a line in it. A longer one gives a window. */
const SHORT_FUNCTION = 10;
/** What happens to a value comes after the line that gets it. Below it, only lines of code count. */
const WINDOW = { above: 2, below: 3 };
/** A caller also sets up what the edited code is given. */
const CALLER_WINDOW = { above: 4, below: 5 };
const BODY_LINES = { function: 32, type: 12, value: 10 };
/** A comment often states a contract, but a long one is a manual. */
const LONGEST_COMMENT = 3;
/** A passage takes so many more lines rather than stop in mid-statement, or just short of its function's start or end. */
const SLACK = 3;
/** What such a line decides is on the next. */
const LEFT_OPEN = /(?:[{([,:=\\]|&&|\|\||\b(?:do|then|else|and|or))$|^\W*(?:if|elsif|unless|for|while)\b[^;]*$/;
const STRONGEST_LEADS = 150;

/** A passage for each caller, declaration and known break, and for each of the likeliest lines. The best leads come first. */
export function passagesOf(
  leads: readonly Lead[],
  odds: ReadonlyMap<Layout, ReadonlyMap<number, number>>,
): RelatedPassage[] {
  const leadsIn = groupBy(leads, ({ layout }) => layout);
  const ofLeads = leads
    .filter(({ kind, clue }) => kind !== 'mentions' || clue?.edit)
    .filter(({ kind }, rank) => kind === 'breaks' || rank < STRONGEST_LEADS)
    .map((lead) => ({ layout: lead.layout, lines: passageOf(lead), lead, odds: odds.get(lead.layout) ?? new Map() }));
  const ofLines = [...odds]
    .flatMap(([layout, odds]) => [...odds].map(([line, chance]) => ({ layout, line, chance, odds })))
    .sort((a, b) => b.chance - a.chance)
    .slice(0, LIKELIEST_LINES)
    .map(({ layout, line, odds }) => {
      const reaches = (lead: Lead) => {
        const [first, last] = spanOf(lead);
        return lead.kind !== 'breaks' && first <= line && line <= last;
      };
      return { layout, lines: passageAround(layout, line), lead: leadsIn.get(layout)?.find(reaches), odds };
    });
  return [...ofLeads, ...ofLines];
}

function passageOf({ layout, line, kind, clue }: Lead): number[] {
  const declared = kind === 'declares' && layout.declarationOn(line);
  if (declared) return linesOfDeclaration(layout, declared);
  return passageAround(layout, line, kind === 'breaks' || clue?.edit ? CALLER_WINDOW : WINDOW);
}

/** Enough to make sense of a line: what leads up to it and what follows from it, within its function. */
function passageAround(layout: Layout, line: number, { above, below } = WINDOW): number[] {
  const holder = layout.holderOf(line);
  if (holder?.kind === 'function' && holder.endLine - holder.line < SHORT_FUNCTION) {
    return numbersFrom(holder.line, holder.endLine);
  }
  const isBounded = holder && holder.endLine > holder.line;
  const start = isBounded ? holder.line : 1;
  let first = line - above - start < SLACK ? start : line - above;
  while (first < line && /^\W*(?:end)?$/.test(layout.lines[first - 1] ?? '')) first++;
  return [
    ...numbersFrom(first, line),
    ...linesAfter(layout, line, below, isBounded ? holder.endLine : layout.lines.length),
  ];
}

function linesOfDeclaration(layout: Layout, { line, endLine, kind }: Declaration): number[] {
  const isRemark = (at: number) => !layout.isCode(at) || /^\s*@/.test(layout.lines[at - 1] ?? '');
  let first = line;
  while (line - first <= LONGEST_COMMENT && layout.lines[first - 2]?.trim() && isRemark(first - 1)) first--;
  const heading = numbersFrom(line - first > LONGEST_COMMENT ? line : first, line);
  return [...heading, ...linesAfter(layout, line, BODY_LINES[kind], endLine)];
}

/** About `wanted` lines of code, up to a fit place to stop, with the short comments among them. */
function linesAfter(layout: Layout, line: number, wanted: number, end: number): number[] {
  const lines: number[] = [];
  let [last, taken] = [line, 0];
  for (let at = line + 1; at <= end; at++) {
    if (!layout.isCode(at)) continue;
    const isOpen =
      taken < wanted + SLACK && LEFT_OPEN.test((layout.lines[last - 1] ?? '').trim().slice(-MAX_LINE_LENGTH));
    if (taken >= wanted && !isOpen && end - last > SLACK) break;
    lines.push(...numbersFrom(at - last - 1 > 2 * LONGEST_COMMENT ? at : last + 1, at));
    [last, taken] = [at, taken + 1];
  }
  return lines;
}
