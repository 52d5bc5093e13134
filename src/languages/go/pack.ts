import { asMember } from '../calls.js';
import { balanceBackticks, reopenBlockComment } from '../fragment.js';
import type { Language } from '../pack.js';
import { CONSTANT, type Syntax } from '../syntax.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';

const grammar = { name: 'go', wasm: 'tree-sitter-go/tree-sitter-go.wasm' };

const syntax: Syntax = {
  kinds: {
    comment: 'comment',
    string: 'interpreted_string_literal raw_string_literal',
    text: 'interpreted_string_literal_content raw_string_literal_content escape_sequence',
    scalar: 'int_literal float_literal rune_literal true false nil iota',
    identifier: 'identifier',
    wrapper: 'parenthesized_expression literal_element composite_literal',
    collection: 'literal_value',
    pair: 'keyed_element',
    element: 'index_expression',
    member: 'selector_expression',
    call: 'call_expression',
    arguments: 'argument_list',
    unary: 'unary_expression',
    binary: 'binary_expression',
    branch: 'if_statement',
    block: 'source_file block statement_list',
    function: 'function_declaration method_declaration',
    closure: 'func_literal',
    definition: 'function_declaration',
    parameter: 'parameter_declaration variadic_parameter_declaration',
    annotation: 'type_identifier',
    declaration: 'const_spec var_spec',
    declarations: 'const_declaration var_declaration var_spec_list',
    assignment: 'assignment_statement short_var_declaration',
    declaringAssignment: 'short_var_declaration',
    sequence: 'expression_list',
    loop: 'range_clause',
  },
  roles: {
    selector_expression: { object: 'operand', property: 'field' },
    composite_literal: { value: 'body' },
    expression_switch_statement: { subject: 'value' },
    expression_case: { subject: 'value' },
  },
  symbols: { function: 'function_declaration', method: 'method_declaration method_elem', type: 'type_spec type_alias' },
  names: {
    // `make` gives an empty list.
    harmless: /^(make|Itoa|Atoi|(Parse|Format)(Int|Uint|Float|Bool)|TempDir|MkdirTemp)$/,
    passing: /^(TrimSpace|Repeat|Join|Sprint)$/,
    appending: /^WriteString$/,
    printf: /^fmt\.Sprintf$/,
    library: /^(filepath|strings|fmt)$/,
    numericType: /^(bool|u?int\d*|float\d*|UUID)$/,
    input:
      /\.((Post)?FormValue|PostForm|URL\.Query|PathValue)\(|\b(r|req)\.(Body|URL)\b|\b(c|ctx)\.((Default)?Query|(Query|URL)?Params?|GetHeader)\(|\b(mux\.Vars|chi\.URLParam)\(/,
    setting: /^os\.Getenv\b/,
  },
  // Constants are written like `StatusActive`, and `user.Active` belongs to an imported package.
  read(node, _call, reader) {
    const name = asMember(node)?.object ?? node;
    if (name.type !== 'identifier') return undefined;
    const isForeign = name === node ? /^[A-Z]/.test(name.text) : reader.text.includes(`/${name.text}"\n`);
    return isForeign && reader.bindingsOf(name).length === 0 ? [CONSTANT] : undefined;
  },
};

export const go: Language = {
  name: 'go',
  files: [{ title: 'Go', grammar, path: /\.go$/i }],
  paths: {
    // Helper packages such as `httptest`.
    test: /(^|\/)(?!(la|con|pro|at|fas|grea|shor|speed|back)test)[a-z]+test\/[^/]+\.(go|key|pem)$/,
    manifest: /(^|\/)go\.mod$/,
  },
  syntax,
  lineComment: '//',
  longQuote: /`/g,
  mendFragment: (text) => balanceBackticks(reopenBlockComment(text)),
  dangers,
  examples,
};
