import { groupBy } from '../../core/collections.js';
import { isTest } from '../../core/path-kind.js';
import type { Tool } from '../../core/surroundings.js';
import { identifiersIn, wordsOf } from '../../core/tokens.js';
import type { CodeSymbol } from '../../languages/outline.js';
import type { Entry } from '../index/entry.js';
import type { Revision } from '../index/revision.js';
import { shownLines } from '../index/shown.js';
import { defineTool, fitting, query } from './tool.js';

const MAX_RESULTS = 20;
/** A line that declares this many symbols is minified. */
const MINIFIED_SYMBOLS_PER_LINE = 10;
/** Above any score, so that minified code comes last: its lines tell the model nothing and are slow to redact. */
const MINIFIED_PENALTY = 20;

const flattened = (name: string) => name.toLowerCase().replaceAll('_', '');

export function searchSymbolsTool(head: Revision, entries: ReadonlyMap<string, Entry>, maxBytes: number): Tool {
  const table = [...entries].flatMap(([path, { symbols }]) => {
    const testPenalty = Number(isTest(path));
    return [...groupBy(symbols, ({ line }) => line).values()].flatMap((onLine) =>
      onLine.map((symbol) => ({
        path,
        symbol,
        penalty: onLine.length >= MINIFIED_SYMBOLS_PER_LINE ? MINIFIED_PENALTY : testPenalty,
        name: flattened(symbol.name),
        parent: flattened(symbol.parent ?? ''),
      })),
    );
  });
  const description =
    'Finds where functions, classes, methods, types and constants are defined, in JavaScript, TypeScript, Python, Go and Java.';
  const shape = { query: query.describe('A name or a part of one, such as "parseDate" or "Cart.total".') };

  return defineTool('search_symbols', description, shape, async (input) => {
    const identifiers = identifiersIn(input.query);
    const written = identifiers.at(-1) ?? input.query;
    const [wanted, owner] = [flattened(written), flattened(identifiers.at(-2) ?? '')];
    const words = identifiers.flatMap(wordsOf);
    const scoreOf = ({ symbol, name, parent }: (typeof table)[number]) => {
      if (name === wanted) return 8 + (symbol.name === written ? 2 : 0) + (owner && parent === owner ? 4 : 0);
      if (words.length > 1 && words.every((word) => name.includes(word) || parent.includes(word))) return 6;
      return wanted && name.includes(wanted) ? 2 + (2 * wanted.length) / name.length : 0;
    };
    const matches = [];
    for (const row of table) {
      const score = scoreOf(row);
      if (score > 0) matches.push({ row, score: score - row.penalty });
    }
    if (matches.length === 0) return 'No symbol has such a name. find_callers searches all text.';

    const results = [];
    for (const { row } of matches.sort((a, b) => b.score - a.score).slice(0, MAX_RESULTS)) {
      const { path, symbol } = row;
      const [declaration = ''] = await shownLines(path, await head.text(path), symbol.line, symbol.line);
      results.push(`${path}:${symbol.line}-${symbol.endLine} ${labelOf(symbol)}: ${declaration.trim()}`);
    }
    const shown = fitting(results, maxBytes);
    return [
      ...shown,
      ...(shown.length < matches.length ? [`(${shown.length} of ${matches.length} matches.)`] : []),
    ].join('\n');
  });
}

function labelOf({ kind, name, parent }: CodeSymbol): string {
  return `${kind} ${parent ? `${parent}.` : ''}${name}`;
}
