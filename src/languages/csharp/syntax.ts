import type { Node } from 'web-tree-sitter';
import { asCall, asMember, callsChainedOn } from '../calls.js';
import { childOfType, field, is, operandsOf } from '../nodes.js';
import { doublesQuotes } from '../patterns.js';
import { type Binding, type Call, CONSTANT, type Part, type Reader, type Syntax } from '../syntax.js';

const NUMBER_TYPE =
  /^(System\.)?(bool|s?byte|u?(short|int|long)|float|double|decimal|U?Int\d\d|Guid|Date(Time(Offset)?|Only)|TimeSpan)\??$/;
const APPENDS = /^Append(Line|Format)?$/;
const COLLECTION = /(List|Set|Dictionary|Collection)$/;
/** Inherited properties and the controls of a form, which are capitalised as constants are. */
const HOLDS_DATA =
  /^(Request|HttpContext|Context|User|Session|RouteData|ViewState|Model|Input|Console)\b|\.(Text|Value)$/;

/** `Data.List<int>` is named `List`. */
function plainName(node: Node | undefined): Node | undefined {
  if (node?.type === 'qualified_name' || node?.type === 'member_binding_expression') {
    return plainName(field(node, 'name'));
  }
  return node?.type === 'generic_name' ? operandsOf(node)[0] : node;
}

const afterEquals = (node: Node) => node.children.find(({ type }) => type === '=')?.nextNamedSibling;

/** Whoever can set a property replaces its first value. */
const fixedValueOf = (property: Node) =>
  /\b(set|init)\b/.test(field(property, 'accessors')?.text ?? '') ? undefined : field(property, 'value');

function readCall(call: Call, reader: Reader): Part[] | undefined {
  const { node, name, receiver, args } = call;
  const [first, ...rest] = args;
  if (doublesQuotes(call) || NUMBER_TYPE.test(receiver?.text ?? '')) return [CONSTANT];
  if (COLLECTION.test(name) && !receiver) return reader.all([first, field(node, 'initializer')]);
  if (/^(StringBuilder|new)$/.test(name)) return first?.type === 'integer_literal' ? [] : reader.read(first);
  if (name === 'Select') return first && is(first, 'closure') ? reader.read(field(first, 'body')) : undefined;
  if (name === 'Repeat') return reader.read(first);
  if (name === 'Join' && /^string$/i.test(receiver?.text ?? '')) {
    return rest.flatMap((items, at) => [...(at > 0 ? reader.read(first) : []), ...reader.join(items, first)]);
  }
  if (name === 'Format') return readFormat(args, reader);
  // A helper that only spells out a constant, such as a member of an enum.
  if (/^(Format|Get(Enum)?Name)/.test(name) && first && !rest.length) return reader.pieceOf(first);
  return APPENDS.test(name) ? reader.all([receiver, field(node, 'arguments')]) : undefined;
}

function readFormat(args: Node[], reader: Reader): Part[] | undefined {
  const [format, ...values] = args.slice(/^[\w.]*Culture|^null$/.test(args[0]?.text.slice(0, 60) ?? '') ? 1 : 0);
  return reader.format(format, 'braces', values);
}

/** What one call adds to a `StringBuilder`. */
function readAppended({ name, args }: Call, reader: Reader): Part[] | undefined {
  if (name === 'AppendFormat') return readFormat(args, reader);
  return [...reader.read(args.at(-1)), name === 'AppendLine' ? '\n' : ''];
}

/** Types and constants are capitalised, and so is nothing else that a file uses without declaring it. */
function isForeignConstant(node: Node, reader: Reader): boolean {
  let head = node;
  for (let member = asMember(head); member; member = asMember(head)) head = member.object;
  if (head.type === 'predefined_type') return true;
  const isCapitalised = head.type === 'identifier' && /^[A-Z]/.test(head.text);
  return isCapitalised && !HOLDS_DATA.test(node.text) && reader.bindingsOf(head).length === 0;
}

function bindingAt(name: Node): Binding | undefined {
  const appended = callsChainedOn(name).filter((call) => APPENDS.test(call.name));
  const values = appended.flatMap(({ node }) => field(node, 'arguments') ?? []);
  if (values.length > 0) return { name, kind: 'append', values };
  const owner = name.parent ?? undefined;
  // `new Order { Name = name }` sets no variable.
  if (owner?.type === 'assignment_expression' && owner.parent?.type === 'initializer_expression') {
    return field(owner, 'left')?.equals(name) ? { name, kind: 'parameter', values: [], scope: name } : undefined;
  }
  // ASP.NET fills the parameters of an action from the request.
  const method = owner?.type === 'parameter' && field(owner, 'name')?.equals(name) ? owner.parent?.parent : undefined;
  const route = operandsOf(method ?? undefined).find(
    ({ type, text }) => type === 'attribute_list' && /\b(Http[A-Z][a-z]+|Route|WebMethod)\b/.test(text),
  );
  if (!route || !method || owner?.text.includes('FromServices')) return undefined;
  return { name, kind: 'pick', values: [route], type: field(owner, 'type')?.text, scope: method };
}

