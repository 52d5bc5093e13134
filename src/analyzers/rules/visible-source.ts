// Whether the file itself shows that others choose a value. What it leaves open counts as the program's own.
import type { Node } from 'web-tree-sitter';
import { asCall } from '../../languages/calls.js';
import { isNamed } from '../../languages/known-names.js';
import { childOf, closest, contains, is, operandsOf, syntaxOf } from '../../languages/nodes.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, partsOf } from '../../languages/strings.js';
import type { Binding, Value } from '../../languages/syntax.js';
import { ESCAPING } from './values.js';

const MAX_STEPS = 200;
const BARE_NAME = /^[a-z_]\w*$/;
const LOOKS_UP = /^(fetch|dig|get|slice|values_at|find(_by\w*!?)?|where)$/;
/** These give the answer to a test, or only what a pattern admits. */
const TESTS = /^(match|scan)$|\?$/;
const PATTERN = /^(\/|%r)/;
const TERMINAL = /^(ARGV|ARGF|STDIN|\$stdin|gets|readlines?)$/;
const NO_TEXT = /(^|_)(date|time|count)$|_(at|on)$/;
/** Such a default only marks the place for what callers pass. */
const EMPTY = /^(nil|\{\}|\[\]|""|'')$/;

const valuesIn = (nodes: (Node | undefined)[], file: SourceFile): Value[] =>
  nodes.flatMap((node) => (node ? partsOf(node, file).filter(isValue) : []));

const parametersNamed = (node: Node, file: SourceFile): Binding[] =>
  is(node, 'identifier') ? file.bindingsOf(node).filter(({ kind }) => kind === 'parameter') : [];

/** What the file's own calls pass for a parameter, by name or by place. */
function passedFor({ name, scope }: Binding, file: SourceFile): Node[] {
  const method = is(scope, 'function') ? childOf(scope, 'name') : undefined;
  const place = operandsOf(childOf(scope, 'parameters')).findIndex((each) => contains(each, name));
  const calls = method ? file.callsOf(method.text) : [];
  return calls.flatMap(({ keywords, args }) => keywords.get(name.text) ?? args[place] ?? []);
}

/** The expressions whose text may be in this one. */
function sourcesOf(node: Node, file: SourceFile): (Node | undefined)[] {
  const call = asCall(node);
  if (call) {
    const { name, nameNode, receiver, args, keywords } = call;
    if (ESCAPING.test(name) || TESTS.test(name)) return [];
    if (LOOKS_UP.test(name)) return [receiver, name === 'fetch' ? args[1] : undefined];
    const isOwn = !receiver || receiver.text === 'self';
    if (isOwn && file.bindingsOf(nameNode).some((each) => is(each.name.parent, 'function'))) return [];
    return [isOwn ? nameNode : receiver, ...args, ...keywords.values()];
  }
  if (is(node, 'element')) {
    const [whole, key] = operandsOf(node);
    return PATTERN.test(key?.text ?? '') ? [] : [whole];
  }
  if (!is(node, 'identifier')) return [];
  const bindings = file.bindingsOf(node);
  if (bindings.length === 0) return file.storedInField(node);
  return bindings.flatMap((each) => (each.kind === 'parameter' ? passedFor(each, file) : each.values));
}

/** The values, and all that they are made from. What the file's own methods give back may have passed an allow-list. */
function trace(values: Value[], file: SourceFile): Node[] {
  const found = new Map<number, Node>();
  const add = (more: Value[]) => {
    for (const { origin, isReturned } of more) if (!isReturned && found.size < MAX_STEPS) found.set(origin.id, origin);
  };
  add(values);
  for (const origin of found.values()) add(valuesIn(sourcesOf(origin, file), file));
  return [...found.values()];
}

/** Whether the last step of the expression reads the request, as that of `TABLE[params[:kind]]` does not. */
function readsRequest(node: Node, file: SourceFile): boolean {
  const call = asCall(node);
  const whole = is(node, 'element') ? operandsOf(node)[0] : call?.receiver;
  if (!whole || (syntaxOf(node).names.likeInput?.test(whole.text) && parametersNamed(whole, file).length > 0))
    return false;
  const name = is(whole, 'identifier') ? whole.text : (asCall(whole)?.name ?? '');
  return isNamed('input', node, call ? `${name}.${call.name}` : `${name}[`);
}

/** Whether the file shows what the parameter holds: a fixed default, or what a script passes to its own method. */
function isSettled(parameter: Binding, file: SourceFile): boolean {
  const { name, scope } = parameter;
  const passed = passedFor(parameter, file);
  const fallback = childOf(name.parent, 'value');
  if (fallback && !EMPTY.test(fallback.text) && valuesIn([fallback, ...passed], file).length === 0) return true;
  if (!file.isWhole || !scope?.parent?.equals(file.root)) return false;
  const isCalled = passed.some((each) => !contains(scope, each));
  return (
    isCalled &&
    !trace(valuesIn(passed, file), file).some((each) => TERMINAL.test(each.text) || readsRequest(each, file))
  );
}

function isPublicParameter(node: Node, file: SourceFile): boolean {
  return parametersNamed(node, file).some(
    (each) => each.scope && syntaxOf(node).isEntry?.(each.scope) && !isSettled(each, file),
  );
}

/** As `user.name` and `filter[:user][:name]` are. */
function isPieceOfParameter(node: Node, file: SourceFile): boolean {
  const call = asCall(node);
  if (call && NO_TEXT.test(call.name)) return false;
  const isPlain = call && (call.args.length + call.keywords.size === 0 || /^(fetch|dig)$/.test(call.name));
  let whole = isPlain ? call.receiver : node;
  while (is(whole, 'element')) whole = operandsOf(whole)[0];
  return valuesIn([whole], file).some(({ origin, doubt }) => !doubt && isPublicParameter(origin, file));
}

/** Within a class, such a name is one of its attributes or methods. In a hunk or a script it may be anything. */
function isLooseName(node: Node, file: SourceFile): boolean {
  if (!is(node, 'identifier') || !BARE_NAME.test(node.text) || file.bindingsOf(node).length > 0) return false;
  return !file.isWhole || !closest(node, (each) => is(each, 'class'));
}

/** `isQuoted` says that the value stands between quotes in SQL, which shows that it is text. */
export function hasVisibleSource(value: Value, file: SourceFile, isQuoted: boolean): boolean {
  const { origin, isReturned } = value;
  if (isReturned) return false;
  return (
    isPublicParameter(origin, file) ||
    isLooseName(origin, file) ||
    (isQuoted && isPieceOfParameter(origin, file)) ||
    trace([value], file).some((each) => readsRequest(each, file))
  );
}
