import type { Node } from 'web-tree-sitter';
import { childOf, is, syntaxOf, wordsIn } from './nodes.js';
import type { SyntaxParser } from './parser.js';
import { scriptOf } from './script.js';
import { SYMBOL_KINDS, type SymbolKind } from './syntax.js';

export { SYMBOL_KINDS };

export interface CodeSymbol {
  name: string;
  kind: SymbolKind;
  line: number;
  endLine: number;
  /** The name of the symbol that holds this one. */
  parent?: string;
}

const NAME = /^#?[\p{L}\p{N}_$]{1,100}[?!=]?$/u;
const MAX_SYMBOLS = 5000;

/** The declarations of a file, in order. Empty for a language without a grammar. */
export async function outlineOf(path: string, text: string, parser: SyntaxParser): Promise<CodeSymbol[]> {
  const script = scriptOf(path, { text, offset: 0, isWholeFile: true });
  if (!script) return [];
  const symbols = (await parser.withTree(script.grammar, script.text, symbolsIn)) ?? [];
  return withParents(symbols.filter(({ name }) => NAME.test(name))).map((symbol) => ({
    ...symbol,
    line: script.lineInFile(symbol.line),
    endLine: script.lineInFile(symbol.endLine),
  }));
}

function symbolsIn(root: Node): CodeSymbol[] {
  const { symbols } = syntaxOf(root);
  const kinds = new Map(SYMBOL_KINDS.flatMap((kind) => wordsIn(symbols[kind]).map((type) => [type, kind])));
  const found = assignmentsIn(root, 'variable');
  for (const node of root.descendantsOfType([...kinds.keys()]).slice(0, MAX_SYMBOLS)) {
    const [kind, name] = [kinds.get(node.type), childOf(node, 'name')];
    if (kind && name) found.push(symbolAt(node, name.text, kind));
    const body = kind === 'class' && childOf(node, 'body');
    if (body) found.push(...assignmentsIn(body, 'field'));
  }
  return found;
}

/** Assignments are symbols only outside functions, so they are found by walking down. */
function assignmentsIn(scope: Node, kind: SymbolKind): CodeSymbol[] {
  const symbols: CodeSymbol[] = [];
  const pending = [scope];
  for (let holder = pending.pop(); holder && symbols.length < MAX_SYMBOLS; holder = pending.pop()) {
    for (const node of holder.namedChildren) {
      if (is(node, 'declarations', 'statement')) pending.push(node);
      if (!is(node, 'declaration', 'assignment') || is(node, 'function')) continue;
      const name = childOf(node, 'name') ?? childOf(node, 'left');
      const value = childOf(node, 'value') ?? childOf(node, 'right');
      const isUpdate = (childOf(node, 'operator')?.text ?? '=') !== '=';
      if (!name || isUpdate || value?.text.startsWith('require(')) continue;
      symbols.push(symbolAt(node, name.text, is(value, 'closure') ? 'function' : kind));
    }
  }
  return symbols;
}

function symbolAt(node: Node, name: string, kind: SymbolKind): CodeSymbol {
  // A node that takes in its line break ends at the start of the next line.
  const endLine = node.endPosition.row + (node.endPosition.column > 0 ? 1 : 0);
  return { name, kind, line: node.startPosition.row + 1, endLine };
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
