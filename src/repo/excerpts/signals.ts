import { diffLines } from '../../core/change.js';
import { groupBy } from '../../core/collections.js';
import type { IsShown } from '../../core/context.js';
import { distanceTo } from '../layout/edits.js';
import type { Declaration, Layout } from '../layout/layout.js';
import type { Sides } from './clues.js';
import type { Lead } from './leads.js';
import { type Terms, Vocabulary } from './likeness.js';
import { isImport } from './names.js';
import { type FileRegion, regionsOf, spanOf } from './regions.js';

/** What speaks for a line or against it. Amounts are on a logarithmic scale, so that none drowns out the others. */
export interface Signals {
  /** It stands near a use of a name that the change has, or in the declaration of one. */
  nearUse: number;
  inDeclaration: number;
  /** How much leads to its function, and to its file if that does not change. */
  leadsInFunction: number;
  leadsInOtherFile: number;
  /** It shares rare names with the changed lines or with the code around them, or rare words with the title. */
  changedNames: number;
  surroundings: number;
  title: number;
  /** It is much like a changed line, and may have needed the same change. */
  copyOfChanged: number;
  isHeading: number;
  functionLength: number;
  inChangedFile: number;
  distanceFromEdit: number;
}

/** A line that the prompt could show. */
export interface Candidate {
  layout: Layout;
  line: number;
  signals: Signals;
}

const MAX_CHANGED_LINES = 1000;
/** The part of an edited function that counts as the edit's surroundings. */
const SURROUNDING_LINES = 25;
/** A telling line speaks for this many on each side. */
const SPREAD = 4;

const level = (amount: number | undefined, unit: number) => (amount ? Math.log1p(amount / unit) : 0);

/** Every line that is in the running and not yet shown. `leads` has the best first. */
export function candidatesOf(
  sides: readonly Sides[],
  leads: readonly Lead[],
  { title = '', isShown }: { title?: string; isShown: IsShown },
): Candidate[] {
  const vocabulary = new Vocabulary();
  const regions = regionsOf(sides, leads, vocabulary);
  const measures = measuresFor(regions, title, vocabulary);
  return regions.flatMap((region) => {
    const { layout } = region;
    const signalsAt = signalsIn(region, measures);
    const lines = [...region.lines.keys()].filter((line) => !isShown(layout.path, line));
    return lines.map((line) => ({ layout, line, signals: signalsAt(line) }));
  });
}

/** The ways in which a line can resemble the change. */
function measuresFor(regions: readonly FileRegion[], title: string, vocabulary: Vocabulary) {
  const changed = regions.flatMap(({ file }) =>
    (file ? diffLines(file) : [])
      .filter(({ kind, text }) => kind !== 'context' && !isImport(text))
      .slice(0, MAX_CHANGED_LINES)
      .map(({ text }) => vocabulary.read(text)),
  );
  const surroundings = regions.flatMap(({ layout, edits, lines }) => {
    const edited = new Set(edits.flatMap((line) => layout.holderOf(line) ?? []));
    return [...lines].flatMap(([line, terms]) =>
      terms.holder && edited.has(terms.holder) && distanceTo(edits, line) < SURROUNDING_LINES ? terms : [],
    );
  });
  return {
    title: vocabulary.overlapWith([vocabulary.read(title)], 'words'),
    changedNames: vocabulary.overlapWith(changed, 'names'),
    surroundings: vocabulary.overlapWith(surroundings, 'names'),
    copyOfChanged: vocabulary.closenessTo(changed),
  };
}

function signalsIn(region: FileRegion, measures: ReturnType<typeof measuresFor>): (line: number) => Signals {
  const { file, edits, lines } = region;
  const led = worthOfLeads(region);
  const sum = (a: number, b: number) => a + b;
  const changedNames = spread(region, measures.changedNames, sum);
  const surroundings = spread(region, measures.surroundings, sum);
  const title = spread(region, measures.title, sum);
  const copyOfChanged = spread(region, measures.copyOfChanged, Math.max);

  return (line) => {
    const holder = lines.get(line)?.holder;
    return {
      nearUse: level(led.uses[line], 0.05),
      inDeclaration: level(led.bodies[line], 0.05),
      leadsInFunction: level(holder && led.byHolder.get(holder), 0.1),
      leadsInOtherFile: file ? 0 : level(led.total, 0.2),
      changedNames: level(changedNames[line], 0.01),
      surroundings: level(surroundings[line], 0.01),
      title: level(title[line], 0.01),
      copyOfChanged: level(copyOfChanged[line], 0.2),
      isHeading: Number(holder?.line === line),
      functionLength: Math.log(holder ? holder.endLine - holder.line + 3 : 20),
      inChangedFile: Number(file !== undefined),
      distanceFromEdit: file ? level(distanceTo(edits, line), 20) : 0,
    };
  };
}

function spread(
  { layout, lines }: FileRegion,
  measure: (terms: Terms) => number,
  join: (a: number, b: number) => number,
) {
  const amounts = new Float32Array(layout.lines.length + 1);
  for (const [line, terms] of lines) {
    const amount = measure(terms);
    for (let at = Math.max(1, line - SPREAD); amount > 0 && at <= line + SPREAD; at++) {
      amounts[at] = join(amounts[at] ?? 0, amount / (1 + Math.abs(at - line) / 1.5));
    }
  }
  return amounts;
}

/** Leads of different topics add up: code that shares several names with the change is likely to share its state. */
function worthOfLeads({ layout, leads }: FileRegion) {
  const byLine = () => new Float32Array(layout.lines.length + 1);
  const led = {
    uses: byLine(),
    bodies: byLine(),
    byHolder: new Map<Declaration | undefined, number>(),
    total: 0,
  };
  for (const alike of groupBy(leads, ({ topic }) => topic).values()) {
    led.total += alike[0]?.worth ?? 0;
    for (const [holder, held] of groupBy(alike, ({ line }) => layout.holderOf(line))) {
      led.byHolder.set(holder, (led.byHolder.get(holder) ?? 0) + (held[0]?.worth ?? 0));
      for (const [rank, lead] of held.entries()) {
        const [first, last] = spanOf(lead);
        const add = (amounts: Float32Array, fade: (distance: number) => number) => {
          for (let at = first; at <= last; at++) {
            amounts[at] = (amounts[at] ?? 0) + lead.worth / Math.sqrt(1 + rank) / (1 + fade(at - lead.line));
          }
        };
        if (lead.kind === 'declares') add(led.bodies, (distance) => distance / 15);
        else add(led.uses, (distance) => distance ** 2);
      }
    }
  }
  return led;
}
