import { calleeText, entryOf } from '../calls.js';
import { scriptAmong, wordsOf } from '../commands.js';
import { anyOf } from '../matches.js';
import { closest, field, isCode, operandsOf } from '../nodes.js';
import type { Dangers } from '../pack.js';
import { EMPTY_CATCH, HAS_SQL, SQL_CANDIDATES } from '../patterns.js';
import { deleting, removing } from '../remedies.js';

const PLAIN_EXEC =
  /\b(exec(Sync|Async|Promise|File|FileSync)|execa\w{0,11}|spawn(Sync)?|(?<!\.)exec|(?<=\b(cp|shell)\.)exec)\s*\(/g;
/** Where the module is imported, its functions may go by any name. */
const ALIASED_EXEC = /\b(exec|spawn)\w{0,10}\s*\(|\b\w{1,40}\(\s*(`|['"][^'"\n]{0,200}['"]\s*\+)/g;
const STARTS_PROGRAM =
  /^((child_?[pP]rocess|cp)\.)?(spawn|execFile)(Sync)?$|\.command$|^(execa\.)?execa(Command)?(Sync)?$/;
const TAKES_MARKUP = /(^|\.)(document\.write(ln)?|bypassSecurityTrustHtml)$|^(\$|jQuery\().*\.html$/;

export const dangers: Dangers = {
  'no-eval': {
    candidates:
      /\b((eval(\)|\?\.)?|Function|runIn(New|This)?Context|Script|compileFunction)\s*\((?![)?])|set(Timeout|Interval)\(\s*['"`])/g,
    calls:
      /^((window|globalThis|global|self)\.)?(eval|setTimeout|setInterval)$|^vm\.(runIn(New|This)?Context|Script|compileFunction)$/,
    inputs: ({ call, callee }) =>
      call && /^((window|globalThis|global|self)\.)?Function$/.test(callee) ? call.args : [],
    isDeliberate: ({ callee }) => callee.startsWith('vm.'),
  },
  'sql-concat': {
    candidates: SQL_CANDIDATES,
    requires: HAS_SQL,
    isSafe: ({ call }) => call?.args[0]?.type === 'object' && /where/i.test(call.name),
  },
  'shell-injection': {
    candidates: (text) => (/child_?[pP]rocess|shelljs/.test(text) ? ALIASED_EXEC : PLAIN_EXEC),
    requires: /exec|shell|["']-l?c["']/,
    calls: /^((child_?[pP]rocess|cp|shell|shelljs)\.)?exec(Sync|Async|Promise)?$/,
    inputs({ call, callee, file }) {
      if (!call || !STARTS_PROGRAM.test(callee)) return [];
      const options = call.args.filter(({ type }) => type === 'object');
      const words = wordsOf(
        call.args.filter((argument) => !options.includes(argument)),
        file,
      );
      const asksForShell = options.some((each) => /^true$|sh.$/.test(entryOf(each, /^shell$/)?.text ?? ''));
      return asksForShell ? words : scriptAmong(words, file);
    },
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\b(rejectUnauthorized|strictSSL)['"]?\s*[:=]\s*false\b(?!\s*\|)/,
      /\bNODE_TLS_REJECT_UNAUTHORIZED(['"]\])?\s*[:=]\s*['"`]?0/,
      /\bcheckServerIdentity\s*:\s*\([\w\s,]{0,80}\)\s*=>\s*(undefined\b|null\b|\{\s*\})/,
    ]),
    // On a server the option is about its clients' certificates, which are often optional.
    isSafe: ({ leaf }) =>
      leaf.parent?.type === 'property_signature' ||
      /\brequestCert\b/.test(closest(leaf, ({ type }) => type === 'object')?.text ?? ''),
  },
  'unsafe-deserialization': { candidates: /\bunserialize\s*\(/g, calls: /^(node-)?serialize\.unserialize$/ },
  'focused-test': {
    // `fit` and `fdescribe` count only as statements that start with a title, since `fit` is an ordinary word.
    candidates:
      /(?<![\w.$`])((describe|it|test|suite|context|specify)(\.(describe|concurrent|serial|parallel)){0,2}\s*\.only\s*(\(|\.each\b)|f(it|describe)\s*\(\s*(['"`])[^\n]{0,200}['"`]\s*,\s*(async\b|function\b|\(|\w+\s*=>|\w*[aA]sync\())/g,
    requires: /\.only\b|\bf(it|describe)\b/,
    fix: removing(/^f(?=it|describe)|\s*\.only\b/),
  },
  'no-inner-html': {
    candidates:
      /\b((inner|outer)HTML\s*\+?=(?!=)|insertAdjacentHTML\s*\(|__html\s*:)|(?<=document\.)write(ln)?\s*\(|(?<=\.)(html|bypassSecurityTrustHtml)\((?!\))/g,
    requires: /HTML|[_.]html|TrustHtml|document\.write/,
    inputs({ leaf, call }) {
      if (!isCode(leaf)) return [];
      if (leaf.text === '__html') return [field(leaf.parent, 'value')];
      if (call?.name === 'insertAdjacentHTML') return [call.args[1]];
      if (call) return TAKES_MARKUP.test(calleeText(call)) ? [call.args[0]] : [];
      const assignment = leaf.parent?.parent;
      return assignment?.type.endsWith('assignment_expression') ? [field(assignment, 'right')] : [];
    },
  },
  'empty-catch': { candidates: EMPTY_CATCH },
  'debug-output': {
    candidates: /\b(console(?<!\.console)\.(log|debug|dir|trace)\s*\(|debugger(?<!\.debugger)[ \t]*(;|$))/gm,
    isSafe: ({ leaf }) => leaf.text === 'debugger' && leaf.parent?.type !== 'debugger_statement',
    fix: deleting(/^debugger\s*;?$/, ({ parent: statement }) => {
      // After a bare `if` the next statement would take its place, and one that starts with a bracket could join the last.
      const siblings = operandsOf(statement?.parent ?? undefined);
      const next = siblings[siblings.findIndex(({ id }) => id === statement?.id) + 1];
      return (
        /^(program|statement_block|switch_\w+)$/.test(statement?.parent?.type ?? '') &&
        !/^[[(`/+-]/.test(next?.text ?? '')
      );
    }),
  },
};
