import type { Node } from 'web-tree-sitter';
import { callsChainedOn } from '../calls.js';
import { scriptAmong, wordsOf } from '../commands.js';
import { anyOf } from '../matches.js';
import { descendantsOf, enclosing, field } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { HAS_SQL, SQL_IN_STRING } from '../patterns.js';
import type { Call } from '../syntax.js';

const RUNS_SQL =
  /\b((sql_|simple_)?query\w{0,16}|(batch_)?exec(ute)?\w{0,12}|prepare\w{0,8}|raw_sql|sql|from_(string|sql_and_values)|build(_query_\w{1,8})?)(::<[^()\n]{1,100}>)?\(/;

/** The calls on a new value: those chained on it, and those on the variable that holds it. */
function callsOn(made: Node): Call[] {
  const chained = callsChainedOn(made);
  const holder = (chained.at(-1)?.node ?? made).parent;
  const variable = holder?.type === 'let_declaration' ? field(holder, 'pattern') : undefined;
  if (!variable) return chained;
  const uses = descendantsOf(enclosing(made, 'block'), 'identifier').filter(
    ({ text, startIndex }) => text === variable.text && startIndex > made.endIndex,
  );
  return [...chained, ...uses.flatMap((use) => callsChainedOn(use))];
}

export const dangers: Dangers = {
  'no-eval': {
    // Rust runs no text by itself, but the interpreters that it embeds do.
    candidates:
      /(?<=\bpy\.)(eval|run)(_bound)?\(|(?<=\blua\.)load\(|(?<=\bengine\.)eval(_with_scope|_expression)?(::<[^()\n]{1,60}>)?\(/g,
    inputs: ({ call }) => [call?.args[0]],
    isDeliberate: () => true,
  },
  'sql-concat': {
    candidates: anyOf([RUNS_SQL, SQL_IN_STRING], 'gi'),
    requires: anyOf([HAS_SQL, /\bdiesel\b/], 'i'),
    calls: /\bsql$/,
    inputs({ call }) {
      if (call?.name.startsWith('build')) return [call.receiver];
      // SeaORM takes the kind of database first.
      return [call?.args[call.name.startsWith('from_') ? 1 : 0]];
    },
    isRoutine: ({ call }) => /^(sql_query|raw_sql)$/.test(call?.name ?? ''),
  },
  'shell-injection': {
    candidates: /(?<=\bCommand::)new\(|(?<=\bExec::)shell\(/g,
    requires: /"(-l?c|\/[cC]|-Command)"|Exec::shell/,
    inputs({ call, file }) {
      if (call?.name !== 'new') return [call?.args[0]];
      const added = callsOn(call.node).filter(({ name }) => /^(raw_)?args?$/.test(name));
      return scriptAmong(
        wordsOf(
          [call, ...added].flatMap(({ args }) => args),
          file,
        ),
        file,
      );
    },
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\b((tls_)?danger(ous)?_accept_invalid_(certs|hostnames)|disable_verification)\(\s*true\s*\)/,
      /\bset_verify\(\s*[\w:]{0,40}(SslVerifyMode::NONE|SSL_VERIFY_NONE)\s*\)/,
      /\bssl_verify_(peer|host)\(\s*false\s*\)/,
      /\b(set|with_custom)_certificate_verifier\(\s*[\w:]{0,20}Arc::new\(\s*[\w:]{0,40}(No[A-Z]|Noop|Insecure|Skip|Dummy|Accept(Any|All))/,
    ]),
    // A server that asks its clients for no certificate is the usual kind.
    isSafe: ({ call }) => /acceptor|server/i.test(call?.receiver?.text.slice(0, 80) ?? ''),
  },
  'empty-catch': {
    candidates: /\bErr\(\w{1,30}\)\s*(=>\s*(\{\s*\}|\(\))(?![ \t]*,?[ \t]*\/\/)|=[^{};=>]{1,200}\{\s*\}(?!\s*else))/g,
    // `Err(Timeout)` names the one error that is expected.
    isSafe: ({ match }) => /^Err\([A-Z]/.test(match.text),
  },
  'debug-output': {
    // Printing is what many programs are for, so only the form that dumps a value counts.
    candidates: /\bdbg!\(|\bprintln!\(\s*"[^"\n]{0,100}\{\w{0,40}:#?\?\}|\be?println!\(\s*"\W?DEBUG\b/g,
    isSafe: ({ match }) => /error|fail|warn|\{e(rr)?:/i.test(match.text),
  },
};
