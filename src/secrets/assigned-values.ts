import type { Confidence } from './match.js';
import { hasSequence, isGenerated, isStandIn, isStockPassword, isTemplate, looksRandom, wordShare } from './values.js';

export interface Assignment {
  name: string;
  operator: string;
  value: string;
  isPassword: boolean;
  /** The name goes on with words that may or may not change its meaning, as `PASSWORD_REPORTING` does. */
  isVague: boolean;
  /** Quoted or otherwise surely text; without quotes and alone on its line; or without quotes amid code. */
  form: 'text' | 'line' | 'expression';
}

/** Names that end like a credential's and hold none. */
const HARMLESS_NAME =
  /(?:by|com|sur|tres|over|under|multi|first|second|render|low|high|band)_?pass$|(?:old|\$)pwd$|(?:page|next|continuation|sync|cancel|csrf|xsrf|request|idempotency|key|change|pagination)[_-]?token$|public|publishable|hash|encrypted/i;
/** A URL, a path, a password hash, a key that is meant for browsers, or an account's address. */
const HARMLESS_VALUE =
  /^(?:\w+:\/\/|[au]rn:|\/[a-z]{3,}\/|\.{1,2}\/|~\/|\$(?:2[abxy]?|\d|argon2\w*|apr1)\$|pbkdf2|\{\w+\}|pk[_.]|phc_|0x[\da-f]{40}$)|\.(?:json|txt|pem|key|ya?ml|html?|[jt]s)$/i;
/** A package can be named like a credential, and a manifest or a lockfile gives it a version. */
const VERSION =
  /^(?:(?:npm|workspace|jsr|patch):(?:[@\w/.-]+@)?)?[\^~<>=v]{0,2}\d+(?:\.(?:\d+|x)){2}(?:[-+][\w.+-]+)?$|^npm:[\^~]?\d/;
