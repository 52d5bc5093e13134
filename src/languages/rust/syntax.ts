import type { Node } from 'web-tree-sitter';
import { callTaking } from '../calls.js';
import { closest, field, is, operandsOf } from '../nodes.js';
import { doublesQuotes } from '../patterns.js';
import { type Binding, type Call, CONSTANT, type Part, type Reader, type Syntax } from '../syntax.js';

const NUMBER = '(bool|[iuf](8|16|32|64|128|size)|Uuid)';
/** A number, or a reference to, a slice of or a wrapper around numbers. */
const NUMBER_TYPE = new RegExp(`^&?(mut )?(\\[|([\\w:]+<)*)${NUMBER}[\\]>]*$`);

const withoutTypes = (callee: Node | undefined) =>
  callee?.type === 'generic_function' ? field(callee, 'function') : callee;

function readCall(call: Call, reader: Reader): Part[] | undefined {
  const { node, name, receiver, args, keywords } = call;
  const types = field(field(node, 'function'), 'type_arguments')?.text.slice(1, -1) ?? '';
  if (doublesQuotes(call) || (name === 'parse' && NUMBER_TYPE.test(types))) return [CONSTANT];
  if (/^(String|Vec|(\w+::)*QueryBuilder)(::<.*>)?$/.test(receiver?.text ?? '')) {
    if (/^(new|from)$/.test(name)) return reader.all(args);
    if (name === 'with_capacity') return [];
  }
  if (/^(expect|map_err|take|context|ok_or|ok_or_else|filter)$/.test(name)) return reader.read(receiver);
  if (receiver) return name === 'repeat' && /iter$/.test(receiver.text) ? reader.read(args[0]) : undefined;
  if (/^(Some|Ok|repeat|repeat_n|AssertSqlSafe)$/.test(name)) return reader.read(args[0]);
  if (!/^(format(doc)?|write(ln)?)$/.test(name)) return undefined;
  const [format, ...values] = name.startsWith('write') ? args.slice(1) : args;
  return reader.format(format, 'braces', values, keywords) ?? reader.read(format);
}

function bindingAt(name: Node): Binding | undefined {
  const argument = name.parent?.type === 'reference_expression' ? name.parent : name;
  const call = callTaking(argument);
  if (call?.args[0]?.equals(argument) && !call.receiver && /^write(ln)?$/.test(call.name)) {
    return { name, kind: 'append', values: [call.node] };
  }
  // In `Path(id): Path<String>`, the type says where the value comes from.
  const parameter = is(name.parent, 'pattern') ? closest(name, (node) => !is(node, 'pattern')) : undefined;
  const type = is(parameter, 'parameter') ? field(parameter, 'type') : undefined;
  return type && { name, kind: 'pick', values: [type], type: type.text, scope: parameter?.parent?.parent ?? undefined };
}

