import type { Node } from 'web-tree-sitter';
import { asCall, asMember, callsChainedOn } from '../calls.js';
import { childOfType, closest, descendantsOf, field, operandsOf } from '../nodes.js';
import { doublesQuotes } from '../patterns.js';
import { type Binding, type Call, CONSTANT, type Part, type Reader, type Syntax } from '../syntax.js';

const NUMBER = 'Boolean|U?(Byte|Short|Int|Long)|Float|Double|BigDecimal|UUID|Uuid|Instant|LocalDate(Time)?';
/** A number, or a collection of numbers. */
const NUMBER_TYPE = new RegExp(`^((${NUMBER})(Array)?|\\w+<(${NUMBER})>)\\??$`);
const LISTS = /^(array|(mutable|array)?[lL]ist|(mutable|hash)?[sS]et)Of(NotNull)?$/;

const afterEquals = (node: Node | null) => node?.children.find(({ type }) => type === '=')?.nextNamedSibling;
const lambdaOf = (call: Node) => childOfType(childOfType(call, 'annotated_lambda'), 'lambda_literal');

/** `f(a) { … }` is a call of `f(a)` in the grammar. */
function withoutLambda(call: Node): Node {
  const [callee] = operandsOf(call);
  return callee?.type === 'call_expression' && !childOfType(call, 'value_arguments') ? callee : call;
}

/** What a lambda such as that of `forEach` or `let` is given. */
function subjectOf(lambda: Node | null | undefined): Node | undefined {
  const call = asCall(lambda?.parent?.parent);
  return /^(forEach|map|flatMap|joinToString|let|also)$/.test(call?.name ?? '') ? call?.receiver : undefined;
}

const readAppended = (call: Call | undefined, reader: Reader): Part[] => [
  ...reader.all(call?.args ?? []),
  call?.name === 'append' ? '' : '\n',
];

/** What the calls of `append` in a lambda add to the builder that it runs on. */
function appendedIn(lambda: Node, reader: Reader): Part[] {
  return descendantsOf(lambda, 'call')
    .flatMap((node) => asCall(node) ?? [])
    .filter(({ name }) => /^(append(Line)?|add)$/.test(name))
    .sort((a, b) => a.nameNode.startIndex - b.nameNode.startIndex)
    .flatMap((call) => readAppended(call, reader));
}

function readCall(call: Call, reader: Reader): Part[] | undefined {
  const { node, name, receiver, args } = call;
  const lambda = lambdaOf(node);
  if (doublesQuotes(call)) return [CONSTANT];
  if (/^(error|TODO)$/.test(name)) return [];
  if (name === 'StringBuilder' && args[0]?.type === 'number_literal') return [];
  if (name === 'format' && receiver) {
    const [format, ...values] =
      receiver.text === 'String' ? args.filter(({ text }) => !/^Locale\b/.test(text)) : [receiver, ...args];
    return reader.format(format, 'percent', values);
  }
  if (name === 'nCopies') return reader.read(args[1]);
  if (!lambda)
    return name === 'joinToString' ? reader.join(receiver, args[0] ?? call.keywords.get('separator')) : undefined;
  if (/^(build(String|List)|apply)$/.test(name)) return [...reader.read(receiver), ...appendedIn(lambda, reader)];
  const givesResult = /^(joinToString|map(Indexed|NotNull)?|let|run|lazy|List|Array)$/.test(name);
  return givesResult ? reader.read(operandsOf(lambda).at(-1)) : undefined;
}

function readName(node: Node, reader: Reader): Part[] | undefined {
  let head = node;
  for (let member = asMember(head); member; member = asMember(head)) head = member.object;
  if (
    head.type !== 'identifier' ||
    !/^([A-Z]|(it|true|false|null)$)/.test(head.text) ||
    reader.bindingsOf(head).length > 0
  ) {
    return undefined;
  }
  // What is capitalised is a type, an object or a constant.
  if (head.text !== 'it') return [CONSTANT];
  const subject = subjectOf(closest(node, ({ type }) => type === 'lambda_literal'));
  return reader.pieceOf(subject) ?? (subject && [{ node, origin: subject }]);
}

function bindingAt(name: Node): Binding | undefined {
  const appended = callsChainedOn(name).filter((call) => /^append(Line)?$/.test(call.name));
  const values = appended.flatMap(({ node }) => childOfType(node, 'value_arguments') ?? []);
  if (values.length > 0) return { name, kind: 'append', values };
  const owner = name.parent;
  if (!owner?.firstNamedChild?.equals(name)) return undefined;
  const type = operandsOf(owner)[1]?.text;
  const holder = owner.parent;
  // A parameter's annotations stand beside it.
  if (owner.type === 'parameter' && owner.previousNamedSibling?.text.startsWith('@')) {
    return { name, kind: 'pick', values: [owner.previousNamedSibling], type, scope: holder?.parent ?? undefined };
  }
  if (owner.type !== 'variable_declaration' || !holder) return undefined;
  if (holder.type === 'for_statement') {
    return { name, kind: 'pick', values: operandsOf(holder).slice(1, 2), type, scope: holder };
  }
  if (holder.type !== 'lambda_parameters') return undefined;
  const subject = subjectOf(holder.parent);
  const scope = holder.parent ?? undefined;
  return { name, kind: subject ? 'pick' : 'parameter', values: subject ? [subject] : [], type, scope };
}

