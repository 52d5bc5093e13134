import type { Node } from 'web-tree-sitter';
import { digest } from '../core/text.js';
import { grammarFor } from './languages.js';
import { isComment } from './nodes.js';
import { outlineOf } from './outline.js';
import type { SyntaxParser } from './parser.js';

/** A function, class or type that does not stand inside a function. */
export interface WholeDeclaration {
  line: number;
  endLine: number;
  /** A digest that moving or reformatting keeps, and that reordering or re-nesting its statements changes. */
  shape: string;
}

/** Tokens that a formatter or a move to another file adds and drops. The tree keeps what they group. */
const OPTIONAL_TOKEN = /^(?:[(),;'"]|export|)$/;

export async function declarationsOf(path: string, text: string, parser: SyntaxParser): Promise<WholeDeclaration[]> {
  const grammar = grammarFor(path, text.split('\n', 1)[0]);
  if (!grammar) return indentedBlocks(text);
  let functionEnd = 0;
  const symbols = (await outlineOf(path, text, parser)).filter(({ kind, line, endLine }) => {
    if (line < functionEnd || kind === 'variable' || kind === 'field') return false;
    if (kind === 'function' || kind === 'method') functionEnd = endLine;
    return true;
  });
  const lines = text.split('\n');
  const declarations = await parser.withTree(grammar, text, (root) =>
    symbols.map(({ line, endLine }) => {
      const start = { row: line - 1, column: lines[line - 1]?.search(/\S/) ?? 0 };
      const end = { row: endLine - 1, column: lines[endLine - 1]?.trimEnd().length ?? 0 };
      const node = root.descendantForPosition(start, end) ?? root;
      return { line, endLine, shape: digest([decoratorsAbove(lines, line), tokensOf(node)]) };
    }),
  );
  return declarations ?? [];
}

/** Some grammars keep these outside the declaration, yet dropping one changes what it does. */
function decoratorsAbove(lines: readonly string[], line: number): string[] {
  let first = line - 1;
  while (/^\s*(?:@|#\[)/.test(lines[first - 1] ?? '')) first--;
  return lines.slice(first, line - 1).map((text) => text.replace(/[\s'"]/g, ''));
}

/** The leaves in order. A node with several children brackets them, so redundant parentheses leave no trace. */
function tokensOf(declaration: Node): string[] {
  const tokens: string[] = [];
  const pending: (Node | string)[] = [declaration];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string' || next.childCount === 0) {
      tokens.push(typeof next === 'string' ? next : next.text);
      continue;
    }
    const children = next.children.filter(
      (child) => !isComment(child) && !(child.childCount === 0 && OPTIONAL_TOKEN.test(child.text)),
    );
    const isGroup = children.length !== 1 || /tuple/.test(next.type);
    for (const item of isGroup ? ['\0)', ...children.reverse(), '\0('] : children) pending.push(item);
  }
  return tokens;
}

/** Without a grammar, a declaration is an unindented line with the indented lines and the closing line below it. */
function indentedBlocks(text: string): WholeDeclaration[] {
  const blocks = text.matchAll(/^\S.*\n(?:\{\n)?(?:\n*[ \t].*(?:\n|$))+(?:(?:[})\]]+;?|end)$)?/gm);
  let [line, offset] = [1, 0];
  return Array.from(blocks, ({ 0: block, index }) => {
    line += text.slice(offset, index).split('\n').length - 1;
    offset = index;
    const rows = block.trimEnd().split('\n');
    const code = rows.filter((row) => row.trim());
    const depths = [...new Set(code.map((row) => row.search(/\S/)))].sort((a, b) => a - b);
    const shape = digest(code.map((row) => [depths.indexOf(row.search(/\S/)), row.trim()]));
    return { line, endLine: line + rows.length - 1, shape };
  });
}
