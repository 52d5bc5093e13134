import { calleeText, callTaking } from '../calls.js';
import { scriptAmong, wordsOf } from '../commands.js';
import { anyOf, textFrom } from '../matches.js';
import { field, operandsOf, statementOf } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { HAS_SQL, SQL_CANDIDATES } from '../patterns.js';
import { deleting } from '../remedies.js';

const SENDS_REQUESTS = /requests|httpx|session|client|\b(get|post|put|patch|delete|head|request|send|stream)$/i;

export const dangers: Dangers = {
  'no-eval': {
    candidates: /\b(eval|exec)\s*\((?!\))/g,
    calls: /^(builtins\.)?(eval|exec)$/,
    isDeliberate: ({ call }) => call?.name === 'exec' && call.args.length > 1,
  },
  'sql-concat': {
    candidates: SQL_CANDIDATES,
    requires: HAS_SQL,
    calls: /^(sqlalchemy\.[\w.]*)?text$|RawSQL$/,
    // A t-string keeps its text and its values apart.
    isSafe: ({ leaf }) => leaf.type === 'string_start' && /^r?t/i.test(leaf.text),
  },
  'shell-injection': {
    candidates: /\b(system|[pP]open|get(status)?output|create_subprocess_shell|run|call|check_call|check_output)\s*\(/g,
    requires: /exec|system|popen|shell|getoutput|statusoutput|["']-l?c["']/,
    calls: /^os\.(system|popen)$|^subprocess\.get(status)?output$|^asyncio\.create_subprocess_shell$/,
    inputs({ call, callee, file }) {
      if (!call || !/^subprocess\.(run|call|check_call|check_output|Popen)$/.test(callee)) return [];
      const named = call.keywords.get('args');
      const words = wordsOf(named ? [named] : call.args, file);
      return call.keywords.get('shell')?.text === 'True' ? words.slice(0, 1) : scriptAmong(words, file);
    },
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\b(verify|verify_ssl|verify_certs|check_hostname)\s*=\s*False\b/,
      /\b(verify_mode|cert_reqs)\s*=\s*(ssl\.|['"])?CERT_NONE\b/,
      /\bssl=False(?<=\b(session|client)\.(get|post|put|patch|delete|request|ws_connect)\([^()]{0,300})/,
      /\b_create_unverified_context\b|\bTCPConnector\(ssl=False/,
    ]),
    isSafe({ leaf, file, match }) {
      const holder = leaf.parent;
      // A default or a plain variable changes no connection.
      const isVariable =
        holder?.type === 'assignment' && !/^\s*[,)]/.test(textFrom(file.text, match).slice(match.text.length));
      if (isVariable || holder?.type.endsWith('default_parameter')) return true;
      const call = callTaking(field(holder, 'value') ?? leaf);
      return leaf.text === 'verify' && call !== undefined && !SENDS_REQUESTS.test(calleeText(call));
    },
  },
  'unsafe-deserialization': {
    candidates: /(?<!json\.)\b(loads?|(unsafe_)?load(_all)?)\(|(?<=jsonpickle\.)decode\(/g,
    requires: /[pP]ickle|dill|marshal|yaml/,
    calls: /^(c?[pP]ickle|_pickle|dill|cloudpickle|marshal)\.loads?$|^jsonpickle\.decode$|^yaml\.unsafe_load(_all)?$/,
    inputs({ call, callee }) {
      const loader = (call?.keywords.get('Loader') ?? call?.args[1])?.text ?? 'Loader';
      return /^yaml\.load(_all)?$/.test(callee) && /^(yaml\.)?C?(Unsafe)?Loader$/.test(loader) ? [call?.args[0]] : [];
    },
    // Pickles are mostly a program's own caches. YAML always has a safe loader to hand.
    isDeliberate: ({ callee }) => !callee.startsWith('yaml'),
  },
  'no-inner-html': { candidates: /\b(mark_safe|Markup)\(/g, calls: /(^|\.)(mark_safe|Markup)$/ },
  'empty-catch': {
    candidates: /\bexcept\b(\s*\([^():#]{0,300}\))?[^:#\n(]{0,200}:\s*(pass|\.\.\.)[ \t]*$/gm,
    // A narrow `except … pass` is how Python says "this may be absent".
    isSafe: ({ match }) => !/^except\s*:|\b(Base)?Exception\b/.test(match.text),
  },
  'debug-output': {
    candidates: /(?<![\w.]|def )(p?print|breakpoint|i?pdb\.set_trace)\(/g,
    fix: deleting(/^(breakpoint|i?pdb\.set_trace)\(\)$/, (leaf) => {
      // A block may not be left empty.
      const statement = statementOf(leaf);
      return (
        statement.startIndex === leaf.startIndex &&
        !statement.text.includes('\n') &&
        operandsOf(statement.parent ?? undefined).length > 1
      );
    }),
  },
};
