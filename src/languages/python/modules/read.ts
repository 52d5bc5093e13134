import type { Node } from 'web-tree-sitter';
import type { Module, Use } from '../../modules/module.js';
import { collectNodes, Guards } from '../../modules/scopes.js';
import type { ModuleFile } from '../../modules/system.js';
import { useAt } from '../../modules/uses.js';
import { field, operandsOf } from '../../nodes.js';
import { literalText, usesIn } from './references.js';
import { PythonScopes } from './scopes.js';

const ADDS_NAMES =
  /\b(?:globals|vars)\(\)(?:\.update|\.setdefault|\[[^\]\n]{0,200}\] ?=(?!=))|\blocals\(\)(?:\.update|\[)|\bsys\.modules\[__name__\]|^\s{0,8}exec\(|= globals\(\)|global_enum/m;
const MISSING_NAME = /\b(?:ImportError|ModuleNotFoundError|AttributeError)\b/;
const ENVIRONMENT_CHECK = /version|\bPY_?\d|platform|os\.name/i;

/** Reads a Python file. Every top-level name is an export. */
export function readPython(root: Node, { text, depth }: ModuleFile): Module {
  const scopes = new PythonScopes(root, depth);
  const { names } = scopes.top;
  return {
    locals: names,
    exports: names,
    stars: scopes.stars,
    starNames: declaredStarNames(root, text),
    isOpen: names.has('__getattr__') || ADDS_NAMES.test(text),
    hasSyntaxError: root.hasError,
    ...(depth === 'uses' ? readUses(root, text, scopes) : { uses: [] }),
  };
}

function readUses(root: Node, text: string, scopes: PythonScopes): Pick<Module, 'uses' | 'attributes'> {
  const guards = guardsIn(root);
  const imports = scopes.imported.map(({ node, reference }) => ({
    ...useAt(node, reference),
    guard: guards.imports.at(node.startIndex),
  }));
  const optional = new Set(imports.filter(({ guard }) => guard).map(({ reference }) => reference?.specifier));
  const values = usesIn(root, text, scopes)
    .filter(({ node, use }) => use.call || !/^ ?=[^=]/.test(text.slice(node.endIndex, node.endIndex + 3)))
    .map(({ node, use }): Use => {
      const guard = guards.names.at(node.startIndex) ?? (use.call && guards.calls.at(node.startIndex));
      return { ...use, guard: guard ?? (optional.has(use.reference?.specifier) ? 'expected' : use.guard) };
    });
  return {
    attributes: values.filter(({ call }) => !call),
    uses: [
      ...imports,
      ...values.filter(({ call, reference }) => call || reference?.specifier !== undefined),
      ...(scopes.stars.length > 0 ? undeclaredNames(root, text, scopes) : []),
    ],
  };
}

/** Where the code is ready for a failed import, a missing attribute or a call that does not fit. */
function guardsIn(root: Node): Record<'imports' | 'names' | 'calls', Guards> {
  const [imports, names, calls] = [new Guards(), new Guards(), new Guards()];
  const nodes = collectNodes(root, ['try_statement', 'with_statement', 'if_statement', 'conditional_expression']);
  const expect = (body: Node | undefined, errors: string) => {
    if (MISSING_NAME.test(errors) || /^$|\b(Base)?Exception\b/.test(errors)) imports.add(body, 'expected');
    if (/\bAttributeError\b/.test(errors)) names.add(body, 'expected');
    if (/\bTypeError\b/.test(errors)) calls.add(body, 'expected');
  };
  for (const node of nodes('try_statement')) {
    for (const handler of operandsOf(node).filter(({ type }) => type === 'except_clause')) {
      const errors = field(handler, 'value')?.text ?? '';
      expect(field(node, 'body'), errors);
      if (MISSING_NAME.test(errors)) imports.add(handler, 'doubtful');
    }
  }
  for (const node of nodes('with_statement')) {
    const clause = operandsOf(node)[0]?.text ?? '';
    if (/raises|suppress/i.test(clause)) expect(field(node, 'body'), clause);
  }
  for (const node of nodes('if_statement', 'conditional_expression')) {
    const condition = (field(node, 'condition') ?? operandsOf(node)[1])?.text ?? '';
    if (/\b(has|get)attr\(/.test(condition)) names.add(node, 'expected');
    if (ENVIRONMENT_CHECK.test(condition)) for (const guards of [imports, names]) guards.add(node, 'doubtful');
  }
  return { imports, names, calls };
}

/** Names that only a star import can have brought in. */
function undeclaredNames(root: Node, text: string, scopes: PythonScopes): Use[] {
  const importParts = new Set(
    scopes.imported.flatMap(({ node }) => node.descendantsOfType('identifier').map(({ id }) => id)),
  );
  return root.descendantsOfType('identifier').flatMap((node) => {
    const isLabel = text[node.startIndex - 1] === '.' || /^ ?=[^=]/.test(text.slice(node.endIndex, node.endIndex + 3));
    if (isLabel || importParts.has(node.id) || scopes.declaring(node.text, scopes.at(node.startIndex))) return [];
    return [useAt(node, { names: [node.text] })];
  });
}

function declaredStarNames(root: Node, text: string): Set<string> | undefined {
  if (text.split('__all__').length !== 2) return undefined;
  const assignment = root.namedChildren.flatMap(operandsOf).find((node) => field(node, 'left')?.text === '__all__');
  const list = field(assignment, 'right');
  if (list?.type !== 'list' && list?.type !== 'tuple') return undefined;
  const names = operandsOf(list).map(literalText);
  return names.every((name) => name !== undefined) ? new Set(names) : undefined;
}
