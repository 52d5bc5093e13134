import { type Confidence, groupSpan, type Match } from './match.js';
import { isGenerated, isStandIn, isStockPassword, isTemplate } from './values.js';

// It starts at the `://`, which is quick to look for.
const CREDENTIALS = /:\/\/(?<user>[^\s:/"'`]{0,100}):(?<password>[^\s/"'`]{1,200})@(?<host>[\w.[\]${}-]{1,200})/dg;
const LOOPBACK = /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[|host\.docker\.internal)$/i;
/** A container's name, or a domain that is reserved for examples or often used in them. */
const NO_REAL_HOST =
  /^[^.]*$|example|(?:^|\.)(?:(?:my|your|some)?(?:host|domain|server|proxy)(?:name)?|foo|bar|test)\.\w+$|\.(?:test|invalid|local|localhost|tld)$/i;
/** What stands in for the password where the user name is the token. */
const TOKEN_AS_USER = 'x-oauth-basic';

/** Passwords in URLs and connection strings. */
export function findUrlPasswords(text: string): Match[] {
  return Array.from(text.matchAll(CREDENTIALS)).flatMap((match) => {
    const { user = '', password, host = '' } = match.groups ?? {};
    const span = groupSpan(match, password === TOKEN_AS_USER ? 'user' : 'password');
    const confidence = span && weigh(text.slice(span.start, span.end), password === user, host);
    return confidence ? [{ ...span, kind: 'url-password', name: 'Password in a URL', confidence }] : [];
  });
}

function weigh(secret: string, repeatsUser: boolean, host: string): Confidence | undefined {
  const isPattern = /[\\[\]]|^\(|^\W+$/.test(secret);
  if (isPattern || repeatsUser || isTemplate(secret) || isStandIn(secret)) return undefined;
  if (isStockPassword(secret)) return /\d/.test(secret) ? 'possible' : undefined;
  if (secret.length < 6 || LOOPBACK.test(host)) return 'possible';
  const plain = secret.replace(/%[\dA-F]{2}/gi, '');
  const generated = isGenerated(plain, 12);
  if (NO_REAL_HOST.test(host)) return generated ? 'likely' : 'possible';
  if (generated) return 'certain';
  return /^\D*(?:pass|secret|token|key)\D*$/i.test(secret) ? 'possible' : 'likely';
}
