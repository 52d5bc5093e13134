import type { Node } from 'web-tree-sitter';
import { type Arguments, INSTANCE, type Reference, type Use } from '../../modules/module.js';
import type { Scopes } from '../../modules/scopes.js';
import { MAX_STEPS, useOf } from '../../modules/uses.js';
import { closest, field, operandsOf } from '../../nodes.js';

const WRAPPER = /^(parenthesized_expression|type|generic_type)$/;
const NARROWED = /(?<=\bisinstance\()\w+/g;

/** The text of a string literal in which nothing is interpolated. */
export function literalText(node: Node | undefined): string | undefined {
  if (node?.type !== 'string') return undefined;
  const parts = node.namedChildren.slice(1, -1);
  return parts.every(({ type }) => type === 'string_content') ? parts.map(({ text }) => text).join('') : undefined;
}

/** `a.b.c` or `A().b` as a reference, before any alias is followed. */
export function referenceTo(expression: Node | undefined): Reference | undefined {
  const names: string[] = [];
  for (let node = expression, steps = 0; node && steps < MAX_STEPS; steps++) {
    const { type } = node;
    if (type === 'identifier') return { names: [node.text, ...names] };
    if (type === 'attribute') {
      names.unshift(field(node, 'attribute')?.text ?? '');
      node = field(node, 'object');
    } else if (type === 'call') {
      names.unshift(INSTANCE);
      node = field(node, 'function');
    } else node = WRAPPER.test(type) ? operandsOf(node)[0] : undefined;
  }
  return undefined;
}

function argumentsOf(call: Node): Arguments {
  const list = field(call, 'arguments');
  if (list?.type === 'generator_expression') return { positional: 1, keywords: [], hasSpread: false };
  const values = operandsOf(list).filter(({ type }) => type !== 'line_continuation');
  const keywords = values.filter(({ type }) => type === 'keyword_argument');
  const spreads = values.filter(({ type }) => type === 'list_splat' || type === 'dictionary_splat');
  return {
    positional: values.length - keywords.length - spreads.length,
    keywords: keywords.map((keyword) => field(keyword, 'name')?.text ?? ''),
    hasSpread: spreads.length > 0,
  };
}

/** Every call and every attribute. */
export function usesIn(root: Node, text: string, scopes: Scopes): { node: Node; use: Use }[] {
  const narrowed = new Set(text.match(NARROWED));
  return root.descendantsOfType(['call', 'attribute']).flatMap((node) => {
    const isCall = node.type === 'call';
    const subject = isCall ? field(node, 'function') : node;
    const reference = referenceTo(subject);
    const [first, second] = reference?.names ?? [];
    // `super()` only finds the base class; it runs no constructor.
    if (isCall && first === 'super' && !second) return [];
    const isNarrowed = reference?.names.length === 2 && narrowed.has(first ?? '');
    const call = isCall ? argumentsOf(node) : undefined;
    const use = useOf({ node, reference, member: field(subject, 'attribute'), call, isNarrowed }, scopes);
    return [{ node, use: first === 'super' ? throughSuper(use, node, subject) : use }];
  });
}

/** `super(Other, self)` starts from another class than the one around it, so nothing is known of what it finds. */
function throughSuper(use: Use, node: Node, subject: Node | undefined): Use {
  const around = closest(node, ({ type }) => type === 'class_definition');
  const superOf = field(around, 'name')?.text;
  const [start] = operandsOf(field(field(subject, 'object'), 'arguments'));
  return { ...use, superOf, reference: start && start.text !== superOf ? undefined : use.reference };
}