export const syntax: Syntax = {
  kinds: {
    comment: 'comment',
    string: 'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression',
    text: 'string_literal_content string_content raw_string_content escape_sequence character_literal_content',
    filler: 'interpolation_start interpolation_quote interpolation_brace raw_string_start raw_string_end',
    scalar: 'integer_literal real_literal boolean_literal null_literal prefix_unary_expression typeof_expression',
    identifier: 'identifier implicit_parameter',
    wrapper: `parenthesized_expression cast_expression interpolation await_expression postfix_unary_expression argument
      array_creation_expression implicit_array_creation_expression arrow_expression_clause character_literal
      collection_element expression_element spread_element`,
    list: 'initializer_expression element_binding_expression collection_expression',
    pair: 'switch_expression_arm',
    element: 'element_access_expression',
    member: 'member_access_expression conditional_access_expression',
    call: 'invocation_expression object_creation_expression implicit_object_creation_expression',
    arguments: 'argument_list',
    argument: 'argument',
    binary: 'binary_expression',
    ternary: 'conditional_expression',
    branch: 'if_statement switch_section preproc_if',
    block: 'compilation_unit block declaration_list',
    function: 'method_declaration constructor_declaration local_function_statement',
    closure: 'lambda_expression anonymous_method_expression',
    class: 'class_declaration record_declaration struct_declaration',
    parameter: 'parameter',
    annotation: 'attribute_list',
    declaration: 'variable_declarator property_declaration declaration_expression declaration_pattern',
    declarations: 'field_declaration variable_declaration',
    assignment: 'assignment_expression',
    pattern: 'tuple_pattern',
    loop: 'foreach_statement',
  },
  roles: {
    invocation_expression: { function: (call) => plainName(field(call, 'function')) },
    object_creation_expression: { function: (call) => plainName(field(call, 'type')) },
    implicit_object_creation_expression: { function: (call) => call.firstChild, arguments: 0 },
    member_access_expression: { object: 'expression', property: (node) => plainName(field(node, 'name')) },
    conditional_access_expression: {
      object: 'condition',
      property: (node) => plainName(childOfType(node, 'member_binding_expression')),
    },
    argument: { value: -1 },
    array_creation_expression: { value: -1 },
    switch_expression_arm: { value: -1 },
    switch_statement: { subject: 'value' },
    preproc_if: { consequence: (node) => node },
    parameter: { value: afterEquals },
    variable_declarator: { value: afterEquals, type: (node) => field(node.parent, 'type') },
    property_declaration: { value: fixedValueOf },
  },
  symbols: {
    function: 'local_function_statement',
    method: 'method_declaration constructor_declaration',
    class: 'class_declaration record_declaration struct_declaration',
    type: 'interface_declaration enum_declaration delegate_declaration',
  },
  names: {
    harmless:
      /^(nameof|To(U?Int\d\d|Double|Decimal|Boolean|DateTime)|NewGuid|Count|GetTemp(Path|FileName)|GetTableName)$/,
    passing: /^(ToString|Trim(Start|End)?|To(Lower|Upper)(Invariant)?|Concat|Combine|To(List|Array)|Invariant)$/,
    picking: /^GetValueOrDefault$/,
    appending: /^Add(Range)?$/,
    walking: /^(Select|ForEach)$/,
    containing: /^Contains$/,
    formatting: /^(Format|Concat|AppendFormat)$/,
    library: /^(string|Path|FormattableString)$/,
    constant: /^(Count|Length|Ticks|Year|Month|Day|Total[A-Z][a-z]+s)$/,
    numericType: NUMBER_TYPE,
    textType: /^(System\.)?string\b|<string>/i,
    input:
      /\[(From(Query|Body|Route|Form|Header|Uri)|Http(Get|Post|Put|Patch|Delete)|Route|WebMethod)\b|\b[rR]eq(uest)?(\.(Query(String)?|Form|Params|Headers|Cookies|Body|InputStream|RouteValues)\b|\[)|\b(txt|[tT]ext[bB]ox)\w*\.Text\b|\bConsole\.ReadLine\(/,
    setting: /^Environment\.GetEnvironmentVariable\b|^_?([cC]onfig(uration)?|[sS]ettings|[oO]ptions)[.[]/,
  },
  setsIndirectly: true,
  callersOf(owner, modifiers) {
    const holder = owner.parent?.parent;
    const isSplit = operandsOf(holder ?? undefined).some(({ type, text }) => type === 'modifier' && text === 'partial');
    // What an interface declares is public, and so is `IJob.Run`.
    const isOpen =
      holder?.type === 'interface_declaration' ||
      modifiers.some((word) => /^(public|protected|internal)$|\.$/.test(word));
    return isSplit || isOpen ? undefined : 'file';
  },
  bindingAt,
  read(node, call, reader) {
    if (call) return readCall(call, reader);
    switch (node.type) {
      case 'argument_list': {
        const append = asCall(node.parent);
        return append && readAppended(append, reader);
      }
      case 'verbatim_string_literal':
        return [node.text.slice(2, -1).replaceAll('""', '"')];
      case 'cast_expression':
        return NUMBER_TYPE.test(field(node, 'type')?.text ?? '') ? [CONSTANT] : undefined;
      case 'interpolation':
        // Only numbers and dates take a format.
        return childOfType(node, 'interpolation_format_clause') ? [CONSTANT] : undefined;
      case 'switch_expression':
        return reader.all(operandsOf(node).slice(1));
      case 'assignment_expression':
        return reader.read(field(node, 'right'));
      case 'throw_expression':
        return [];
      default:
        return isForeignConstant(node, reader) ? [CONSTANT] : undefined;
    }
  },
  validation: (name) => `\\b(IsMatch|TryParse|IsDefined|Contains(Key)?|\\w{0,30}Valid\\w{0,30})\\(${name}\\s*[,)]`,
};
