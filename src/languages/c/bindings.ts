// How a variable gets its value in C and C++: from a declarator, a stream, or a function that fills it.
import type { Node } from 'web-tree-sitter';
import { callsChainedOn, callTaking } from '../calls.js';
import { closest, enclosing, field, is, operandsOf } from '../nodes.js';
import type { Binding } from '../syntax.js';

/** `sprintf` and its kin, which write to the buffer that they are given. */
export const PRINTS_INTO = /(?<!dup_|\bv|_v)(s|sn|sw|snw|as)printf(_s)?$|^StringCchPrintf[AW]?$/i;
const COPIES = /^(g_)?(str|wcs)[nl]?cpy(_s)?$/;
const APPENDS = /^(g_)?(str|wcs)[nl]?cat(_s)?$/;
const ESCAPES_INTO = /^(mysql_(real_)?escape_string(_quote)?|PQescapeString(Conn)?)$/;
/** These take a size or a connection first. */
const BUFFER_IS_SECOND = /^(sqlite3_snprintf|mysql_real_|PQescapeStringConn)/;
const READS = /^(f?getw?s|f?scanf|recv(from)?|getline)$/;

const DECLARATOR = /^(pointer|array|reference|init|parenthesized|function)_declarator$/;
const innerOf = (declarator: Node) => field(declarator, 'declarator') ?? operandsOf(declarator)[0];

/** The `name` in `*Scope::name(int)`. */
export function declaredName(node: Node | undefined): Node | undefined {
  if (node && DECLARATOR.test(node.type)) return declaredName(innerOf(node));
  const isQualified = /^(qualified_identifier|template_(function|method|type))$/.test(node?.type ?? '');
  return isQualified ? declaredName(field(node, 'name')) : node;
}

function declared(name: Node): Binding | undefined {
  const owner = closest(name, ({ type }) => !DECLARATOR.test(type));
  const declarator = owner?.childrenForFieldName('declarator').find((each) => declaredName(each)?.equals(name));
  if (!owner || !declarator || is(owner, 'function')) return undefined;
  const type = field(owner, 'type')?.text;
  const scope = enclosing(owner, 'function', 'closure', 'block');
  if (is(owner, 'parameter')) {
    // The parameters of a prototype are visible nowhere.
    return { name, kind: 'parameter', values: [], type, scope: is(scope, 'block') ? owner : scope };
  }
  const range = field(owner, 'right');
  if (range) return { name, kind: 'pick', values: [range], type, scope: owner };
  const value = field(declarator, 'value');
  // A buffer that starts empty holds whatever is written to it.
  const isEmpty = !value || /^(\{\s*0?\s*\}|L?""|NULL|nullptr)$|^(\([\w *]+\)\s*)?\w*alloc\w*\(|^new /.test(value.text);
  const values = isEmpty ? [] : is(value, 'arguments') ? operandsOf(value) : [value];
  return { name, kind: 'assign', values, type, scope };
}

/** The name in `sprintf(name, …)`, `asprintf(&name, …)` or `strcat(name + length, …)`. */
function filled(name: Node): Binding | undefined {
  let argument = name;
  while (argument.parent && (is(argument.parent, 'wrapper') || field(argument.parent, 'left')?.equals(argument))) {
    argument = argument.parent;
  }
  const call = callTaking(argument);
  if (!call) return undefined;
  const { node, args } = call;
  if (READS.test(call.name)) {
    const buffer = /^(f?getw?s)$/.test(call.name) ? args[0] : /scanf/.test(call.name) ? args.at(-1) : args[1];
    return buffer?.equals(argument) ? { name, kind: 'append', values: [node] } : undefined;
  }
  if (!args[BUFFER_IS_SECOND.test(call.name) ? 1 : 0]?.equals(argument)) return undefined;
  const kind = is(argument, 'binary') || APPENDS.test(call.name) ? 'append' : 'assign';
  if (PRINTS_INTO.test(call.name) || ESCAPES_INTO.test(call.name)) return { name, kind, values: [node] };
  const source = call.name.endsWith('_s') ? args.slice(2, 3) : args.slice(1, 2);
  return COPIES.test(call.name) || APPENDS.test(call.name) ? { name, kind, values: source } : undefined;
}

function streamed(name: Node): Binding | undefined {
  const [call] = callsChainedOn(name, 1);
  // `stream.str(text)` starts afresh.
  if (call?.name === 'str' && call.args.length > 0) return { name, kind: 'assign', values: call.args };
  const values: Node[] = [];
  for (let left = name; left.parent && field(left.parent, 'operator')?.text === '<<'; left = left.parent) {
    const right = field(left.parent, 'right');
    if (!right || right.equals(left)) break;
    values.push(right);
  }
  return values.length > 0 ? { name, kind: 'append', values } : undefined;
}

export function bindingAt(name: Node): Binding | undefined {
  if (name.parent?.type === 'preproc_def') {
    return { name, kind: 'assign', values: operandsOf(name.parent).slice(1), scope: enclosing(name, 'function') };
  }
  return declared(name) ?? filled(name) ?? streamed(name);
}
