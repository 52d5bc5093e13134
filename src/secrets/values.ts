// Tells generated values from the ones that people type as stand-ins.

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const PRONOUNCEABLE = /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})(?![a-f]+$)[a-z]{3,}$/i;
/** Longer values are judged by their start, which keeps the work linear. */
const SAMPLE_LENGTH = 200;

/** The share of a value's letters and digits that stand in words, as in `snake_case` or `camelCase`. */
export function wordShare(value: string): number {
  const pieces = value.slice(0, SAMPLE_LENGTH).match(PIECE) ?? [];
  // Among small letters, a run of capitals is an acronym at best.
  const isMixedCase = /[a-z]/.test(value);
  const words = pieces.filter((piece) => PRONOUNCEABLE.test(piece) && (!isMixedCase || /[a-z]/.test(piece)));
  return words.join('').length / Math.max(pieces.join('').length, 1);
}

export function looksRandom(value: string): boolean {
  const mixesClasses = [/[a-z]/, /[A-Z]/, /\d/].filter((pattern) => pattern.test(value)).length >= 2;
  return mixesClasses && new Set(value).size >= 8 && wordShare(value) < 0.6;
}

/** Counts up for six characters or more, as in `abcdef` or `123456`. */
export function hasSequence(value: string): boolean {
  let run = 1;
  for (let index = 1; index < value.length && run < 6; index++) {
    run = value.charCodeAt(index) === value.charCodeAt(index - 1) + 1 ? run + 1 : 1;
  }
  return run === 6;
}

export function isGenerated(value: string, shortest: number): boolean {
  return value.length >= shortest && looksRandom(value) && !hasSequence(value);
}

const STAND_IN =
  /example|placeholder|redacted|change.?(?:me|this|it)|replace.?(?:me|this|with)|dummy|sample|x{5}|\*{3}|\.{3}|…/i;
// Short words turn up by chance in random text, so they count only in one case and not inside a run of letters.
const SHORT_STAND_IN = /(?<![a-z])(?:your|fake|todo)|(?<![A-Z])(?:YOUR|FAKE|TODO)|Your[A-Z]|Fake[A-Z]/;

/** Says of itself that it is to be replaced. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || SHORT_STAND_IN.test(value);
}

const TEMPLATE =
  /\$\{|^\$\(|\$\(\w+\)|#\{\w+|\{\{|\{[\w.[\]]*\}|\{\$?[a-z_][\w.>-]*(?:[[(][\w.,:[\]()-]*[\])][\w.]*)?(?:![rs]|:[\w.<>]{1,8})?\}|^<[%?]|<[\w .-]{3,}>|%\(\w+\)|^%[\w.]+%$|%env\([\w:.-]+\)%|^%[sdvq]$|^\$[A-Za-z_][\w:]*$|^@[\w.]+@$|^__\w+__$/;

/** Is filled in from somewhere else, as `${PASSWORD}`, `{{ secret }}` and `<token>` are. */
export function isTemplate(value: string): boolean {
  // A generated password has brackets by chance, among symbols that no template uses.
  return TEMPLATE.test(value) && !((value.match(/[!^&*;+]/g) ?? []).length >= 2 && looksRandom(value));
}

const STOCK_PASSWORD =
  /^(?:my|the|some|new|old|bad|wrong|top|super|db|user|admin|root|dev|local)?[_-]?(?:p[a@4][s$5]{2}(?:w[o0]r?d|phrase)?|pwd?|s[e3]cr[e3]t|admin|root|guest|user|postgres|mysql|redis|minio(?:admin)?|foo|bar|foobar|baz|abc|qwerty|letmein|hunter|)[\d!_-]*$/i;

/** A password that every tutorial uses. */
export function isStockPassword(value: string): boolean {
  return STOCK_PASSWORD.test(value) || /test|demo|mock/i.test(value);
}
