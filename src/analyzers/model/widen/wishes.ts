import { type ChangedFile, type DiffLine, diffLines } from '../../../core/change.js';
import { editsOf } from '../../../repo/layout/edits.js';
import type { Layout } from '../../../repo/layout/layout.js';

/** Lines of a file, counted from 1. */
interface Block {
  line: number;
  endLine: number;
}

/** Lines worth showing beside a diff. Lower ranks are granted first, each wish whole or not at all. */
interface Wish extends Block {
  rank: number;
}

export const RANK = { near: 0, whole: 1, related: 2, long: 3, relatedWhole: 4 };
/** A longer function is shown from the edit outwards, after the code that the edit has to do with. */
const SHORT_FUNCTION = 90;
const NEAR_LINES = 20;
const FAR_LINES = [45, 80, 130];
const LINES_AROUND_USE = 4;
const SHORT_RELATED = 30;
/** A name with more uses than this says little about where to look. */
const MOST_USES = 8;
const MOST_EDITS = 40;
const NAME = /[A-Za-z_$][\w$]{3,}/g;
const COMMENT = /^\s*(?:\/[/*]|\*[ /]|#\s|--\s)/;

/** What of its own file a reader of this diff would scroll to: the edited functions, then other uses of their names. */
export function wishesFor(file: ChangedFile, layout: Layout): Wish[] {
  const edits = editsOf(file).slice(0, MOST_EDITS);
  const edited = edits.flatMap((line) => {
    const block = layout.ownerOf(line);
    return block ? { line, block } : [];
  });
  const around = edited.flatMap(({ line, block }): Wish[] => [
    { ...within(block, block.line, 2), rank: RANK.near },
    { ...within(block, line, NEAR_LINES), rank: RANK.near },
    ...(lengthOf(block) <= SHORT_FUNCTION
      ? [{ ...block, rank: RANK.whole }]
      : [...FAR_LINES, Infinity].map((reach, step) => ({
          ...within(block, line, reach),
          rank: RANK.long + step / 10,
        }))),
  ]);

  const names = edited.map(({ block }) => block.name);
  const related = usesOf(file, layout.lines, names).flatMap(({ line, rarity }): Wish[] => {
    const block = layout.ownerOf(line) ?? { line, endLine: line };
    const isDefinition = block.line === line;
    const shown = within(block, line, isDefinition ? SHORT_RELATED : LINES_AROUND_USE);
    const whole = lengthOf(block) <= SHORT_FUNCTION ? [{ ...block, rank: RANK.relatedWhole + rarity }] : [];
    return [{ ...shown, rank: RANK.related + (isDefinition ? rarity / 2 : rarity) }, ...whole];
  });
  return [...around, ...related];
}

/** The other lines with a name from the changed lines. `rarity` is below 1, and lowest for the most telling names. */
function usesOf(file: ChangedFile, lines: readonly string[], editedFunctions: readonly string[]) {
  const diff = diffLines(file);
  const namesOn = (kind: DiffLine['kind']) =>
    new Set(diff.filter((line) => line.kind === kind).flatMap(({ text }) => namesIn(text)));
  const [added, removed] = [namesOn('add'), namesOn('del')];
  const wanted = new Set([...added, ...removed, ...editedFunctions]);
  const inDiff = new Set(diff.map((line) => line.newLine));
  const uses = new Map<string, Set<number>>();
  lines.forEach((text, index) => {
    for (const name of inDiff.has(index + 1) ? [] : namesIn(text)) {
      if (wanted.has(name)) uses.set(name, (uses.get(name) ?? new Set<number>()).add(index + 1));
    }
  });
  return [...uses].flatMap(([name, places]) => {
    if (places.size > MOST_USES) return [];
    const isUntouched = added.has(name) && removed.has(name) && !editedFunctions.includes(name);
    const isPlainWord = /^[a-z]{1,7}$/.test(name) && !editedFunctions.includes(name);
    const rarity = (places.size + MOST_USES * (Number(isUntouched) + Number(isPlainWord))) / (3 * MOST_USES + 1);
    return Array.from(places, (line) => ({ line, rarity }));
  });
}

const namesIn = (text: string): string[] => (COMMENT.test(text) ? [] : (text.match(NAME) ?? []));

const lengthOf = ({ line, endLine }: Block) => endLine - line + 1;

function within(block: Block, line: number, reach: number): Block {
  return { line: Math.max(block.line, line - reach), endLine: Math.min(block.endLine, line + reach) };
}
