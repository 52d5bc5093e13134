import type { Node } from 'web-tree-sitter';
import { wideScopeOf } from '../bindings.js';
import { isNamed } from '../known-names.js';
import { closest, descendantsOf, field, operandsOf } from '../nodes.js';
import { type Binding, CONSTANT, type Syntax } from '../syntax.js';

function importOf(name: Node): Binding | undefined {
  const owner = name.parent;
  if (!owner || !/import|^dotted_name$/.test(owner.type)) return undefined;
  const statement = closest(name, ({ type }) => /^import_(from_)?statement$/.test(type));
  const source = field(statement, 'module_name');
  if (!statement || source?.equals(owner)) return undefined;
  const original = (field(owner, 'name') ?? name).text;
  const imported = source ? `${source.text}.${original}` : original;
  return { name, kind: 'import', values: [], imported, scope: name.tree.rootNode };
}

export const syntax: Syntax = {
  kinds: {
    comment: 'comment',
    string: 'string',
    text: 'string_content escape_sequence',
    filler: 'string_start string_end',
    scalar: 'integer float true false none',
    identifier: 'identifier',
    wrapper: 'parenthesized_expression await interpolation generator_expression list_comprehension',
    list: 'list tuple',
    collection: 'set dictionary concatenated_string',
    pair: 'pair',
    element: 'subscript',
    member: 'attribute',
    call: 'call',
    arguments: 'argument_list',
    argument: 'keyword_argument',
    binary: 'binary_operator boolean_operator',
    comparison: 'comparison_operator',
    ternary: 'conditional_expression',
    branch: 'if_statement',
    block: 'module block',
    function: 'function_definition',
    closure: 'lambda',
    class: 'class_definition',
    definition: 'function_definition class_definition',
    parameter: 'parameters lambda_parameters default_parameter typed_parameter typed_default_parameter',
    annotation: 'type',
    statement: 'expression_statement',
    assignment: 'assignment augmented_assignment',
    declaringAssignment: 'assignment',
    sequence: 'pattern_list expression_list',
    pattern: 'tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern',
    loop: 'for_statement for_in_clause as_pattern_target',
    comprehension: 'list_comprehension set_comprehension dictionary_comprehension generator_expression',
  },
  roles: {
    attribute: { property: 'attribute' },
    conditional_expression: { consequence: 0, condition: 1, alternative: 2 },
    as_pattern_target: { left: 0, right: (target) => target.parent?.firstNamedChild },
  },
  symbols: { function: 'function_definition', class: 'class_definition' },
  names: {
    harmless: /^(isoformat|gettempdir|mk[ds]temp|TemporaryDirectory|NamedTemporaryFile)$/,
    passing: /^(list|abspath|realpath|normpath|basename|gettext_lazy|lazystr)$/,
    library: /^(os\.path|pathlib|textwrap)$/,
    constant: /^__(file|name)__$/,
    input: /\bUploadFile\b/,
    setting: /^os\.(environ|getenv)\b/,
  },
  operators: { '*': 'repeat', '/': 'path', '%': 'format', '|': 'unknown', '&': 'unknown' },
  scopeOf: (owner) => (owner.type === 'for_in_clause' && owner.parent) || wideScopeOf(owner),
  bindingAt: importOf,
  read(node, call, reader) {
    if (!call) return /[df]$/.test(field(node, 'format_specifier')?.text ?? '') ? [CONSTANT] : undefined;
    const { name, receiver, args, keywords } = call;
    if (receiver?.text === 'shlex') return [{ node, origin: node }];
    if (name === 'format') return reader.format(receiver, 'braces', args, keywords);
    return name === 'join' && receiver && !isNamed('library', receiver) ? reader.join(args[0], receiver) : undefined;
  },
  docstringsIn: (root) => descendantsOf(root, 'statement').filter(({ firstChild }) => firstChild?.type === 'string'),
  membership: (test) => (test.type === 'comparison_operator' && test.child(1)?.type === 'in' ? operandsOf(test) : []),
};
