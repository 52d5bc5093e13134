import type { Node } from 'web-tree-sitter';
import { aliasOf, extended, INSTANCE, opaque, type Reference } from '../../modules/module.js';
import { collectNodes, type Scope, Scopes, spanOf } from '../../modules/scopes.js';
import { field, lineOf, operandsOf } from '../../nodes.js';
import { baseOf, bindingFor, bindScript, CLASSES, SIGNATURES, typedBinding } from './definitions.js';
import { literalText, referenceTo } from './references.js';

const DECLARED_FUNCTIONS = ['function_declaration', 'generator_function_declaration', 'function_signature'];
const FUNCTIONS = [
  ...new Set([...DECLARED_FUNCTIONS, ...SIGNATURES]),
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
];
const BLOCKS = ['statement_block', 'class_body', 'switch_body', 'for_statement', 'for_in_statement', 'catch_clause'];
const TYPES = ['interface_declaration', 'type_alias_declaration', 'internal_module', 'module'];
const VARIABLES = ['lexical_declaration', 'variable_declaration'];
const DECLARING = [
  FUNCTIONS,
  BLOCKS,
  CLASSES,
  TYPES,
  VARIABLES,
  'enum_declaration',
  'import_statement',
  'assignment_expression',
].flat();

/** A name that an import brings in, or that is destructured from a module. */
interface Imported {
  node: Node;
  reference: Reference;
  isDestructured?: boolean;
}

/** The names in a destructuring pattern, each with the property that it takes if that is a direct one. */
export function namesInPattern(pattern: Node | undefined): { name: Node; property?: string }[] {
  const names = [];
  const pending: { node: Node | undefined; property?: string; isRoot?: boolean }[] = [{ node: pattern, isRoot: true }];
  for (let item = pending.pop(); item; item = pending.pop()) {
    const { node, property, isRoot } = item;
    if (!node) continue;
    if (/^(identifier|shorthand_property_identifier_pattern)$/.test(node.type)) names.push({ name: node, property });
    if (/assignment_pattern$/.test(node.type)) pending.push({ node: field(node, 'left') });
    if (node.type === 'pair_pattern') pending.push({ node: field(node, 'value'), property });
    if (!/^(object|array|rest)_pattern$/.test(node.type)) continue;
    for (const child of operandsOf(node)) {
      const key = child.type === 'pair_pattern' ? field(child, 'key') : child;
      const isDirect = isRoot && node.type === 'object_pattern' && /property_identifier/.test(key?.type ?? '');
      pending.push({ node: child, property: isDirect ? key?.text : undefined });
    }
  }
  return names;
}

/** Declares every name of a JavaScript or TypeScript file. */
export class ScriptScopes extends Scopes {
  readonly imported: Imported[] = [];
  readonly #isTyped: boolean;

  constructor(root: Node, isTyped: boolean) {
    const nodes = collectNodes(root, DECLARING);
    const functions = nodes(...FUNCTIONS);
    const blocks = nodes(...BLOCKS);
    super([
      ...functions.map((node) => ({
        kind: 'function' as const,
        start: parametersOf(node).startIndex,
        end: node.endIndex,
      })),
      ...blocks.map((node) => ({ kind: 'block' as const, ...spanOf(node) })),
    ]);
    this.#isTyped = isTyped;
    const methods = new Set<number>();
    for (const node of nodes(...CLASSES).filter(({ isNamed }) => isNamed)) {
      this.#declareClass(node);
      for (const member of operandsOf(field(node, 'body'))) methods.add(member.id);
    }
    for (const node of functions) this.#declareFunction(node, methods.has(node.id));
    for (const node of blocks) {
      const pattern = field(node, 'parameter') ?? (field(node, 'kind') && field(node, 'left'));
      this.#declareOpaque(pattern, this.at(node.startIndex));
    }
    for (const node of nodes(...TYPES, 'enum_declaration')) {
      const name = field(node, 'name');
      const first = name?.type === 'nested_identifier' ? name.descendantsOfType('identifier')[0] : name;
      if (first) this.declare(first, { ...opaque(lineOf(node)), isType: TYPES.includes(node.type) });
    }
    for (const node of nodes('import_statement')) this.#declareImport(node);
    for (const node of nodes(...VARIABLES)) this.#declareVariables(node);
    for (const node of nodes('assignment_expression')) this.#forgetValue(field(node, 'left'));
  }

