import type { Node } from 'web-tree-sitter';
import { wideScopeOf } from '../bindings.js';
import { asCall } from '../calls.js';
import { isNamed } from '../known-names.js';
import { field, is, operandsOf } from '../nodes.js';
import { type Binding, type Call, CONSTANT, type Part, type Reader, type Syntax } from '../syntax.js';

const NUMBER_TYPE = /^\??(int|integer|float|double|bool|boolean)$/i;
const NUMBER_FILTER = /^\\?FILTER_(VALIDATE|SANITIZE_NUMBER)_(INT|FLOAT|BOOL|BOOLEAN|IP)$/;
/** The id of a record, which is a number, and the name of a class's table. */
const FIXED_MEMBER = /^\$(?!req|input|data|body|param|payload|json)\w+->(id|ID)$|^(static|self)::\$\w*[tT]able\w*$/;
const DATE_FORMAT = /^['"][YymdHisUc\\T :./-]+['"]$/;
const CONNECTION = /(\$|->)(get)?(db|database|conn|connection)(\(\))?$/i;
/** What escapes is judged by where it lands. */
const GIVES_DATA = /fetch|query|get|select|find|result|row|escape|quote/i;
const OF_ENUM = 'This looks like the value of an enum, which is safe. Make sure that it is one.';
const FROM_DRIVER = "The database's own helper writes this piece of SQL. Make sure that it escapes the value.";

/** `\App\exec` is named by its last part. */
const lastName = (node: Node | undefined) => (node?.type === 'qualified_name' ? node.lastNamedChild : node);
const unwrap = (node: Node | undefined) => (node?.type === 'parenthesized_expression' ? operandsOf(node)[0] : node);

/** The keys of an array that is written out here. Those of any other are as unknown as the array. */
function readKeys(array: Node, reader: Reader): Part[] {
  const bindings = is(array, 'identifier') ? reader.bindingsOf(array) : [];
  const written = bindings.length > 0 ? bindings[0]?.values[0] : array;
  // Each later binding must be `$array[KEY] = …`.
  const added = bindings.slice(1).map(({ name }) => name.parent ?? undefined);
  if (!is(written, 'list') || bindings[0]?.kind === 'pick' || !added.every((each) => is(each, 'element')))
    return reader.read(array);
  const keys = [
    ...operandsOf(written).map((entry) => operandsOf(entry)[0]),
    ...added.map((each) => operandsOf(each)[1]),
  ];
  return [CONSTANT, ...reader.all(keys)];
}

function readCall({ node, name, receiver, args, keywords }: Call, reader: Reader): Part[] | undefined {
  if (receiver) {
    if (name === 'format' && DATE_FORMAT.test((args[0] ?? keywords.get('format'))?.text ?? '')) return [CONSTANT];
    const writesSql =
      CONNECTION.test(receiver.text.slice(-20)) && !GIVES_DATA.test(name) && !isNamed('harmless', node, name);
    return writesSql ? [{ node, origin: node, doubt: FROM_DRIVER }] : undefined;
  }
  const [first, second, third] = args;
  switch (name) {
    case 'implode':
    case 'join':
      return second ? reader.join(second, first) : reader.read(first);
    case 'str_repeat':
      return reader.read(first);
    case 'array_keys':
      return first && readKeys(first, reader);
    case 'str_replace':
      return second?.text === `"''"` ? [CONSTANT] : reader.pieceOf(third);
    case 'array_fill':
      return reader.read(third);
    case 'array_map': {
      if (first && isNamed('harmless', first, first.text.replace(/['"\\]|\(\.\.\.\)/g, ''))) return [CONSTANT];
      return first?.type === 'arrow_function' ? reader.read(field(first, 'body')) : undefined;
    }
    case 'filter_var':
    case 'filter_input':
      return args.some(({ text }) => NUMBER_FILTER.test(text)) ? [CONSTANT] : undefined;
    default:
      return undefined;
  }
}

function readLines(body: Node | undefined, reader: Reader): Part[] {
  return operandsOf(body).flatMap((piece) => {
    const isOnNewLine = piece.previousSibling?.endPosition.row !== piece.startPosition.row;
    return [isOnNewLine ? '\n' : '', ...reader.read(piece)];
  });
}

/** `settype($id, 'int')` and `array_push($list, $item)` change their first argument. */
function bindingAt(name: Node): Binding | undefined {
  const call = name.parent?.type === 'argument' ? asCall(name.parent.parent?.parent) : undefined;
  if (!call?.args[0]?.equals(name)) return undefined;
  if (call.name === 'settype') return { name, kind: 'definition', values: [] };
  return /^array_(push|unshift)$/.test(call.name) ? { name, kind: 'append', values: call.args.slice(1) } : undefined;
}

export const syntax: Syntax = {
  kinds: {
    comment: 'comment',
    string: 'string encapsed_string heredoc_body nowdoc_body shell_command_expression',
    text: 'string_content escape_sequence nowdoc_string text',
    // A bare name is a constant.
    scalar: 'integer float boolean null name qualified_name class_constant_access_expression update_expression',
    identifier: 'variable_name',
    wrapper: `parenthesized_expression cast_expression heredoc nowdoc error_suppression_expression
      array_element_initializer`,
    list: 'array_creation_expression',
    element: 'subscript_expression',
    member: 'member_access_expression nullsafe_member_access_expression scoped_property_access_expression',
    call: `function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression
      object_creation_expression`,
    arguments: 'arguments',
    argument: 'argument',
    unary: 'unary_op_expression',
    binary: 'binary_expression',
    ternary: 'conditional_expression',
    branch: 'if_statement else_if_clause case_statement default_statement',
    block: 'program compound_statement colon_block declaration_list',
    function: 'function_definition method_declaration',
    closure: 'anonymous_function arrow_function',
    parameter: 'simple_parameter variadic_parameter property_promotion_parameter',
    declaration: 'const_element',
    declarations: 'const_declaration',
    assignment: 'assignment_expression augmented_assignment_expression',
    declaringAssignment: 'assignment_expression',
    pattern: 'list_literal pair by_ref',
    loop: 'foreach_statement',
  },
  roles: {
    function_call_expression: { function: (call) => lastName(field(call, 'function')) },
    member_call_expression: { function: 'name' },
    nullsafe_member_call_expression: { function: 'name' },
    scoped_call_expression: { function: 'name', object: (call) => lastName(field(call, 'scope')) },
    object_creation_expression: {
      function: (call) => lastName(operandsOf(call)[0]),
      arguments: (call) => operandsOf(call).find(({ type }) => type === 'arguments'),
    },
    argument: { value: -1 },
    array_element_initializer: { value: -1 },
    member_access_expression: { property: 'name' },
    nullsafe_member_access_expression: { property: 'name' },
    scoped_property_access_expression: { object: 'scope', property: 'name' },
    // `$a ?: $b` gives its condition.
    conditional_expression: { consequence: (node) => field(node, 'body') ?? field(node, 'condition') },
    if_statement: { consequence: 'body' },
    case_statement: { subject: 'value' },
    foreach_statement: { right: 0, left: 1 },
    const_element: { name: 0, value: 1 },
  },
  symbols: {
    function: 'function_definition',
    method: 'method_declaration',
    class: 'class_declaration trait_declaration',
    type: 'interface_declaration enum_declaration',
  },
  names: {
    harmless:
      /^(intval|floatval|absint|strlen|time|(micro|mk|gmmk)time|date|gmdate|strtotime|md5|sha1|hash|crc32|bin2hex|uniqid|(mt_)?rand|random_int|getmypid|sys_get_temp_dir|tempnam|lastInsertId|wp_parse_id_list|(parse|normalize)\w*Id(s|List)|password_hash|getTable(Name|Prefix)?|getMorphClass|get(Timestamp|Int|\w*Id|Key|ClientIp)|session_id|integer|boolean)$/,
    passing:
      /^([rl]trim|strto(lower|upper)|strval|realpath|basename|stripslashes|array_(values|unique|filter|merge)|__|(app|base|config|database|public|resource|storage)_path)$/,
    // WordPress keeps the names of its tables on `$wpdb`.
    constant: /^(base_)?prefix$|^\$wpdb$/,
    numericType: NUMBER_TYPE,
    // Without quotes, text from a record or for paging would be a syntax error at its first use.
    likeNumber:
      /^\$(?!req|input|data|body|param|payload|json)\w+->\w+(\(\))?$|^\$(limit|offset|page_?[sS]ize|per_?[pP]age)$/,
    input:
      /\$_(GET|POST|REQUEST|COOKIE|FILES)\b|\$_SERVER\[\s*.(HTTP_|QUERY_STRING|REQUEST_URI|PHP_SELF|PATH_INFO)|\$request(->(input|query|get|post|all|request|cookies?|headers?|json|string|get(Content|Query\w*|ParsedBody|Param))\b|->\w+$|\[)|\brequest\((['"]|\)->)|\b(Request|Input)::(input|get|query|all)\b|\bfilter_input\(|php:\/\/input|->input->(get|post)/,
    setting:
      /^(\\?getenv|env|config)\(|^\$_ENV\b|^\$(this->)?(config|settings|cfg|conf|CONF|CFG)\b|^\$this->\w*(Dir|Directory|Binary)$|(^\\?Config::|->config(uration)?->)get\w*\(/,
  },
  operators: { '.': 'join', '+': 'number', '||': 'number', '&&': 'number', and: 'number' },
  scopeOf: wideScopeOf,
  // A trait's methods belong to every class that uses it.
  callersOf: (owner, modifiers) =>
    modifiers.includes('private') && owner.parent?.parent?.type !== 'trait_declaration' ? 'file' : undefined,
  bindingAt,
  read(node, call, reader) {
    if (call) return readCall(call, reader);
    if (node.type === 'cast_expression' && NUMBER_TYPE.test(field(node, 'type')?.text ?? '')) return [CONSTANT];
    // The grammar leaves out the line breaks of a heredoc.
    if (node.type === 'heredoc') return readLines(field(node, 'value'), reader);
    if (is(node, 'member') && FIXED_MEMBER.test(node.text)) return [CONSTANT];
    if (is(node, 'member') && node.text.endsWith('->value') && !isNamed('input', node))
      return [{ node, origin: node, doubt: OF_ENUM }];
    if (node.type === 'scoped_property_access_expression') return [{ node, origin: node }];
    if (node.type === 'throw_expression') return [];
    if (node.type !== 'match_expression') return undefined;
    return operandsOf(field(node, 'body')).flatMap((arm) => [...reader.read(field(arm, 'return_expression')), ' ']);
  },
  membership(condition) {
    const test = asCall(unwrap(condition));
    return test?.name === 'in_array' ? test.args : [];
  },
  validation: (name) =>
    `\\b(in_array|array_key_exists|is_(numeric|int)|[iI]s_?\\w{0,12}([dD]ate|[uU]uid)|ctype_\\w{1,6}|preg_match|filter_var|\\w{0,30}[vV]alid\\w{0,30})\\s*\\((\\s*|[^\\n]{0,120},\\s*)${name}\\s*[,)]|\\bisset\\(\\s*[\\w$:>-]{1,60}\\[${name}\\]`,
};
