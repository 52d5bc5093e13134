import { changedLines } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import type { Declaration } from '../layout/layout.js';
import type { Sides } from './clues.js';
import type { Lead } from './leads.js';

const WORTH = { sameFunction: 0.5, constructor: 0.3, sameClass: 0.1, sameFile: 0.04 };
/** At this many lines from a change, code is worth half as much. */
const HALF_AT = 60;
/** The lines that one window shows. */
const STEP = 12;
const REACH = 300;
const MAX_EDITS = 30;

/** The rest of the edited functions, of their classes and of the file, the nearest worth most. */
export function nearbyLeads({ file, after: layout }: Sides): Lead[] {
  if (file.status === 'added') return [];
  const added = changedLines(file, 'RIGHT');
  const inHunks = file.hunks.flatMap(({ lines }) => lines[lines.length >> 1]?.newLine ?? lines.at(-1)?.newLine ?? []);
  const edits = unique([...inHunks, ...added.filter((line, index) => added[index - 1] !== line - 1)]).slice(
    0,
    MAX_EDITS,
  );
  const edited = new Set(edits.flatMap((line) => layout.around(line)));
  const worthIn = (holders: Declaration[]) => {
    const shared = holders.filter((holder) => edited.has(holder));
    if (shared.some(({ kind }) => kind !== 'type')) return WORTH.sameFunction;
    if (shared.length === 0) return WORTH.sameFile;
    return /^(?:constructor|__init__|initialize)$/.test(holders.at(-1)?.name ?? '')
      ? WORTH.constructor
      : WORTH.sameClass;
  };

  const leads: Lead[] = [];
  for (let line = 1, last = -STEP; line <= layout.lines.length; line++) {
    const distance = Math.min(...edits.map((edit) => Math.abs(edit - line)));
    if (distance > REACH || !layout.isCode(line)) continue;
    const starts = /^\s{0,4}\S/.test(layout.lines[line - 1] ?? '') && layout.declarationOn(line)?.kind === 'function';
    if (!starts && line - last < STEP) continue;
    last = line;
    const holders = layout.around(line);
    const worth = worthIn(holders) / (1 + distance / HALF_AT);
    const topic = `near ${layout.path} ${holders.findLast((holder) => edited.has(holder))?.line}`;
    leads.push({ layout, line, kind: 'nearby', name: '', worth, topic });
  }
  return leads;
}
