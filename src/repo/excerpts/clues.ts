import type { ChangedFile, DiffLine } from '../../core/change.js';
import { groupBy, numbersFrom, unique } from '../../core/collections.js';
import { identifiersIn, isDistinctive, mentions, mentionsOf, wordsOf } from '../../core/tokens.js';
import { distanceTo, editsOf } from '../layout/edits.js';
import type { Layout } from '../layout/layout.js';
import { isImport, type NameRole, type NameUse, namesIn } from './names.js';
import { isPrivateOn, reachedThrough, typeAround } from './reach.js';

/** A name that leads from a change to other code, and how much it is worth to see that code. */
export interface Clue extends NameUse {
  /** The file that it was found in. */
  path: string;
  /** The class or type in whose code it was found. */
  owner?: string;
  /** The worth of a place that declares the name, and of one that uses it. */
  declared: number;
  used: number;
  /** Set when the file declares it and the change edits that declaration. */
  edit?: {
    /** Only its own file can call it. */
    isPrivate?: boolean;
    /** Its numbers or units change. No compiler checks what its users make of that. */
    isRescaled: boolean;
  };
}

/** A changed file on both sides of the change. A side that it lacks, or that cannot be read, is empty. */
export interface Sides {
  file: ChangedFile;
  before: Layout;
  after: Layout;
}

/** Of a call, the callee's body matters; of a field or a key, who else writes or reads it. */
const WORTH: Readonly<Record<NameRole, { declared: number; used: number }>> = {
  call: { declared: 1, used: 0.15 },
  write: { declared: 0.3, used: 1 },
  read: { declared: 0.5, used: 0.5 },
  key: { declared: 0.2, used: 0.5 },
  string: { declared: 0.3, used: 0.7 },
  bare: { declared: 0.6, used: 0.25 },
};
/** The worth of a declaration's users, by what the change does to it. */
const USERS = { rescaled: 2.5, contract: 1.3, body: 0.8, other: 0.4 };
const SIGNATURE_LINES = 40;
/** A name that only one side of the diff has counts in full. */
const ON_BOTH_SIDES = 0.55;
const BESIDE_A_CHANGE = 0.25;
/** Moving a line can change the state that it meets, but hardly what its calls do. */
const MOVED = 0.6;
/** In a hunk that changes more lines than this, each says less about what is at stake. */
const FOCUSED_HUNK = 12;
const LINES_BESIDE = 3;
const SMALL_EDIT_LINES = 8;
/** How far from an edit the calls of its function count, and the distance at which they count half. */
const REACH = { most: 60, half: 20 };
const MAX_LINES = 3000;
const UNIT =
  /^(?:ms|millis|(?:milli|micro|nano)?seconds|secs?|minutes|hours|days|cents|dollars|bytes|[kmg]b|percent|degrees|radians|meters|km)$/;

interface Edit extends Pick<DiffLine, 'kind' | 'text'> {
  layout: Layout;
  line: number;
  weight: number;
}

export function cluesIn(sides: Sides, maxSymbols: number): Clue[] {
  const lines = sides.file.hunks.flatMap((hunk) => {
    const size = hunk.lines.filter(({ kind }) => kind !== 'context').length;
    const weight = Math.min(1, (FOCUSED_HUNK / size) ** 0.3);
    return hunk.lines.slice(0, MAX_LINES).flatMap(({ kind, text, oldLine, newLine }, index): Edit[] => {
      const [layout, line = 0] = kind === 'del' ? [sides.before, oldLine] : [sides.after, newLine];
      const nearby = hunk.lines.slice(Math.max(0, index - LINES_BESIDE), index + LINES_BESIDE + 1);
      const isWanted =
        nearby.some((each) => each.kind !== 'context') &&
        (layout.isCode(line) || layout.text === '') &&
        !isImport(text);
      return isWanted ? [{ kind, text, layout, line, weight }] : [];
    });
  });
  const examined = lines.slice(0, MAX_LINES);
  const edits = examined.filter(({ kind }) => kind !== 'context');
  const edited = editedDeclarations(sides, edits, maxSymbols);
  const named = namesUsed(sides, examined);
  const called = namesUsed(sides, restOfFunctions(sides)).filter(({ role }) => role === 'call');
  return [...edited, ...besides(edited, [...named, ...besides(named, called).map((clue) => ({ ...clue, used: 0 }))])];
}

