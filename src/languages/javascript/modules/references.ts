import type { Node } from 'web-tree-sitter';
import { type Arguments, INSTANCE, type Reference, type Use } from '../../modules/module.js';
import type { Scopes } from '../../modules/scopes.js';
import { MAX_STEPS, useOf } from '../../modules/uses.js';
import { field, operandsOf } from '../../nodes.js';

const NAME = /^(identifier|type_identifier|shorthand_property_identifier|this|super)$/;
const WRAPPER = /^(parenthesized_expression|await_expression|non_null_expression|type_annotation|generic_type)$/;
/** The fields of the object and of the member's name. */
const MEMBER_FIELDS: Readonly<Record<string, [string, string]>> = {
  member_expression: ['object', 'property'],
  nested_type_identifier: ['module', 'name'],
};
const NARROWED = /\b\w{1,100}(?= instanceof )/g;
const CALLS = ['call_expression', 'new_expression'];

/** The text of a string literal in which nothing is interpolated. */
export function literalText(node: Node | undefined): string | undefined {
  if (node?.type !== 'string' && node?.type !== 'template_string') return undefined;
  const parts = node.namedChildren;
  return parts.every(({ type }) => type === 'string_fragment') ? parts.map(({ text }) => text).join('') : undefined;
}

/** The specifier of `require('x')` or `import('x')`. */
export function loadedSpecifier(call: Node): string | undefined {
  const callee = field(call, 'function');
  const loads = callee?.type === 'import' || (callee?.type === 'identifier' && callee.text === 'require');
  return loads ? literalText(operandsOf(field(call, 'arguments'))[0]) : undefined;
}

/** `a.b.c`, `require('a').b` or `new A().b` as a reference, before any alias is followed. */
export function referenceTo(expression: Node | undefined): Reference | undefined {
  const names: string[] = [];
  let isAwaited = false;
  for (let node = expression, steps = 0; node && steps < MAX_STEPS; steps++) {
    const { type } = node;
    const member = MEMBER_FIELDS[type];
    if (NAME.test(type)) return { names: [node.text, ...names] };
    if (type === 'call_expression') {
      const specifier = loadedSpecifier(node);
      const isPromise = field(node, 'function')?.type === 'import' && !isAwaited;
      return specifier === undefined || isPromise ? undefined : { specifier, names };
    }
    isAwaited = type === 'await_expression';
    if (member) {
      names.unshift(field(node, member[1])?.text ?? '');
      node = field(node, member[0]);
    } else if (type === 'new_expression') {
      names.unshift(INSTANCE);
      node = field(node, 'constructor');
    } else node = WRAPPER.test(type) ? operandsOf(node)[0] : undefined;
  }
  return undefined;
}

function argumentsOf(call: Node): Arguments | undefined {
  const list = field(call, 'arguments');
  if (list?.type === 'template_string') return undefined;
  const values = operandsOf(list);
  const positional = values.filter(({ type }) => type !== 'spread_element').length;
  return { positional, keywords: [], hasSpread: positional < values.length };
}

/** Every call, and every member access that starts from an import. */
export function usesIn(root: Node, text: string, scopes: Scopes): { node: Node; use: Use }[] {
  const narrowed = new Set(text.match(NARROWED));
  return root.descendantsOfType([...CALLS, ...Object.keys(MEMBER_FIELDS)]).flatMap((node) => {
    const isCall = CALLS.includes(node.type);
    const subject = isCall ? (field(node, 'function') ?? field(node, 'constructor')) : node;
    const reference = referenceTo(subject);
    if (!isCall && scopes.expand(reference, node.startIndex)?.specifier === undefined) return [];
    const member = field(subject, MEMBER_FIELDS[subject?.type ?? '']?.[1] ?? 'property');
    const isNarrowed = narrowed.size > 0 && narrowed.has(field(field(node, 'function'), 'object')?.text ?? '');
    const call = isCall ? argumentsOf(node) : undefined;
    return [{ node, use: useOf({ node, reference, member, call, isNarrowed }, scopes) }];
  });
}
