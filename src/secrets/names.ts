// What a name says about the value that is assigned to it.

export const PASSWORD_WORD = /pass(?:word|wd|phrase)?|pwd/;
export const KEY_WORD =
  /(?:api|access|secret|private|auth|signing|encryption|master|license|client|app|account|subscription)[_.-]?key(?:_base)?|secret|token|credentials?|_auth/;

/** Says which of several credentials it is: `DB_PASSWORD_PROD`, `apiKeyV2`. */
const VARIANT =
  /^(?:[_.-]?(?:prod(?:uction)?|prd|live|stag(?:e|ing)|stg|dev(?:elopment)?|qa|uat|eu|us|old|new|primary|secondary|backup|admin|root|default|fallback|plain(?:text)?|raw|b(?:ase)?64|v?\d{1,2}))+$/i;
/** Makes it the name of something about a credential. */
const PROPERTY =
  /(?:ids?|names?|ur[il]|uuid|arn|ref|path|file|dir|field|label|header|type|hash|digest|sha\d*|checksum|salt|version|address|mint|regexp?|pattern|chars|charset|characters|alphabet|prefix|template|format|class|icon|endpoint|fingerprint|thumbprint|encrypted|enc|cipher(?:text)?|public|sid)$/i;

/**
 * How the rest of a name, after the word for a credential, changes its meaning: not at all, in a way that is unknown,
 * or so that it is no credential, as in `passport` and `TOKEN_URL`.
 */
export function meaningOfSuffix(word: string, suffix: string): 'same' | 'unknown' | 'other' {
  if (suffix === '') return 'same';
  const startsWord = /^[\d_.-]/.test(suffix) || (/[a-z]$/.test(word) && /^[A-Z]/.test(suffix));
  if (!startsWord || PROPERTY.test(suffix)) return 'other';
  if (VARIANT.test(suffix)) return 'same';
  return /^(?:pass|_auth)$/i.test(word) ? 'other' : 'unknown';
}
