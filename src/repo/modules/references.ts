import type { Node } from 'web-tree-sitter';
import { field, lineOf, operandsOf } from '../../languages/nodes.js';
import { type Arguments, INSTANCE, type Reference, type Use } from './module.js';
import type { Scopes } from './scopes.js';

const MAX_STEPS = 10;
const NAME = /^(identifier|type_identifier|shorthand_property_identifier|this|super)$/;
const WRAPPER = /^(parenthesized_expression|await_expression|non_null_expression|type|type_annotation|generic_type)$/;
/** The fields of the object and of the member's name. */
const MEMBER_FIELDS: Readonly<Record<string, [string, string]>> = {
  member_expression: ['object', 'property'],
  nested_type_identifier: ['module', 'name'],
  attribute: ['object', 'attribute'],
};
/** A name whose class is tested. What it is declared as may not be what a call on it meets. */
const NARROWED = /(?<=\bisinstance\()\w+|\b\w{1,100}(?= instanceof )/g;
const CALLS = ['call_expression', 'new_expression', 'call'];

/** The text of a string literal in which nothing is interpolated. */
export function literalText(node: Node | undefined): string | undefined {
  if (node?.type !== 'string' && node?.type !== 'template_string') return undefined;
  const parts = node.namedChildren.filter(({ type }) => type !== 'string_start' && type !== 'string_end');
  return parts.every(({ type }) => /^string_(fragment|content)$/.test(type))
    ? parts.map(({ text }) => text).join('')
    : undefined;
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
    } else if (type === 'new_expression' || type === 'call') {
      names.unshift(INSTANCE);
      node = calleeOf(node);
    } else node = WRAPPER.test(type) ? operandsOf(node)[0] : undefined;
  }
  return undefined;
}

function calleeOf(call: Node): Node | undefined {
  return field(call, 'function') ?? field(call, 'constructor');
}

function argumentsOf(call: Node): Arguments | undefined {
  const list = field(call, 'arguments');
  if (list?.type === 'template_string') return undefined;
  if (list?.type === 'generator_expression') return { positional: 1, keywords: [], hasSpread: false };
  const values = operandsOf(list).filter(({ type }) => type !== 'line_continuation');
  const keywords = values.filter(({ type }) => type === 'keyword_argument');
  const spreads = values.filter(({ type }) => /^(spread_element|list_splat|dictionary_splat)$/.test(type));
  return {
    positional: values.length - keywords.length - spreads.length,
    keywords: keywords.map((keyword) => field(keyword, 'name')?.text ?? ''),
    hasSpread: spreads.length > 0,
  };
}

export function useAt(node: Node, reference: Reference | undefined): Use {
  return { line: lineOf(node), endLine: node.endPosition.row + 1, reference };
}

/** Every call, and every member access that starts from an import. */
export function usesIn(root: Node, text: string, scopes: Scopes): { node: Node; use: Use }[] {
  const narrowed = new Set(text.match(NARROWED));
  return root.descendantsOfType([...CALLS, ...Object.keys(MEMBER_FIELDS)]).flatMap((node) => {
    const isCall = CALLS.includes(node.type);
    const subject = isCall ? calleeOf(node) : node;
    // Python's `super()` only finds the base class; it runs no constructor.
    if (node.type === 'call' && subject?.text === 'super') return [];
    const reference = scopes.expand(referenceTo(subject), node.startIndex);
    if (!isCall && reference?.specifier === undefined) return [];
    const name = field(subject, MEMBER_FIELDS[subject?.type ?? '']?.[1] ?? 'property');
    const receiver = narrowed.size > 0 ? field(field(node, 'function'), 'object') : undefined;
    const guard = receiver?.type === 'identifier' && narrowed.has(receiver.text) ? 'doubtful' : undefined;
    const use: Use = {
      ...useAt(node, reference),
      member: name?.text,
      call: isCall ? argumentsOf(node) : undefined,
      guard,
    };
    // In a chain of calls, each is on the line of its own name.
    return [{ node, use: name ? { ...use, line: lineOf(name) } : use }];
  });
}
