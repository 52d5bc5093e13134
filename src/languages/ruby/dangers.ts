import type { Node } from 'web-tree-sitter';
import { itemsOf, onlyProgramVaries, scriptAmong, wordsOf } from '../commands.js';
import { isNamed } from '../known-names.js';
import { anyOf } from '../matches.js';
import { field, is, operandsOf } from '../nodes.js';
import type { Dangers, Site } from '../pack.js';
import { HAS_SQL, SQL_IN_STRING } from '../patterns.js';
import { removing } from '../remedies.js';
import type { SourceFile } from '../source-file.js';
import { isValue, outline, partsOf } from '../strings.js';
import { branchesOf } from './syntax.js';

/** A call with an argument, in parentheses or not. */
const calling = (names: string) => new RegExp(`(?<![\\w:@$]|def |def self\\.)(${names})(\\((?!\\))| +[\\w"'<%@:$])`);

const RUNS_STATEMENT =
  'execute|exec(_query|_update|_delete|_insert|_params)?|query(_single|_value)?|select_(all|one|values?|rows)|(find|count)_by_sql|prepare|run|fetch';
const TAKES_CONDITION = 'where|rewhere|not|having|find_by!?|exists\\?|(delete|destroy)_by|update_all|lit|joins';
const TAKES_FRAGMENT = 'order|reorder|group|select|pluck|sum|maximum|minimum|calculate|sql';
/** These mostly take a relation or a block, so they count only with a string that itself reads the request. */
const MAY_TAKE_SQL = 'from|count|average|lock|(delete|destroy)_all';
const FRAGMENT = new RegExp(
  `^(where|having|lit|joins|${TAKES_FRAGMENT}|${MAY_TAKE_SQL}|(find|count)_by_sql|select_\\w+|exec_query)$`,
);
const IS_HEREDOC_OR_STRING = /^(<<|"|%)/;

const STARTS_PROGRAM =
  /^((Kernel|Process|PTY)\.)?(system|exec|spawn)$|^IO\.popen$|^Open3\.(capture(2e?|3)|popen(2e?|3))$/;

const EXAMPLE = 'it|describe|context|specify|example|scenario|feature';
const FOCUSED = [
  new RegExp(String.raw`f(${EXAMPLE}|ocus)( +|\()["'A-Z{]`),
  new RegExp(String.raw`(${EXAMPLE})\b.{0,200}, *(:focus\b|focus: *true\b)`),
  // Minitest's stands before the test.
  /focus(?=\s+(def test_|(it|test) ["']))/,
];

const runsOnConnection = ({ call }: Site) =>
  /\b(conn(ection)?|db)$/i.test(call?.receiver?.text.slice(-20) ?? '') && /^(exec|query)/.test(call?.name ?? '');
const pastesRequest = (node: Node) => is(node, 'string') && isNamed('input', node);
const hasText = (node: Node, { file }: Site) => partsOf(node, file).some((part) => !isValue(part) && part.trim());

/** The SQL in an argument. `where(["name = ?", name])` binds the rest of its list, and a hash is bound whole. */
function sqlIn(node: Node | undefined, file: SourceFile, follows = true): Node[] {
  if (!node || node.type === 'hash') return [];
  if (node.type === 'array') return operandsOf(node).slice(0, 1);
  const assigned =
    follows && is(node, 'identifier') ? file.bindingsOf(node).filter(({ kind }) => kind === 'assign') : [];
  const branches = is(node, 'ternary') ? operandsOf(node).slice(1) : branchesOf(node);
  const choices = branches?.filter((branch) => branch !== undefined) ?? assigned.flatMap(({ values }) => values);
  const texts = choices.flatMap((choice) => sqlIn(choice, file, false));
  const isPlain = texts.length === choices.length && texts.every((text, at) => choices[at]?.equals(text));
  return isPlain ? [node] : texts;
}

/** Whether each value in the code is a name or a piece of one, as in `"LIMIT_#{kind}"` and `"#{helper}(item)"`. */
function spellsNames(code: Node | undefined, file: SourceFile): boolean {
  return code !== undefined && !/(?<![\w.@]|::)§(?![\w(])/.test(outline(partsOf(code, file), '§'));
}

const isOptions = (argument: Node) =>
  /^(hash|hash_splat_argument|block_argument)$/.test(argument.type) || /^@?\w*env$/i.test(argument.text);

/** A command in one string goes to the shell. One in several arguments or a list does not. */
function scriptOf(given: readonly Node[], file: SourceFile): Node[] {
  const args = given.filter((argument) => !isOptions(argument));
  const [first] = args;
  if (!first || first.type === 'splat_argument') return [];
  const startsAsList = is(first, 'identifier') && is(file.bindingsOf(first)[0]?.values[0], 'list');
  return args.length === 1 && !startsAsList && !itemsOf(first, file) ? [first] : scriptAmong(wordsOf(args, file), file);
}

function commandAt(site: Site): (Node | undefined)[] {
  const { leaf, call, callee, file } = site;
  if (leaf.parent?.type === 'subshell') return leaf.previousSibling ? [] : [leaf.parent];
  if (/^((Kernel\.)?open|IO\.read(lines)?)$/.test(callee))
    return call?.args[0]?.text.startsWith('"|') ? [call.args[0]] : [];
  // Each stage of a pipeline is a command of its own.
  if (call && callee.startsWith('Open3.pipeline')) return call.args.flatMap((stage) => scriptOf([stage], file));
  if (!call || !STARTS_PROGRAM.test(callee)) return [];
  return scriptOf(callee === 'IO.popen' ? call.args.filter((each) => !isOptions(each)).slice(0, 1) : call.args, file);
}

export const dangers: Dangers = {
  'no-eval': {
    needsVisibleSource: true,
    candidates: anyOf([calling('((instance|class|module)_)?eval'), /(?<=\bERB\.)new\(|\brender(?=[( ]inline:)/]),
    calls: /^((Kernel|binding|TOPLEVEL_BINDING)\.)?eval$/,
    inputs({ call }) {
      if (call?.name.endsWith('_eval')) return call.args[0]?.type === 'block_argument' ? [] : [call.args[0]];
      // A template is code too, but is mostly the program's own.
      const template = call?.name === 'new' ? call.args[0] : call?.keywords.get('inline');
      return template && (pastesRequest(template) || template.text.startsWith('params[')) ? [template] : [];
    },
    isDeliberate: ({ call, file }) => call !== undefined && (call.args.length > 2 || spellsNames(call.args[0], file)),
    // Writing methods from a template is how Ruby's libraries define them.
    isRoutine: ({ call }) =>
      /^(class|module)_eval$/.test(call?.name ?? '') || (call?.name === 'instance_eval' && call.args.length > 1),
  },
  'sql-concat': {
    needsVisibleSource: true,
    candidates: anyOf(
      [calling(`${RUNS_STATEMENT}|${TAKES_CONDITION}|${TAKES_FRAGMENT}|${MAY_TAKE_SQL}`), SQL_IN_STRING],
      'gi',
    ),
    requires: anyOf(
      [HAS_SQL, /<<[~-]?["']?(SQL|QUERY|EO)|params\[|_sql|\b(where|find_by|exists\?|joins|update_all|lit)\b/],
      'i',
    ),
    calls: new RegExp(`(^|\\.)(${TAKES_CONDITION})$`),
    inputs(site) {
      const texts = sqlIn(site.call?.args[0], site.file);
      const query = texts.find((text) => partsOf(text, site.file).some(isValue));
      if (!query) return [];
      if (new RegExp(`^(${MAY_TAKE_SQL})$`).test(site.call?.name ?? '')) return pastesRequest(query) ? [query] : [];
      // Active Record quotes a hash, and checks a bare name of a column.
      const isSql = /_sql$|^(sql|lit|select_\w+|exec_query)$/.test(site.call?.name ?? '');
      return isSql || runsOnConnection(site) || IS_HEREDOC_OR_STRING.test(query.text) || hasText(query, site)
        ? [query]
        : [];
    },
    cleaners: /^(to_sql|quoted?_\w+)$/,
    isRoutine: (site) => FRAGMENT.test(site.call?.name ?? '') || runsOnConnection(site),
  },
  'shell-injection': {
    needsVisibleSource: true,
    candidates: anyOf([
      calling('system|exec|spawn|popen(2e?|3)?|capture(2e?|3)|pipeline(_r|_w|_rw|_start)?'),
      /\b(open|read(lines)?)\("\||`(?=[^`]{0,400}#\{)|%x\W/,
    ]),
    inputs: commandAt,
    isDeliberate: (site) => commandAt(site).every((command) => onlyProgramVaries(command, site.file)),
    cleaners: /^shell(join|_quote)$/,
  },
  'tls-verification-off': {
    candidates: anyOf([
      /\b((\w+_)?verify_mode|VERIFY_PEER)["']?\]?\s*(=>?|:)\s*(::)?OpenSSL::SSL::VERIFY_NONE\b/,
      /\bopenssl_verify_mode["']?\]?\s*(=>?|:)\s*[:"']none\b/,
      /\b(verify_ssl|ssl_verify_?peer|(?<!self\.)verify_peer|verify_hostname)["']?\]?\s*(=>?|:)\s*(false|OpenSSL::SSL::VERIFY_NONE)\b/,
      /\bverify(?<=(\bssl["']?(:|\]? =>?)\s*\{[^{}]{0,200}|\bssl(\.|\[:)|\b(HTTParty|Faraday)\.\w+[( ][^()]{0,200})verify)\]?\s*(=>?|:)\s*false\b/,
    ]),
    // On a server the setting is about its clients' certificates. A client may check the host after the handshake.
    isSafe: ({ leaf, file, match }) =>
      /_parameter$/.test(leaf.parent?.type ?? '') ||
      (match.text.startsWith('verify_hostname') && file.callsOf('post_connection_check').length > 0) ||
      /\bSSLServer\b|\bMiniSSL\b|\bclient_(cert_)?auth\b/.test(file.text),
  },
  'unsafe-deserialization': {
    candidates: /(?<=\b(Marshal|YAML|Psych|Oj)\.)((unsafe_|object_)?load(_file)?|restore)\b/g,
    // `YAML.load` has been safe since Ruby 3.1, but an application may run on an older one.
    calls: /^(Marshal\.(load|restore)|(YAML|Psych)\.(unsafe_load(_file)?|load)|Oj\.(object_)?load)$/,
    inputs: ({ call }) =>
      /^(::)?(Marshal|YAML)$/.test(call?.receiver?.text ?? '') && call?.name !== 'load_file' ? [call?.args[0]] : [],
    isSafe: ({ call }) => call?.receiver?.text === 'Oj' && call.args.length + call.keywords.size > 1,
    isDeliberate: () => true,
    isRoutine: ({ call }) => call?.name === 'load' && !call.receiver?.text.endsWith('Marshal'),
  },
  'focused-test': {
    candidates: new RegExp(String.raw`(?<=^[ \t]*(RSpec\.)?)(${FOCUSED.map(({ source }) => source).join('|')})`, 'gm'),
    requires: new RegExp(String.raw`\bf(${EXAMPLE})\b|focus`),
    isSafe: ({ call, match }) => match.text !== 'focus' && !field(call?.node, 'block'),
    fix: removing(/^f(?!ocus|eature)|, *(:focus *=> *true|focus: *true|:focus)\b/),
  },
  'empty-catch': {
    // A narrow `rescue` is how Ruby says "this may be absent".
    candidates: /\brescue( +(::)?(StandardError|Exception))?( *=> *\w+)?[ \t]*[;\n]\s*end\b/g,
  },
  'debug-output': {
    candidates:
      /(?<=^[ \t]*)(pp?[ (](?![ =<+|]|$)|puts\b(?=.{0,200}\.inspect\b|[ (]["']\W{0,3}DEBUG\b)|(byebug|debugger)[ \t]*$)|\bbinding\.(pry|irb|break)\b/gm,
    isSafe: ({ leaf, call }) => /^pp?$/.test(leaf.text) && (!call || field(call.node, 'block') !== undefined),
  },
};
