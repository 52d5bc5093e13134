import type { Node } from 'web-tree-sitter';
import type { Binding } from '../../languages/bindings.js';
import { asCall } from '../../languages/calls.js';
import { anyOf } from '../../languages/matches.js';
import { closest, isFunction, lineOf, operandsOf } from '../../languages/nodes.js';
import type { SourceFile } from '../../languages/source-file.js';
import { outline, type Part, type Value } from '../../languages/strings.js';
import type { Hit } from './rule.js';

/** Longer expressions are judged by their start. */
const MAX_EXPRESSION = 400;
const MAX_HOPS = 3;
const NUMBER_TYPE = /^(: *)?(number|bigint|boolean|int|float|bool)$/;

const USER_INPUT = anyOf(
  [
    /\b(req|request|ctx)\.(query|body|params|args|form|values|json|data|headers|cookies|files|GET|POST|get_json)/,
    /\.(getParameter|getHeader|(Post)?FormValue|PostForm|URL\.Query|PathValue)\(|\b(r|req)\.(Body|URL)\b/,
    /\b(c|ctx)\.((Default)?Query|(Query|URL)?Params?|GetHeader)\(|\b(mux\.Vars|chi\.URLParam)\(/,
    /\bevent\.(queryString|path)Parameters|@(Request(Param|Body|Header)|PathVariable|(Query|Path|Form)Param)\b/,
    /@(Query|Param|Body)\(|\b(UploadFile|MultipartFile)\b/,
    /\b(searchParams|location\.(hash|search|href)|(raw_)?input\()/,
    /\b(user_?[iI]nput|untrusted)/,
  ],
  '',
);

export function originText(value: Value): string {
  return value.origin.text.slice(0, MAX_EXPRESSION);
}

/** The `store` of `store.get(key)`, whose result comes from the store and not from whoever chose the key. */
function lookupIn(node: Node): Node | undefined {
  const call = asCall(node);
  return call?.name === 'get' && call.args.length === 1 ? call.receiver : undefined;
}

export function withoutKey(node: Node): string {
  const store = lookupIn(node);
  return (store ? `${store.text}.get(` : node.text).slice(0, MAX_EXPRESSION);
}

/** Whether `source` matches the value's expression, or that of one of the few variables that it comes through. */
export function comesFrom(source: RegExp, value: Value, file: SourceFile): boolean {
  let nodes = [value.node, value.origin];
  for (let hop = 0; hop <= MAX_HOPS; hop++) {
    if (nodes.some((node) => source.test(withoutKey(node)))) return true;
    const small = nodes
      .map((node) => lookupIn(node) ?? node)
      .filter((node) => node.endIndex - node.startIndex <= MAX_EXPRESSION);
    const names = small.flatMap((node) => node.descendantsOfType('identifier')).slice(0, 12);
    nodes = names.flatMap((name) => file.bindingsOf(name).flatMap(sourcesOf)).slice(0, 12);
  }
  return false;
}

/** Only its annotations and its type say where a parameter comes from. */
function sourcesOf({ name, kind, values }: Binding): Node[] {
  return kind === 'parameter'
    ? operandsOf(name.parent ?? undefined).filter(({ type }) =>
        /^(modifiers|decorator|type|type_identifier)$/.test(type),
      )
    : values;
}

/** Whether the value visibly comes from a request or a user. */
export function isUserInput(value: Value, file: SourceFile): boolean {
  return comesFrom(USER_INPUT, value, file);
}

/** Whether the value is the result of a function named like `cleaner`, is mapped through one, or is named as if so. */
export function isCleanedBy(cleaner: RegExp, value: Value): boolean {
  const call = asCall(value.origin);
  if (call && cleaner.test(/^(map|join|replace)$/.test(call.name) ? originText(value) : call.name)) return true;
  return /(^|\.)(safe|escaped|quoted|sanitized)[A-Z_]|_(escaped|quoted)$/.test(
    value.node.text.slice(0, MAX_EXPRESSION),
  );
}

/** Whether an earlier condition in the same function tests the value against a pattern or a list. */
export function isValidated(value: Value, file: SourceFile): boolean {
  if (value.node.type !== 'identifier') return false;
  const at = value.node.startIndex;
  const start = Math.max(closest(value.node, isFunction)?.startIndex ?? 0, at - 2000);
  const name = value.node.text.replaceAll('$', '\\$');
  const asArgument = `(\\.(test|includes|has|contains|Contains|MatchString|(full)?match(er)?)|[vV]alid\\w{0,30})\\([^\\n]{0,80}\\b${name}\\)`;
  const asSubject = `${name}( not in |\\.(matches|is(digit|alnum|identifier))\\()`;
  return new RegExp(`\\b(if|assert)\\b[^\\n]{0,120}(${asArgument}|\\b${asSubject})`).test(file.text.slice(start, at));
}

export const VALIDATED = 'The value is checked earlier in the function, so this may be safe.';
const DECLARED_NUMBER = 'The value is declared as a number, so this is safe as long as every caller keeps to that.';
const CONFIGURED = 'The value is a setting of whoever runs the program, so this may be safe.';

/** Whether the value is read from the environment or a configuration object. */
export function isSetting(value: Value): boolean {
  return /^(process\.env|os\.(environ|[gG]etenv)|System\.get(env|Property))\b|^(\w+\.)?(config|settings)\./.test(
    originText(value),
  );
}

/** Whether an annotation, which nothing enforces when the program runs, says that the value is a number. */
function isDeclaredNumber({ node }: Value, file: SourceFile): boolean {
  const bindings = node.type === 'identifier' ? file.bindingsOf(node) : [];
  return bindings.length > 0 && bindings.every(({ kind, type = '' }) => kind === 'parameter' && NUMBER_TYPE.test(type));
}

/** Why values that reach a dangerous call may all be safe. Undefined when one of them gives no reason to think so. */
export function doubtAbout(values: readonly Value[], file: SourceFile): string | undefined {
  const unchecked = values.filter((value) => !isValidated(value, file));
  if (unchecked.length === 0) return VALIDATED;
  const texts = unchecked.filter((value) => !isDeclaredNumber(value, file));
  if (texts.length === 0) return DECLARED_NUMBER;
  return texts.every(isSetting) ? CONFIGURED : undefined;
}

/** A hit on a dangerous call or assignment, `sink`, and the values that reach it. */
export function hitOn(
  sink: Node,
  file: SourceFile,
  values: readonly Value[],
  parts: readonly Part[],
  doubt?: string,
): Hit {
  const written = values.map((value) => value.node.text.slice(0, MAX_EXPRESSION));
  return {
    lines: [lineOf(sink), ...values.map((value) => lineOf(value.node))],
    code: [outline(parts, '?'), ...written].join(' '),
    doubt,
    isExposed: values.some((value) => isUserInput(value, file)),
  };
}
