import type { List, Nodes, Parents, Table } from 'mdast';
import { codeBlock, terminalSafe, withoutSignals } from '../../core/plain-text.js';
import { oneLine, paragraphs, truncate } from '../../core/text.js';
import { parseBlocks, parseLine } from './parse.js';
import { type ProsePiece, writeProse } from './prose.js';

const MAX_SOURCE_LENGTH = 16_000;
const SIMPLE_SPAN = /(?<!`)`([^` ][^`]*)`(?!`)/;
const INLINE_SYNTAX = /[*`[<&\\]|(?<![a-z\d])_/i;
/** No other kind of block starts with a letter and ends on the same line. */
const ONE_PARAGRAPH = /^[a-z].*$/i;
/** A language name, unless GitHub would turn the block into a button, a diagram or a formula. */
const HIGHLIGHT_ONLY = /^(?!suggestion|mermaid|mmd|math|geojson|topojson|stl)[\w+#-]{1,20}$/i;
/** Other tags are shown as text: in a review, `List<String>` or `<script>` is usually what the sentence is about. */
const HTML_TO_REMOVE = /^<!--|\/\//;

/** Untrusted Markdown as blocks that only show text, code, emphasis, lists, quotes and tables. */
export function inertMarkdown(text: string, maxLength = 6000): string {
  return fit(terminalSafe(text), maxLength, (source) => {
    const pieces = ONE_PARAGRAPH.test(source) ? plainPieces(source.trimEnd()) : undefined;
    return pieces ? writeProse(pieces) : writeBlocks(parseBlocks(source), source);
  });
}

/** Untrusted Markdown as one line of text and code spans, for a list item or bold text but not a table cell. */
export function inertLine(text: string, maxLength = 300): string {
  return fit(oneLine(terminalSafe(text)), maxLength, (source) => {
    const pieces = plainPieces(source) ?? piecesOf(parseLine(source), source);
    return writeProse(withoutEmphasis(pieces)).replaceAll('\n', ' ');
  });
}

/** Text that is no Markdown, such as a linter's message, shown as written. Only its simple code spans are syntax. */
export function inertPlainText(text: string, maxLength = 6000): string {
  const write = (paragraph: string) => writeProse(textAndCode(paragraph));
  return fit(terminalSafe(text), maxLength, (source) => paragraphs(...source.split(/\n[^\S\n]*\n/).map(write)));
}

function textAndCode(text: string): ProsePiece[] {
  return text.split(SIMPLE_SPAN).map((value, index) => ({ kind: index % 2 ? 'code' : 'text', value }));
}

/** Most titles and bodies are words and simple code spans, and a summary may hold a thousand: those skip the parser. */
function plainPieces(line: string): ProsePiece[] | undefined {
  const pieces = textAndCode(line);
  return pieces.some(({ kind, value }) => kind === 'text' && INLINE_SYNTAX.test(value)) ? undefined : pieces;
}

/** Cuts the source, never the result: a cut there could open a fence or a code span. */
function fit(source: string, maxLength: number, write: (source: string) => string): string {
  let length = Math.min(source.length, maxLength, MAX_SOURCE_LENGTH);
  while (length > 0) {
    const written = withoutSignals(terminalSafe(write(truncate(source, length))));
    if (written.length <= maxLength) return written;
    length = Math.floor(length * Math.min(maxLength / written.length, 0.95));
  }
  return '';
}

function writeBlocks(parent: Parents, source: string): string {
  return parent.children
    .map((block) => writeBlock(block, source))
    .filter(Boolean)
    .join('\n\n');
}

function writeBlock(block: Nodes, source: string): string {
  switch (block.type) {
    case 'paragraph':
      return writeProse(piecesOf(block, source));
    case 'heading':
      // Headings belong to the review itself.
      return writeProse(emphasised('**', withoutEmphasis(piecesOf(block, source))));
    case 'code':
      return codeBlock(block.value, block.lang?.match(HIGHLIGHT_ONLY)?.[0]);
    case 'blockquote':
      return prefixLines(writeBlocks(block, source), '> ', '> ');
    case 'list':
      return writeList(block, source);
    case 'table':
      return writeTable(block, source);
    default:
      return '';
  }
}

function writeList(list: List, source: string): string {
  const first = Math.min(list.start ?? 1, 9999);
  const items = list.children.map((item) => writeBlocks(item, source)).filter(Boolean);
  return items
    .map((item, index) => {
      const bullet = list.ordered ? `${first + index}. ` : '- ';
      return prefixLines(item, bullet, ' '.repeat(bullet.length));
    })
    .join('\n');
}

function writeTable(table: Table, source: string): string {
  // A pipe ends a cell even inside code, and parsers disagree about one that follows a backslash.
  const writeCell = (cell: Nodes) =>
    writeProse(piecesOf(cell, source)).replaceAll('\n', ' ').replaceAll('\\|', '\\ |').replaceAll('|', '\\|');
  const [head = [], ...body] = table.children.map((row) => row.children.map(writeCell));
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function prefixLines(text: string, first: string, rest: string): string {
  const [head, ...tail] = text.split('\n');
  return text && [first + head, ...tail.map((line) => (line ? rest + line : rest.trimEnd()))].join('\n');
}

function piecesOf(node: Nodes, source: string): ProsePiece[] {
  const start = node.position?.start.offset ?? 0;
  const written = source.slice(start, node.position?.end.offset);
  const followsName = /[\w)\]]/.test(source.charAt(start - 1));
  const inner = 'children' in node ? node.children.flatMap((child) => piecesOf(child, source)) : [];
  switch (node.type) {
    case 'text':
      return [asText(node.value)];
    case 'inlineCode':
      return [{ kind: 'code', value: node.value }];
    case 'break':
      return [asText('\n')];
    case 'html':
      return HTML_TO_REMOVE.test(node.value) ? [] : [asText(node.value)];
    case 'image':
    case 'imageReference':
      return [asText(node.alt ?? '')];
    case 'link':
      // handlers[type](event) is a call.
      return followsName && !node.url.includes('/') ? [asText(written)] : inner;
    case 'emphasis':
    case 'strong': {
      const length = node.type === 'strong' ? 2 : 1;
      const delimiter = asText(written.slice(0, length));
      // __init__ is a name, and 2*3*4 a product.
      const isLiteral = followsName || delimiter.value === '__';
      return isLiteral ? [delimiter, ...inner, delimiter] : emphasised('*'.repeat(length), inner);
    }
    default:
      return inner;
  }
}

function emphasised(delimiter: string, pieces: ProsePiece[]): ProsePiece[] {
  const mark: ProsePiece = { kind: 'mark', value: delimiter };
  return pieces.some((piece) => terminalSafe(piece.value).trim()) ? [mark, ...pieces, mark] : pieces;
}

function withoutEmphasis(pieces: ProsePiece[]): ProsePiece[] {
  return pieces.filter((piece) => piece.kind !== 'mark');
}

function asText(value: string): ProsePiece {
  return { kind: 'text', value };
}
