import { outlineOf, symbolsAround } from '../../../languages/outline.js';
import type { SyntaxParser } from '../../../languages/parser.js';

/** Lines of a file, counted from 1. */
export interface Block {
  line: number;
  endLine: number;
}

/** What stands at a block's own depth without starting one: a bracket, a comment, a directive, a label or `else`. */
const NO_HEADING = /^\s*(?:[{})\]#*]|\/[/*]|--|\w+:\s*$|(?:end|else|elif|elsif|rescue|ensure|when|except|finally)\b|$)/;
const CLOSER = /^\s*(?:[})\]]|(?:end|fi|done|esac)\b)/;
/** Blocks that only gather others, so that the function is to be looked for inside them. */
const CONTAINER = /^\s*(?:[\w()]+ ){0,4}(?:class|module|namespace|impl|trait|interface|object|extension)\b/;
const CONTROL = /^\s*(?:if|unless|for|foreach|while|until|switch|case|try|begin|do|with)\b/;

/** Finds the declaration that a line belongs to: by the grammar where there is one, else by indentation. */
export async function declarationFinder(
  path: string,
  lines: readonly string[],
  parser?: SyntaxParser,
): Promise<(line: number) => Block | undefined> {
  const outline = (parser && (await outlineOf(path, lines.join('\n'), parser))) || [];
  return (line) =>
    symbolsAround(outline, line).find(({ kind }) => kind === 'function' || kind === 'method') ??
    byIndentation(lines, line);
}

function byIndentation(lines: readonly string[], line: number): Block | undefined {
  const headings: number[] = [];
  let depth = Infinity;
  for (let index = line - 1; index >= 0 && depth > 0; index--) {
    const text = lines[index] ?? '';
    if (NO_HEADING.test(text) || indentOf(text) >= depth) continue;
    depth = indentOf(text);
    headings.unshift(index);
  }
  const inner = headings.filter((index) => !CONTAINER.test(lines[index] ?? ''));
  const start = inner.find((index) => !CONTROL.test(lines[index] ?? '')) ?? inner[0];
  if (start === undefined) return undefined;
  const endLine = endOfBlock(lines, start);
  return endLine >= line ? { line: start + 1, endLine } : undefined;
}

function endOfBlock(lines: readonly string[], start: number): number {
  const depth = indentOf(lines[start] ?? '');
  let last = start;
  for (let index = start + 1; index < lines.length; index++) {
    const text = lines[index] ?? '';
    if (!text.trim()) continue;
    if (indentOf(text) > depth) last = index;
    else if (CLOSER.test(text) && !/[{(:]\s*$/.test(text)) {
      // A parameter list that ends on a line of its own may be followed by the body's bracket.
      if (!lines[index + 1]?.trimStart().startsWith('{')) return index + 1;
    } else if (!NO_HEADING.test(text)) break;
  }
  return last + 1;
}

const indentOf = (text: string) => text.search(/\S/);
