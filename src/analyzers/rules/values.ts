import type { Node } from 'web-tree-sitter';
import { asCall } from '../../languages/calls.js';
import { isNamed } from '../../languages/known-names.js';
import { escapeRegExp } from '../../languages/matches.js';
import {
  childOf,
  closest,
  descendantsOf,
  enclosing,
  is,
  isFunction,
  lineOf,
  operandsOf,
  syntaxOf,
} from '../../languages/nodes.js';
import type { Danger, Site } from '../../languages/pack.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, outline, partsOf } from '../../languages/strings.js';
import type { Binding, Part, Value } from '../../languages/syntax.js';
import type { Hit } from './rule.js';

/** Longer expressions are judged by their start. */
const MAX_EXPRESSION = 400;
const MAX_NAME = 80;
const MAX_HOPS = 3;
/** Where a formatter breaks a long condition. */
const WRAP = /(?<=[(&|])\n\s*|\n[ \t]*(?=(and|or)\b|&&|\|\|)/g;
const NUMBER_TYPE = /^(: *)?(Optional\[)?(number|bigint|boolean|int|float|bool)(\]| *\| *(None|null|undefined))?$/;

/** Names of functions that make text safe to paste. `unescape` and `unquote` do the opposite. */
export const ESCAPING = /(?<!(\b|_)un)(escape|quote)|sanitiz/i;

/** What reaches the dangerous place at a site, and the values in it that the language's cleaners leave unsafe. */
export function inputsAt(site: Site, danger: Danger, separator = ''): { parts: Part[]; values: Value[] } {
  const { call, file } = site;
  const inputs = call && danger.calls?.test(site.callee) ? [call.args[0]] : (danger.inputs?.(site) ?? []);
  const parts = inputs.flatMap((input) => (input ? [...partsOf(input, file), separator] : []));
  const values = surestOf(parts.filter(isValue).filter((value) => !isCleanedBy(danger.cleaners, value)));
  return { parts, values: danger.isRoutine?.(site) ? values.filter((value) => isUserInput(value, file)) : values };
}

export function originText(value: Value): string {
  return value.origin.text.slice(0, MAX_EXPRESSION);
}

/** The `store` of `store.get(key)`, whose result comes from the store and not from whoever chose the key. */
function lookupIn(node: Node): Node | undefined {
  const call = asCall(node);
  return call?.name === 'get' && call.args.length === 1 ? call.receiver : undefined;
}

export function withoutKey(node: Node): string {
  const end = lookupIn(node) && asCall(node)?.nameNode.endIndex;
  return (end ? `${node.text.slice(0, end - node.startIndex)}(` : node.text).slice(0, MAX_EXPRESSION);
}

/** Whether `source` matches the value's expression, or that of one of the few variables that it comes through. */
export function comesFrom(
  source: { test(text: string, node: Node): boolean },
  value: Value,
  file: SourceFile,
): boolean {
  let nodes = [value.node, value.origin];
  for (let hop = 0; hop <= MAX_HOPS; hop++) {
    if (nodes.some((node) => source.test(withoutKey(node), node))) return true;
    const small = nodes
      .map((node) => lookupIn(node) ?? node)
      .filter((node) => node.endIndex - node.startIndex <= MAX_EXPRESSION);
    const names = small.flatMap((node) => descendantsOf(node, 'identifier')).slice(0, 12);
    nodes = names.flatMap((name) => file.bindingsOf(name).flatMap(sourcesOf)).slice(0, 12);
  }
  return false;
}

/** Only its annotations and its type say where a parameter comes from. */
function sourcesOf({ name, kind, values }: Binding): Node[] {
  return kind === 'parameter' ? operandsOf(name.parent ?? undefined).filter((node) => is(node, 'annotation')) : values;
}

/** The text of an expression, without the parameters that are merely named like the request. */
function withoutNamesakes(text: string, node: Node, file: SourceFile): string {
  const { likeInput } = syntaxOf(node).names;
  if (!likeInput) return text;
  return descendantsOf(node, 'identifier')
    .filter((name) => name.startIndex - node.startIndex < text.length && likeInput.test(name.text))
    .filter((name) => file.bindingsOf(name).some(({ kind }) => kind === 'parameter'))
    .reduce((rest, name) => rest.replace(new RegExp(`(?<![\\w.@])${name.text}\\b`), 'own'), text);
}

/** Whether the value visibly comes from a request or a user. */
export function isUserInput(value: Value, file: SourceFile): boolean {
  const test = (text: string, node: Node) =>
    isNamed('input', node, text) && isNamed('input', node, withoutNamesakes(text, node, file));
  return comesFrom({ test }, value, file);
}

/** Whether the value is the result of a function named like `cleaner`, is mapped through one, or is named as if so. */
export function isCleanedBy(cleaner: RegExp | undefined, value: Value): boolean {
  if (!cleaner) return false;
  const call = asCall(value.origin);
  if (call && cleaner.test(/^(map|join|replace|implode|array_map)$/.test(call.name) ? originText(value) : call.name))
    return true;
  return /(^|[.$@>])(safe|escaped|quoted|sanitized)[A-Z_]|_(escaped|quoted)$/.test(
    value.node.text.slice(0, MAX_EXPRESSION),
  );
}

/** As in `by = input; unless list.include?(by) …`, where the value is the input and the check names the variable. */
function isCheckedOnceStored(node: Node, file: SourceFile): boolean {
  const variable = childOf(enclosing(node, 'assignment', 'block'), 'left');
  const check = variable && syntaxOf(node).validation?.(escapeRegExp(variable.text.slice(0, MAX_NAME)));
  return check !== undefined && new RegExp(check).test(file.text.slice(node.endIndex, node.endIndex + MAX_EXPRESSION));
}

/** Whether an earlier condition in the same function tests the value against a pattern or a list. */
export function isValidated(value: Value, file: SourceFile): boolean {
  if (value.node.endIndex - value.node.startIndex > MAX_NAME) return false;
  // As in `if (valid(input)) by = input`.
  if (!value.origin.equals(value.node) && isValidated({ ...value, node: value.origin }, file)) return true;
  const at = value.node.startIndex;
  const start = Math.max(closest(value.node, isFunction)?.startIndex ?? 0, at - 2000);
  const [name, above] = [escapeRegExp(value.node.text), file.text.slice(start, at)];
  const own = syntaxOf(value.node).validation?.(name);
  if ((own && new RegExp(own).test(above)) || isCheckedOnceStored(value.node, file)) return true;
  if (!is(value.node, 'identifier')) return false;
  const asArgument = `(\\.(test|includes|has|contains|Contains|MatchString|(full)?match(er)?)|[vV]alid\\w{0,30})\\([^\\n]{0,80}\\b${name}\\)`;
  const asSubject = `${name}( not in |\\.(matches|is(digit|alnum|identifier))\\()`;
  return new RegExp(`\\b(if|assert)\\b[^\\n]{0,120}(${asArgument}|\\b${asSubject})`).test(above.replace(WRAP, ' '));
}

export const VALIDATED = 'The value is checked earlier in the function, so this may be safe.';
const DECLARED_NUMBER = 'The value is declared as a number, so this is safe as long as every caller keeps to that.';
const CONFIGURED = 'The value is a setting of whoever runs the program, so this may be safe.';

/** Whether the value is read from the environment or a configuration object. */
export function isSetting(value: Value): boolean {
  return isNamed('setting', value.node, originText(value));
}

/** Whether an annotation, which nothing enforces when the program runs, says that the value is a number. */
function isDeclaredNumber({ node }: Value, file: SourceFile): boolean {
  const bindings = is(node, 'identifier') ? file.bindingsOf(node) : [];
  return bindings.length > 0 && bindings.every(({ kind, type = '' }) => kind === 'parameter' && NUMBER_TYPE.test(type));
}

/** The values that their language has no doubt about, or else all. */
export function surestOf(values: readonly Value[]): Value[] {
  const sure = values.filter(({ doubt }) => !doubt);
  return sure.length > 0 ? sure : [...values];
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
  const written = values.map((value) => value.node.text);
  return {
    lines: [lineOf(sink), ...values.map((value) => lineOf(value.node))],
    origins: values.map((value) => lineOf(value.origin)),
    // Saving the file in another encoding changes the letters beyond ASCII.
    code: [outline(parts, '?').replace(/\P{ASCII}/gu, ''), ...written].join(' '),
    doubt: surestOf(values)[0]?.doubt ?? doubt,
    isExposed: values.some((value) => isUserInput(value, file)),
  };
}
