import { unique } from './collections.js';

const IDENTIFIER = /[\p{L}\p{N}_]+/gu;
const ASCII_IDENTIFIER = /\w+/g;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+/gu;
const ENDING = /(?<=...)(?:ations?|ating|at(?:e[sd]?|or)|ing|ie[sd]|e[sdr]?|ss|s|y)$/;
/** Anything longer is data, not a name. */
const MAX_IDENTIFIER_LENGTH = 100;

export function identifiersIn(text: string): string[] {
  // The Unicode classes are several times slower.
  const pattern = Buffer.byteLength(text) === text.length ? ASCII_IDENTIFIER : IDENTIFIER;
  return unique(text.match(pattern) ?? []).filter((name) => name.length <= MAX_IDENTIFIER_LENGTH);
}

/** `parseHTTPDate` and `parse_http_date` both give parse, http and date. */
export function wordsOf(identifier: string): string[] {
  return (identifier.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** Words without their endings, so that "retrying requests" meets `retryRequest`. */
export function keywordsOf(identifier: string): string[] {
  return wordsOf(identifier)
    .filter((word) => word.length > 1)
    .map((word) => word.replace(ENDING, ''));
}

/** Where `token` stands by itself, not as part of a longer name. */
export function* offsetsOf(token: string, text: string): Generator<number> {
  if (token === '') return;
  const joins = (outer = '', inner = '') => WORD_CHARACTER.test(outer) && WORD_CHARACTER.test(inner);
  for (let at = text.indexOf(token); at !== -1; at = text.indexOf(token, at + 1)) {
    if (!joins(text[at - 1], token[0]) && !joins(text[at + token.length], token.at(-1))) yield at;
  }
}

export function mentions(text: string, token: string): boolean {
  return !offsetsOf(token, text).next().done;
}

export interface Mention {
  line: number;
  /** The text on each side, cut to a little under a screen's width. It may cross lines. */
  before: string;
  after: string;
}

const NEARBY = 100;

export function* mentionsOf(token: string, text: string): Generator<Mention> {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  for (const offset of offsetsOf(token, text)) {
    while (nextBreak !== -1 && nextBreak < offset) {
      line++;
      nextBreak = text.indexOf('\n', nextBreak + 1);
    }
    const end = offset + token.length;
    yield { line, before: text.slice(Math.max(0, offset - NEARBY), offset), after: text.slice(end, end + NEARBY) };
  }
}

/** The part of a mention's `before` that is on its own line. */
export function lineBefore({ before }: Mention): string {
  return before.slice(before.lastIndexOf('\n') + 1);
}

export function isInComment(mention: Mention): boolean {
  return /^\s*(?:\/\/|\/?\*|#)|\s(?:\/\/|#) /.test(lineBefore(mention));
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** A name of several words is unlikely to be shared by accident. */
export function isDistinctive(name: string): boolean {
  return /\p{Ll}\p{Lu}|[\p{L}\p{N}][-_.:/][\p{L}\p{N}]/u.test(name);
}
