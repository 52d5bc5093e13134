import type { Node } from 'web-tree-sitter';
import { offsetsOf } from '../../../core/tokens.js';
import {
  aliasOf,
  bind,
  type Callable,
  type Definition,
  extended,
  type ImportBinding,
  INSTANCE,
  opaque,
  type Parameter,
} from '../../modules/module.js';
import { ancestorsOf, field, isFunction, lineOf, operandsOf, statementOf } from '../../nodes.js';
import { referenceTo } from './references.js';

export const CLASSES = ['class_declaration', 'abstract_class_declaration', 'class'];
export const SIGNATURES = ['function_signature', 'method_signature', 'abstract_method_signature'];

const NEARBY = 24;
const MAX_MENTIONS = 50;
const TESTED_BEFORE = /(?:typeof |!|\bif ?\(|\|\| |&& |\?\? |[=!]==? |\bis[A-Z]\w*\()$/;
const TESTED_AFTER = /^\s*(?:\?|\|\||&&|!=|=(?!>)|instanceof)/;
const RELIED_ON_BEFORE = /(?:[-+*/%]=? |\$\{|\bof |\} = )$/;
const RELIED_ON_AFTER = /^(?:[.[(]| [-+*/%] )/;
const OPTIONAL_BY_CUSTOM = /^(?:options|opts)$/;
const BRANCH = /^(if_statement|switch_statement|try_statement|ternary_expression|comment|string)$/;

/** Whether the code around a value checks that it is there, or assigns to it. */
export function isTested(text: string, start: number, end: number): boolean {
  return (
    TESTED_BEFORE.test(text.slice(Math.max(0, start - NEARBY), start)) ||
    TESTED_AFTER.test(text.slice(end, end + NEARBY))
  );
}

/** What a declaration or an expression gives the name that it is bound to. */
export function bindingFor(value: Node | undefined, line: number, isTyped: boolean): ImportBinding {
  if (!value) return opaque(line);
  if (CLASSES.includes(value.type)) return classDefinition(value, line, isTyped);
  if (!isFunction(value) && !SIGNATURES.includes(value.type)) return aliasOf(referenceTo(value), line);
  const isAccessor = value.children.some(({ type }) => type === 'get' || type === 'set');
  return isAccessor ? opaque(line) : { kind: 'definition', line, callable: callableOf(value, isTyped) };
}

/** A variable, field or parameter. A declared type decides how it may be called, whatever its value. */
export function typedBinding(declaration: Node, isTyped: boolean): ImportBinding {
  const type = field(declaration, 'type');
  const line = lineOf(declaration);
  if (type) return aliasOf(extended(referenceTo(type), INSTANCE), line);
  return bindingFor(field(declaration, 'value'), line, isTyped);
}

/** Binds as `bind` does, but the implementation behind TypeScript overloads cannot be called itself. */
export function bindScript(names: Map<string, ImportBinding>, name: string, binding: ImportBinding): void {
  const overloads = names.get(name);
  const isImplementation = binding.kind === 'definition' && binding.callable && !binding.callable.isOverload;
  if (!(isImplementation && overloads?.kind === 'definition' && overloads.callable?.isOverload))
    bind(names, name, binding);
}

export function baseOf(definition: Node): Node | undefined {
  const [clause] = operandsOf(operandsOf(definition).find(({ type }) => type === 'class_heritage'));
  if (clause?.type === 'implements_clause') return undefined;
  return clause?.type === 'extends_clause' ? field(clause, 'value') : clause;
}

function classDefinition(node: Node, line: number, isTyped: boolean): Definition {
  const members = new Map<string, ImportBinding>();
  for (const member of operandsOf(field(node, 'body'))) {
    const name = (field(member, 'name') ?? field(member, 'property'))?.text;
    if (!name) continue;
    const holdsClass = CLASSES.includes(field(member, 'value')?.type ?? '');
    if (holdsClass) bind(members, name, opaque(lineOf(member)));
    else if (member.type.endsWith('field_definition')) bind(members, name, typedBinding(member, isTyped));
    else bindScript(members, name, bindingFor(member, lineOf(member), isTyped));
    if (name !== 'constructor') continue;
    for (const parameter of operandsOf(field(member, 'parameters'))) {
      const isField = parameter.children.some(({ type }) => type === 'accessibility_modifier' || type === 'readonly');
      if (isField) bind(members, field(parameter, 'pattern')?.text ?? '', typedBinding(parameter, isTyped));
    }
  }
  const base = baseOf(node);
  return { kind: 'definition', line, members, bases: base ? [referenceTo(base)] : [] };
}

function callableOf(node: Node, isTyped: boolean): Callable {
  const list = field(node, 'parameters') ?? field(node, 'parameter') ?? node;
  const parameters: Parameter[] = [];
  let hasRest = false;
  for (const declared of list.type === 'formal_parameters' ? operandsOf(list) : [list]) {
    const pattern = field(declared, 'pattern') ?? field(declared, 'left') ?? declared;
    if (pattern.type === 'rest_pattern') hasRest = true;
    if (pattern.type === 'rest_pattern' || pattern.type === 'this') continue;
    const name = pattern.type === 'identifier' ? pattern.text : '';
    const isOptional = /^(optional_parameter|assignment_pattern)$/.test(declared.type) || field(declared, 'value');
    const need = isOptional ? 'optional' : isTyped ? needByType(declared, node) : needInBody(name, node);
    parameters.push({ name, need, passing: 'position' });
  }
  return {
    // Plain JavaScript ignores arguments that it has no name for.
    signatures: [{ parameters, takesMoreArguments: hasRest || !isTyped, takesMoreKeywords: false }],
    line: lineOf(node),
    endLine: list.endPosition.row + 1,
    isOverload: SIGNATURES.includes(node.type),
  };
}

/** TypeScript lets a call leave out a parameter of type `void`, which a type parameter may stand for. */
function needByType(parameter: Node, owner: Node): Parameter['need'] {
  const type = operandsOf(field(parameter, 'type'))[0];
  if (/^(union|predefined)_type$/.test(type?.type ?? '') && /(^|\| ?)void\b/.test(type?.text ?? '')) return 'optional';
  if (type?.type !== 'type_identifier') return 'required';
  const declaredBy = (node: Node | null | undefined) =>
    operandsOf(field(node, 'type_parameters')).find((each) => field(each, 'name')?.text === type.text);
  return declaredBy(owner.parent?.parent) || declaredBy(owner)?.text.includes('void') ? 'optional' : 'required';
}

/** JSDoc marks it as `[name]`, `{Type=}` or `{Type | undefined}`. */
function isDocumentedAsOptional(name: string, owner: Node): boolean {
  const statement = owner.type === 'method_definition' ? owner : statementOf(owner);
  const comment = statement.previousNamedSibling;
  const tags = comment?.type === 'comment' ? comment.text.split('@param') : [];
  return tags.some((tag) =>
    [`[${name}]`, `[${name}=`, `=} ${name}`, `undefined} ${name}`].some((form) => tag.includes(form)),
  );
}

/** A JavaScript parameter is required when the body always computes with it and never checks that it was given. */
function needInBody(name: string, owner: Node): Parameter['need'] {
  if (name === '') return 'required';
  const body = field(owner, 'body');
  if (!body || isDocumentedAsOptional(name, owner)) return 'optional';
  const { text } = body;
  const offsets = [...offsetsOf(name, text)].filter((at) => text[at - 1] !== '.').slice(0, MAX_MENTIONS);
  if (/\barguments\b/.test(text) || offsets.some((at) => isTested(text, at, at + name.length))) return 'optional';
  const isReliedOn = (at: number) =>
    RELIED_ON_BEFORE.test(text.slice(Math.max(0, at - NEARBY), at)) ||
    RELIED_ON_AFTER.test(text.slice(at + name.length, at + name.length + NEARBY));
  const first = offsets.find(isReliedOn);
  if (first === undefined && OPTIONAL_BY_CUSTOM.test(name)) return 'optional';
  return first !== undefined && alwaysRuns(body, body.startIndex + first) ? 'required' : 'unclear';
}

function alwaysRuns(body: Node, offset: number): boolean {
  const leaf = body.descendantForIndex(offset);
  if (leaf?.type !== 'identifier') return false;
  for (const ancestor of ancestorsOf(leaf)) {
    if (ancestor.startIndex < body.startIndex) return true;
    const isShortCircuit = /^(&&|\|\||\?\?)$/.test(field(ancestor, 'operator')?.text ?? '');
    if (BRANCH.test(ancestor.type) || isShortCircuit) return false;
  }
  return false;
}