  #declareOpaque(pattern: Node | undefined, scope: Scope): void {
    for (const { name } of namesInPattern(pattern)) this.declare(name, opaque(lineOf(name)), scope);
  }

  /** Only what the top level defines can be reached from elsewhere, so nothing else is examined. */
  #declareDefinition(node: Node): void {
    const name = field(node, 'name');
    if (!name) return;
    const scope = this.at(name.startIndex);
    const line = lineOf(name);
    bindScript(scope.names, name.text, scope === this.top ? bindingFor(node, line, this.#isTyped) : opaque(line));
  }

  #declareClass(node: Node): void {
    const isDeclaration = node.type !== 'class';
    if (isDeclaration) this.#declareDefinition(node);
    const line = lineOf(node);
    const { names } = this.at(field(node, 'body')?.startIndex ?? node.startIndex);
    const own = isDeclaration ? referenceTo(field(node, 'name')) : undefined;
    names.set('this', aliasOf(extended(own, INSTANCE), line));
    names.set('super', aliasOf(referenceTo(baseOf(node)), line));
  }

  #declareFunction(node: Node, isClassMethod: boolean): void {
    const list = parametersOf(node);
    const scope = this.at(list.startIndex, ({ kind }) => kind === 'function');
    if (DECLARED_FUNCTIONS.includes(node.type)) this.#declareDefinition(node);
    else this.#declareOpaque(field(node, 'name'), scope);
    if (!isClassMethod && node.type !== 'arrow_function') scope.names.set('this', opaque(lineOf(node)));
    for (const parameter of list.type === 'formal_parameters' ? operandsOf(list) : [list]) {
      const pattern = field(parameter, 'pattern') ?? parameter;
      const hasType = pattern.type === 'identifier' && field(parameter, 'type');
      if (hasType) this.declare(pattern, typedBinding(parameter, true), scope);
      else this.#declareOpaque(pattern, scope);
    }
  }

  #declareImport(statement: Node): void {
    const specifier = importedSpecifier(statement);
    if (specifier === undefined) return;
    const kinds = ['import_clause', 'namespace_import', 'import_require_clause', 'import_specifier'];
    for (const node of statement.descendantsOfType(kinds)) {
      const name = field(node, 'name');
      const local = field(node, 'alias') ?? name ?? operandsOf(node).find(({ type }) => type === 'identifier');
      if (!local) continue;
      const exported = node.type === 'import_clause' ? 'default' : (literalText(name) ?? name?.text);
      const reference = { specifier, names: exported ? [exported] : [] };
      this.declare(local, aliasOf(reference, lineOf(local)));
      this.imported.push({ node: local, reference });
    }
  }

  #declareVariables(statement: Node): void {
    const isHoisted = statement.type === 'variable_declaration';
    const scope = this.at(statement.startIndex, ({ kind }) => !isHoisted || kind === 'function');
    for (const declarator of operandsOf(statement)) {
      const pattern = field(declarator, 'name');
      const source = referenceTo(field(declarator, 'value'));
      if (pattern?.type === 'identifier') {
        const isExamined = scope === this.top || source || field(declarator, 'type');
        this.declare(pattern, isExamined ? typedBinding(declarator, this.#isTyped) : opaque(lineOf(pattern)), scope);
        continue;
      }
      for (const { name, property } of namesInPattern(pattern)) {
        const reference = property === undefined ? undefined : extended(source, property);
        this.declare(name, aliasOf(reference, lineOf(name)), scope);
        if (reference) this.imported.push({ node: name, reference, isDestructured: true });
      }
    }
  }

  #forgetValue(target: Node | undefined): void {
    if (target?.type !== 'identifier') return;
    const scope = this.declaring(target.text, this.at(target.startIndex));
    if (scope) this.declare(target, opaque(lineOf(target)), scope);
  }
}

function parametersOf(node: Node): Node {
  return field(node, 'parameters') ?? field(node, 'parameter') ?? node;
}

export function importedSpecifier(statement: Node): string | undefined {
  return literalText(field(statement, 'source') ?? field(operandsOf(statement)[0], 'source'));
}
