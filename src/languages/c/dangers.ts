import { onlyProgramVaries } from '../commands.js';
import { anyOf } from '../matches.js';
import { enclosing, enclosingFunctionName } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { EMPTY_CATCH, HAS_SQL, SQL_IN_STRING } from '../patterns.js';
import { commandAt, programCalls } from './commands.js';

/** The C libraries, which take the connection first. */
const TAKES_CONNECTION =
  /\b(sqlite3_(exec|prepare(16)?(_v[23])?|get_table)|mysql_(real_query|query|stmt_prepare)|PQ(exec(Params)?|sendQuery|prepare)|SQL(ExecDirect|Prepare)[AW]?)/;
const RUNS_SQL = /\b(exec(ute)?(Query|Update|_params|[01])?|query|prepare(Statement)?|QSqlQuery)/;
const SQL_IN_RAW_STRING = /"\w{0,16}\(\s{0,40}(select|insert|update|delete)\s/;

export const dangers: Dangers = {
  'no-eval': {
    // Neither language runs text by itself, but the interpreters that they embed do.
    candidates:
      /\b(luaL_(do|load)string|PyRun_(Simple)?String|Tcl_Eval(Ex)?|duk_p?eval_string|JS_Eval|rb_eval_string)\s*\(/g,
    inputs: ({ call }) => [call?.args[/^(Py|rb)/.test(call.name) ? 0 : 1]],
    isDeliberate: () => true,
  },
  'sql-concat': {
    candidates: anyOf(
      [new RegExp(`(${TAKES_CONNECTION.source}|${RUNS_SQL.source})\\s*\\(`), SQL_IN_STRING, SQL_IN_RAW_STRING],
      'gi',
    ),
    requires: anyOf([HAS_SQL, SQL_IN_RAW_STRING], 'i'),
    inputs: ({ call }) => [call?.args[call.name === 'PQprepare' ? 2 : Number(TAKES_CONNECTION.test(call.name))]],
    cleaners: /^(esc|fmtId)$/,
  },
  'shell-injection': {
    candidates: programCalls,
    inputs: (site) => [commandAt(site)],
    isDeliberate: (site) => onlyProgramVaries(commandAt(site), site.file),
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\bCURLOPT_(PROXY_)?SSL_VERIFY(PEER|HOST)\s*,\s*(0L?|false|FALSE)\s*\)/,
      /\b(wolf)?SSL(_CTX)?_set_verify\s*\([^;,]{1,80},\s*(WOLF)?SSL_VERIFY_NONE\s*,/,
      /\bmbedtls_ssl_conf_authmode\s*\([^;,]{1,80},\s*MBEDTLS_SSL_VERIFY_NONE\s*\)/,
      /\b(set_verify_mode|setPeerVerifyMode)\(\s*[\w:]{0,40}(verify_none|VerifyNone)\s*\)/,
      /(?<=\.|->)(ignoreSslErrors|setInsecure)\(\)|\b(enable_server_certificate_verification|VerifySsl)[({]false[)}]/,
    ]),
    // A server seldom asks its clients for a certificate, and a client may check the result by itself.
    isSafe: ({ leaf, match, file }) =>
      !match.text.startsWith('CURL') &&
      (/_server_method|_IS_SERVER|SSL_accept/.test(enclosing(leaf, 'function').text) ||
        /server|accept|listen/i.test(enclosingFunctionName(leaf)) ||
        /_get_verify_result\b/.test(file.text)),
  },
  'empty-catch': {
    candidates: EMPTY_CATCH,
    // A destructor must not throw.
    isSafe: ({ leaf }) => enclosingFunctionName(leaf).startsWith('~'),
  },
  'debug-output': {
    // Printing is what many programs are for, so only what is marked as a trace counts.
    candidates:
      /\b(printf\(|fprintf\(stderr,|puts\(|(cout|cerr)\s*<<)\s*"(\[?(DEBUG|DBG|XXX)\b|(got |in )?here\W{0,3}n?\d?")|\b(__debugbreak|DebugBreak)\(\);|\braise\(SIGTRAP\)/g,
  },
};
