import type { Node } from 'web-tree-sitter';
import { asCall, callTaking } from '../calls.js';
import { closest, enclosing, field, is, operandsOf } from '../nodes.js';
import { isValue } from '../strings.js';
import { type Binding, type Call, CONSTANT, type Part, type Reader, type Syntax } from '../syntax.js';

const BRANCHES = /^(if|unless|elsif|else|then|case|when|begin|body_statement|block_body)$/;
const MAPS = /^(map|collect|flat_map|filter_map)$/;
const WALKS = /^(each\w*|map|collect|flat_map|filter_map|select|reject|times|upto)$/;
const DEFINES_ENTRY = /^(lambda|proc|define_method|get|post|put|patch|delete)$/;
const FROM_COMMAND_LINE = 'The value comes from the command line, so this is safe only if whoever runs it is trusted.';

/** The text of a heredoc stands apart from its opening, from the end of that line. */
function bodyOf(opening: Node): Node | undefined {
  const tag = opening.text.replace(/^<<[~-]?['"`]?|['"`]$/g, '');
  const start = { row: opening.endPosition.row + 1, column: 0 };
  const below = opening.tree.rootNode.descendantForPosition(start, { ...start, column: 1 });
  let body = below?.type === 'heredoc_body' ? below : below && closest(below, ({ type }) => type === 'heredoc_body');
  while (body?.type === 'heredoc_body' && body.lastNamedChild?.text.trim() !== tag) body = body.nextNamedSibling;
  return body?.type === 'heredoc_body' ? body : undefined;
}

/** The expression whose value a method or a block gives. */
function resultOf(holder: Node | undefined): Node | undefined {
  const body = field(holder, 'body');
  return is(body, 'block') ? statementsOf(body).at(-1) : body;
}

const statementsOf = (body: Node | undefined) => operandsOf(body).filter(({ type }) => !/^(rescue|ensure)$/.test(type));

/** Everything that an `if` or a `case` can give. Undefined for any other node. */
export function branchesOf(node: Node): (Node | undefined)[] | undefined {
  if (!BRANCHES.test(node.type)) return undefined;
  if (/^(if|unless|elsif)$/.test(node.type)) return [field(node, 'consequence'), field(node, 'alternative')];
  if (node.type === 'case') return operandsOf(node).filter(({ type }) => BRANCHES.test(type));
  return [node.type === 'when' ? field(node, 'body') : statementsOf(node).at(-1)];
}

/** A method of this file that gives only numbers or fixed text does so whatever it is passed. */
function readOwnMethod(name: Node, reader: Reader): Part[] | undefined {
  const [binding, ...others] = reader.bindingsOf(name);
  const method = binding?.name.parent;
  if (!method || !is(method, 'function') || others.length > 0) return undefined;
  const returns = method.descendantsOfType('return').filter(({ isNamed }) => isNamed);
  const parts = reader.all([resultOf(method), ...returns]);
  return parts.length > 0 && !parts.some(isValue) ? [CONSTANT] : undefined;
}

function readCall({ node, name, nameNode, receiver, args }: Call, reader: Reader): Part[] | undefined {
  if (/^(raise|fail)$/.test(name)) return [];
  if (receiver?.text === 'Tempfile') return [CONSTANT];
  if (name === 'new') return /^(String|Array|Pathname)$/.test(receiver?.text ?? '') ? reader.all(args) : undefined;
  if (name === 'send' && args[0]?.text.startsWith(':sanitize_')) return [CONSTANT];
  if (name === 'presence_in') return reader.pieceOf(args[0]);
  if (name === 'sql' && receiver?.text === 'Arel') return reader.read(args[0]);
  if (/^(Rails\.env|self\.class\.name)$/.test(node.text)) return [CONSTANT];
  if (!receiver) return readOwnMethod(nameNode, reader);
  if (!MAPS.test(name)) return undefined;
  if (/^&:(to_[if]|id)$/.test(args[0]?.text ?? '')) return [CONSTANT];
  if (/^&:to_s(ym)?$/.test(args[0]?.text ?? '')) return reader.read(receiver);
  const result = resultOf(field(node, 'block'));
  return result && reader.read(result);
}

function bindingAt(name: Node): Binding | undefined {
  // `sql << a << b`
  const values: Node[] = [];
  for (let left = name; field(left.parent, 'operator')?.text === '<<' && left.parent?.firstChild?.equals(left); ) {
    left = left.parent;
    values.push(field(left, 'right') ?? left);
  }
  if (values.length > 0) return { name, kind: 'append', values };

  const scope = name.parent?.type === 'block_parameters' ? name.parent.parent : undefined;
  const call = asCall(scope?.parent);
  if (!scope || !call?.receiver || !WALKS.test(call.name)) return undefined;
  const isCounter = /^(times|upto)$/.test(call.name) || (call.name.endsWith('index') && !!name.previousNamedSibling);
  return isCounter
    ? { name, kind: 'definition', values: [], scope }
    : { name, kind: 'pick', values: [call.receiver], scope };
}

/** After `private`, on its line or anywhere above it. */
function isPrivate(method: Node): boolean {
  const above = operandsOf(method.parent ?? undefined).filter(
    ({ type, startIndex }) => type === 'identifier' && startIndex < method.startIndex,
  );
  const section = above.findLast(({ text }) => /^(private|protected|public)$/.test(text));
  const modifier = callTaking(method)?.name;
  return method.type === 'method' ? (modifier ?? section?.text) === 'private' : modifier === 'private_class_method';
}

/** A scope or a route takes its values from outside, while any other block is fed by the call that it is given to. */
function isEntry(owner: Node): boolean {
  if (is(owner, 'function')) return !isPrivate(owner);
  if (closest(owner, (node) => is(node, 'function'))) return false;
  const call = asCall(owner.parent);
  return owner.type === 'lambda' || (!call?.receiver && DEFINES_ENTRY.test(call?.name ?? ''));
}

export const syntax: Syntax = {
  kinds: {
    comment: 'comment',
    string: 'string bare_string delimited_symbol subshell heredoc_body',
    text: 'string_content heredoc_content escape_sequence uninterpreted',
    filler: 'heredoc_body heredoc_end',
    scalar: 'integer float true false nil simple_symbol character symbol_array range',
    identifier: 'identifier constant instance_variable',
    wrapper: 'parenthesized_statements interpolation heredoc_beginning splat_argument in if_modifier unless_modifier',
    list: 'array string_array',
    collection: 'hash chained_string',
    pair: 'pair',
    element: 'element_reference',
    member: 'scope_resolution',
    call: 'call',
    arguments: 'argument_list',
    argument: 'pair',
    binary: 'binary',
    ternary: 'conditional',
    branch: 'if unless if_modifier unless_modifier when',
    block: 'program body_statement block_body then else do begin',
    function: 'method singleton_method',
    closure: 'block do_block lambda',
    class: 'class module',
    parameter: `method_parameters block_parameters lambda_parameters optional_parameter keyword_parameter
      splat_parameter hash_splat_parameter block_parameter`,
    // A bare name may call a method, which then stands for its last expression.
    declaration: 'method singleton_method',
    assignment: 'assignment operator_assignment',
    declaringAssignment: 'assignment',
    sequence: 'left_assignment_list right_assignment_list',
    pattern: 'destructured_parameter destructured_left_assignment rest_assignment',
    loop: 'for',
  },
  roles: {
    call: { function: 'method', object: 'receiver' },
    scope_resolution: { object: 'scope', property: 'name' },
    pair: { name: 'key' },
    heredoc_beginning: { value: bodyOf },
    method: { value: resultOf },
    singleton_method: { value: resultOf },
    class: { name: (node) => field(field(node, 'name'), 'name') ?? field(node, 'name') },
    module: { name: (node) => field(field(node, 'name'), 'name') ?? field(node, 'name') },
    if_modifier: { consequence: 'body' },
    case: { subject: 'value' },
    when: { subject: 'pattern' },
    for: { left: 'pattern', right: 'value' },
  },
  symbols: { function: 'method singleton_method', class: 'class module' },
  names: {
    // Active Record's ids are numbers, and a relation's `to_sql` has its values quoted.
    harmless:
      /^(to_[ifd]|Integer|Float|(\w+_)?ids?|lft|rgt|ppid|iso8601|to_(date|time|datetime|sql|fs)|utc|ago|today|current|uuid|hex|pid|ceil|mktmpdir|tmpdir|root|pwd|(column|attribute)_names|database_name|current_database|base_class|(quoted_)?(table_name|primary_key)|table_name_(pre|suf)fix)$/,
    passing:
      /^(to_s|to_sym|to_a|squish|strip_heredoc|chomp|[lr]strip|capitalize|dup|(down|up)case|presence|compact|uniq|flatten|sort|expand_path|basename|Array)$/,
    picking: /^(fetch|first|last|keys|values|detect|find|sample|path)$/,
    appending: /^(concat|unshift|prepend)$/,
    containing: /^(include|key|has_key|member)\?$/,
    printf: /^(Kernel\.)?(format|sprintf)$/,
    library: /^(File|Kernel)$/,
    constant:
      /^(?!(ARGV|ARGF|ENV|STDIN)$)[A-Z]|^(__(dir|FILE|method)__|(quoted_)?(table_name\w*|primary_key)|base_class|(\w+_)?ids?|lft|rgt)$/,
    input:
      /\b(params|cookies)(\[(?![^\]]{0,80}\] = )|\.(fetch|delete|require|permit|dig|expect|to_unsafe_h)\b)|_params\[|\b(request|req)\.(raw_post|path|url|referr?er|user_agent|env)\b|\.original_filename\b/,
    likeInput: /^(\w+_)?params$/,
    // Without quotes, text from a record or a table would be a syntax error at its first use.
    likeNumber: /[.[(]|^@?(id|size|count|limit|offset)$/,
    setting: /^(ENV\b|Rails\.application\.|[A-Z]\w*\.conf(ig|iguration)?[.[]|(Settings?|RbConfig|Gem)(\.|::))/,
  },
  operators: { '<<': 'join', '*': 'repeat', '%': 'format', '|': 'either', '&': 'unknown', '-': 'unknown' },
  // A block shares the variables of its method.
  scopeOf(owner) {
    const method = is(owner, 'function') ? undefined : closest(owner, (node) => is(node, 'function'));
    return method ?? enclosing(owner, 'closure', 'class');
  },
  callersOf: (owner) => (isPrivate(owner) ? 'subclasses' : undefined),
  isEntry,
  ownFieldOf: (name) => name.replace(/^@?/, '@'),
  bindingAt,
  read(node, call, reader) {
    if (call) return readCall(call, reader);
    if (node.type === 'constant' && node.text === 'ARGV') return [{ node, origin: node, doubt: FROM_COMMAND_LINE }];
    // `+"text"` is a copy that can be changed.
    if (node.type === 'unary')
      return /^[-+]["'<%]/.test(node.text) ? reader.read(node.lastChild ?? undefined) : [CONSTANT];
    if (node.type === 'return') return reader.all(operandsOf(operandsOf(node)[0]));
    if (node.type === 'operator_assignment' || node.type === 'assignment') return reader.read(field(node, 'right'));
    return branchesOf(node)?.flatMap((branch, index) => [...(index > 0 ? [' '] : []), ...reader.read(branch)]);
  },
  membership(condition) {
    const test = asCall(condition);
    return test?.name === 'in?' ? [test.receiver, test.args[0]] : [];
  },
  validation: (name) =>
    `\\b(if|unless)\\b[^\\n]{0,120}((include|key|match|member|valid\\w{0,30})\\?[( ]${name}(?!\\w)|(?<!\\w)${name}( [=!]~|\\.(in|match)\\?)|/ [=!]~ ${name}(?!\\w))|(include|key)\\?\\(${name}\\) \\?`,
};
