import { posix } from 'node:path';
import { isDistinctive, lineBefore } from '../../core/tokens.js';
import { isEnvFile } from '../../repo/index/paths.js';
import { enclosingLines, isQuoted, type KeySite, parentOf } from './key-sites.js';

/** A kind of name that one place provides and others rely on, with no import between them. */
export interface KeyKind {
  noun: string;
  /** What a provider does to it. */
  participle: string;
  defines(site: KeySite): boolean;
  /** The uses that are left without a definition, given all sites at the head. */
  orphans(removed: KeySite, sites: KeySite[]): KeySite[];
}

const FIRST_ARGUMENT = String.raw`\(\s*(?:[\w.]+,\s*)?(?:\w+\s?=\s?|\{\s*(?:type|topics?|name|event):\s*)?\[?['"\x60]$`;
const EMITS = new RegExp(
  String.raw`(?:(?:emit|publish|dispatch|trigger|fire|broadcast|send|notify|enqueue|produce)\w*|new \w*Event)(?:<[\w ,]+>)?${FIRST_ARGUMENT}`,
  'i',
);
const LISTENS = new RegExp(
  String.raw`\b(?:on|once|on_?event|on_?message|(?:add|prepend)_?\w*listener|subscribe\w*|listen\w*|consume|connect|handler?|register\w*|receiver)(?:<[\w ,]+>)?${FIRST_ARGUMENT}`,
  'i',
);
const STOPS_LISTENING = /\b(?:off|remove\w*|unsubscribe|listenerCount)\(\s*['"`]$/;
const COMPARES = /(?:\bcase |[=!]==? ?)['"`]$/;
const NAMES_CONSTANT = /^\s*(?:(?:export|const|static|final|public|readonly|String) )*[A-Z]\w*(?:: \w+)? ?[:=] ?['"`]$/;
/** Runtimes and libraries emit these, so the repository never holds the last emitter. */
const PLATFORM_EVENTS = new Set(
  `abort blur change click close connect connection data disconnect drain end error exit finish focus input keydown
  keyup listening load message open pipe readable request resize response scroll submit timeout warning`.split(/\s+/),
);

const emits = (site: KeySite) => site.isCode && isQuoted(site) && EMITS.test(site.before);

const EVENT: KeyKind = {
  noun: 'event',
  participle: 'emitted',
  defines: (site) =>
    !PLATFORM_EVENTS.has(site.key) &&
    (emits(site) ||
      (site.isCode && isQuoted(site) && isDistinctive(site.key) && NAMES_CONSTANT.test(lineBefore(site)))),
  orphans(removed, sites) {
    const quoted = sites.filter((site) => site.isCode && isQuoted(site));
    const listens = (site: KeySite) => LISTENS.test(site.before) && !emits(site);
    const isPassive = (site: KeySite) =>
      listens(site) ||
      COMPARES.test(site.before) ||
      STOPS_LISTENING.test(site.before) ||
      /^.(\??:| \|)/.test(site.after) ||
      /\| .$/.test(site.before);
    // Any other copy of the string may be emitted through a variable.
    if (!quoted.every(isPassive)) return [];
    const comparisonsCount = emits(removed) && isDistinctive(removed.key);
    return quoted.filter((site) => listens(site) || (comparisonsCount && COMPARES.test(site.before)));
  },
};

const READS_VARIABLE =
  /(?:\benv\??\.|(?:\benv|environ|ENV)(?:\.\w+)?[[(]\s*['"`]|(?:getenv|LookupEnv|env::var)\(\s*['"`])$/i;
const SETS_VARIABLE = /(?:setdefault|setenv|putenv)\(\s*['"`]$/i;
const PROVIDED_BY_PLATFORM =
  /^(?:PATH|HOME|USER|PWD|CI|TZ|LANG|TERM|DEBUG|NODE_ENV|NODE_OPTIONS|PYTHON\w+|(?:GITHUB|RUNNER)_\w+)$/;

function setsVariable(site: KeySite): boolean {
  if (!/^[A-Z][A-Z0-9_]{2,}$/.test(site.key) || PROVIDED_BY_PLATFORM.test(site.key)) return false;
  const before = lineBefore(site);
  if (site.isCode) {
    const isAssigned = READS_VARIABLE.test(before) && /^(?:['"`]\])?\s?(?:\?\?|\|\|)?=[^=]/.test(site.after);
    return isAssigned || SETS_VARIABLE.test(site.before);
  }
  return (
    (/(?:^|[\s"'{])$/.test(before) && /^["']?\s?[?:]?[=:]/.test(site.after)) ||
    /(?:\b(?:ENV|ARG|name:|key:)|^\s*-) +["']?$/.test(before)
  );
}

export const ENVIRONMENT_VARIABLE: KeyKind = {
  noun: 'environment variable',
  participle: 'set',
  defines: setsVariable,
  orphans(_, sites) {
    const isPassedAsOption = (site: KeySite) =>
      site.isCode && /^['"]?:/.test(site.after) && /^\s*['"]?$|[{,] ['"]?$/.test(lineBefore(site));
    if (sites.some((site) => setsVariable(site) || isPassedAsOption(site))) return [];
    return sites.filter((site) =>
      site.isCode
        ? READS_VARIABLE.test(site.before) || /^[^{}]*\}\s*=\s*process\.env/.test(site.after)
        : /(?:\$\{?|\benv\.)$/.test(site.before),
    );
  },
};

const DATA_FILE = /\.(?:jsonc?|json5|ya?ml|toml|ini|cfg|conf|properties)$/;
/** Other programs read these, or they hold data. */
const NOT_OWN_CONFIG =
  /(?:^|\/)(?:\.[^/]+|locales?|i18n|translations)\/|(?:^|\/)(?:\.[^/]+|package\.json|[tj]sconfig[^/]*|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|(?:docker-)?compose[^/]*|(?:openapi|swagger)[^/]*)$/;
const CONFIG_WORD = /config|settings|defaults|\bconf\b|\bcfg\b/i;
const OPTIONS_WORD = /options|\bopts\b|flags|params|props|\benv\b/i;
const KEY_START = /(?:^|[{,]|\b(?:readonly|self\.|this\.))\s*['"]?$/;
const KEY_END = /^['"]?\??\s?(?::|=(?![=>]))/;
const HOLDS_KEYS = /^\s*class |(?:[=:(,] ?|^|\b(?:default|return) )\{\s*$|\bdict\(\s*$|def __init__/;
/** A type lists keys and gives none of them a value. */
const DESCRIBES_TYPE = /^\s*(?:export )?(?:declare|interface|type) |^\s*class \w+\(.*\b(?:TypedDict|Protocol)\b/;
const ACCESS = /(?:\.|\[\s*['"`]|\(\s*(?:[\w.]+, ?)?['"`]|['"`][\w.]+\.)$/;

function definesConfigKey(site: KeySite): boolean {
  if (!KEY_START.test(lineBefore(site)) || !KEY_END.test(site.after)) return false;
  if (!site.isCode) return DATA_FILE.test(site.path) && !NOT_OWN_CONFIG.test(site.path) && !isEnvFile(site.path);
  if (/schema/i.test(site.path)) return false;
  const enclosing = enclosingLines(site);
  if (enclosing.some((line) => DESCRIBES_TYPE.test(line))) return false;
  const [parent] = enclosing;
  if (parent !== undefined && !HOLDS_KEYS.test(parent)) return false;
  return CONFIG_WORD.test(site.path) || enclosing.some((line) => CONFIG_WORD.test(line) && HOLDS_KEYS.test(line));
}

/** The expression from which a site reads its key, such as `config.db.`. */
function receiverOf(site: KeySite): string | undefined {
  if (!site.isCode || /^(?:['"`]\])?\s?(?:\(|=[^=])/.test(site.after)) return undefined;
  const destructured = /^[^{}()]*\}\s*=\s*([^;\n]+)/.exec(site.after)?.[1];
  if (destructured && /[{,]\s*$/.test(site.before)) return destructured;
  const before = lineBefore(site);
  const isWholeString = !/['"`]$/.test(before) || isQuoted(site);
  return ACCESS.test(before) && isWholeString
    ? /[\w$.?!()[\]'"`/-]*$/.exec(before.replace(/, ?(?=['"`]$)/, '.'))?.[0]
    : undefined;
}

const CONFIG_KEY: KeyKind = {
  noun: 'config key',
  participle: 'defined',
  defines: definesConfigKey,
  orphans(removed, sites) {
    const parent = parentOf(removed);
    const others = sites.filter(definesConfigKey);
    if (others.some((site) => parentOf(site) === parent)) return [];
    const isSetInCode = (site: KeySite) =>
      CONFIG_WORD.test(lineBefore(site)) && /^(?:['"`]\])?\s?=[^=]/.test(site.after);
    if (sites.some((site) => isSetInCode(site) || /\bget $|@property\s+def $/.test(site.before))) return [];

    const stem = posix.basename(removed.path).split('.', 1).join('');
    return sites.filter((site) => {
      const receiver = receiverOf(site);
      if (receiver === undefined) return false;
      const lastName =
        receiver
          .replace(/\.get\w*\(/, '.')
          .match(/[\w-]+/g)
          ?.at(-1) ?? '';
      if (lastName === parent && (CONFIG_WORD.test(receiver) || isDistinctive(site.key))) return true;
      // The same word under another parent is another key.
      if (others.length > 0) return false;
      if (!isDistinctive(site.key)) return CONFIG_WORD.test(lastName) && (parent === undefined || removed.isCode);
      const knowsFile = site.path === removed.path || site.lines().some((line) => line.includes(stem));
      return CONFIG_WORD.test(receiver) || (knowsFile && (OPTIONS_WORD.test(receiver) || !removed.isCode));
    });
  },
};

export const KEY_KINDS = [EVENT, ENVIRONMENT_VARIABLE, CONFIG_KEY];
