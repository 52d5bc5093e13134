import type { Node } from 'web-tree-sitter';
import { callsChainedOn, callTaking } from './calls.js';
import { isNamed } from './known-names.js';
import { childOf, childrenOf, closest, contains, enclosing, is, operandsOf, syntaxOf } from './nodes.js';
import type { Binding, Role } from './syntax.js';

/** The function or class around a node, or else the file. */
export const wideScopeOf = (node: Node): Node => enclosing(node, 'function', 'closure', 'class');

function scopeOf(owner: Node): Node {
  return syntaxOf(owner).scopeOf?.(owner) ?? enclosing(owner, 'function', 'closure', 'class', 'block');
}

const hasRole = (owner: Node, role: Role, child: Node) => childrenOf(owner, role).some((each) => each.equals(child));
const itemsOf = (node: Node) => (is(node, 'sequence') ? operandsOf(node) : [node]);

/** In `a, b = 1, 2` each name has a value of its own; in `a, b = pair()` it has a piece of one. */
function assigned(
  name: Node,
  target: Node,
  targets: Node[],
  value: Node | undefined,
): Pick<Binding, 'kind' | 'values'> {
  if (!value) return { kind: 'assign', values: [] };
  const values = itemsOf(value);
  const own = values.length === targets.length ? values[targets.findIndex((each) => each.equals(name))] : undefined;
  return own && !is(target, 'pattern') ? { kind: 'assign', values: [own] } : { kind: 'pick', values };
}

/** The list in `list.map((item) => …)`, given the callback and its first parameter. */
function listWalkedBy(callback: Node, parameter: Node): Node | undefined {
  const call = callTaking(callback);
  const first = operandsOf(childOf(callback, 'parameters'))[0] ?? parameter;
  return call && isNamed('walking', call.nameNode) && contains(first, parameter) ? call.receiver : undefined;
}

/** The value in `name[key] = value`. */
function storedIn(name: Node): Node | undefined {
  const element = name.parent;
  if (!element || !is(element, 'element') || !element.firstNamedChild?.equals(name)) return undefined;
  const target = (is(element.parent, 'sequence') && element.parent) || element;
  const owner = target.parent;
  const value = owner && is(owner, 'assignment') && hasRole(owner, 'left', target) && childOf(owner, 'right');
  return value ? itemsOf(value)[0] : undefined;
}

/** What this occurrence of a name does to it. Undefined when it only reads it. */
export function bindingAt(name: Node): Binding | undefined {
  const special = syntaxOf(name).bindingAt?.(name);
  if (special) return special;

  const appended = callsChainedOn(name).filter((call) => isNamed('appending', call.nameNode));
  if (appended.length > 0) return { name, kind: 'append', values: appended.flatMap((call) => call.args) };

  const stored = storedIn(name);
  if (stored) return { name, kind: 'append', values: [stored] };

  const owner = closest(name, (ancestor) => !is(ancestor, 'pattern', 'sequence'));
  const target = owner?.childWithDescendant(name);
  if (!owner || !target) return undefined;
  const isIts = (role: Role) => hasRole(owner, role, target);
  const type = childOf(owner, 'type')?.text;

  if ((is(owner, 'parameter') && !isIts('value')) || isIts('parameter') || isIts('parameters')) {
    const scope = wideScopeOf(name);
    const list = listWalkedBy(scope, name);
    return { name, kind: list ? 'pick' : 'parameter', values: list ? [list] : [], type, scope };
  }
  if (is(owner, 'definition') && isIts('name')) {
    return { name, kind: 'definition', values: [], scope: wideScopeOf(owner) };
  }
  if (is(owner, 'loop') && isIts('left')) {
    return { name, kind: 'pick', values: childrenOf(owner, 'right').slice(0, 1), type, scope: scopeOf(owner) };
  }
  if (is(owner, 'declaration') && isIts('name')) {
    const given = assigned(name, target, childrenOf(owner, 'name'), childOf(owner, 'value'));
    return { name, ...given, type, scope: scopeOf(owner) };
  }
  if (is(owner, 'assignment') && isIts('left')) {
    const { kind, values } = assigned(name, target, itemsOf(target), childOf(owner, 'right'));
    if ((childOf(owner, 'operator')?.text ?? '=') !== '=') return { name, kind: 'append', values };
    return { name, kind, values, scope: is(owner, 'declaringAssignment') ? scopeOf(owner) : undefined };
  }
  return undefined;
}
