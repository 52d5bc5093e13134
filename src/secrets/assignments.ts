import type { Confidence, Match } from './match.js';
import { hasSequence, isStandIn, isStockPassword, isTemplate, looksRandom, wordShare } from './values.js';

const PASSWORD_WORD = /pass(?:word|wd|phrase)?|pwd/;
const KEY_WORD =
  /secret|token|credentials?|_auth|(?:api|access|secret|private|auth|signing|encryption|master|license|client|app|account|subscription)[_.-]?key(?:_base)?/;
/** The end of a quoted name, a type annotation, or the next line of a Kubernetes `name:` and `value:` pair. */
const AFTER_NAME = /(?:\\?["'])?[\])]?(?::? {1,2}&?(?:string|str)\b|\r?\n {1,40}value)?/;
const OPERATOR = /[ \t]{0,40}(?<operator>:=|=>|={1,3}|:|\|\||\?\?|[(,>])[ \t]{0,40}/;
const QUOTED = /[bru@]?(?<quote>\\?["'`])(?<quoted>[^\s]{4,500}?)\k<quote>/;
const BARE = /(?<bare>[^\s"'`<]{4,500})/;
const NAME_AND_VALUE = `(?<word>${PASSWORD_WORD.source}|${KEY_WORD.source})${AFTER_NAME.source}${OPERATOR.source}`;
// The value is only looked at, since it may hold the next name, as in `token=a&password=b`.
const ASSIGNMENT = new RegExp(`${NAME_AND_VALUE}(?=${QUOTED.source}|${BARE.source})`, 'gi');

/** Names that end in one of the words above and hold no credential. */
const HARMLESS_NAME =
  /(?:by|com|sur|tres|over|under|multi|first|second|render|low|high|band)_?pass$|(?:old|\$)pwd$|(?:page|next|continuation|sync|cancel|csrf|xsrf|client|request|idempotency|key|change|pagination)[_-]?token$|public|publishable|hash|encrypted/i;
/** A URL, a path, a password hash, ciphertext, a key that is meant for browsers, or an account's address. */
const HARMLESS_VALUE =
  /^(?:\w+:\/\/|arn:|\.{0,2}\/[a-z]+\/|\.{1,2}\/|~\/|\$(?:2[abxy]?|\d|argon2\w*|apr1)\$|pbkdf2|\{\w+\}|ENC[[(]|pk[_.]|phc_|0x[\da-f]{40}$)|\.(?:json|txt|pem|key|ya?ml|html?|[jt]s)$/i;
const REGEX_OR_CODE = /\\[dswbux]|\[[^\]]{0,20}-[^\]]{0,20}\]|\.[*+]|\(\)|^[(^[{]|^[,;:.)+]|[(=,:]$/;
/** Where a line is an example in a doc comment. */
const DOC_COMMENT = /^\s*(?:\*|\/\*\*|\/\/[/!\t]|>>>|\.\.\. )/;
const LINE_START_REACH = 200;

interface Assignment {
  name: string;
  operator: string;
  value: string;
  isPassword: boolean;
  /** The value has no quotes and may therefore be an expression. */
  mayBeCode: boolean;
}

/** Values that only their name gives away: `password = "…"`, `API_KEY=…`, `<password>…</password>`. */
export function findAssignments(text: string, { bareValues }: { bareValues: boolean }): Match[] {
  return Array.from(text.matchAll(ASSIGNMENT)).flatMap((match): Match[] => {
    const { word = '', operator = '', quote = '', quoted, bare = '' } = match.groups ?? {};
    const nameEnd = match.index + word.length;
    const isElement = operator === '>' && text.startsWith('</', match.index + match[0].length + bare.length);
    if (quoted === undefined && !isElement && !/^(?::|=)$/.test(operator)) return [];

    const lead = text.slice(Math.max(nameEnd - LINE_START_REACH, 0), nameEnd);
    const line = lead.slice(lead.lastIndexOf('\n') + 1);
    const name =
      line
        .slice(-60)
        .split(/[^\w$.-]/)
        .at(-1) ?? word;
    const startsLine = /^\s*(?:export |ENV |- )?$/.test(line.slice(0, -name.length));
    // In a connection string, a query or a call, the value ends where the next one starts.
    const value = quoted ?? (isElement || (bareValues && startsLine) ? bare : (bare.split(/[;&,)\\]/)[0] ?? ''));
    const isVariable = /^[A-Z\d_]+$/.test(name) && match[0] === `${word}=`;
    const mayBeCode = quoted === undefined && !bareValues && !isElement && !isVariable;
    const isPassword = /^p(?:ass|wd)/i.test(word);

    const weight = weigh({ name, operator, value, isPassword, mayBeCode });
    if (!weight) return [];
    const start =
      quoted === undefined
        ? match.index + match[0].length
        : text.indexOf(quote, match.index + match[0].length) + quote.length;
    const label = isPassword ? { kind: 'password', name: 'Password' } : { kind: 'token', name: 'Key or token' };
    return [{ ...label, start, end: start + value.length, confidence: DOC_COMMENT.test(line) ? 'possible' : weight }];
  });
}

function weigh(assignment: Assignment): Confidence | undefined {
  const { name, operator, value, isPassword, mayBeCode } = assignment;
  if (value.length < 4 || HARMLESS_NAME.test(name) || HARMLESS_VALUE.test(value)) return undefined;
  if (isTemplate(value) || isStandIn(value) || REGEX_OR_CODE.test(value) || /[^!-~]/.test(value)) return undefined;
  if (mayBeCode) return weighBareValue(assignment);

  const generated = looksRandom(value) && !hasSequence(value);
  if (generated && value.length >= (isPassword ? 12 : 16))
    return /token$/i.test(name) && isUuid(value) ? 'possible' : 'likely';
  // A list or a call puts unrelated strings side by side.
  if (operator === ',' || (operator === '(' && !/(?:set|with)_?pass\w*$/i.test(name))) return undefined;
  if (isPassword) return weighTypedPassword(assignment);
  const isSecretName = /secret|key/i.test(name);
  return value.length >= 8 && (looksRandom(value) || (isSecretName && /\d/.test(value))) ? 'possible' : undefined;
}

/** In code, a value without quotes is a credential only inside a longer string or a comment. */
function weighBareValue({ value, isPassword }: Assignment): Confidence | undefined {
  const isExpression = /[.([{]|^[*&!$@]/.test(value) || wordShare(value) >= 0.6;
  if (isExpression || !/\d/.test(value) || !looksRandom(value)) return undefined;
  return value.length >= (isPassword ? 12 : 20) && !hasSequence(value) ? 'likely' : 'possible';
}

/** A password that a person chose, which has to be told from a label, a field's name or a message key. */
function weighTypedPassword({ name, operator, value }: Assignment): Confidence | undefined {
  const hasDigit = /\d/.test(value);
  if (!hasDigit && !/[!@#$%^&*]/.test(value.slice(1))) {
    const isLabel = /pass|pwd|^(?:true|false|null|none|required|optional|string)$|[./|:]/i.test(value);
    return !isLabel &&
      value.length >= 6 &&
      /word|wd|phrase|_pass/i.test(name) &&
      (operator !== ':' || /^[A-Z_]+$/.test(name))
      ? 'possible'
      : undefined;
  }
  if (/\||^[\w-]+(?:[./:][\w-]+)+$/.test(value)) return undefined;
  const isIdentifier = /^[A-Za-z]+\d*(?:[_-][A-Za-z]*\d?)+$/.test(value) || /^[a-z]*password\d$/i.test(value);
  const isChosen = value.length >= 8 && /[A-Za-z]/.test(value) && (hasDigit || /[A-Z]/.test(value));
  return isChosen && !isIdentifier && !isStockPassword(value) && !hasSequence(value) ? 'likely' : 'possible';
}

function isUuid(value: string): boolean {
  return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
}