function besides(known: readonly Clue[], clues: readonly Clue[]): Clue[] {
  const names = new Set(known.map(({ name }) => name));
  return clues.filter(({ name }) => !names.has(name));
}

/** An edit must get along with what its function calls before and after it. */
function restOfFunctions({ file, after }: Sides): Edit[] {
  const edits = editsOf(file);
  const lines = edits.flatMap((edit) => {
    const holder = after.ownerOf(edit);
    if (holder?.kind !== 'function') return [];
    return numbersFrom(Math.max(holder.line + 1, edit - REACH.most), Math.min(holder.endLine, edit + REACH.most));
  });
  return unique(lines)
    .filter((line) => after.isCode(line))
    .map((line) => {
      const weight = 1 / (1 + distanceTo(edits, line) / REACH.half);
      return { kind: 'context', text: after.lines[line - 1] ?? '', layout: after, line, weight };
    });
}

function editedDeclarations({ file }: Sides, edits: readonly Edit[], maxSymbols: number): Clue[] {
  const placed = edits.flatMap((edit) => {
    const { symbol, owner } = reachedThrough(edit.layout, edit.line);
    return symbol ? [{ ...edit, symbol, owner }] : [];
  });
  const clues = [...groupBy(placed, ({ symbol, owner }) => `${owner}.${symbol.name}`).values()].flatMap((group) => {
    const [{ symbol, owner } = {}] = group;
    if (!symbol) return [];
    const headings = group.filter((edit) => edit.line === edit.symbol.line).map(({ kind }) => kind);
    const isNew = headings.includes('add') && !headings.includes('del');
    const isRescaled = rescales(group);
    const isFeltOutside = !isNew && (symbol.kind === 'value' || group.some(changesContract));
    const isInCode = group.some(({ layout, line }) => layout.ownerOf(line)?.kind === 'function');
    const used = isRescaled ? USERS.rescaled : isFeltOutside ? USERS.contract : isInCode ? USERS.body : USERS.other;
    // Another declaration of a method's name is the one that it overrides, or one that overrides it.
    const declared = symbol.kind === 'function' ? (isNew ? 1.2 : 0.6) : 0.2;
    const role: NameRole = symbol.kind === 'function' ? 'call' : 'bare';
    const isPrivate = group.every(({ layout, symbol }) => isPrivateOn(layout, symbol.line));
    const edit = { isRescaled, isPrivate };
    return [{ name: symbol.name, role, path: file.path, owner, declared, used, edit, isNew }];
  });
  const existing = clues.filter(({ isNew }) => !isNew).sort((a, b) => b.used - a.used);
  return [
    ...existing.map((clue, rank) => (rank < maxSymbols ? clue : { ...clue, used: 0 })),
    ...clues.filter(({ isNew }) => isNew),
  ];
}

/** Whether a line is part of a heading or its parameters, or hands something back to the caller. */
function changesContract({ layout, line, text }: Edit): boolean {
  const first = layout.ownerOf(line)?.line ?? 0;
  if (line === first || /\b(?:return|raise|throw|yield)\b/.test(text)) return true;
  const above = line - first <= SIGNATURE_LINES ? layout.lines.slice(first - 1, line - 1) : [];
  return /[(,]$/.test(above[0] ?? '') && !above.some((each) => /^\s*\)|\)\s*(?:[:{]|->.*)?$/.test(each));
}

