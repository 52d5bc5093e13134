// For packs: patterns that look alike in many languages.
import { anyOf } from './matches.js';
import type { Call } from './syntax.js';

export const EMPTY_CATCH = /(?<!\.)\bcatch\s*(\([^(){}]{0,200}\)\s*)?\{[\s;]*\}/g;

const RUNS_SQL =
  /\b(query(Row|For[A-Z]\w*|RawUnsafe)?x?|exec(ute)?(many|script|Query|Update|SQL|RawUnsafe)?|prepare(Statement|Call)?|create(Native|SQL)?Query|raw(Query)?|(and|or)?where(Raw)?|having(Raw)?|read_sql(_query)?|fetch(row|val)|addBatch|unsafe)(Context)?\s*\(/;
/** Names so common that they count only on a database. */
const RUNS_ON_DATABASE =
  /\b(?=[a-z]{3,11}\()(?<=(db|database|conn|connection|tx|jdbc|template)\.)(all|get|run|each|fetch|(batch)?update|select|any|one|many|none)\(/;
const TAKES_FRAGMENT = /\b(text|RawSQL|(order|group)ByRaw)\(/;
export const SQL_IN_STRING =
  /["'`]\s{0,40}(select\s|insert\s+into\s|update\s+\S{1,80}(\s\w{1,30})?\s+set\s|delete\s+from\s)/;

/** A match that starts with a letter names a call. Any other starts a string. */
export const SQL_CANDIDATES = anyOf([RUNS_SQL, RUNS_ON_DATABASE, TAKES_FRAGMENT, SQL_IN_STRING], 'gi');

export const HAS_SQL = anyOf(
  [
    SQL_IN_STRING,
    /["'`]\s{0,40}((insert|replace|merge)\s+(\w+ ){0,2}into\s|update ["'`]|with\s\w+\sas|call\s\w+\(|exec(ute)?\s[\w.]+\s@|from\s\w+\s(\w+\s)?where\s)/,
    /["'`]\s{0,40}(create|drop|alter|truncate)\s+(table|index|view|schema|database|user|role)\s/,
    /(--(?!-).{0,200}\n|\*\/)\s{0,40}(select|insert|update|delete\s+from)\s/,
    /\((?<=((where|having)(raw)?\s*|ByRaw|RawSQL|(filter|and_|or_)\(\s*text)\()/,
  ],
  'i',
);

/** `replace("'", "''")`, which is how SQL escapes a string. */
export const doublesQuotes = ({ name, args }: Call): boolean => /^replace$/i.test(name) && args[1]?.text === `"''"`;
