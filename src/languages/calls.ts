import type { Node } from 'web-tree-sitter';
import { ancestorsOf, childOf, is, isString, operandsOf } from './nodes.js';
import type { Call } from './syntax.js';

/** From a name to its call: through a member, a namespace, type arguments or parentheses. */
const MAX_CALLEE_DEPTH = 4;

/** Splits `a.b` into its object and its name. */
export function asMember(node: Node | undefined): { object: Node; name: Node } | undefined {
  if (!is(node, 'member')) return undefined;
  const [object, name] = [childOf(node, 'object'), childOf(node, 'property')];
  return object && name && { object, name };
}

/** A key or a keyword, without the quotes or the colon around it. */
export const keyText = (key: Node | undefined): string => key?.text.replace(/^[:'"]|['"]$/g, '') ?? '';

/** A tagged template is not a call: its tag receives the text and the values apart. */
export function asCall(node: Node | null | undefined): Call | undefined {
  if (!node || !is(node, 'call')) return undefined;
  const [callee, list] = [childOf(node, 'function'), childOf(node, 'arguments')];
  if (!callee || (list && isString(list))) return undefined;

  const args: Node[] = [];
  const keywords = new Map<string, Node>();
  for (const argument of !list || is(list, 'arguments') ? operandsOf(list) : [list]) {
    const value = is(argument, 'argument') ? childOf(argument, 'value') : undefined;
    const keyword = value && childOf(argument, 'name');
    if (keyword) keywords.set(keyText(keyword), value);
    else args.push(value ?? argument);
  }
  const member = asMember(callee);
  const nameNode = member?.name ?? callee;
  return { node, name: nameNode.text, nameNode, receiver: member?.object ?? childOf(node, 'object'), args, keywords };
}

/** The call of the function or method that this leaf names. */
export function callNamedBy(leaf: Node): Call | undefined {
  let depth = 0;
  for (const ancestor of ancestorsOf(leaf)) {
    const call = asCall(ancestor);
    if (call || ++depth === MAX_CALLEE_DEPTH) return call?.nameNode.equals(leaf) ? call : undefined;
  }
  return undefined;
}

/** The call that takes this node as an argument. */
export function callTaking(argument: Node): Call | undefined {
  const list = (is(argument.parent, 'argument') ? argument.parent : argument)?.parent;
  return is(list, 'arguments') ? asCall(list?.parent) : undefined;
}

/** The calls that follow on a node, in order: both appends of `text.append(a).append(b)`. */
export function callsChainedOn(node: Node, limit = 100): Call[] {
  const calls: Call[] = [];
  for (let receiver = node; calls.length < limit; ) {
    const parent = receiver.parent ?? undefined;
    const call = asCall(asMember(parent) ? parent?.parent : parent);
    if (!call?.receiver?.equals(receiver)) break;
    calls.push(call);
    receiver = call.node;
  }
  return calls;
}

/** The call as written up to its arguments, without layout: `this.db.query`. */
export function calleeText(call: Call): string {
  return call.receiver ? `${call.receiver.text.replace(/\s+/g, '')}.${call.name}` : call.name;
}

/** The value of a key in a map that is written out here. */
export function entryOf(map: Node, key: RegExp): Node | undefined {
  const entry = operandsOf(map).find((pair) => is(pair, 'pair') && key.test(keyText(childOf(pair, 'key'))));
  return childOf(entry, 'value');
}
