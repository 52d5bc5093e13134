import type { Node } from 'web-tree-sitter';
import { grammarFor } from './languages.js';
import type { SyntaxParser } from './parser.js';

export const SYMBOL_KINDS = ['function', 'method', 'class', 'type', 'variable', 'field'] as const;
type SymbolKind = (typeof SYMBOL_KINDS)[number];

export interface CodeSymbol {
  name: string;
  kind: SymbolKind;
  line: number;
  endLine: number;
  /** The name of the symbol that holds this one. */
  parent?: string;
}

/** Node types of every grammar. One that a grammar lacks never matches. */
const KIND_BY_NODE: Readonly<Record<string, SymbolKind>> = {
  function_declaration: 'function',
  generator_function_declaration: 'function',
  function_signature: 'function',
  function_definition: 'function',
  method_definition: 'method',
  method_signature: 'method',
  abstract_method_signature: 'method',
  method_declaration: 'method',
  method_elem: 'method',
  class_declaration: 'class',
  abstract_class_declaration: 'class',
  class_definition: 'class',
  record_declaration: 'class',
  interface_declaration: 'type',
  type_alias_declaration: 'type',
  enum_declaration: 'type',
  annotation_type_declaration: 'type',
  type_spec: 'type',
  type_alias: 'type',
  public_field_definition: 'field',
  field_definition: 'field',
};
const DECLARATIONS = Object.keys(KIND_BY_NODE);
/** Assignments are symbols only outside functions, so they are found by walking down through these. */
const HOLDERS = new Set([
  'export_statement',
  'ambient_declaration',
  'lexical_declaration',
  'variable_declaration',
  'expression_statement',
  'const_declaration',
  'var_declaration',
  'var_spec_list',
  'field_declaration',
  'constant_declaration',
]);
const ASSIGNMENTS = new Set(['variable_declarator', 'assignment', 'assignment_expression', 'const_spec', 'var_spec']);
const FUNCTION_VALUES = new Set(['arrow_function', 'function_expression', 'generator_function', 'lambda']);
const NAME = /^#?[\p{L}\p{N}_$]{1,100}$/u;
const MAX_SYMBOLS = 5000;

/** The declarations of a file, in order. Empty for a language without a grammar. */
export async function outlineOf(path: string, text: string, parser: SyntaxParser): Promise<CodeSymbol[]> {
  const grammar = grammarFor(path);
  if (!grammar) return [];
  const hasFieldStatements = grammar === 'python' || grammar === 'java';
  const symbols = await parser.withTree(grammar, text, (root) => {
    const found = assignmentsIn(root, 'variable');
    for (const node of root.descendantsOfType(DECLARATIONS).slice(0, MAX_SYMBOLS)) {
      const kind = KIND_BY_NODE[node.type];
      const name = node.childForFieldName('name') ?? node.childForFieldName('property');
      if (kind && name) found.push(symbolAt(node, name.text, kind));
      const body = kind === 'class' && hasFieldStatements && node.childForFieldName('body');
      if (body) found.push(...assignmentsIn(body, 'field'));
    }
    return found;
  });
  return withParents((symbols ?? []).filter(({ name }) => NAME.test(name)));
}

function assignmentsIn(scope: Node, kind: SymbolKind): CodeSymbol[] {
  const symbols: CodeSymbol[] = [];
  const pending = [scope];
  for (let holder = pending.pop(); holder && symbols.length < MAX_SYMBOLS; holder = pending.pop()) {
    for (const node of holder.namedChildren) {
      if (HOLDERS.has(node.type)) pending.push(node);
      if (!ASSIGNMENTS.has(node.type)) continue;
      const target = node.childForFieldName('name') ?? node.childForFieldName('left');
      const value = node.childForFieldName('value') ?? node.childForFieldName('right');
      const name = (target?.childForFieldName('property') ?? target)?.text;
      if (!name || value?.text.startsWith('require(')) continue;
      symbols.push(symbolAt(node, name, FUNCTION_VALUES.has(value?.type ?? '') ? 'function' : kind));
    }
  }
  return symbols;
}

function symbolAt(node: Node, name: string, kind: SymbolKind): CodeSymbol {
  return { name, kind, line: node.startPosition.row + 1, endLine: node.endPosition.row + 1 };
}

function withParents(symbols: CodeSymbol[]): CodeSymbol[] {
  const open: CodeSymbol[] = [];
  return symbols
    .sort((a, b) => a.line - b.line || b.endLine - a.endLine)
    .map((symbol) => {
      while ((open.at(-1)?.endLine ?? Infinity) < symbol.endLine) open.pop();
      const parent = open.at(-1);
      if (symbol.endLine > symbol.line || symbol.kind === 'class') open.push(symbol);
      if (!parent) return symbol;
      const isMethod = symbol.kind === 'function' && parent.kind === 'class';
      return { ...symbol, kind: isMethod ? 'method' : symbol.kind, parent: parent.name };
    });
}

/** The symbols around a line, outermost first. */
export function symbolsAround(outline: readonly CodeSymbol[], line: number): CodeSymbol[] {
  return outline.filter((symbol) => symbol.line <= line && line <= symbol.endLine);
}