export const syntax: Syntax = {
  kinds: {
    comment: 'line_comment block_comment doc_comment',
    string: 'string_literal raw_string_literal',
    text: 'string_content escape_sequence',
    filler: 'mutable_specifier attribute_item',
    scalar: 'integer_literal float_literal boolean_literal range_expression',
    identifier: 'identifier shorthand_field_identifier',
    wrapper: `parenthesized_expression reference_expression try_expression await_expression unary_expression block
      else_clause match_expression expression_statement`,
    list: 'array_expression',
    collection: 'match_block',
    pair: 'match_arm',
    element: 'index_expression',
    member: 'field_expression scoped_identifier',
    call: 'call_expression',
    arguments: 'arguments',
    // A named argument of a macro.
    argument: 'assignment_expression',
    binary: 'binary_expression',
    ternary: 'if_expression',
    branch: 'if_expression match_arm',
    block: 'source_file block declaration_list',
    function: 'function_item',
    closure: 'closure_expression',
    parameter: 'parameter closure_parameters',
    annotation: 'generic_type',
    declaration: 'let_declaration const_item static_item',
    assignment: 'assignment_expression compound_assignment_expr',
    pattern: 'tuple_pattern tuple_struct_pattern struct_pattern field_pattern reference_pattern mut_pattern',
    loop: 'for_expression let_condition',
  },
  roles: {
    call_expression: { function: (call) => withoutTypes(field(call, 'function')) },
    field_expression: { object: 'value', property: 'field' },
    scoped_identifier: { object: 'path', property: 'name' },
    assignment_expression: { name: 'left', value: 'right' },
    block: { value: -1 },
    match_expression: { subject: 'value', value: 'body' },
    match_arm: { subject: 'pattern' },
    let_declaration: { name: 'pattern' },
    for_expression: { left: 'pattern', right: 'value' },
    let_condition: { left: 'pattern', right: 'value' },
    impl_item: { name: (node) => field(field(node, 'type'), 'type') ?? field(node, 'type') },
  },
  symbols: {
    function: 'function_item function_signature_item macro_definition',
    class: 'impl_item trait_item',
    type: 'struct_item enum_item union_item type_item',
  },
  names: {
    harmless: /^(new_v4|timestamp(_millis)?|as_(secs|millis|[iu]64)|temp_dir|current_exe)$/,
    passing:
      /^(to_(string(_lossy)?|owned|str|(low|upp)ercase)|as_(str|ref|deref)|into|clone|cloned|copied|unwrap(_or(_default)?)?|(into_)?iter|collect|display|trim_end(_matches)?|into_inner|AssertSqlSafe)$/,
    appending: /^(push_str|write_str)$/,
    walking: /^for_each$/,
    formatting: /^(formatdoc|write|writeln|to_string|to_owned|from)$/,
    library: /^sqlx$/,
    numericType: NUMBER_TYPE,
    textType: /\b(str|String)\b/,
    input: /^(\w+::)*(Query|Path|Form|Json)<|\b(req|request)\.(match_info|query_string|param|uri)\(/,
    setting: /^(std::)?env::var\b|^(self\.)?(config|settings|CONFIG)\./,
  },
  operators: { '||': 'number', '&&': 'number' },
  callersOf(owner, modifiers) {
    const holder = owner.parent?.parent;
    const isOfTrait = holder?.type === 'trait_item' || field(holder, 'trait') !== undefined;
    // A module in another file sees all that its parent has.
    const hasChildren = operandsOf(owner.tree.rootNode).some(
      (item) => item.type === 'mod_item' && !field(item, 'body') && !/^tests?$/.test(field(item, 'name')?.text ?? ''),
    );
    return isOfTrait || hasChildren || modifiers.some((word) => word.startsWith('pub')) ? undefined : 'file';
  },
  bindingAt,
  read(node, call, reader) {
    if (call) return readCall(call, reader);
    switch (node.type) {
      case 'char_literal':
        return [node.text.slice(1, -1).replace('\\', '')];
      // Only numbers are cast, and a path names a constant or a variant.
      case 'type_cast_expression':
      case 'scoped_identifier':
        return [CONSTANT];
      case 'array_expression':
        return field(node, 'length') && reader.read(operandsOf(node)[0]);
      case 'return_expression':
      case 'continue_expression':
      case 'break_expression':
        return [];
      case 'macro_invocation':
        if (/^(panic|unreachable|bail|todo|unimplemented)!/.test(node.text)) return [];
        if (/^(concat|indoc)!/.test(node.text)) return reader.all(node.descendantsOfType('string_content'));
        return /^(env|stringify|include_str)!/.test(node.text) ? [CONSTANT] : undefined;
      default:
        return undefined;
    }
  },
  validation: (name) =>
    `\\b(if|ensure!|assert!)[^\\n]{0,120}((contains|is_match|valid\\w{0,30})\\(&?${name}\\b|\\b${name}\\.(chars|bytes)\\(\\)\\.all)`,
};
