import type { Node } from 'web-tree-sitter';
import { asCall, asMember, calleeText, callTaking, entryOf } from '../../languages/calls.js';
import { isNamed } from '../../languages/known-names.js';
import { anyOf } from '../../languages/matches.js';
import { ancestorsOf, childOf, is, isString, lineOf, stringAt, syntaxOf } from '../../languages/nodes.js';
import type { Danger, Site } from '../../languages/pack.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, outline, partsOf } from '../../languages/strings.js';
import type { Part, Value } from '../../languages/syntax.js';
import { doubtAboutSource } from './outside.js';
import { fromPacks, type Hit, type TreeRule } from './rule.js';
import { isCondition, isStatement, type Position, placeValues, quotesValue, readsCatalogue } from './sql-text.js';
import { doubtAbout, ESCAPING, hitOn, isCleanedBy, isSetting, isUserInput, originText, surestOf } from './values.js';

const ESCAPES = anyOf([ESCAPING, /literal|identifier|placeholder|^parameter(ize)?$|bind|\bqn$|mogrify/], 'i');
/** These add no quotes, so they protect a value only between quotes. */
const ESCAPES_QUOTES = /escape_string$|^esc_sql$|^addslashes$/;
const PLACEHOLDERS = /placeholder|\b(marks|qmarks|binds?)\b|['"`][(, ]*(\?|%s|\$|:)/i;
const GIVES_PLACEHOLDER = /(=>|return) (f?['"`][$:@]\w{0,20}(\$?\{|['"] ?\+)(?<!`\$\{)|['"](\?|%s)['"])/;
const NAMES_SQL = /(sql|clause|expr|expression|column|col|field|table|subquery|condition)s?(_?name)?\W*$/i;
const ONLY_SHOWS =
  /\blog(ger|ging)?\b|print|^puts$|^raise$|debug|\binfo|warn|error|exception|assert|expect|trace|fatal/i;
const OWN_FIELD = /^((this|self|cls)\.|\$this->|@)|\._meta\./;

const NOT_DATA =
  'The value is a name or a piece of SQL, which a parameter cannot stand for. Make sure that it comes from a fixed list.';

const NAMES_OBJECT = 'The value names a table or the like, which the program mostly chooses. Make sure that it does.';

const LIKELY_NUMBER = 'The value is not quoted and is not declared as text here, so this is safe if it is a number.';

const MAY_BE_CONDITION = 'This looks like a condition in SQL. If it is one, make sure that the value is escaped.';

const COMPILES_SQL = 'This looks like part of a query builder. Make sure that it escapes the value.';

/** By its name or its text, or as the result of one of the file's own functions that numbers parameters. */
function isPlaceholder(value: Value, file: SourceFile): boolean {
  if (PLACEHOLDERS.test(`${value.node.text} ${originText(value)}`)) return true;
  const callee = childOf(value.origin, 'function');
  const helpers = callee && is(callee, 'identifier') ? file.bindingsOf(callee) : [];
  return helpers.some(({ name }) => GIVES_PLACEHOLDER.test(name.parent?.text.slice(0, 400) ?? ''));
}

/** Text without quotes would break the query, so what stands there is mostly a number. */
function isLikelyNumber(value: Value, file: SourceFile): boolean {
  const { textType } = syntaxOf(value.node).names;
  if (isUserInput(value, file)) return false;
  if (!textType) return isNamed('likeNumber', value.node);
  const variables = [value.node, value.origin].filter((node) => is(node, 'identifier'));
  return !variables.some((name) => file.bindingsOf(name).some(({ type = '' }) => textType.test(type)));
}

function judge(parts: Part[], file: SourceFile, danger: Danger, sink?: Node): Hit | undefined {
  const all = placeValues(parts);
  const isEscaped = (value: Value, position: Position) =>
    isCleanedBy(ESCAPES_QUOTES, value) && position !== 'string' && isUserInput(value, file)
      ? false
      : isCleanedBy(ESCAPES, value) || isCleanedBy(danger.cleaners, value);
  const counting = new Set(surestOf(all.map(({ value }) => value)));
  const placed = all
    .filter(({ value }) => counting.has(value))
    .filter(
      ({ value, position }) => !isEscaped(value, position) && (position === 'string' || !isPlaceholder(value, file)),
    );
  const risky = placed.filter(
    ({ value, position }) =>
      position === 'string' ||
      (position === 'operand' && !NAMES_SQL.test(value.node.text.slice(-80))) ||
      isUserInput(value, file),
  );
  const hit = (values: Value[], doubt?: string) => {
    const [first] = values;
    if (!first) return undefined;
    // Anchored on a value, so that the place where the query is built and the place where it runs give one finding.
    const found = hitOn(first.node, file, values, parts, doubt);
    return sink ? { ...found, lines: [...found.lines, lineOf(sink)] } : found;
  };
  const values = risky.map(({ value }) => value);
  const names = placed.map(({ value }) => value).filter((value) => !values.includes(value));
  if (values.length === 0) {
    const isConfigured = (value: Value) => isSetting(value) || OWN_FIELD.test(originText(value));
    return (
      sink &&
      hit(
        names.filter((value) => !isConfigured(value)),
        NOT_DATA,
      )
    );
  }
  const buildsStructure = all.some(({ value, position }) => position === 'structure' && isCleanedBy(ESCAPES, value));
  const isExposed = values.some((value) => isUserInput(value, file));
  const isCompiler = !sink && (names.length > 0 || buildsStructure) && !isExposed;
  const areNumbers = risky.every(({ value, position }) => position === 'operand' && isLikelyNumber(value, file));
  if (areNumbers) return hit(values, LIKELY_NUMBER);
  if (isCompiler) return hit(values, COMPILES_SQL);
  const namesObject = readsCatalogue(parts) && !isExposed ? NAMES_OBJECT : undefined;
  const quoted = risky.filter(({ position }) => position === 'string').map(({ value }) => value);
  return hit(values, doubtAbout(values, file) ?? namesObject ?? doubtAboutSource(values, file, danger, quoted));
}

/** The whole expression that builds a string around this literal. */
function builderAround(literal: Node): Node {
  let builder = literal;
  for (const ancestor of ancestorsOf(literal)) {
    if (asMember(ancestor) || is(ancestor, 'arguments', 'argument')) continue;
    const call = asCall(ancestor);
    const formats = call && isNamed('formatting', call.nameNode);
    const joins = is(ancestor, 'binary', 'wrapper') || (is(ancestor, 'collection') && isString(builder));
    if (!formats && !joins) break;
    builder = ancestor;
  }
  return builder;
}

/** A query that is built here and run somewhere that the file does not show. */
function checkLiteral(leaf: Node, file: SourceFile, danger: Danger): Hit | undefined {
  const literal = stringAt(leaf);
  const isTagged = literal && childOf(literal.parent, 'arguments')?.equals(literal);
  if (!literal || isTagged) return undefined;
  const builder = builderAround(literal);
  const taker = callTaking(builder);
  if (taker ? ONLY_SHOWS.test(calleeText(taker)) : is(builder.parent, 'comparison')) return undefined;
  const parts = partsOf(builder, file);
  const isSentence = /^\s*[A-Z][a-z]/.test(outline(parts, ''));
  return isStatement(parts) && !isSentence ? judge(parts, file, danger) : undefined;
}

/** Looks through `text(…)` and `{ text: … }`, which only carry the SQL. */
function unwrapped(argument: Node): Node {
  const call = asCall(argument);
  if (call?.args[0] && /^(text|SQL)$/.test(call.name)) return call.args[0];
  return entryOf(argument, /^(text|sql)$/) ?? argument;
}

function isSql(site: Site, danger: Danger, parts: Part[]): boolean {
  const name = site.call?.name ?? '';
  const takesAnyText = name.endsWith('ByRaw') || danger.isRoutine?.(site);
  if (takesAnyText && parts.filter(isValue).some((value) => isUserInput(value, site.file))) return true;
  if (/where|having/i.test(name)) return isCondition(parts);
  return isStatement(parts) || (isCondition(parts) && danger.calls?.test(site.callee) === true);
}

export const sqlConcat: TreeRule = {
  ...fromPacks('sql-concat'),
  severity: 'major',
  title: 'SQL is built from a non-constant value',
  rationale: 'A value that is pasted into a query can change what the query does, and so read or destroy other data.',
  advice: 'Put a placeholder in the SQL and pass the value as a bound parameter.',
  relaxedInTests: true,
  reach: 60,
  check(site, danger) {
    const { leaf, call, file, match } = site;
    if (!/^\w/.test(match.text)) return checkLiteral(leaf, file, danger);
    const [argument] = danger.inputs?.(site) ?? call?.args ?? [];
    const parts = argument ? partsOf(unwrapped(argument), file) : [];
    if (isSql(site, danger, parts)) return judge(parts, file, danger, leaf);
    const hit =
      /where|having/i.test(call?.name ?? '') && quotesValue(parts) && judge(['WHERE ', ...parts], file, danger, leaf);
    return hit ? { ...hit, doubt: hit.doubt ?? MAY_BE_CONDITION } : undefined;
  },
};
