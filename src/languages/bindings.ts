import type { Node } from 'web-tree-sitter';
import { callsChainedOn, callTaking } from './calls.js';
import type { Language } from './languages.js';
import { closest, contains, field, isBlock, isFunction, operandsOf } from './nodes.js';

/** A place where a name gets, or adds to, its value. */
export interface Binding {
  name: Node;
  /** `pick` takes one piece of `values`, as a loop or a destructuring does. */
  kind: 'assign' | 'append' | 'pick' | 'parameter' | 'import' | 'definition';
  values: Node[];
  /** Where the name is visible. Only a declaration has one. */
  scope?: Node;
  /** The declared type, as written. */
  type?: string;
  /** What an import brings in, as a dotted name. */
  imported?: string;
}

const PATTERN = /^(object|array|pair|rest|tuple|list|list_splat|dictionary_splat|(object_)?assignment)_pattern$/;
const TARGET_LIST = /^(pattern_list|expression_list)$/;
const PARAMETER = /^(formal_parameters|parameters|(lambda|inferred)_parameters)$|_parameter$|parameter_declaration$/;
const ASSIGNMENT = /^((augmented_)?assignment(_expression)?|assignment_statement|short_var_declaration)$/;
const DECLARATOR = /^(variable_declarator|const_spec|var_spec|resource)$/;
const LOOP = /^(for_in_statement|for_statement|for_in_clause|range_clause|enhanced_for_statement)$/;
const ELEMENT = /^(subscript|subscript_expression|index_expression|array_access)$/;
const APPEND = /^(push|append|add|extend|write|WriteString)$/;

function scopeAround(node: Node, wholeFunction: boolean): Node {
  const isScope = (ancestor: Node) =>
    isFunction(ancestor) || ancestor.type === 'class_definition' || (!wholeFunction && isBlock(ancestor));
  return closest(node, isScope) ?? node.tree.rootNode;
}

function moduleName(source: Node | undefined): string {
  return source?.text.replace(/^['"`](node:)?|['"`]$/g, '') ?? '';
}

/** What an `import` statement binds this name to. */
function importedAs(name: Node, owner: Node): string | undefined {
  if (!/import|^dotted_name$/.test(owner.type)) return undefined;
  const statement = closest(name, (ancestor) => /^import_(from_)?statement$/.test(ancestor.type));
  const source = field(statement, 'source') ?? field(statement, 'module_name');
  if (!statement || source?.equals(owner)) return undefined;
  if (owner.type === 'import_clause' || owner.type === 'namespace_import') return moduleName(source);
  const original = (field(owner, 'name') ?? name).text;
  return source ? `${moduleName(source)}.${original}` : original;
}

function isField(owner: Node, fieldName: string, child: Node): boolean {
  return owner.childrenForFieldName(fieldName).some((candidate) => candidate.equals(child));
}

/** In `a, b = 1, 2` each name has a value of its own; in `a, b = pair()` it has a piece of one. */
function assigned(
  name: Node,
  target: Node,
  targets: Node[],
  value: Node | undefined,
): Pick<Binding, 'kind' | 'values'> {
  if (!value) return { kind: 'assign', values: [] };
  const values = value.type === 'expression_list' ? operandsOf(value) : [value];
  const own = values.length === targets.length ? values[targets.findIndex((each) => each.equals(name))] : undefined;
  return own && !PATTERN.test(target.type) ? { kind: 'assign', values: [own] } : { kind: 'pick', values };
}

/** The list in `list.map((item) => …)`, given the callback and its first parameter. */
function listWalkedBy(callback: Node, parameter: Node): Node | undefined {
  const call = callTaking(callback);
  const first = operandsOf(field(callback, 'parameters'))[0] ?? parameter;
  return call && /^(map|flatMap|forEach)$/.test(call.name) && contains(first, parameter) ? call.receiver : undefined;
}

/** The value in `name[key] = value`. */
function storedIn(name: Node): Node | undefined {
  const element = name.parent;
  if (!element || !ELEMENT.test(element.type) || !element.firstNamedChild?.equals(name)) return undefined;
  const target = element.parent?.type === 'expression_list' ? element.parent : element;
  const owner = target.parent;
  const value = owner && ASSIGNMENT.test(owner.type) && isField(owner, 'left', target) && field(owner, 'right');
  return value ? (value.type === 'expression_list' ? operandsOf(value)[0] : value) : undefined;
}

/** What this occurrence of a name does to it. Undefined when it only reads it. */
export function bindingAt(name: Node, language: Language): Binding | undefined {
  const appended = callsChainedOn(name).filter((call) => APPEND.test(call.name));
  if (appended.length > 0) return { name, kind: 'append', values: appended.flatMap((call) => call.args) };

  const stored = storedIn(name);
  if (stored) return { name, kind: 'append', values: [stored] };

  const owner = closest(name, ({ type }) => !PATTERN.test(type) && !TARGET_LIST.test(type));
  const target = owner?.childWithDescendant(name);
  if (!owner || !target) return undefined;
  const isPython = language === 'python';

  const imported = importedAs(name, owner);
  if (imported) return { name, kind: 'import', values: [], imported, scope: name.tree.rootNode };

  const isParameter = PARAMETER.test(owner.type) && !isField(owner, 'value', target);
  if (isParameter || isField(owner, 'parameter', target) || isField(owner, 'parameters', target)) {
    const scope = scopeAround(name, true);
    const list = listWalkedBy(scope, name);
    return {
      name,
      kind: list ? 'pick' : 'parameter',
      values: list ? [list] : [],
      type: field(owner, 'type')?.text,
      scope,
    };
  }
  if (/^(function|class)_(declaration|definition)$/.test(owner.type) && isField(owner, 'name', target)) {
    return { name, kind: 'definition', values: [], scope: scopeAround(owner, true) };
  }
  if (owner.type === 'as_pattern_target') {
    const values = operandsOf(owner.parent ?? undefined).slice(0, 1);
    return { name, kind: 'pick', values, scope: scopeAround(name, true) };
  }
  if (LOOP.test(owner.type) && (isField(owner, 'left', target) || isField(owner, 'name', target))) {
    const source = field(owner, 'right') ?? field(owner, 'value');
    const type = field(owner, 'type')?.text;
    const scope = (owner.type === 'for_in_clause' && owner.parent) || scopeAround(owner, isPython);
    return { name, kind: 'pick', values: source ? [source] : [], type, scope };
  }
  if (DECLARATOR.test(owner.type) && isField(owner, 'name', target)) {
    const type = (field(owner, 'type') ?? field(owner.parent, 'type'))?.text;
    const scope = scopeAround(owner, owner.parent?.type === 'variable_declaration');
    return { name, ...assigned(name, target, owner.childrenForFieldName('name'), field(owner, 'value')), type, scope };
  }
  if (ASSIGNMENT.test(owner.type) && isField(owner, 'left', target)) {
    const targets = TARGET_LIST.test(target.type) ? operandsOf(target) : [target];
    const { kind, values } = assigned(name, target, targets, field(owner, 'right'));
    if ((field(owner, 'operator')?.text ?? '=') !== '=') return { name, kind: 'append', values };
    const declares = isPython || owner.type === 'short_var_declaration';
    return { name, kind, values, scope: declares ? scopeAround(owner, isPython) : undefined };
  }
  return undefined;
}
