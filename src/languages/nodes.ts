import type { Node } from 'web-tree-sitter';

/** Finding a parent walks down from the root, so an unbounded climb through deep nesting would be quadratic. */
const MAX_CLIMB = 100;

const TEXT = /^(jsx_text|regex_pattern|html_comment)$|string_(fragment|content|literal_content)$|comment$/;
const STRING = /^(string|template_string|string_literal|interpreted_string_literal|raw_string_literal)$/;
const FUNCTION = /^(arrow_function|func_literal|lambda|lambda_expression|(generator_)?function(_expression)?)$/;
const NAMED_FUNCTION = /^((generator_)?function|method|constructor)_(declaration|definition)$/;
const BLOCK = /^(statement_block|block|statement_list|class_body|constructor_body|program|module|source_file)$/;

export const isComment = (node: Node): boolean => node.type.endsWith('comment');
export const isString = (node: Node): boolean => node.isNamed && STRING.test(node.type);
export const isBlock = (node: Node): boolean => node.isNamed && BLOCK.test(node.type);

export function isFunction(node: Node): boolean {
  return node.isNamed && (FUNCTION.test(node.type) || NAMED_FUNCTION.test(node.type));
}

/** Whether a leaf is part of the program, as opposed to a comment or the text of a literal. */
export function isCode(leaf: Node): boolean {
  return !TEXT.test(leaf.type) && !isString(leaf) && leaf.type !== 'escape_sequence';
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

/** The statement or declaration that a node is part of. */
export function statementOf(node: Node): Node {
  let statement = node;
  for (const ancestor of ancestorsOf(node)) {
    if (isBlock(ancestor)) break;
    statement = ancestor;
  }
  return statement;
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

/** The named children, without comments. */
export function operandsOf(node: Node | undefined): Node[] {
  return node?.namedChildren.filter((child) => !isComment(child)) ?? [];
}

export function contains(outer: Node, inner: Node): boolean {
  return outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

/** Counted from 1. */
export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

export function enclosingFunctionName(node: Node): string {
  const named = closest(node, (ancestor) => NAMED_FUNCTION.test(ancestor.type));
  return field(named, 'name')?.text ?? '';
}
