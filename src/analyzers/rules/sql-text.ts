import { anyOf } from '../../languages/matches.js';
import { isValue, outline } from '../../languages/strings.js';
import type { Part, Value } from '../../languages/syntax.js';

/** Stands for a value in the outline of a statement. */
const HOLE = '§';
const NAME = '[\\w."`\\[\\]§]+';

const STATEMENT = anyOf(
  [
    /^[\s(]*select\s.{0,2000}?\bfrom\s/,
    /^\s*(insert|replace|merge)\s+(or \w+ |ignore )?into\s/,
    new RegExp(`^\\s*update\\s+${NAME}(\\s+\\w+)?\\s+set\\s`),
    /^\s*delete\s+from\s/,
    /^\s*(call\s+[\w.]+\(|from\s+\w+\s+(\w+\s+)?where\s)/,
    /^\s*exec(ute)?\s+[\w.]+\s+@/,
    /^\s*with\s+(recursive\s+)?\w+\s+as\s*\(/,
    /^\s*(create|drop|alter|truncate)\s+(table|index|view|schema|database|user|role)\s/,
  ],
  'is',
);
const LEADING_COMMENTS = /^(\s*(--.*\n|\/\*[^*]*\*\/))+/;
const CONDITION = new RegExp(
  `^[\\s(]*((where|and|or|(\\w+ ){0,2}join\\s[^=]{1,100}?\\son)\\s+)?(${NAME}|\\w+\\(${NAME}\\))\\s*(?!<\\/?[a-z]\\w*>)([<>=]|!=|\\s(i?like|in)\\b)`,
  'i',
);
const CATALOGUE =
  /\bfrom\s+(information_schema\.|sys\.|(master\.dbo\.)?sys(objects|databases)\b|sqlite_(master|schema)\b|pg_(catalog|class|database|indexes|tables|trigger)\b)/i;
const TAKES_DATA = /\b(where|set|values|having|join|exec|limit|password|call)\b/i;
const AFTER_OPERATOR = /([<>=]|\b(i?like|between|limit|offset))\s*"?%?$/i;
/** `$${n}` and `:id${n}` spell a placeholder. */
const PLACEHOLDER_START = /[$:@?]$|(?<![:\w])[@:][a-z_]\w*$|%\(\w*$/i;
const IN_LIST = /\b(in|values)\s*\((?!\s*select\b)[^()]*$/i;
/** PostgreSQL's way to write such a list. */
const IN_ARRAY = /\b(any|all)\s*\('\{+$/i;

/** Where a value lands. A bound parameter can stand for a `string` or an `operand`, but never for `structure`. */
export type Position = 'string' | 'operand' | 'structure';

export function isStatement(parts: readonly Part[]): boolean {
  return STATEMENT.test(outline(parts, HOLE).slice(0, 4000).replace(LEADING_COMMENTS, ''));
}

/** A look at the database's own lists of tables, indexes and the like. */
export function readsCatalogue(parts: readonly Part[]): boolean {
  return CATALOGUE.test(outline(parts, HOLE).slice(0, 4000));
}

/** A piece of a WHERE clause, as query builders take them. */
export function isCondition(parts: readonly Part[]): boolean {
  return CONDITION.test(outline(parts, HOLE).trim().slice(0, 200));
}

/** A value between quotes after an operator or a bracket, however the text starts. */
export function quotesValue(parts: readonly Part[]): boolean {
  return /([<>=(]|\bi?like)\s*'%?§/i.test(outline(parts, HOLE).slice(0, 4000));
}

function positionAfter(before: string, isQuoted: boolean): Position {
  if (isQuoted) return IN_ARRAY.test(before.slice(-30)) ? 'operand' : 'string';
  const tail = before.trimEnd().slice(-300);
  return AFTER_OPERATOR.test(tail) || IN_LIST.test(tail) ? 'operand' : 'structure';
}

export function placeValues(parts: readonly Part[]): { value: Value; position: Position }[] {
  const placed: { value: Value; position: Position }[] = [];
  let [before, isQuoted, takesData] = ['', false, isCondition(parts)];
  for (const part of parts) {
    if (!isValue(part)) {
      before = before.slice(-300) + part;
      takesData ||= TAKES_DATA.test(before);
      if (part.split("'").length % 2 === 0) isQuoted = !isQuoted;
      continue;
    }
    const spellsPlaceholder = !isQuoted && PLACEHOLDER_START.test(before.slice(-30));
    if (!spellsPlaceholder)
      placed.push({ value: part, position: takesData ? positionAfter(before, isQuoted) : 'structure' });
    before += HOLE;
  }
  return placed;
}
