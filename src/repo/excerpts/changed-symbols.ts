import { type ChangedFile, type DiffLine, diffLines, pathBefore } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import { identifiersIn, wordsOf } from '../../core/tokens.js';
import { type CodeSymbol, outlineOf, symbolsAround } from '../../languages/outline.js';
import type { SyntaxParser } from '../../languages/parser.js';
import type { View } from '../view.js';
import { highestFirst } from './lead.js';

/** Something that other files can refer to by name. */
export interface Subject {
  path: string;
  name: string;
  /** The class, type or object that it is a member of. */
  owner?: string;
}

export interface ChangedSubject extends Subject {
  /** A small edit changes its numbers or units. No compiler checks what its users make of that. */
  isRescaled: boolean;
}

const SMALL_EDIT_LINES = 8;
const STRING = /"[^"]*"|'[^']*'/g;
const NUMBER = /(?<![\w.])\d[\d_.e]*/g;
const UNIT =
  /^(?:ms|millis|(?:milli|micro|nano)?seconds|secs?|minutes|hours|days|cents|dollars|bytes|[kmg]b|percent|degrees|radians|meters|km)$/;
const SAYS_NOTHING = /^\s*(?:$|\/\/|\/?\*|#)/;
const CONSTRUCTOR = /^(constructor|__init__|__call__)$/;

/** The symbol by which other files reach a line: a top-level one or a member, never what a function holds. */
export function subjectAt(
  path: string,
  outline: readonly CodeSymbol[],
  line: number,
): (Subject & { line: number }) | undefined {
  const around = symbolsAround(outline, line);
  const firstFunction = around.findIndex(({ kind }) => kind === 'function' || kind === 'method');
  const reachable = firstFunction === -1 ? around : around.slice(0, firstFunction + 1);
  const symbol = reachable.findLast(({ name }) => !CONSTRUCTOR.test(name) && name !== 'exports');
  return (
    symbol && {
      path,
      name: symbol.name,
      owner: symbol.parent === 'exports' ? undefined : symbol.parent,
      line: symbol.line,
    }
  );
}

/** The existing symbols that a change edits or removes. Rescaled ones come first, then changed declarations. */
export async function changedSubjects(view: View, file: ChangedFile, parser: SyntaxParser): Promise<ChangedSubject[]> {
  if (file.status === 'added') return [];
  const before = await outlineOf(file.path, (await view.before.revision.text(pathBefore(file))) ?? '', parser);
  const after = await view.repository.outline(file.path);
  const existing = new Set(before.map(({ name }) => name));
  const edits = diffLines(file).flatMap(({ kind, text, oldLine, newLine }) => {
    if (kind === 'context' || SAYS_NOTHING.test(text)) return [];
    const line = oldLine ?? newLine ?? 0;
    const subject = subjectAt(file.path, kind === 'del' ? before : after, line);
    if (!subject || !existing.has(subject.name)) return [];
    const weight = subject.line === line ? 10 : /\b(return|raise|throw|yield)\b/.test(text) ? 4 : 1;
    return [{ kind, text, subject, weight }];
  });
  const scored = [...groupBy(edits, ({ subject }) => `${subject.owner}.${subject.name}`).values()].flatMap((lines) => {
    const [heaviest] = lines.toSorted((a, b) => b.weight - a.weight);
    const isRescaled = rescales(lines);
    const score = Number(isRescaled) * 20 + (heaviest?.weight ?? 0) + Math.min(lines.length, 50) / 100;
    return heaviest ? [{ ...heaviest.subject, isRescaled, score }] : [];
  });
  return highestFirst(scored);
}

function rescales(lines: readonly Pick<DiffLine, 'kind' | 'text'>[]): boolean {
  if (lines.length > SMALL_EDIT_LINES) return false;
  const [removed, added] = (['del', 'add'] as const).map((side) =>
    lines.flatMap(({ kind, text }) => (kind === side ? [text.replace(STRING, '')] : [])).join('\n'),
  );
  return Boolean(removed && added && quantitiesIn(removed) !== quantitiesIn(added));
}

function quantitiesIn(code: string): string {
  const numbers = (code.match(NUMBER) ?? []).filter((number) => number !== '0' && number !== '1');
  const units = identifiersIn(code)
    .flatMap(wordsOf)
    .filter((word) => UNIT.test(word));
  return unique([...numbers, ...units])
    .sort()
    .join();
}
