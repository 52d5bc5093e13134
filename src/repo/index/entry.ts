import * as z from 'zod';
import { linesOf } from '../../core/tokens.js';
import { grammarFor } from '../../languages/languages.js';
import { type CodeSymbol, outlineOf, SYMBOL_KINDS } from '../../languages/outline.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { buildWordFilter } from './word-filter.js';

const line = z.int().positive();
const bytes = z.codec(z.string(), z.instanceof(Uint8Array), {
  decode: (text) => Buffer.from(text, 'base64'),
  encode: (value) => Buffer.from(value).toString('base64'),
});

/** What the index knows of one blob: names, line numbers and hashes, but none of its text. */
export const entrySchema = z.object({
  symbols: z.array(
    z.object({ name: z.string(), kind: z.enum(SYMBOL_KINDS), line, endLine: line, parent: z.string().optional() }),
  ),
  specifiers: z.array(z.string()),
  words: bytes,
  /** First and last lines. */
  chunks: z.array(z.tuple([line, line])),
  /** One unit vector a chunk, as signed bytes. */
  vectors: z.array(bytes).optional(),
});

export type Entry = z.output<typeof entrySchema>;
export type Chunk = Entry['chunks'][number];

const MIN_CHUNK_LINES = 15;
const MAX_CHUNK_LINES = 60;
const COMMENT_OR_DECORATOR = /^\s*(?:\/[/*]|[*#@])/;

/** The same bytes parse differently under another extension. */
export function entryKey(path: string, blob: string | undefined): string {
  return `${blob}:${grammarFor(path) ?? 'text'}`;
}

export async function buildEntry(
  path: string,
  text: string,
  parser: SyntaxParser,
  specifiers: string[],
): Promise<Entry> {
  const symbols = await outlineOf(path, text, parser);
  return {
    symbols,
    specifiers,
    words: buildWordFilter(text),
    chunks: chunksOf(linesOf(text), symbols),
  };
}

/** Cuts a file where declarations start, keeping each with the comment above it. */
function chunksOf(lines: string[], symbols: CodeSymbol[]): Chunk[] {
  const starts = new Set(symbols.map((symbol) => startWithComment(lines, symbol.line)));
  const chunks: Chunk[] = [];
  let first = 1;
  for (let last = 1; last <= lines.length; last++) {
    const length = last - first + 1;
    if (last === lines.length || length === MAX_CHUNK_LINES || (length >= MIN_CHUNK_LINES && starts.has(last + 1))) {
      chunks.push([first, last]);
      first = last + 1;
    }
  }
  return chunks;
}

function startWithComment(lines: readonly string[], line: number): number {
  let start = line;
  while (line - start < MIN_CHUNK_LINES && COMMENT_OR_DECORATOR.test(lines[start - 2] ?? '')) start--;
  return start;
}
