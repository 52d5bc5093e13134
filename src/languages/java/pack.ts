import type { Node } from 'web-tree-sitter';
import { reopenBlockComment } from '../fragment.js';
import { field } from '../nodes.js';
import type { Language } from '../pack.js';
import type { Syntax } from '../syntax.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';

const grammar = { name: 'java', wasm: 'tree-sitter-java/tree-sitter-java.wasm' };

const withoutGenerics = (type: Node | undefined) => (type?.type === 'generic_type' ? type.firstNamedChild : type);

const syntax: Syntax = {
  kinds: {
    comment: 'line_comment block_comment',
    string: 'string_literal',
    text: 'string_fragment multiline_string_fragment escape_sequence',
    scalar: `decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal true false
      decimal_floating_point_literal hex_floating_point_literal character_literal null_literal dimensions_expr`,
    identifier: 'identifier',
    wrapper: 'parenthesized_expression cast_expression array_creation_expression',
    list: 'array_initializer',
    element: 'array_access',
    member: 'field_access',
    call: 'method_invocation object_creation_expression',
    arguments: 'argument_list',
    unary: 'unary_expression',
    binary: 'binary_expression',
    ternary: 'ternary_expression',
    branch: 'if_statement',
    block: 'program block class_body constructor_body',
    function: 'method_declaration constructor_declaration',
    closure: 'lambda_expression',
    definition: 'class_declaration',
    parameter: 'formal_parameter catch_formal_parameter inferred_parameters',
    annotation: 'modifiers type_identifier',
    declaration: 'variable_declarator resource',
    declarations: 'field_declaration constant_declaration',
    assignment: 'assignment_expression',
    loop: 'enhanced_for_statement',
  },
  roles: {
    field_access: { property: 'field' },
    method_invocation: { function: 'name' },
    object_creation_expression: { function: (node) => withoutGenerics(field(node, 'type')) },
    array_creation_expression: { value: (node) => field(node, 'value') ?? field(node, 'dimensions') },
    variable_declarator: { type: (node) => field(node.parent, 'type') },
    enhanced_for_statement: { left: 'name', right: 'value' },
  },
  symbols: {
    method: 'method_declaration',
    class: 'class_declaration record_declaration',
    type: 'interface_declaration enum_declaration annotation_type_declaration',
  },
  names: {
    harmless: /^ordinal$/,
    passing:
      /^(String(Builder|Buffer|Joiner)|((new)?Array|Linked|as|to)List|(Linked)?HashSet|TreeSet|ArrayDeque|of|stream|collect|joining)$/,
    appending: /^(addAll|addLast)$/,
    printf: /^String\.format$/,
    library: /^(Arrays|Collectors|List|Lists|Set|StringUtils)$/,
    numericType: /^(boolean|int|float|long|short|double|Integer|Long|Double|UUID)$/,
    input: /@(Request(Param|Body|Header)|PathVariable|(Query|Path|Form)Param)\b|\bMultipartFile\b/,
    setting: /^System\.get(env|Property)\b/,
  },
  callersOf: (_, modifiers) => (modifiers.includes('private') ? 'file' : undefined),
  read(_node, call, reader) {
    if (call?.name === 'formatted') return reader.format(call.receiver, 'percent', call.args);
    return call?.name === 'nCopies' ? reader.read(call.args[1]) : undefined;
  },
};

export const java: Language = {
  name: 'java',
  files: [{ title: 'Java', grammar, path: /\.java$/i }],
  paths: { test: /[a-z](Tests?|IT)\.java$/, manifest: /(^|\/)(pom\.xml|build\.gradle)$/ },
  syntax,
  lineComment: '//',
  longQuote: /"""/g,
  endsLineAtReturn: true,
  mendFragment: reopenBlockComment,
  dangers,
  examples,
};
