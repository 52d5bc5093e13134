// Generated strings that follow a credential's name in a way that is no plain assignment.
import { weighAssignment } from './assigned-values.js';
import type { Match } from './match.js';
import { KEY_WORD, meaningOfSuffix, PASSWORD_WORD } from './names.js';
import { isGenerated } from './values.js';

const LITERAL = /["']([\w+/=-]{20,200})\\?["']/g;
const REACH = 160;

const NAME = new RegExp(`(?<word>${PASSWORD_WORD.source}|${KEY_WORD.source})(?<suffix>\\w*)`, 'gi');
/** All that may stand between a name and the quote that opens its value. */
const BRIDGES = [
  // `name{`, `"name" to`, `fetch("NAME") {`, `"NAME", "\"`
  /^(?:\{|["'] to |["']\) \{ |", "\\)$/,
  // A type, a size or accessors, then the operator, then a conversion or a lookup that falls back to the value.
  /^(?:\[\w*\]|: [^=,;\n]{1,40}| \{[ a-z;]{1,30}\})? ?[=:]\s*(?:[bL]|[\w:.]*(?:[sS]tring|from|of|Bytes|new)\(|[^,;\n]*(?:\?[?:]|\|\||or_else\(\|\w*\|) )?$/,
];
/** Calls that take a credential after a scheme or a user's name. */
const TAKES_CREDENTIAL =
  /["'](?:Bearer|Token)["'], ?$|\b(?:basic_?auth|new \\?PDO|new mysqli|mysqli_connect|getConnection)\((?:[^(),\n]+, ?){1,2}$/i;
/** Settings and Kubernetes variables may give the value before the name. */
const NAME_BELOW = /^\s+(?:key|name)(?:=["']|: ["']?)([\w.:-]+)/;

export function findAfterLeads(text: string): Match[] {
  return Array.from(text.matchAll(LITERAL)).flatMap(({ 0: literal, 1: value = '', index }): Match | [] => {
    if (!isGenerated(value, 20)) return [];
    const end = index + literal.length;
    const name = nameOf(text.slice(Math.max(index - REACH, 0), index), text.slice(end, end + REACH));
    if (!name) return [];
    const isPassword = new RegExp(PASSWORD_WORD, 'i').test(name);
    const weight = weighAssignment({ name, operator: '=', value, isPassword, form: 'text', isVague: false });
    if (!weight) return [];
    const [kind, label] = isPassword ? ['password', 'Password'] : ['token', 'Key or token'];
    const confidence = weight === 'likely' ? 'suspected' : weight;
    return { kind, name: label, start: index + 1, end: index + 1 + value.length, confidence };
  });
}

function nameOf(before: string, after: string): string | undefined {
  if (TAKES_CREDENTIAL.test(before)) return 'secret';
  const below = /\bvalue(?:=|: )$/.test(before) ? NAME_BELOW.exec(after)?.[1] : undefined;
  const lead = below ? `${below} = ` : before.replace(/(?<=#define \w+)[ \t]+(?=L?$)/, ' = ');
  for (const { 0: written, groups: { word = '', suffix = '' } = {}, index } of lead.matchAll(NAME)) {
    const bridge = lead.slice(index + written.length);
    if (meaningOfSuffix(word, suffix) !== 'same' || !BRIDGES.some((pattern) => pattern.test(bridge))) continue;
    return /\w*$/.exec(lead.slice(0, index + word.length))?.[0];
  }
  return undefined;
}
