import type { Node, Tree } from 'web-tree-sitter';
import type { Kind, Locator, Role, Syntax } from './syntax.js';

/** Finding a parent walks down from the root, so an unbounded climb through deep nesting would be quadratic. */
const MAX_CLIMB = 100;

export const wordsIn = (list = ''): string[] => list.split(/\s+/).filter(Boolean);

/** A pack's syntax, with its kinds ready for looking up. */
export class Dialect {
  readonly #types: Map<string, Set<string>>;

  constructor(readonly syntax: Syntax) {
    this.#types = new Map(Object.entries(syntax.kinds).map(([kind, types]) => [kind, new Set(wordsIn(types))]));
  }

  has(kind: Kind, type: string): boolean {
    return this.#types.get(kind)?.has(type) ?? false;
  }

  /** From now on, the tree's nodes are read in this dialect. */
  adopt(tree: Tree): Node {
    return Object.assign(tree, { dialect: this }).rootNode;
  }
}

/** Every tree comes from the parser, which has it adopted. */
const dialectOf = (node: Node) => (node.tree as Tree & { dialect: Dialect }).dialect;

export const syntaxOf = (node: Node): Syntax => dialectOf(node).syntax;

export function is(node: Node | null | undefined, ...kinds: Kind[]): boolean {
  if (!node) return false;
  const { type } = node;
  // A keyword may have the same type as the node that it starts.
  return kinds.some((kind) => dialectOf(node).has(kind, type)) && node.isNamed;
}

export const isComment = (node: Node): boolean => is(node, 'comment');
export const isString = (node: Node): boolean => is(node, 'string');
export const isBlock = (node: Node): boolean => is(node, 'block');
export const isFunction = (node: Node): boolean => is(node, 'function', 'closure');

/** Whether a leaf is part of the program, as opposed to a comment or the text of a literal. */
export const isCode = (leaf: Node): boolean => !is(leaf, 'text', 'comment', 'string');

/** In the order of the text, the node itself included. */
export function descendantsOf(node: Node, ...kinds: Kind[]): Node[] {
  const types = kinds.flatMap((kind) => wordsIn(syntaxOf(node).kinds[kind]));
  return node.descendantsOfType(types).filter((each) => each.isNamed);
}

/** Nearest first. */
export function* ancestorsOf(node: Node): Generator<Node> {
  let ancestor = node.parent;
  for (let steps = 0; ancestor && steps < MAX_CLIMB; steps++) {
    yield ancestor;
    ancestor = ancestor.parent;
  }
}

export function closest(node: Node, matches: (ancestor: Node) => boolean): Node | undefined {
  for (const ancestor of ancestorsOf(node)) if (matches(ancestor)) return ancestor;
  return undefined;
}

/** The string that a leaf is part of. Some grammars give a string no children. */
export const stringAt = (leaf: Node): Node | undefined => (isString(leaf) ? leaf : closest(leaf, isString));

/** The nearest ancestor of one of these kinds, or else the whole file. */
export function enclosing(node: Node, ...kinds: Kind[]): Node {
  return closest(node, (ancestor) => is(ancestor, ...kinds)) ?? node.tree.rootNode;
}

/** The statement or declaration that a node is part of. */
export function statementOf(node: Node): Node {
  let statement = node;
  for (const ancestor of ancestorsOf(node)) {
    if (isBlock(ancestor)) break;
    statement = ancestor;
  }
  return statement;
}

/** By the grammar's own name for it, which only a pack knows. */
export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function childOfType(node: Node | null | undefined, type: string): Node | undefined {
  return node?.namedChildren.find((child) => child.type === type);
}

const locatorOf = (node: Node, role: Role): Locator => syntaxOf(node).roles[node.type]?.[role] ?? role;

export function childOf(node: Node | null | undefined, role: Role): Node | undefined {
  if (!node) return undefined;
  const locator = locatorOf(node, role);
  if (typeof locator === 'function') return locator(node) ?? undefined;
  return typeof locator === 'number' ? operandsOf(node).at(locator) : field(node, locator);
}

/** For a role that several children can have, as the names of `var a, b int` do. */
export function childrenOf(node: Node, role: Role): Node[] {
  const locator = locatorOf(node, role);
  if (typeof locator === 'string') return node.childrenForFieldName(locator);
  const child = childOf(node, role);
  return child ? [child] : [];
}

/** The named children that say something. */
export function operandsOf(node: Node | undefined): Node[] {
  return node?.namedChildren.filter((child) => !is(child, 'comment', 'filler')) ?? [];
}

/** What a wrapper stands for. */
export const wrappedBy = (wrapper: Node): Node | undefined => childOf(wrapper, 'value') ?? operandsOf(wrapper)[0];

export function contains(outer: Node, inner: Node): boolean {
  return outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

/** Counted from 1. */
export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

export function enclosingFunctionName(node: Node): string {
  return childOf(enclosing(node, 'function'), 'name')?.text ?? '';
}