/** As sops, Jasypt, ejson, dotenvx, Vault, Ansible, Jenkins, Sealed Secrets and AWS KMS write it. */
const CIPHERTEXT =
  /^(?:ENC[[(]|EJ\[\d:|encrypted:|vault:v\d+:|!vault$|\$ANSIBLE_VAULT|\{AQAAA|(?:Ag[A-D]|AQI[CD]AH)[A-Za-z0-9+/]{97})/;
const PATTERN_OR_CALL = /\\[dswbux]|\[[^\]]{0,20}\w-\w[^\]]{0,20}\]|^\^?\(?\.[*+]|^[\w.]+\(\w*\)?$|[^!-~]/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Too short for a key of any service, and common in tables that map names to hashes. */
const SHORT_DIGEST = /^[\da-f]{12,19}$/;
/** A variable or a type that holds a credential. */
const HOLDER = /^\w*(?:[Pp]ass|[Kk]ey|[Tt]oken|[Ss]ecret|[Cc]redential)(?:word)?s?\d?$/;
/** A name in snake or kebab case, or a second field such as `newPassword2`. */
const IDENTIFIER = /^[a-z]+\d*(?:[_-](?:[a-z]+\d?|\d))+$|^[a-z]*password\d$/i;
/** A message key, a path, or a list of validation rules. */
const REFERENCE = /^[\w-]+(?:[./:|][\w-]+)+$/;
const KEBAB_CASE = /^[a-z][a-z\d]*(?:-[a-z\d]+){2,}$/;
const NAMES_KUBERNETES_SECRET = /(?:existing|tls|pull)_?secret$/i;
const SIGNING_SECRET = /(?:client|jwt|app|api|session|signing|webhook|cookie|auth|token|shared|consumer)[_.-]?secret$/i;
const LABEL = /pass|pwd|^(?:required|optional|string|hidden|undefined)$/i;

export function weighAssignment(assignment: Assignment): Confidence | undefined {
  const { name, operator, value, isPassword, form } = assignment;
  if (value.length < 4 || HARMLESS_NAME.test(name) || HARMLESS_VALUE.test(value) || VERSION.test(value))
    return undefined;
  if (isTemplate(value) || isStandIn(value) || PATTERN_OR_CALL.test(value) || CIPHERTEXT.test(value)) return undefined;
  if (assignment.isVague) return weighVague(assignment);
  if (form !== 'text') return weighUnquoted(assignment);

  if ((!isPassword && SHORT_DIGEST.test(value)) || namesSomething(assignment)) return 'possible';
  if (isGenerated(value, isPassword ? 12 : 16)) return /token$/i.test(name) && UUID.test(value) ? 'possible' : 'likely';
  // A list or a call puts unrelated strings side by side.
  if (operator === ',' || (operator === '(' && !/(?:set|with)_?pass\w*$/i.test(name))) return undefined;
  if (isPassword) return weighChosenPassword(assignment);

  if (value.length < 8 || REFERENCE.test(value)) return undefined;
  // Lexers and design systems have tokens too.
  const isSecretName = /secret|key|(?:api|auth|access)_?token/i.test(name);
  if (isSecretName && isChosen(value) && value.length >= 12) return 'likely';
  return looksRandom(value) || (isSecretName && /\d/.test(value)) ? 'possible' : undefined;
}

/** Where the name is in doubt, the value has to speak for itself. */
function weighVague({ name, operator, value, form }: Assignment): Confidence | undefined {
  if (form !== 'text' || /[,(]/.test(operator) || REFERENCE.test(value)) return undefined;
  const isStrong = /(?:password|passwd|secret|key|(?:api|auth|access)_?token)$/i.test(name);
  if (isGenerated(value, 20) && !UUID.test(value)) return isStrong ? 'likely' : 'possible';
  return isStrong && isChosen(value) && /\d/.test(value) ? 'possible' : undefined;
}

/** What a secret is called in a vault, such as `redis-auth-2024`, or a long class name of a style sheet. */
function namesSomething({ name, value }: Assignment): boolean {
  if (NAMES_KUBERNETES_SECRET.test(name) && /^[a-z][a-z\d.-]*$/.test(value) && wordShare(value) >= 0.5) return true;
  const mayReferToVault = /secret$/i.test(name) && !SIGNING_SECRET.test(name);
  return KEBAB_CASE.test(value) && wordShare(value) >= 0.5 && (mayReferToVault || value.split('-').length > 4);
}

/** In code, a value without quotes is a credential only inside a longer string or a comment. */
function weighUnquoted({ value, isPassword, form }: Assignment): Confidence | undefined {
  const isExpression = /[.([{]|^[*&!$@]/.test(value);
  if (isExpression || HOLDER.test(value) || value.length < 7 || !/\d/.test(value)) return undefined;
  if (isGenerated(value, isPassword ? 12 : 20)) return 'likely';
  const isNameOrType = /pass|pw|(?:8|16|32|64)(?:Array)?$/i.test(value) && /^\w+$/.test(value);
  const isSetting = isPassword && (form === 'line' || /[!@#$]/.test(value)) && !isNameOrType;
  return isSetting || (value.length >= 10 && looksRandom(value)) ? 'possible' : undefined;
}

/** A password that a person chose has to be told from a label, a field's name or a message key. */
function weighChosenPassword({ name, operator, value }: Assignment): Confidence | undefined {
  if (REFERENCE.test(value) && !looksRandom(value)) return undefined;
  if (isChosen(value)) return 'likely';
  if (/\d|.[!@#$%^&*]/.test(value)) return 'possible';
  // After a colon, plain words are mostly captions: `password: 'Kennwort'`.
  const isSetting =
    /word|wd|phrase|_pass/i.test(name) && (operator !== ':' || /^[A-Z_]+$/.test(name) || value.length > 15);
  return isSetting && value.length >= 6 && !LABEL.test(value) && !isStockPassword(value) ? 'possible' : undefined;
}

/** Letters with a digit or a symbol, as password rules demand, and not one that tutorials use. */
export function isChosen(value: string): boolean {
  const meetsRules =
    value.length >= 8 &&
    /[a-z]/i.test(value) &&
    (/\d/.test(value) || (/[A-Z]/.test(value) && /.[!@#$%^&*]/.test(value)));
  return meetsRules && !IDENTIFIER.test(value) && !isStockPassword(value) && !hasSequence(value);
}
