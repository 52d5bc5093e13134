import type { Node } from 'web-tree-sitter';
import { aliasOf, bind, type ImportBinding, type Module, type Use, WHOLE } from '../../modules/module.js';
import { useAt } from '../../modules/uses.js';
import { closest, field, lineOf, operandsOf } from '../../nodes.js';
import { bindingFor } from './definitions.js';
import { literalText, referenceTo } from './references.js';
import { namesInPattern } from './scopes.js';

const COMMON_JS_MENTION = /(?<![\w$.])(?:module\.)?exports(?![\w$])|\bmodule\[/g;
const EXPORTS_OBJECT = /^(module\.)?exports$/;

const nameOf = (node: Node | undefined) => literalText(node) ?? node?.text;

/** Fills in a module's `export` statements. Gives the uses that its re-exports are. */
export function readExports(root: Node, module: Module, isTyped: boolean): Use[] {
  const uses: Use[] = [];
  for (const statement of root.namedChildren.filter(({ type }) => type === 'export_statement')) {
    const specifier = literalText(field(statement, 'source'));
    const has = (type: string) => statement.children.find((child) => child.type === type);
    const line = lineOf(has('export') ?? statement);
    const declaration = field(statement, 'declaration');
    const declared = namesDeclaredBy(declaration);
    if (specifier !== undefined) uses.push(useAt(statement, { specifier, names: [] }));

    if (has('=')) {
      module.exports.set(WHOLE, bindingFor(operandsOf(statement)[0], line, isTyped));
      module.isOpen = module.isCommonJs = true;
    } else if (has('default')) {
      const value = declared[0] ?? field(statement, 'value') ?? declaration;
      bind(module.exports, 'default', bindingFor(value, line, isTyped));
    } else if (has('*') && specifier !== undefined) {
      module.stars.push({ specifier, line });
    } else {
      for (const name of declared) bind(module.exports, name.text, aliasOf({ names: [name.text] }, lineOf(name)));
    }

    const namespace = nameOf(operandsOf(has('namespace_export'))[0]);
    if (namespace) module.exports.set(namespace, aliasOf({ specifier, names: [] }, line));
    for (const item of operandsOf(has('export_clause'))) {
      const name = nameOf(field(item, 'name')) ?? '';
      const reference = { specifier, names: [name] };
      bind(module.exports, nameOf(field(item, 'alias')) ?? name, aliasOf(reference, lineOf(item)));
      if (specifier !== undefined) uses.push(useAt(item, reference));
    }
  }
  return uses;
}

function namesDeclaredBy(declaration: Node | undefined): Node[] {
  const inner = declaration?.type === 'ambient_declaration' ? operandsOf(declaration)[0] : declaration;
  if (!inner) return [];
  if (/^(lexical|variable)_declaration$/.test(inner.type)) {
    return operandsOf(inner).flatMap((declarator) => namesInPattern(field(declarator, 'name')).map(({ name }) => name));
  }
  const name = inner.type === 'import_alias' ? operandsOf(inner)[0] : field(inner, 'name');
  if (name?.type === 'nested_identifier') return name.descendantsOfType('identifier').slice(0, 1);
  return name ? [name] : [];
}

/** Fills in what a module assigns to `module.exports`. Any other use of that object leaves the module open. */
export function readCommonJsExports(root: Node, text: string, module: Module): void {
  const mentions = [...text.matchAll(COMMON_JS_MENTION)];
  if (mentions.length === 0) return;
  const understood = new Set<number>();
  const assignments = root.descendantsOfType('assignment_expression');
  const objects = new Set(['exports', 'module.exports']);

  for (const assignment of assignments) {
    if (field(assignment, 'left')?.text !== 'module.exports') continue;
    let value = field(assignment, 'right');
    if (value?.type === 'assignment_expression' && field(value, 'left')?.text === 'exports') {
      understood.add(value.startIndex);
      value = field(value, 'right');
    }
    understood.add(assignment.startIndex);
    // In `const api = module.exports = {}`, anything may be added through the other name.
    const outer = closest(assignment, ({ type }) => type !== 'parenthesized_expression');
    const holder = field(outer, 'name') ?? field(outer, 'left');
    if (holder && holder.text !== 'exports') module.isOpen = true;
    if (value?.type === 'identifier') objects.add(value.text);
    if (value) readWholeExport(value, root, module);
  }
  for (const assignment of assignments) {
    const target = field(assignment, 'left');
    const object = field(target, 'object')?.text ?? '';
    const name = field(target, 'property')?.text;
    if (target?.text === 'exports' && field(assignment, 'right')?.text.startsWith('module.exports')) {
      understood.add(assignment.startIndex);
    }
    if (!name || !objects.has(object)) continue;
    bind(module.exports, name, bindingFor(field(assignment, 'right'), lineOf(assignment), false));
    module.isCommonJs ||= EXPORTS_OBJECT.test(object);
  }
  module.isOpen ||= mentions.some(({ index, 0: { length } }) => {
    const isNamedMember = text[index + length] === '.';
    const isCode = root.descendantForIndex(index)?.type === 'identifier';
    return isCode && !isNamedMember && !understood.has(index);
  });
}

function readWholeExport(value: Node, root: Node, module: Module): void {
  module.isCommonJs = true;
  const line = lineOf(value);
  const reference = referenceTo(value);
  if (reference?.specifier !== undefined && reference.names.length === 0) {
    module.stars.push({ specifier: reference.specifier, line });
  }
  const object = objectLiteral(value, root);
  if (!object) {
    bind(module.exports, WHOLE, bindingFor(value, line, false));
    // A function has no members but those that are assigned to it. Any other value may have more.
    const whole: ImportBinding | undefined = module.locals.get(value.text) ?? module.exports.get(WHOLE);
    const isFunction = whole?.kind === 'definition' && whole.callable !== undefined;
    module.isOpen ||= module.stars.length === 0 && !(isFunction && !isHandedOn(value, root));
    return;
  }
  module.isOpen ||= isHandedOn(value, root);
  for (const property of operandsOf(object)) readProperty(property, module);
}

/** The literal in `module.exports = {…}`, also when it is frozen or held in a top-level variable. */
function objectLiteral(value: Node, root: Node): Node | undefined {
  const declarators = value.type === 'identifier' ? root.namedChildren.flatMap(operandsOf) : [];
  const declarator = declarators.find(
    (node) => node.type === 'variable_declarator' && field(node, 'name')?.text === value.text,
  );
  const held = field(declarator, 'value') ?? value;
  const object = field(held, 'function')?.text === 'Object.freeze' ? operandsOf(field(held, 'arguments'))[0] : held;
  return object?.type === 'object' ? object : undefined;
}

/** Whether a variable is an argument or has computed members, either of which may add to it. */
function isHandedOn(value: Node, root: Node): boolean {
  if (value.type !== 'identifier') return false;
  const isIt = (node: Node | undefined) => node?.type === 'identifier' && node.text === value.text;
  return root.descendantsOfType(['arguments', 'subscript_expression']).some((node) => isIt(operandsOf(node)[0]));
}

function readProperty(property: Node, module: Module): void {
  const line = lineOf(property);
  if (property.type === 'spread_element') {
    const source = referenceTo(operandsOf(property)[0]);
    const local = source?.names.length === 1 ? module.locals.get(source.names.join()) : undefined;
    const { specifier, names = [] } = (local?.kind === 'alias' ? local : source) ?? {};
    if (specifier !== undefined && names.length === 0) module.stars.push({ specifier, line });
    else module.isOpen = true;
    return;
  }
  const key = field(property, 'key') ?? field(property, 'name') ?? property;
  if (key.type === 'computed_property_name') module.isOpen = true;
  else bind(module.exports, nameOf(key) ?? '', bindingFor(field(property, 'value') ?? property, line, false));
}