function namesUsed({ file, before, after }: Sides, lines: readonly Edit[]): Clue[] {
  const [removed, added] = (['del', 'add'] as const).map(
    (side) => new Set(lines.flatMap(({ kind, text }) => (kind === side ? text.trim() : []))),
  );
  const uses = lines.flatMap(({ kind, text, layout, line, weight }) => {
    // A new field is likely to need what its neighbours have, so their names count though they are only declared.
    const declaration = layout.declarationOn(line);
    if (kind === 'context' && declaration && declaration.kind !== 'value') return [];
    const declared = kind === 'context' ? undefined : declaration?.name;
    const isMoved = removed?.has(text.trim()) && added?.has(text.trim());
    return namesIn(file.path, text)
      .filter(({ name }) => name !== declared)
      .map((use) => ({ ...use, kind, layout, line, weight: weight * (isMoved && use.role === 'call' ? MOVED : 1) }));
  });
  return [...groupBy(uses, ({ name }) => name)].flatMap(([name, all]) => {
    const changed = all.filter(({ kind }) => kind !== 'context');
    const sides = unique(changed.map(({ kind }) => kind)).length;
    const mayBeLocal = ({ role, receiver }: NameUse) =>
      receiver === undefined && (role === 'bare' || role === 'write' || (role === 'key' && !isDistinctive(name)));
    const counted = sides > 0 ? changed : all;
    const bare = counted.find(mayBeLocal);
    const scope =
      bare && (scopeOf(name, after) ?? scopeOf(name, before) ?? (comesFromOutside(bare) ? 'variable' : undefined));
    const telling = counted
      .filter((use) => scope || /^\p{Lu}/u.test(name) || !mayBeLocal(use))
      .map((use) => (scope === 'variable' && use.role === 'bare' ? { ...use, role: 'read' as const } : use));
    const worthOf = (use: (typeof all)[number], wanted: 'declared' | 'used') =>
      ([BESIDE_A_CHANGE, 1, ON_BOTH_SIDES][sides] ?? 0) * use.weight * WORTH[use.role][wanted];
    const [first] = telling.toSorted((a, b) => worthOf(b, 'used') - worthOf(a, 'used'));
    if (!first) return [];
    const declared = telling.reduce((most, use) => Math.max(most, worthOf(use, 'declared')), 0);
    const { role, receiver } = first;
    const owner = typeAround(first.layout, first.line);
    return [{ name, role, receiver, path: file.path, owner, declared, used: worthOf(first, 'used') }];
  });
}

/** What a name is when a file imports it or declares it outside its functions. Undefined for a local variable. */
function scopeOf(name: string, layout: Layout): 'variable' | 'other' | undefined {
  for (const { line } of mentionsOf(name, layout.text)) {
    if (!layout.isCode(line)) continue;
    const text = layout.lines[line - 1] ?? '';
    const declaration = isImport(text) ? undefined : layout.declarationOn(line);
    if (declaration?.name === name) return declaration.kind === 'value' && /^\P{Lu}/u.test(name) ? 'variable' : 'other';
    if (isImport(text) || (/^\s*[\w ]+[,:]/.test(text) && !layout.ownerOf(line))) return 'other';
  }
  return undefined;
}

/** An inherited member, a global, or a call without brackets: its function uses the name without having bound it. */
function comesFromOutside({ name, layout, line }: NameUse & Pick<Edit, 'layout' | 'line'>): boolean {
  const owner = layout.ownerOf(line);
  if (owner?.kind !== 'function' || !/^\w+$/.test(name) || !isDistinctive(name) || /^\p{Lu}/u.test(name)) return false;
  const first = layout.lines
    .slice(owner.line - 1, line)
    .findIndex((text, at) => layout.isCode(owner.line + at) && mentions(text, name));
  const binds = new RegExp(
    `${name}[\\w, ]*[\\])}]? ?(?::|=[^=]| in | of |\\|[^|])|(?<!return|if|unless)(?<=[\\w>\\]]) [*&]*${name}\\b|^\\s*${name}(?:,|$| \\w)`,
  );
  return first > 0 && !binds.test((layout.lines[owner.line + first - 1] ?? '').slice(0, 300));
}

function rescales(edits: readonly Edit[]): boolean {
  if (edits.length > SMALL_EDIT_LINES) return false;
  const [removed, added] = (['del', 'add'] as const).map((side) =>
    edits.flatMap(({ kind, text }) => (kind === side ? [text.replace(/"[^"]*"|'[^']*'/g, '')] : [])).join('\n'),
  );
  return Boolean(removed && added && quantitiesIn(removed) !== quantitiesIn(added));
}

function quantitiesIn(code: string): string {
  const numbers = (code.match(/(?<![\w.])\d[\d_.e]*/g) ?? []).filter((number) => number !== '0' && number !== '1');
  const units = identifiersIn(code)
    .flatMap(wordsOf)
    .filter((word) => UNIT.test(word));
  return unique([...numbers, ...units])
    .sort()
    .join();
}
