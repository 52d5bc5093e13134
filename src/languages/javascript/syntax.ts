import type { Node } from 'web-tree-sitter';
import { wideScopeOf } from '../bindings.js';
import { asMember } from '../calls.js';
import { closest, field } from '../nodes.js';
import { type Binding, CONSTANT, type Syntax } from '../syntax.js';

const moduleName = (source: Node | undefined) => source?.text.replace(/^['"`](node:)?|['"`]$/g, '') ?? '';

function importOf(name: Node): Binding | undefined {
  const owner = name.parent;
  if (!owner?.type.includes('import')) return undefined;
  const statement = closest(name, ({ type }) => type === 'import_statement');
  if (!statement) return undefined;
  const source = moduleName(field(statement, 'source') ?? field(owner, 'source'));
  const imported = owner.type === 'import_specifier' ? `${source}.${field(owner, 'name')?.text}` : source;
  return { name, kind: 'import', values: [], imported, scope: name.tree.rootNode };
}

/** `(0, eval)(code)` calls `eval`. */
function calleeOf(call: Node): Node | null | undefined {
  const callee = field(call, 'function');
  const inner = callee?.type === 'parenthesized_expression' ? callee.firstNamedChild : undefined;
  return inner?.type === 'sequence_expression' ? inner.lastNamedChild : (inner ?? callee);
}

export const syntax: Syntax = {
  kinds: {
    comment: 'comment html_comment',
    string: 'string template_string',
    text: 'string_fragment escape_sequence html_character_reference jsx_text regex_pattern',
    scalar: 'number true false null undefined meta_property',
    identifier: 'identifier shorthand_property_identifier shorthand_property_identifier_pattern',
    wrapper: `parenthesized_expression as_expression satisfies_expression non_null_expression await_expression
      jsx_expression template_substitution`,
    list: 'array',
    collection: 'object',
    pair: 'pair',
    element: 'subscript_expression',
    member: 'member_expression',
    call: 'call_expression new_expression',
    arguments: 'arguments',
    unary: 'unary_expression',
    binary: 'binary_expression',
    ternary: 'ternary_expression',
    branch: 'if_statement switch_case',
    block: 'program statement_block class_body',
    function: 'function_declaration generator_function_declaration method_definition',
    closure: 'arrow_function function_expression generator_function',
    definition: 'function_declaration class_declaration',
    parameter: 'formal_parameters required_parameter optional_parameter',
    annotation: 'decorator',
    declaration: 'variable_declarator',
    declarations: 'export_statement ambient_declaration lexical_declaration variable_declaration',
    statement: 'expression_statement',
    assignment: 'assignment_expression augmented_assignment_expression',
    pattern: 'object_pattern array_pattern pair_pattern rest_pattern assignment_pattern object_assignment_pattern',
    loop: 'for_in_statement',
  },
  roles: {
    call_expression: { function: calleeOf },
    new_expression: { function: 'constructor' },
    assignment_expression: { name: (node) => field(field(node, 'left'), 'property') },
    field_definition: { name: 'property' },
    switch_statement: { subject: 'value' },
    switch_case: { subject: 'value' },
  },
  symbols: {
    function: 'function_declaration generator_function_declaration function_signature',
    method: 'method_definition method_signature abstract_method_signature',
    class: 'class_declaration abstract_class_declaration',
    type: 'interface_declaration type_alias_declaration enum_declaration',
    field: 'public_field_definition field_definition',
  },
  names: {
    harmless: /^(Number|toFixed|toISOString|tmpdir|mkdtemp(Sync)?)$/,
    passing: /^(Array|URL|normalize|basename|relative)$/,
    printf: /^util\.format$/,
    library: /^require$/,
    constant: /^__(dir|file)name$/,
    input: /@(Query|Param|Body)\(|\blocation\.(hash|search|href)/,
    setting: /^process\.env\b/,
  },
  scopeOf: (owner) => (owner.parent?.type === 'variable_declaration' ? wideScopeOf(owner) : undefined),
  // A property of a Svelte component.
  isSetOutside: ({ parent }) =>
    parent?.parent?.parent?.type === 'export_statement' && parent.parent.firstChild?.text === 'let',
  callersOf: (owner, modifiers) =>
    modifiers.includes('private') || field(owner, 'name')?.text.startsWith('#') ? 'file' : undefined,
  bindingAt: importOf,
  aliasOf({ name, args: [argument] }) {
    if (argument && name === 'require') return moduleName(argument);
    return name === 'promisify' ? argument : undefined;
  },
  read(node, call, reader) {
    if (call) return /^(fileURLToPath|pathToFileURL)$/.test(call.name) ? reader.read(call.args[0]) : undefined;
    // `Status.Active` is a member of an enum.
    const member = asMember(node);
    return member && /^[A-Z]\w*\.[A-Z]\w*$/.test(node.text) ? [CONSTANT] : undefined;
  },
};
