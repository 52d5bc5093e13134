import { weighAssignment } from './assigned-values.js';
import { decodeBase64 } from './encoded.js';
import { type Confidence, groupSpan, type Match } from './match.js';
import { isGenerated, isStandIn, isStockPassword, looksRandom } from './values.js';

/** `user:password` in base64, as HTTP's Basic scheme and Docker's config file hold it. */
const ENCODED_LOGIN =
  /(?:\b[Bb]asic(?: |", ?")|"auth\\?": ?\\?"|\b_auth ?= ?"?|\bauth: ["']?)(?<value>[A-Za-z0-9+/]{8,4000}={0,2})(?![\w-])/dg;
/** Passwords that their place in a command or a call gives away. */
const ARGUMENTS = [
  /(?:\bcurl\b[^\n]{0,400}? |^[ \t]{1,40})(?:-[a-zA-Z]{0,4}u |-u(?=\w+:)|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:(?<value>[^\s"'`]{4,200})/dgm,
  /\bcurl\b[^\n]{0,400}?\s(?:-u|--user) ["']?(?<value>[\w-]{20,200}):["']?(?!\S)/dg,
  /\b(?:mysql\w{0,5}|mariadb)\b[^\n|;&]{0,200}? -p["']?(?<value>[^\s"'`]{4,200})/dg,
  /\b(?:sshpass|(?:docker|podman) login\b[^\n|;&]{0,200}?) -p ?["']?(?<value>[^\s"'`]{4,200})/dg,
  /(?:\bauth ?= ?|BasicAuth|NetworkCredential)\(\s{0,40}["'][^\s"']{1,100}["'],\s{0,40}["'](?<value>[^\s"']{4,200})["']/dg,
  /\bmachine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password (?<value>\S{4,200})/dg,
];

/** Two quick looks save seven. As one pattern they would be slower. */
const HINTS = [
  /[Bb]asic(?: |", ?")[\w+/]{8}|BasicAuth|auth\b|curl\b|mysql|mariadb|sshpass|login |NetworkCredential/,
  /-(?<=[ \t]-)(?:u|-user|-proxy-user)/,
];

/** Passwords that come with a user's name, and no name of their own. */
export function findLogins(text: string): Match[] {
  if (!HINTS.some((hint) => hint.test(text))) return [];
  const find = (pattern: RegExp, weigh: (value: string) => Confidence | undefined) =>
    Array.from(text.matchAll(pattern)).flatMap((match) => {
      const span = groupSpan(match, 'value');
      const confidence = weigh(match.groups?.value ?? '');
      return span && confidence ? [{ ...span, kind: 'password', name: 'Password', confidence }] : [];
    });
  return [...find(ENCODED_LOGIN, weighEncoded), ...ARGUMENTS.flatMap((pattern) => find(pattern, weighPassword))];
}

function weighPassword(value: string): Confidence | undefined {
  return weighAssignment({ name: 'password', operator: '=', value, isPassword: true, form: 'text', isVague: false });
}

function weighEncoded(value: string): Confidence | undefined {
  const [, user = '', password] = /^([^:\n]*):(.*)\n?$/.exec(decodeBase64(value) ?? '') ?? [];
  if (password === undefined) {
    if (isGenerated(value, 24) && !isStandIn(value)) return 'likely';
    return value.length >= 14 && looksRandom(value) ? 'possible' : undefined;
  }
  // Some services take a key as the user's name.
  if (isGenerated(user, 20) && password.length < 2) return 'likely';
  return /^\S{6,}$/.test(password) && !isStockPassword(password) && !isStandIn(password) ? 'likely' : 'possible';
}
