import { type Assignment, weighAssignment } from './assigned-values.js';
import type { Match } from './match.js';
import { KEY_WORD, meaningOfSuffix, PASSWORD_WORD } from './names.js';

const WORD = `(?<word>(?<password>${PASSWORD_WORD.source})|${KEY_WORD.source})`;
const SUFFIX = `(?<suffix>(?:(?!${PASSWORD_WORD.source}|${KEY_WORD.source})[\\w-]){0,30}|\\.(?:prod|stag|dev|live)\\w{0,7})`;
const END_OF_NAME = /(?:\\?["'])?[\])]?/;
const TYPE = /:? {1,2}&?(?:string|str)\b/;
/** From a name to its value where both are fields, as in Kubernetes, ECS, Terraform and XML settings. */
const SECOND_FIELD =
  /(?:<\/\w{1,10}>|,| \{)?(?:\r?\n {0,80}#[^\n]{0,200}(?=\n)){0,3}\s{0,80}(?<=[\s,>])["'<]?(?:(?:parameter)?value|default|string(?=>))["']?/;
const OPERATOR =
  /[ \t]{0,40}(?<operator>:=|=>|={1,3}|\?:|:|\|\||\?\?|[(,>]|(?<=[\])] )or\b|(?<=--[\w-]{3,30}) )[ \t]{0,40}/;
/** An opening bracket, YAML's sign for a block, or the line break of a formatter. */
const WRAP = /(?:[(\\]|[>|][-+]?)?[ \t]{0,4}\r?\n[ \t]{0,80}|\(/;
/** A look at the environment, of which the value is the fallback. */
const LOOKUP =
  /[\w$.:]{0,30}?env[\w.:]{0,60}(?:[[(]\s{0,40}["'][\w.-]{1,60}["'](?:,\s{0,80}(?:default=)?|[\])]\s{0,80}(?:\|\||\?[?:]|or\b|\.unwrap_or\())|\s{1,80}(?:\|\||\?\?))\s{0,80}/;
/** An empty string opens no value. */
const QUOTED = /(?<opener>[bru@]?(?<quote>"{3}|'{3}|\\?["'`]))(?!\k<quote>)(?<quoted>\S{1,8000}?)\k<quote>/;
const BARE = /(?<bare>[\w+/.-]{100,8000}={0,2}|[^\s"'`<]{4,150})/;
const NAME = `${WORD}${SUFFIX}${END_OF_NAME.source}(?:${TYPE.source}|${SECOND_FIELD.source})?`;
// The value is only looked at, since it may hold the next name, as in `token=a&password=b`.
const VALUE = `(?=(?<wrap>${WRAP.source})?(?:(?<lookups>(?:${LOOKUP.source}){0,3})${QUOTED.source}|${BARE.source}))`;
const ASSIGNMENT = new RegExp(`${NAME}${OPERATOR.source}${VALUE}`, 'gi');

/** How a line starts that is an example in a doc comment. */
const DOC_COMMENT = /^\s*(?:\*|\/\*\*|\/\/[/!\t]|>>>|\.\.\. )/;
const BEFORE_SETTING = /^\s*(?:export |ENV |- )?$/;
/** The code between two strings, as in `"token=" + a + "&"`. */
const BETWEEN_STRINGS = /^[,;:.)+=&|?\]}]/;
/** A shell's or Spring's `${NAME:-default}`. After `:?` comes a message, and after `:+` no default. */
const WITH_DEFAULT = /^(\$\{[\w.-]+:[-=]?)([^?+}][^}]*)\}/;
const CONNECTION_FIELD = /[;"'] ?(?:server|host|data source|uid|user id|database|initial catalog)=/i;
const LOCAL_SERVER = /(?:server|host|data source)=(?:tcp:)?(?:localhost|127\.|\(local|\.[;\\])/i;
const LINE_REACH = 200;
const NAME_REACH = 60;
/** A name within this many other values is passed over, so that no character is weighed more often. */
const MAX_NESTING = 3;

type Value = Pick<Assignment, 'value' | 'form'> & { start: number };

/**
 * Values that only their name gives away: `password = "…"`, `API_KEY=…`, `<password>…</password>`.
 * `bareValues` says that in this format a value without quotes is text.
 */
export function findAssignments(text: string, { bareValues }: { bareValues: boolean }): Match[] {
  const byStart = new Map<number, Match>();
  let openUntil: number[] = [];
  for (const match of text.matchAll(ASSIGNMENT)) {
    const { word = '', suffix = '', operator = '', password, quoted } = match.groups ?? {};
    const meaning = meaningOfSuffix(word, suffix);
    openUntil = openUntil.filter((end) => end > match.index);
    if (meaning === 'other' || openUntil.length >= MAX_NESTING) continue;
    const read = quoted ? readQuoted(match, text) : readBare(match, text, bareValues);
    if (!read) continue;
    const { start, value, form } = defaultIn(read);
    const end = start + value.length;
    openUntil.push(end);
    const isPassword = password !== undefined;
    const name = nameOf(match, text);
    const weight = weighAssignment({ name, operator, isPassword, value, form, isVague: meaning === 'unknown' });
    if (!weight || byStart.get(start)?.confidence === 'likely') continue;
    const confidence = DOC_COMMENT.test(lineBefore(match.index, text)) ? 'possible' : weight;
    const [kind, label] = isPassword ? ['password', 'Password'] : ['token', 'Key or token'];
    byStart.set(start, { kind, name: label, start, end, confidence });
  }
  return [...byStart.values()];
}

function defaultIn(read: Value): Value {
  const [, lead, value] = WITH_DEFAULT.exec(read.value) ?? [];
  return lead && value ? { ...read, start: read.start + lead.length, value } : read;
}

function readQuoted(match: RegExpExecArray, text: string): Value | undefined {
  const { quote = '', quoted: value = '', wrap, operator, lookups = '', opener = '' } = match.groups ?? {};
  const start = match.index + (match[0] + (wrap ?? '') + lookups + opener).length;
  const lead = lineBefore(start - quote.length, text);
  const surelyOpens = lead.length < LINE_REACH && lead.split(quote).length % 2 === 1;
  if (!surelyOpens && BETWEEN_STRINGS.test(value)) return undefined;
  if (wrap?.includes('\n')) {
    // The next line may be the next key of a table, or the next item of a list.
    const rest = text.slice(start + value.length + quote.length).slice(0, LINE_REACH);
    if (operator === ',' ? !/^,?\s*(?:\)|$)/.test(rest) : /^ ?[:=]/.test(rest)) return undefined;
  }
  return { start, value, form: 'text' };
}

function readBare(match: RegExpExecArray, text: string, bareValues: boolean): Value | undefined {
  const { word = '', suffix = '', operator = '', bare = '', wrap } = match.groups ?? {};
  const start = match.index + match[0].length + (wrap?.length ?? 0);
  const end = start + bare.length;
  const as = (form: Value['form'], value = bare): Value => ({ start, value, form });
  const endsLine = /^[\r\n]?$/.test(text.charAt(end));
  if (operator === '>') {
    const closing = wrap ? /^\s*(?:<\/|$)/ : /^<\//;
    return closing.test(text.slice(end, end + LINE_REACH)) ? as('text') : undefined;
  }
  if (wrap) {
    const isBlock = /^[>|]/.test(wrap);
    const isScalar = operator === ':' && endsLine && /\n[ \t]/.test(wrap) && !bare.endsWith(':');
    return isScalar && (isBlock || bareValues) ? as('text') : undefined;
  }
  if (![':', ':=', '=', ' '].includes(operator)) return undefined;

  const name = nameOf(match, text);
  const before = lineBefore(match.index + word.length, text).slice(0, -name.length);
  if (before.endsWith('${')) {
    const [, sign = '', value = ''] = /^(-?)([^?+}][^}]*)\}/.exec(bare) ?? [];
    return operator === '=' || !value ? undefined : { ...as('text', value), start: start + sign.length };
  }
  if (operator === ':=') return undefined;
  const startsLine = BEFORE_SETTING.test(before);
  const isTight = match[0] === `${word}${suffix}=`;
  const isVariable = isTight && /^[A-Z\d_]+$/.test(name);
  if (startsLine && (bareValues || (isVariable && !/[,)]$/.test(bare)))) return as('text');
  if (isTight && isInConnectionString(before, text.slice(end, end + LINE_REACH), bare)) {
    return as('text', bare.split(/[;\\]/, 1)[0]);
  }
  const isWholeLine = startsLine && endsLine && !/[,;]$/.test(bare);
  // In a query or a call, the value ends where the next one starts.
  const value = isWholeLine ? bare : (bare.split(/[;,)\\]|&(?=\w+=|&)/, 1)[0] ?? '');
  if (bareValues || isVariable) return as('text', value);
  return as(isWholeLine ? 'line' : 'expression', value);
}

/** As in a URL, a chosen password for a server on the same machine opens nothing. */
function isInConnectionString(before: string, after: string, bare: string): boolean {
  const line = `${before}${bare}${after.split('\n', 1)[0]}`;
  return /[;"'] ?$/.test(before) && CONNECTION_FIELD.test(line) && !LOCAL_SERVER.test(line);
}

/** The name up to the word for a credential, with which the match starts. */
function nameOf(match: RegExpExecArray, text: string): string {
  const limit = Math.max(match.index - NAME_REACH, 0);
  let start = match.index;
  while (start > limit && /[\w$.-]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, match.index) + (match.groups?.word ?? '');
}

/** The line up to an offset, or the end of that where it is long. */
function lineBefore(offset: number, text: string): string {
  const lead = text.slice(Math.max(offset - LINE_REACH, 0), offset);
  return lead.slice(lead.lastIndexOf('\n') + 1);
}
