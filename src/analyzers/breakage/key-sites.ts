import { type ChangedFile, diffLines } from '../../core/change.js';
import { isInComment, lineBefore, linesOf, type Mention, mentionsOf } from '../../core/tokens.js';
import { grammarFor } from '../../languages/languages.js';

/** One occurrence of a name or string that may be a key. */
export interface KeySite extends Mention {
  path: string;
  key: string;
  isCode: boolean;
  /** The file's lines, for finding what the key is nested in. */
  lines(): readonly string[];
}

const QUOTED = /(?<=['"`])[\p{L}_][\p{L}\p{N}_.:/@-]{1,80}(?=['"`])/gu;
const ASSIGNED = /(?<![\p{L}\p{N}_-])[\p{L}_][\p{L}\p{N}_-]{1,80}(?=\??\s?(?::(?!\/\/)|=(?![=>])))/gu;
const DOTTED_PROPERTY = /^[\w-]{1,40}(?:\.[\w-]{1,40}){1,6}(?=\s?[=:])/g;
const UPPER_CASE = /\b[A-Z][A-Z0-9_]{2,80}\b/g;
const MAX_LINE_LENGTH = 1000;
const MAX_SITES_PER_FILE = 200;
const MAX_LINES_UP = 300;

/** The strings, assigned names and upper-case names on the lines that a change removes. */
export function removedSites(file: ChangedFile, textBefore: string | undefined): KeySite[] {
  const lines = textBefore === undefined ? [] : linesOf(textBefore);
  const isCode = grammarFor(file.path) !== undefined;
  return diffLines(file).flatMap(({ kind, text, oldLine: line = 1 }) => {
    if (kind !== 'del' || text.length > MAX_LINE_LENGTH) return [];
    const patterns = [QUOTED, ASSIGNED, UPPER_CASE, ...(isCode ? [] : [DOTTED_PROPERTY])];
    return patterns
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .map(({ 0: key, index }) => {
        const before = `${lines[line - 2] ?? ''}\n${text.slice(0, index)}`.slice(-100);
        return {
          path: file.path,
          key,
          isCode,
          line,
          before,
          after: text.slice(index + key.length),
          lines: () => lines,
        };
      })
      .filter((site) => !isInComment(site));
  });
}

/** Every occurrence of a key in these files, outside comments. */
export function sitesOf(key: string, files: ReadonlyMap<string, string>): KeySite[] {
  return [...files].flatMap(([path, text]) => {
    let lines: string[] | undefined;
    const shared = { path, key, isCode: grammarFor(path) !== undefined, lines: () => (lines ??= linesOf(text)) };
    const sites: KeySite[] = [];
    for (const mention of mentionsOf(key, text)) {
      if (!isInComment(mention) && sites.push({ ...mention, ...shared }) === MAX_SITES_PER_FILE) break;
    }
    return sites;
  });
}

export function isQuoted({ before, after }: Mention): boolean {
  return /['"`]$/.test(before) && after[0] === before.at(-1);
}

/** The lines that a key is nested in, nearest first, judged by indentation and `[section]` headers. */
export function enclosingLines(site: KeySite): string[] {
  const indentOf = (line: string) => line.length - line.trimStart().length;
  const own = lineBefore(site);
  const enclosing = /\{/.test(own) ? [own.slice(0, own.lastIndexOf('{') + 1)] : [];
  let indent = indentOf(`${own}x`);
  for (const line of site
    .lines()
    .slice(Math.max(0, site.line - MAX_LINES_UP), site.line - 1)
    .reverse()) {
    if (!site.isCode && /^\[[\w.-]+\]/.test(line)) return [...enclosing, line];
    if (line.trim() === '' || indentOf(line) >= indent || /^\s*(#|\/\/|\))/.test(line)) continue;
    enclosing.push(line.slice(0, 200));
    indent = indentOf(line);
  }
  return enclosing;
}

/** The name of the object, section or class that holds a key. */
export function parentOf(site: KeySite): string | undefined {
  const [line = ''] = enclosingLines(site);
  return /([\w-]+)['"]?\]?\s?[:=]?\s?\{?\s*$/.exec(line.replace(/: [^=:]+ =/, ' ='))?.[1];
}
