import { calleeText } from '../calls.js';
import { itemsOf, onlyProgramVaries, scriptAmong } from '../commands.js';
import { anyOf } from '../matches.js';
import { field } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { EMPTY_CATCH, HAS_SQL, SQL_IN_STRING } from '../patterns.js';

/** A call of one of PHP's own functions, and not of a method. */
const calling = (names: string) => new RegExp(`(?<![\\w$]|->|::|function )(${names})\\s*\\((?!\\))`);

const RUNS_SQL =
  /\b((mysqli?|pg|sqlsrv|sqlite|db|odbc)_(real_|multi_)?(query(_params)?|prepare|exec)|oci_parse|(real_|multi_)?query(Single)?|exec(ute(Query|Statement|Update)?)?|prepare|create(Native)?Query|get_(results|row|var|col)|fetch(All|One|Assoc|Col|Value|Object)\w{0,20}|(and|or)?(where|having)|((or)?(where|having)|select|from|(order|group)By)?raw)\s*\(|(?<=\bDB::)(select(One)?|statement|insert|update|delete|unprepared)\s*\(/;
/** Calls that surely take SQL, whatever their argument looks like. */
const TAKES_SQL = /raw$|^(mysqli?|pg)_query$|^DB\.|(pdo|db|mysqli|conn(ection)?)\.(query|exec|prepare)$/i;

export const dangers: Dangers = {
  'no-eval': {
    candidates: anyOf([calling('eval|create_function')], 'gi'),
    calls: /^eval$/i,
    cleaners: /^var_export$/,
    inputs: ({ call, callee }) => (callee === 'create_function' ? [call?.args[1]] : []),
  },
  'sql-concat': {
    needsOutsideValue: true,
    candidates: anyOf([RUNS_SQL, SQL_IN_STRING], 'gi'),
    requires: anyOf([HAS_SQL, /<<<|raw\s*\(|_query\s*\(|\$_(GET|POST|REQUEST)/], 'i'),
    calls: /raw$/i,
    inputs({ call, file }) {
      // The procedural functions take the connection first.
      const query = call?.args[/^(mysqli|pg|sqlsrv|odbc|oci)_/.test(call.name) && call.args.length > 1 ? 1 : 0];
      // A builder binds the values in a list of conditions.
      return query && /^\w*(where|having)$/i.test(call.name) && itemsOf(query, file) ? [] : [query];
    },
    cleaners:
      /^(esc_sql|prepare|addslashes|wrap\w*|castTo(Bool|Int)\w*|qstr|get(SQL|DQL)|\w+_(sql|clause|condition)|create(Named|Positional)Parameter)$/,
    isRoutine: ({ call }) => call !== undefined && TAKES_SQL.test(calleeText(call).slice(-100)),
  },
  'shell-injection': {
    needsOutsideValue: true,
    candidates: anyOf([
      calling('exec|shell_exec|system|passthru|popen|proc_open'),
      /\bfromShellCommandline\(|(run|start)\((?<=\bProcess::([^;]{1,200}->)?\w+\()|`(?=[^`\n]{0,400}\$)/,
    ]),
    inputs({ leaf, call, file }) {
      if (leaf.parent?.type === 'shell_command_expression') return leaf.previousSibling ? [] : [leaf.parent];
      const [command] = call?.args ?? [];
      const words = command && itemsOf(command, file);
      return words ? scriptAmong(words, file) : [command];
    },
    // Laravel's facade takes a list as well as a string.
    isRoutine: ({ call }) => /^(run|start)$/.test(call?.name ?? ''),
    isDeliberate: ({ call, file }) => onlyProgramVaries(call?.args[0], file),
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\bCURLOPT_SSL_VERIFY(PEER|HOST)\s*(,|=>|\]\s*=)\s*(false|FALSE|0)\b/,
      /\b(verify|verify_peer(_name)?|verify_host|sslverify)['"]\s*(=>|\]\s*=)\s*(false|FALSE)\b/,
      /\bRequestOptions::VERIFY\s*(=>|\]\s*=)\s*(false|FALSE)\b/,
      /(?<=->|::)withoutVerifying\(/,
    ]),
    isSafe: ({ file, match }) => /^verify\W/.test(match.text) && !/guzzle|http|client/i.test(file.text),
  },
  'unsafe-deserialization': {
    candidates: anyOf([calling('unserialize')]),
    calls: /^unserialize$/,
    cleaners: /decrypt/i,
    isSafe: ({ call }) =>
      /allowed_classes['"]\s*=>(?!\s*true)/.test((call?.args[1] ?? call?.keywords.get('options'))?.text ?? ''),
    isDeliberate: () => true,
  },
  'focused-test': {
    // Pest's way.
    candidates: /(?<=\)\s*->)only\(\)/g,
    isSafe({ call }) {
      let first = call?.node;
      while (first?.type === 'member_call_expression') first = field(first, 'object');
      return !/^(it|test|describe)$/.test(field(first, 'function')?.text ?? '');
    },
  },
  'empty-catch': {
    candidates: EMPTY_CATCH,
    // A `catch` that names no variable says that the error is of no interest.
    isSafe: ({ match }) => !match.text.includes('$'),
  },
  'debug-output': {
    candidates: anyOf([calling('var_dump|print_r|dd|dump|debug_zval_dump'), /\bxdebug_break\(|(?<=->)dd\(\)/]),
    // `print_r($value, true)` gives a string.
    isSafe: ({ call }) => call?.name === 'print_r' && call.args.length + call.keywords.size > 1,
  },
};
