/** How a line uses a name. */
export type NameRole = 'call' | 'write' | 'read' | 'key' | 'string' | 'bare';

export interface NameUse {
  name: string;
  role: NameRole;
  /** What stands before the dot: `config` in `config.depth`, and `self` for Ruby's `@depth`. */
  receiver?: string;
}

const KEYWORDS = new Set(
  `and as assert async await bool break case catch char class const continue def default defer define del delete do double
  elif else elseif elsif end endif enum err error except export extends false False final finally float for from func function
  goto if ifdef import in include instanceof int interface is lambda len let local long map new nil None not null NULL
  number or pass private protected public raise range return self sizeof static str string struct super switch then this throw
  true True try type typeof undefined unless var void when while with yield`.split(/\s+/),
);
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\*.*?\*\/|(?:\/\/|\s#\s|\s--\s|\/\*).*|[\p{L}_][\p{L}\p{N}_]*/gu;
const KEY_LIKE = /^[\p{L}\p{N}_.:/@-]{3,80}$/u;
const KEY_IN_TEXT = /\b[a-z]\w*(?:-\w+)+|(?<=(?:^|[\s,>&])[.#])[a-z]\w{2,}|(?<=["'])[a-z]\w{2,}(?=["'])/gi;
const SELECTOR = /(?<=[.#$]|--)(?![\da-f]{3,8}\b)[a-z][\w-]{2,}/gi;
const RECEIVER = /(?:(\w*)[)\]]?(?:[?&!]?\.#?|->|::)|(@))$/;
const ASSIGNS =
  /^(?:['"]\])?(?:\[[^\]]*\])?(?:\s?(?:\+\+|--)|(?:: [^=,()]+)? (?:[-+*/|&]|\|\||\?\?)?= |\.(?:append|push|add|set|delete|clear|pop|remove|update|extend)\()/;
const MAX_LINE_LENGTH = 500;
const LOOK_BEHIND = 40;

/** `before` and `after` are the rest of the line on each side of the name. */
export function useBetween(before: string, name: string, after: string): NameUse {
  const access = before.endsWith('..') ? null : RECEIVER.exec(before.slice(-LOOK_BEHIND));
  const receiver = access ? (access[2] ? 'self' : access[1]) : undefined;
  if (name.includes('-') || (/['"`]$/.test(before) && after[0] === before.at(-1))) return { name, role: 'string' };
  if (/^[?!]?(?:<[\w ,.<>[\]]*>)?\(/.test(after)) return { name, role: 'call', receiver };
  if (receiver === undefined && /^(?:\??:(?!:)|=(?!=))/.test(after)) return { name, role: 'key' };
  if (ASSIGNS.test(after)) return { name, role: 'write', receiver };
  return { name, role: receiver === undefined ? 'bare' : 'read', receiver };
}

/** The names on a line of code, and the strings that could be keys. */
export function namesOn(line: string): NameUse[] {
  const text = line.slice(0, MAX_LINE_LENGTH);
  return [...text.matchAll(TOKEN)].flatMap(({ 0: token, index }): NameUse[] => {
    if (/^['"]/.test(token)) {
      const name = token.slice(1, -1);
      return KEY_LIKE.test(name) && /\p{L}/u.test(name)
        ? [{ name: name.replace(/^\.(?=\w+-)/, ''), role: 'string' }]
        : keysIn(name);
    }
    if (token.length < 3 || !/^[\p{L}_]/u.test(token)) return [];
    const use = useBetween(text.slice(0, index), token, text.slice(index + token.length));
    return use.receiver === undefined && KEYWORDS.has(token) ? [] : [use];
  });
}

/** The names on a line, read as its kind of file has them. */
export function namesIn(path: string, line: string): NameUse[] {
  return isStyle(path) ? selectorsIn(line) : [...namesOn(line), ...(isMarkup(path) ? keysIn(line) : [])];
}

/** Style classes, options and events, which stand in selectors and in lists within one string. */
function keysIn(text: string): NameUse[] {
  return (text.slice(0, MAX_LINE_LENGTH).match(KEY_IN_TEXT) ?? []).map((name) => ({ name, role: 'string' }));
}

/** What a style sheet shares with other files: classes, ids and variables. Its properties are the same everywhere. */
export function selectorsIn(text: string): NameUse[] {
  return (text.slice(0, MAX_LINE_LENGTH).match(SELECTOR) ?? []).map((name) => ({ name, role: 'string' }));
}

export const isStyle = (path: string): boolean => /\.(?:s?css|sass|less)(?:\.\w+)?$/.test(path);

export const isImport = (line: string): boolean =>
  /^\s*(?:import\b|from \S+ import\b|\} from |export (?:type )?[{*]|#include|use |using |require\b)|\brequire\(['"][^()]*\)(?:\.\w+)?;?$/.test(
    line,
  );

/** Styles and templates, which share their names with code in any language. */
export const isMarkup = (path: string): boolean =>
  /\.(?:s?css|sass|less|p?html?|erb|haml|slim|twig|hbs|ejs|j2|jinja2?|tm?pl|mustache|liquid|njk)$/.test(path);

export const isOwnReceiver = (receiver: string | undefined): boolean =>
  /^(?:self|this|cls|super)$/.test(receiver ?? '');

/** Arithmetic and comparisons on a value are where a changed unit, scale or sign goes wrong. */
export function computesWith(code: string): boolean {
  return /[\w)\]] ?(?:\*|\/\/?|%) ?\d|\d ?\* ?\w|[\w)\]] (?:[-+*/]=?|[<>]=?) [\w(]|\b(?:sleep|setTimeout|setInterval|timedelta|Date|toFixed)\(/.test(
    code,
  );
}
