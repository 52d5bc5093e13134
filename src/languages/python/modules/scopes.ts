import type { Node } from 'web-tree-sitter';
import { aliasOf, extended, INSTANCE, opaque, type Reference } from '../../modules/module.js';
import { collectNodes, Scopes, spanOf } from '../../modules/scopes.js';
import type { Depth } from '../../modules/system.js';
import { field, lineOf, operandsOf } from '../../nodes.js';
import { classDefinition, decoratorNames, functionDefinition, parameterName } from './definitions.js';
import { referenceTo } from './references.js';

const COMPREHENSIONS = ['list_comprehension', 'set_comprehension', 'dictionary_comprehension', 'generator_expression'];
const TARGET_LIST = /^(pattern_list|tuple_pattern|list_pattern|list_splat_pattern|tuple|list|type|generic_type)$/;
/** The field that holds the names which each kind of node binds. */
const TARGET_FIELDS: Readonly<Record<string, string>> = {
  for_statement: 'left',
  for_in_clause: 'left',
  named_expression: 'name',
  type_alias_statement: 'left',
};

const DECLARING = [
  ...COMPREHENSIONS,
  ...Object.keys(TARGET_FIELDS),
  ...['function_definition', 'lambda', 'class_definition', 'decorated_definition', 'assignment'],
  ...['import_statement', 'import_from_statement', 'as_pattern_target', 'global_statement'],
];

/** What a function declares is its own, unless it says `global`. */
function outsideFunctions(nodes: Node[]): Node[] {
  let functionEnd = 0;
  return nodes.filter((node) => {
    const { type } = node;
    if (node.startIndex < functionEnd) return type === 'global_statement';
    if (type === 'function_definition') functionEnd = node.endIndex;
    return true;
  });
}

function targetsIn(pattern: Node | undefined): Node[] {
  const names: Node[] = [];
  const pending = [pattern];
  while (pending.length > 0) {
    const node = pending.pop();
    if (node?.type === 'identifier') names.push(node);
    else if (node && TARGET_LIST.test(node.type)) pending.push(...operandsOf(node));
  }
  return names;
}

const isNamed = (node: Node) => node.isNamed;
const dotted = (node: Node | undefined) => node?.text.replace(/[\s\\]/g, '') ?? '';

/** Declares every name of a Python file. */
export class PythonScopes extends Scopes {
  readonly imported: { node: Node; reference: Reference }[] = [];
  readonly stars: { specifier: string; line: number }[] = [];
  readonly #decorators = new Map<number, string[]>();

  constructor(root: Node, depth: Depth) {
    const nodes = collectNodes(root, DECLARING, depth === 'uses' ? undefined : outsideFunctions);
    const functions = nodes('function_definition', 'lambda').filter(isNamed);
    const classes = nodes('class_definition');
    super([
      ...functions.map((node) => ({ kind: 'function' as const, start: parametersStart(node), end: node.endIndex })),
      ...classes.map((node) => ({ kind: 'class' as const, start: bodyStart(node), end: node.endIndex })),
      ...nodes(...COMPREHENSIONS).map((node) => ({ kind: 'block' as const, ...spanOf(node) })),
    ]);
    for (const node of nodes('decorated_definition')) {
      this.#decorators.set(field(node, 'definition')?.id ?? 0, decoratorNames(node));
    }
    const classAt = new Map(classes.map((node) => [bodyStart(node), node]));
    for (const node of functions) {
      const outer = this.at(node.startIndex);
      this.#declareFunction(node, outer.kind === 'class' ? classAt.get(outer.start) : undefined, depth);
    }
    for (const node of nodes('import_statement', 'import_from_statement')) this.#declareImport(node);
    for (const node of nodes('assignment')) this.#declareAssignment(node);
    for (const node of nodes(...Object.keys(TARGET_FIELDS), 'as_pattern_target')) {
      const targetField = TARGET_FIELDS[node.type];
      const names = targetsIn(targetField ? field(node, targetField) : operandsOf(node)[0]);
      for (const name of names) this.declare(name, opaque(lineOf(name)));
    }
    for (const name of nodes('global_statement').flatMap(operandsOf)) {
      this.declare(name, opaque(lineOf(name)), this.top);
    }
    for (const node of classes) {
      const name = field(node, 'name');
      const members = this.at(bodyStart(node), ({ kind }) => kind === 'class').names;
      if (name) this.declare(name, classDefinition(node, this.#decorators.get(node.id) ?? [], members));
    }
  }

  #declareFunction(node: Node, owner: Node | undefined, depth: Depth): void {
    const decorators = this.#decorators.get(node.id) ?? [];
    const name = field(node, 'name');
    if (name) this.declare(name, functionDefinition(node, decorators, owner !== undefined));
    if (depth === 'declarations') return;
    const scope = this.at(parametersStart(node), ({ kind }) => kind === 'function');
    const line = lineOf(node);
    const bases = operandsOf(field(owner, 'superclasses'));
    if (owner) scope.names.set('super', aliasOf(bases.length === 1 ? referenceTo(bases[0]) : undefined, line));

    const hasSelf = owner && !decorators.includes('staticmethod') && !decorators.includes('classmethod');
    for (const [index, parameter] of operandsOf(field(node, 'parameters')).entries()) {
      const local = parameterName(parameter);
      const isSelf = hasSelf && index === 0 && local?.text === 'self';
      const type = isSelf
        ? field(owner, 'name')
        : parameter.text.startsWith('*')
          ? undefined
          : field(parameter, 'type');
      if (local) this.declare(local, aliasOf(extended(referenceTo(type), INSTANCE), line), scope);
    }
  }

  #declareImport(statement: Node): void {
    const from = field(statement, 'module_name');
    if (from) this.imported.push({ node: from, reference: { specifier: dotted(from), names: [] } });
    if (operandsOf(statement).some(({ type }) => type === 'wildcard_import')) {
      this.stars.push({ specifier: dotted(from), line: lineOf(statement) });
    }
    for (const item of statement.childrenForFieldName('name')) {
      const alias = field(item, 'alias');
      const name = dotted(field(item, 'name') ?? item);
      const reference = from ? { specifier: dotted(from), names: [name] } : { specifier: name, names: [] };
      const local = alias ?? operandsOf(item)[0];
      // `import a.b` loads `a.b` and binds `a`.
      const bound = from || alias ? reference : { specifier: local?.text, names: [] };
      if (local) this.declare(local, aliasOf(bound, lineOf(item)));
      this.imported.push({ node: item, reference });
    }
  }

  #declareAssignment(assignment: Node): void {
    const target = field(assignment, 'left');
    const value = target?.type === 'identifier' ? referenceTo(field(assignment, 'right')) : undefined;
    for (const name of targetsIn(target)) {
      // In a class, `name = function` makes a method, whose first parameter is then filled.
      const isMember = this.at(name.startIndex).kind === 'class';
      this.declare(name, aliasOf(isMember ? undefined : value, lineOf(name)));
    }
  }
}

function parametersStart(node: Node): number {
  return (field(node, 'parameters') ?? field(node, 'body') ?? node).startIndex;
}

/** The colon, since a body can start at the same place as a scope inside it. */
function bodyStart(node: Node): number {
  return (node.children.find(({ type }) => type === ':') ?? node).startIndex;
}
