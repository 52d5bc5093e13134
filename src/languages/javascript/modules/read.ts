import type { Node } from 'web-tree-sitter';
import { offsetsOf } from '../../../core/tokens.js';
import { bind, type Module, type Use } from '../../modules/module.js';
import { Guards } from '../../modules/scopes.js';
import type { ModuleFile } from '../../modules/system.js';
import { useAt } from '../../modules/uses.js';
import { field, lineOf } from '../../nodes.js';
import { isTested } from './definitions.js';
import { readCommonJsExports, readExports } from './exports.js';
import { loadedSpecifier, usesIn } from './references.js';
import { isTypeScript } from './resolver.js';
import { importedSpecifier, ScriptScopes } from './scopes.js';

const EXPECTS_FAILURE = /^(throws?|rejects|toThrow\w*)$/;

/** Reads a JavaScript or TypeScript file, in ES module or CommonJS form. */
export function readScript(root: Node, { path, text, depth }: ModuleFile): Module {
  const isTyped = isTypeScript(path);
  const scopes = new ScriptScopes(root, isTyped);
  const module: Module = {
    locals: scopes.top.names,
    exports: new Map(),
    stars: [],
    isOpen: false,
    hasSyntaxError: root.hasError,
    uses: [],
  };
  const reexports = readExports(root, module, isTyped);
  readCommonJsExports(root, text, module);
  if (/\.d\.[cm]?ts$/.test(path) && !/^export\s*\{/m.test(text)) {
    // Without an export list, a declaration file exports all that it declares.
    for (const [name, binding] of module.locals) {
      if (binding.kind === 'definition' && !module.exports.has(name)) bind(module.exports, name, binding);
    }
  }
  if (depth === 'declarations') return module;

  const comments = text.includes('@ts-') ? root.descendantsOfType('comment') : [];
  const waived = new Set(
    comments.filter(({ text }) => /@ts-(expect-error|ignore)/.test(text)).map((node) => lineOf(node) + 1),
  );
  const uses = [...reexports, ...importUses(root, text, scopes, isTyped), ...valueUses(root, text, scopes, isTyped)];
  module.uses = uses.map((use) => (waived.has(use.line) ? { ...use, guard: 'expected' } : use));
  return module;
}

function importUses(root: Node, text: string, scopes: ScriptScopes, isTyped: boolean): Use[] {
  const attempts = new Guards();
  for (const node of root.descendantsOfType('try_statement')) {
    if (field(node, 'handler')) attempts.add(field(node, 'body'), 'expected');
  }
  const loads = root.descendantsOfType(['import_statement', 'call_expression']).flatMap((node) => {
    const specifier = node.type === 'import_statement' ? importedSpecifier(node) : loadedSpecifier(node);
    return specifier === undefined
      ? []
      : [{ ...useAt(node, { specifier, names: [] }), guard: attempts.at(node.startIndex) }];
  });
  const names = scopes.imported.map(({ node, reference, isDestructured }): Use => {
    const use = useAt(node, scopes.expand(reference, node.startIndex));
    if (!isDestructured || isTyped) return use;
    // Destructuring a missing name gives undefined, which does harm only where it is used unchecked.
    const name = node.text;
    const others = [...offsetsOf(name, text)].filter((at) => at !== node.startIndex);
    const isHarmless = others.length === 0 || others.some((at) => isTested(text, at, at + name.length));
    return { ...use, guard: isHarmless ? 'doubtful' : undefined };
  });
  const optional = new Set(loads.filter(({ guard }) => guard).map(({ reference }) => reference?.specifier));
  return [...loads, ...names.filter(({ reference }) => !optional.has(reference?.specifier))];
}

function valueUses(root: Node, text: string, scopes: ScriptScopes, isTyped: boolean): Use[] {
  const found = usesIn(root, text, scopes);
  const guards = new Guards();
  const tested = new Set<string>();
  for (const { node, use } of found) {
    if (use.call && EXPECTS_FAILURE.test(use.member ?? '')) guards.add(node, 'expected');
    const subject = field(node, 'function') ?? node;
    const isChecked = use.call ? text[subject.endIndex] === '?' : isTested(text, node.startIndex, node.endIndex);
    const isResult = text[node.endIndex] === '(';
    if (!isTyped && isChecked && !isResult) tested.add(JSON.stringify(use.reference));
  }
  return found.map(({ node, use }) => {
    const isDoubtful = tested.size > 0 && tested.has(JSON.stringify(use.reference));
    return { ...use, guard: (use.call && guards.at(node.startIndex)) ?? (isDoubtful ? 'doubtful' : use.guard) };
  });
}
