import { unique } from '../../core/collections.js';
import { isDistinctive } from '../../core/tokens.js';
import type { Layout } from '../layout/layout.js';
import type { Lead } from './leads.js';
import { isMarkup } from './names.js';
import { receiverOf } from './reach.js';

const NAMES_IN_LABEL = 2;
/** A weaker lead, like a common word, would only distract in a label. */
const WORTH_NAMING = 0.08;

/** Says only what can be seen in the lines themselves: a model believes a label, and a name may be a namesake. */
export function labelOf(layout: Layout, first: number, last: number, leads: readonly Lead[]): string {
  const named = (verb: string, isWanted: (lead: Lead) => unknown) => {
    const names = unique(leads.filter(isWanted).map(({ name }) => name)).slice(0, NAMES_IN_LABEL);
    return names.length > 0 && `${verb} ${names.join(', ')}`;
  };
  const what =
    named('named by the rule', ({ kind }) => kind === 'breaks') ||
    named('declares', ({ kind }) => kind === 'declares' && !isMarkup(layout.path)) ||
    named('mentions', ({ name, worth, clue }) => clue?.edit || (worth >= WORTH_NAMING && isDistinctive(name)));
  return [what, placeOf(layout, first, last)].filter(Boolean).join('; ') || 'excerpt';
}

function placeOf(layout: Layout, first: number, last: number): string | undefined {
  const holders = layout.around(first).filter(({ line, endLine }) => line < first && first <= endLine);
  const innermost = holders.at(-1);
  if (!innermost || isMarkup(layout.path)) return undefined;
  const names = holders.flatMap((holder) => [receiverOf(layout, holder) ?? [], holder.name].flat());
  return `${last > innermost.endLine ? 'starts in' : 'in'} ${names.slice(-2).join('.')}`;
}
