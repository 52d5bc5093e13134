import type { Node } from 'web-tree-sitter';
import { asCall } from '../calls.js';
import { anyOf } from '../matches.js';
import { closest, field, is, isString, operandsOf } from '../nodes.js';
import { outline } from '../strings.js';
import { type Call, CONSTANT, type Part, type Reader, type Syntax } from '../syntax.js';
import { bindingAt, declaredName, PRINTS_INTO } from './bindings.js';
import { numberedStyle, printfStyle } from './formats.js';

const NUMBER_TYPE =
  /^(std::)?((un)?signed|short|long|int|bool|float|double|s?size_t|(time|pid|uid|off)_t|[uqg]{0,2}int\d*(_t)?|sqlite3_int64|DWORD|\s)+$/;
/** Most projects have their own function that formats a string, named much as `sqlite3_mprintf` is. */
const FORMATS = /^(?!v?f?printf$|\w*(log|debug|err|warn|trace|scan))\w*(\w\wf(_s)?|format|fmt)$/i;

const nameOf = (node: Node) => declaredName(field(node, 'declarator'));
/** `struct point *p` declares no type. */
const nameWithBody = (node: Node) => field(node, 'body') && declaredName(field(node, 'name'));

/** `QString("%1 %2").arg(a).arg(b)` */
function readArguments(last: Call, reader: Reader): Part[] | undefined {
  const values: Node[] = [];
  let format: Node | undefined;
  for (let call: Call | undefined = last; call?.name === 'arg'; call = asCall(format)) {
    values.unshift(...call.args);
    format = call.receiver;
  }
  return reader.format(format, numberedStyle, values);
}

function readCall(call: Call, reader: Reader): Part[] | undefined {
  const { node, name, receiver, args } = call;
  if (name === 'arg') return readArguments(call, reader);
  if (/^(static|reinterpret|const)_cast$/.test(name)) {
    const type = field(field(node, 'function'), 'arguments')?.text.slice(1, -1) ?? '';
    return NUMBER_TYPE.test(type) ? [CONSTANT] : reader.all(args);
  }
  if (name === 'format' && !receiver) return reader.format(args[0], 'braces', args.slice(1));
  const writes = PRINTS_INTO.test(name) && !/::/.test(field(node, 'function')?.text.replace('std::', '') ?? '');
  if (!writes && !(FORMATS.test(name) && outline(reader.read(args[0]), '').includes('%'))) return undefined;
  // Sizes and contexts come before the format.
  const at = writes ? args.findIndex((each, index) => index > 0 && holdsFormat(each, reader)) : 0;
  return at < 0 ? undefined : reader.format(args[at], printfStyle, args.slice(at + 1));
}

const holdsFormat = (node: Node, reader: Reader) =>
  reader.read(node).some((part) => typeof part === 'string' && /[^\d\s]/.test(part));

export const syntax: Syntax = {
  kinds: {
    comment: 'comment',
    string: 'string_literal raw_string_literal',
    text: 'string_content raw_string_content escape_sequence character',
    filler: 'raw_string_delimiter',
    scalar: 'number_literal true false null sizeof_expression update_expression unary_expression',
    identifier: 'identifier',
    wrapper: 'parenthesized_expression cast_expression pointer_expression char_literal user_defined_literal',
    list: 'initializer_list',
    collection: 'concatenated_string',
    element: 'subscript_expression',
    member: 'field_expression',
    call: 'call_expression',
    arguments: 'argument_list',
    binary: 'binary_expression',
    ternary: 'conditional_expression',
    branch: 'if_statement case_statement preproc_if preproc_ifdef',
    block: 'translation_unit compound_statement declaration_list field_declaration_list',
    function: 'function_definition',
    closure: 'lambda_expression',
    parameter: 'parameter_declaration optional_parameter_declaration',
    declaration: 'init_declarator',
    declarations: 'declaration preproc_if preproc_ifdef namespace_definition declaration_list',
    assignment: 'assignment_expression',
  },
  roles: {
    call_expression: { function: (call) => declaredName(field(call, 'function')) },
    field_expression: { object: 'argument', property: (node) => declaredName(field(node, 'field')) },
    preproc_ifdef: { condition: 'name' },
    function_definition: { name: nameOf },
    init_declarator: { name: nameOf },
    type_definition: { name: nameOf },
    class_specifier: { name: nameWithBody },
    struct_specifier: { name: nameWithBody },
    union_specifier: { name: nameWithBody },
    enum_specifier: { name: nameWithBody },
  },
  symbols: {
    function: 'function_definition preproc_function_def',
    class: 'class_specifier struct_specifier',
    type: 'union_specifier enum_specifier type_definition alias_declaration',
    variable: 'preproc_def',
  },
  names: {
    harmless:
      /^(to_w?string|ato[ilf]|atoll|strto(u?ll?|d)|sto(i|u?ll?|d)|strlen|number|time|inet_nto[ap]|mk[sd]temp|\w*(MD5|SHA\d+)\w*)$/,
    passing:
      /^(c_str|data|w?string(_view)?|(g_|x)?strdup|move|StrCat|QString(Literal)?|QLatin1String|toStdString|toUtf8|constData|qPrintable|_T|TEXT)$/,
    appending: /^push_back$/,
    formatting: anyOf([FORMATS, /^(arg|QString(Literal)?|w?string|StrCat)$/], 'i'),
    constant: /^(k[A-Z]|[A-Z]{2,}_)\w*$|^endl$/,
    numericType: NUMBER_TYPE,
    // Qt joins numbers by way of a `QStringList`.
    textType: /char|string(?!List)|QByteArray/i,
    input:
      /^(recv(from)?|gets|scanf)\(|\bstdin\)|\bgetline\((std::)?cin\b|"(QUERY_STRING|HTTP_[A-Z_]+)"|\b(get_param_value|url_params)\b/,
    setting: /^(std::)?getenv\((?!"(QUERY_STRING|HTTP_))|^(config|conf|cfg|settings)(\.|->)/,
  },
  operators: { '<<': 'join', '||': 'number', '&&': 'number' },
  setsIndirectly: true,
  // In a class the word means something else, and an inline function is mostly a header's.
  callersOf: (owner, modifiers) =>
    modifiers.includes('static') &&
    !modifiers.includes('inline') &&
    !closest(owner, ({ type }) => type === 'field_declaration_list')
      ? 'file'
      : undefined,
  bindingAt,
  read(node, call, reader) {
    if (call) return readCall(call, reader);
    switch (node.type) {
      case 'cast_expression':
        return NUMBER_TYPE.test(field(node, 'type')?.text ?? '') ? [CONSTANT] : undefined;
      case 'qualified_identifier':
        return [CONSTANT];
      // Only a macro that stands for a string can be written beside one.
      case 'concatenated_string':
        return operandsOf(node).flatMap((piece) =>
          isString(piece) || is(piece, 'identifier')
            ? reader.read(piece).filter((part) => typeof part === 'string')
            : [],
        );
      case 'preproc_arg':
        return [/^L?"(.*)"/s.exec(node.text)?.[1] ?? CONSTANT];
      default:
        return undefined;
    }
  },
  validation: (name) =>
    `\\b(strspn|strpbrk|regex_match|regexec|\\w{0,30}([vV]alid|is_?[sS]afe)\\w{0,30})\\([^\\n]{0,80}\\b${name}\\s*[,)]`,
};
