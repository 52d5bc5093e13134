import { type Assignment, weighAssignment } from './assigned-values.js';
import type { Match } from './match.js';

const PASSWORD_WORD = /pass(?:word|wd|phrase)?|pwd/;
const KEY_WORD =
  /secret|token|credentials?|_auth|(?:api|access|secret|private|auth|signing|encryption|master|license|client|app|account|subscription)[_.-]?key(?:_base)?/;
/** The end of a quoted name, a type annotation, or the next line of a Kubernetes `name:` and `value:` pair. */
const AFTER_NAME = /(?:\\?["'])?[\])]?(?::? {1,2}&?(?:string|str)\b|\r?\n {1,40}value)?/;
const OPERATOR = /[ \t]{0,40}(?<operator>:=|=>|={1,3}|:|\|\||\?\?|[(,>]|(?<=--[\w-]{3,30}) )[ \t]{0,40}/;
const QUOTED = /(?<opener>[bru@]?(?<quote>\\?["'`]))(?<quoted>\S{1,8000}?)\k<quote>/;
const BARE = /(?<bare>[\w+/.-]{100,8000}={0,2}|[^\s"'`<]{4,150})/;
const NAME = `(?:(?<password>${PASSWORD_WORD.source})|${KEY_WORD.source})`;
// The value is only looked at, since it may hold the next name, as in `token=a&password=b`.
const ASSIGNMENT = new RegExp(
  `(?<word>${NAME})${AFTER_NAME.source}${OPERATOR.source}(?=${QUOTED.source}|${BARE.source})`,
  'gi',
);

/** How a line starts that is an example in a doc comment. */
const DOC_COMMENT = /^\s*(?:\*|\/\*\*|\/\/[/!\t]|>>>|\.\.\. )/;
const BEFORE_SETTING = /^\s*(?:export |ENV |- )?$/;
/** The code between two strings, as in `"token=" + a + "&"`. */
const BETWEEN_STRINGS = /^[,;:.)+=&|?\]}]/;
const LINE_REACH = 200;
const NAME_REACH = 60;
/** A name within this many other values is passed over, so that no character is weighed more often. */
const MAX_NESTING = 3;

/**
 * Values that only their name gives away: `password = "…"`, `API_KEY=…`, `<password>…</password>`.
 * `bareValues` says that in this format a value without quotes is text.
 */
export function findAssignments(text: string, { bareValues }: { bareValues: boolean }): Match[] {
  const matches: Match[] = [];
  let openUntil: number[] = [];
  for (const match of text.matchAll(ASSIGNMENT)) {
    openUntil = openUntil.filter((end) => end > match.index);
    if (openUntil.length >= MAX_NESTING) continue;
    const assignment = match.groups?.quoted ? readQuoted(match, text) : readBare(match, text, bareValues);
    if (!assignment) continue;
    const start = match.index + match[0].length + (match.groups?.opener?.length ?? 0);
    const end = start + assignment.value.length;
    openUntil.push(end);
    const weight = weighAssignment(assignment);
    if (!weight) continue;
    const confidence = DOC_COMMENT.test(lineBefore(match.index, text)) ? 'possible' : weight;
    const [kind, name] = assignment.isPassword ? ['password', 'Password'] : ['token', 'Key or token'];
    matches.push({ kind, name, start, end, confidence });
  }
  return matches;
}

function readQuoted(match: RegExpExecArray, text: string): Assignment | undefined {
  const { quote = '', quoted: value = '' } = match.groups ?? {};
  const lead = lineBefore(match.index + match[0].length, text);
  const surelyOpens = lead.length < LINE_REACH && lead.split(quote).length % 2 === 1;
  if (!surelyOpens && BETWEEN_STRINGS.test(value)) return undefined;
  return assignmentOf(match, nameOf(match, text), value, 'text');
}

function readBare(match: RegExpExecArray, text: string, bareValues: boolean): Assignment | undefined {
  const { word, operator = '', bare = '' } = match.groups ?? {};
  const end = match.index + match[0].length + bare.length;
  const isElement = operator === '>' && text.startsWith('</', end);
  if (!isElement && ![':', '=', ' '].includes(operator)) return undefined;

  const name = nameOf(match, text);
  const line = lineBefore(match.index + (word?.length ?? 0), text);
  const startsLine = BEFORE_SETTING.test(line.slice(0, -name.length));
  const isVariable = /^[A-Z\d_]+$/.test(name) && match[0] === `${word}=`;
  if (isElement || (startsLine && (bareValues || (isVariable && !/[,)]$/.test(bare))))) {
    return assignmentOf(match, name, bare, 'text');
  }
  const isWholeLine = startsLine && /^[\r\n]?$/.test(text.charAt(end)) && !/[,;]$/.test(bare);
  // In a connection string, a query or a call, the value ends where the next one starts.
  const value = isWholeLine ? bare : (bare.split(/[;,)\\]|&(?=\w+=|&)/, 1)[0] ?? '');
  if (bareValues || isVariable) return assignmentOf(match, name, value, 'text');
  return assignmentOf(match, name, value, isWholeLine ? 'line' : 'expression');
}

/** The whole name, of which the match has only the last word. */
function nameOf(match: RegExpExecArray, text: string): string {
  const limit = Math.max(match.index - NAME_REACH, 0);
  let start = match.index;
  while (start > limit && /[\w$.-]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, match.index) + (match.groups?.word ?? '');
}

function assignmentOf({ groups }: RegExpExecArray, name: string, value: string, form: Assignment['form']): Assignment {
  return { name, operator: groups?.operator ?? '', isPassword: groups?.password !== undefined, value, form };
}

/** The line up to an offset, or the end of that where it is long. */
function lineBefore(offset: number, text: string): string {
  const lead = text.slice(Math.max(offset - LINE_REACH, 0), offset);
  return lead.slice(lead.lastIndexOf('\n') + 1);
}
