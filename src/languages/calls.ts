import type { Node } from 'web-tree-sitter';
import { field, operandsOf } from './nodes.js';

/** A call or an instantiation, in any of the languages. */
export interface Call {
  node: Node;
  /** The last name before the arguments: `query` in `this.db.query()`. */
  name: string;
  receiver?: Node;
  /** The positional arguments. */
  args: Node[];
  /** Python's keyword arguments. */
  keywords: Map<string, Node>;
}

const CALL = /^(call|call_expression|new_expression|method_invocation|object_creation_expression)$/;
const MEMBER = /^(member_expression|attribute|selector_expression|field_access)$/;

/** Splits `a.b` into its object and its name. */
export function asMember(node: Node | undefined): { object: Node; name: Node } | undefined {
  if (!node || !MEMBER.test(node.type)) return undefined;
  const object = field(node, 'object') ?? field(node, 'operand');
  const name = field(node, 'property') ?? field(node, 'attribute') ?? field(node, 'field');
  return object && name && { object, name };
}

function calleeOf(node: Node): Node | undefined {
  return field(node, 'function') ?? field(node, 'constructor') ?? field(node, 'name') ?? field(node, 'type');
}

/** A tagged template is not a call: its tag receives the text and the values apart. */
export function asCall(node: Node | null | undefined): Call | undefined {
  if (!node || !CALL.test(node.type)) return undefined;
  const [callee, list] = [calleeOf(node), field(node, 'arguments')];
  if (!callee || !list || list.type === 'template_string') return undefined;

  const args: Node[] = [];
  const keywords = new Map<string, Node>();
  for (const argument of list.type === 'generator_expression' ? [list] : operandsOf(list)) {
    const value = argument.type === 'keyword_argument' ? field(argument, 'value') : undefined;
    if (value) keywords.set(field(argument, 'name')?.text ?? '', value);
    else args.push(argument);
  }
  const member = asMember(callee);
  const indirect = callee.type === 'parenthesized_expression' ? callee.firstNamedChild?.lastNamedChild : undefined;
  return {
    node,
    name: (member?.name ?? indirect ?? callee).text,
    receiver: member?.object ?? field(node, 'object'),
    args,
    keywords,
  };
}

/** The call of the function or method that this identifier names. */
export function callNamedBy(identifier: Node): Call | undefined {
  const parent = identifier.parent ?? undefined;
  let callee = parent && asMember(parent)?.name.equals(identifier) ? parent : identifier;
  // `(0, eval)(code)`
  if (parent?.type === 'sequence_expression') callee = parent.parent ?? callee;
  const node = callee.parent;
  return node && calleeOf(node)?.equals(callee) ? asCall(node) : undefined;
}

/** The call that takes this node as an argument. */
export function callTaking(argument: Node): Call | undefined {
  const holder = argument.parent?.type === 'keyword_argument' ? argument.parent : argument;
  const list = holder.parent;
  return list?.type === 'arguments' || list?.type === 'argument_list' ? asCall(list.parent) : undefined;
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