export const syntax: Syntax = {
  kinds: {
    comment: 'line_comment block_comment',
    string: 'string_literal multiline_string_literal',
    text: 'string_content escape_sequence',
    filler: 'when_subject',
    scalar: 'number_literal float_literal',
    identifier: 'identifier',
    wrapper: 'parenthesized_expression interpolation as_expression spread_expression block property_delegate',
    collection: 'when_expression',
    pair: 'when_entry',
    element: 'index_expression',
    member: 'navigation_expression',
    call: 'call_expression',
    arguments: 'value_arguments',
    argument: 'value_argument',
    binary: 'binary_expression',
    ternary: 'if_expression',
    branch: 'if_expression when_entry',
    block: 'source_file block class_body enum_class_body lambda_literal',
    function: 'function_declaration secondary_constructor',
    class: 'class_declaration object_declaration',
    parameter: 'parameter class_parameter',
    declaration: 'variable_declaration',
    declarations: 'property_declaration',
    assignment: 'assignment',
  },
  roles: {
    call_expression: {
      function: (call) => operandsOf(withoutLambda(call))[0],
      arguments: (call) => childOfType(withoutLambda(call), 'value_arguments'),
    },
    navigation_expression: { object: 0, property: -1 },
    value_argument: { name: (node) => (afterEquals(node) ? node.firstNamedChild : undefined), value: -1 },
    block: { value: -1 },
    when_entry: { value: -1 },
    when_expression: { subject: (node) => childOfType(node, 'when_subject') },
    if_expression: { consequence: 1, alternative: 2 },
    parameter: { type: 1 },
    class_parameter: { type: (node) => childOfType(node, 'identifier')?.nextNamedSibling, value: afterEquals },
    variable_declaration: {
      name: 0,
      type: 1,
      value: ({ parent }) => afterEquals(parent) ?? childOfType(parent, 'property_delegate'),
    },
    class_declaration: { body: (node) => childOfType(node, 'class_body') },
    object_declaration: { body: (node) => childOfType(node, 'class_body') },
    type_alias: { name: 'type' },
  },
  symbols: { function: 'function_declaration', class: 'class_declaration object_declaration', type: 'type_alias' },
  names: {
    harmless: /^(to(Int|Long|Double|Float|Boolean)(OrNull)?|get(Int|Long)(Extra)?|currentTimeMillis|toEpochMilli)$/,
    passing: new RegExp(
      `${LISTS.source}|^(String(Builder|Buffer)|trim(Indent|Margin|End)|(low|upp)ercase|orEmpty|plus|appendLine|to(List|TypedArray)|removeSuffix|dropLast|(mutableM|m)apOf)$`,
    ),
    listing: LISTS,
    appending: /^addAll$/,
    formatting: /^(trimIndent|trimMargin)$/,
    constant: /^(size|ordinal|tableName|simpleName)$/,
    numericType: NUMBER_TYPE,
    textType: /\b(String|CharSequence)\b/,
    input:
      /@(Request(Param|Body|Header)|PathVariable|(Query|Path|Form)Param)\b|\bcall\.(parameters|receive\w*|request)\b|\.(queryParam|pathParam|formParam|getStringExtra|getQueryParameter)\(|\bintent\??\.(data|extras)\b|\.text\.toString\(\)|\bfindViewById\b|\bbinding\.\w+\.text\b|\bread(ln|Line)\(\)$(?<!\.\w+\(\))/,
    setting: /^System\.get(env|Property)\b/,
  },
  operators: { '?:': 'either', '||': 'number', '&&': 'number' },
  setsIndirectly: true,
  callersOf: (_, modifiers) => (modifiers.includes('private') ? 'file' : undefined),
  bindingAt,
  read(node, call, reader) {
    if (call) return readCall(call, reader);
    switch (node.type) {
      // What one call adds to a builder.
      case 'value_arguments':
        return readAppended(asCall(node.parent), reader);
      case 'character_literal':
        return [node.text.slice(1, -1).replace('\\', '')];
      case 'multiline_string_literal':
        return reader
          .all(operandsOf(node))
          .map((part) => (typeof part === 'string' ? part.replace(/^\s*\|(?!\|)/gm, ' ') : part));
      case 'unary_expression':
        return node.text.endsWith('!!') ? reader.read(field(node, 'argument')) : [CONSTANT];
      case 'infix_expression':
        return operandsOf(node)[1]?.text === 'to' ? reader.read(operandsOf(node)[2]) : undefined;
      case 'return_expression':
      case 'throw_expression':
        return [];
      default:
        return readName(node, reader);
    }
  },
  membership: (condition) => (condition.children[1]?.text === 'in' ? operandsOf(condition) : undefined),
  validation: (name) =>
    `\\b(if|require|check) ?\\([^\\n]{0,120}(\\b${name}( !?in |\\.(matches|all)\\b)|(matches|contains)\\(${name}\\))`,
};
