// Whether the file itself shows that others choose a value. What it leaves open counts as the program's own.
import type { Node } from 'web-tree-sitter';
import { asCall } from '../../languages/calls.js';
import { childOf, closest, contains, is, operandsOf, syntaxOf } from '../../languages/nodes.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, partsOf } from '../../languages/strings.js';
import type { Binding, Value } from '../../languages/syntax.js';
import { ESCAPING, isUserInput } from './values.js';

const MAX_STEPS = 200;
const BARE_NAME = /^[a-z_]\w*$/;

const valuesIn = (node: Node | undefined, file: SourceFile): Value[] =>
  node ? partsOf(node, file).filter((part): part is Value => isValue(part) && !part.doubt) : [];

/** What the file's own calls pass for a parameter, by name or by place. */
function passedFor({ name, scope }: Binding, file: SourceFile): Node[] {
  const method = is(scope, 'function') ? childOf(scope, 'name') : undefined;
  const place = operandsOf(childOf(scope, 'parameters')).findIndex((each) => contains(each, name));
  const calls = method ? file.callsOf(method.text) : [];
  return calls.flatMap(({ keywords, args }) => keywords.get(name.text) ?? args[place] ?? []);
}

/** The expressions that this one is made from. */
function sourcesOf(node: Node, file: SourceFile): (Node | undefined)[] {
  const call = asCall(node);
  if (call) {
    const { name, nameNode, receiver, args, keywords } = call;
    if (ESCAPING.test(name)) return [];
    return [!receiver || receiver.text === 'self' ? nameNode : receiver, ...args, ...keywords.values()];
  }
  if (is(node, 'element')) return [operandsOf(node)[0]];
  if (!is(node, 'identifier')) return [];
  const bindings = file.bindingsOf(node);
  if (bindings.length === 0) return file.storedInField(node);
  return bindings.flatMap((each) => (each.kind === 'parameter' ? passedFor(each, file) : each.values));
}

/** Through variables, fields and calls. */
function comesFromRequest(value: Value, file: SourceFile): boolean {
  const found = new Map([[value.origin.id, value]]);
  let steps = 0;
  for (const each of found.values()) {
    if (isUserInput(each, file)) return true;
    if (++steps === MAX_STEPS) break;
    for (const next of sourcesOf(each.origin, file).flatMap((node) => valuesIn(node, file))) {
      if (!found.has(next.origin.id)) found.set(next.origin.id, next);
    }
  }
  return false;
}

function isPublicParameter(node: Node, file: SourceFile): boolean {
  const bindings = is(node, 'identifier') ? file.bindingsOf(node) : [];
  return bindings.some(({ kind, scope }) => kind === 'parameter' && scope && syntaxOf(node).isEntry?.(scope));
}

/** As `user.name` and `filter[:user][:name]` are. */
function isPieceOfParameter(node: Node, file: SourceFile): boolean {
  const call = asCall(node);
  const isPlain = call && (call.args.length + call.keywords.size === 0 || /^(fetch|dig)$/.test(call.name));
  let whole = isPlain ? call.receiver : node;
  while (is(whole, 'element')) whole = operandsOf(whole)[0];
  return valuesIn(whole, file).some(({ origin }) => isPublicParameter(origin, file));
}

/** Within a class, such a name is one of its attributes or methods. In a hunk or a script it may be anything. */
function isLooseName(node: Node, file: SourceFile): boolean {
  if (!is(node, 'identifier') || !BARE_NAME.test(node.text) || file.bindingsOf(node).length > 0) return false;
  return !file.isWhole || !closest(node, (each) => is(each, 'class'));
}

/** `isQuoted` says that the value stands between quotes in SQL, which shows that it is text. */
export function hasVisibleSource(value: Value, file: SourceFile, isQuoted: boolean): boolean {
  const { origin } = value;
  return (
    isPublicParameter(origin, file) ||
    isLooseName(origin, file) ||
    (isQuoted && isPieceOfParameter(origin, file)) ||
    comesFromRequest(value, file)
  );
}
