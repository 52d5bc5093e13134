import type { ChangedFile } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import { editsOf } from '../layout/edits.js';
import type { Declaration, Layout } from '../layout/layout.js';
import type { Sides } from './clues.js';
import type { Lead } from './leads.js';
import type { Terms, Vocabulary } from './likeness.js';
import { isImport } from './names.js';

/** The lines of one file that are in the running. */
export interface FileRegion {
  layout: Layout;
  /** Set on a changed file. */
  file?: ChangedFile;
  /** The lines at which its runs of changed lines start and end. */
  edits: number[];
  leads: Lead[];
  lines: Map<number, Terms & { holder?: Declaration }>;
}

/** Shared among the changed files. */
const OWN_LINES = 24_000;
const AROUND_A_USE = 12;
const OF_A_BODY = 80;

/** The changed files, and what stands around the leads in others. */
export function regionsOf(sides: readonly Sides[], leads: readonly Lead[], vocabulary: Vocabulary): FileRegion[] {
  const leadsIn = groupBy(leads, ({ layout }) => layout);
  const files = new Map(sides.map(({ after, file }) => [after, file]));
  const reach = Math.ceil(OWN_LINES / 2 / sides.length);
  return unique([...files.keys(), ...leadsIn.keys()]).map((layout) => {
    const file = files.get(layout);
    const edits = file ? editsOf(file) : [];
    const region: FileRegion = { layout, file, edits, leads: leadsIn.get(layout) ?? [], lines: new Map() };
    const middle = edits[edits.length >> 1];
    const spans = region.leads.map(spanOf);
    if (middle) spans.push([Math.max(1, middle - reach), Math.min(layout.lines.length, middle + reach)]);
    for (const [first, last] of spans) {
      for (let line = first; line <= last; line++) {
        const text = layout.lines[line - 1] ?? '';
        if (region.lines.has(line) || !layout.isCode(line) || isImport(text) || text.trim() === 'end') continue;
        const { names, words } = vocabulary.read(text);
        if (names.length > 0) region.lines.set(line, { names, words, holder: layout.holderOf(line) });
      }
    }
    return region;
  });
}

/** The lines that a lead has a bearing on. */
export function spanOf({ layout, line, kind }: Lead): [first: number, last: number] {
  if (kind === 'declares') return [line, Math.min(layout.declarationOn(line)?.endLine ?? line, line + OF_A_BODY)];
  const { line: first = 1, endLine = layout.lines.length } = layout.holderOf(line) ?? {};
  return [Math.max(first, line - AROUND_A_USE), Math.min(endLine, line + AROUND_A_USE)];
}
