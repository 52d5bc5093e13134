import { posix } from 'node:path';
import { groupBy } from '../../core/collections.js';
import type { Tool } from '../../core/context.js';
import { identifiersIn, linesOf, mentions, mentionsOf, wordsOf } from '../../core/tokens.js';
import { grammarFor } from '../../languages/languages.js';
import type { CodeSymbol } from '../../languages/outline.js';
import { isProse, isTest } from '../../languages/path-kind.js';
import type { Entry } from '../index/entry.js';
import type { RepositoryIndex } from '../index/repository.js';
import { shownLines } from '../index/shown.js';
import { familyOfFile, Layout } from '../layout/layout.js';
import { defineTool, fitting, numbered, query } from './tool.js';

const MAX_RESULTS = 20;
/** With so few exact matches, each comes with its code, which saves the round that would read it. */
const WITH_CODE = 3;
/** Beside an exact match, names that only contain the query are seldom what was meant. */
const PARTIAL_BESIDE_EXACT = 3;
const LINES_OF_CODE = { function: 120, type: 25 };
/** A line that declares this many symbols is minified. */
const MINIFIED_SYMBOLS_PER_LINE = 10;
/** Above any score, so that minified code comes last: its lines tell the model nothing and are slow to redact. */
const MINIFIED_PENALTY = 20;
const MAX_UNPARSED_FILES = 200;
/** Backticks, type arguments, a parameter list and an arity, as in `Box<T>::get(int)` and `Cart.total/1`. */
const BESIDE_THE_NAME = /`|(?<=\w)(?:<[^()]*>|\[[^\]]*\])(?=[).:(`]|$)|(?<=[\w>\]])\([^()]*\)(?=`?$)|\/\d+(?=`?$)/g;

interface Match {
  path: string;
  symbol: CodeSymbol;
  penalty: number;
  /** In lower case and without underscores, as is `parent`. */
  name: string;
  parent: string;
}

const flattened = (name: string) => name.toLowerCase().replaceAll('_', '');

function matchesIn(path: string, symbols: readonly CodeSymbol[]): Match[] {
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
}

export function searchSymbolsTool(
  repository: RepositoryIndex,
  entries: ReadonlyMap<string, Entry>,
  maxBytes: number,
): Tool {
  const table = [...entries].flatMap(([path, { symbols }]) => matchesIn(path, symbols));
  const description =
    'Finds the definition of a function, type or constant. Up to three exact matches come with their code.';
  const shape = { query: query.describe('Such as "parseDate" or "Cart.total".') };

  return defineTool('search_symbols', description, shape, async (input) => {
    // A dollar sign is part of a name in some languages, and only a variable's mark in others.
    const isDeclared = table.some(({ symbol }) => symbol.name === input.query);
    const asked = input.query.replace(BESIDE_THE_NAME, '');
    const written = isDeclared ? input.query : (identifiersIn(asked).at(-1) ?? input.query);
    const owner = /(\w+)\)?(?:\.|::?|#|->)#?\w+$/.exec(asked)?.[1];
    const named = [
      ...table.filter(({ name }) => name === flattened(written)),
      ...(await withoutGrammar(repository, written)),
    ];
    const owned = owner ? await membersOf(owner, named, repository) : [];
    if (owner && owned.length === 0) {
      const types = table.filter(({ name }) => name === flattened(owner));
      const remark = `No ${written} is declared in ${owner} itself. It may be inherited. These have either name:`;
      const similar = [...ranked(types, owner), ...ranked(named, written)];
      if (similar.length > 0) return `${remark}\n${await listed(similar, [], repository, maxBytes)}`;
    }
    const exact = ranked(owner ? owned : named, written);
    const telling = exact.filter(({ penalty }) => penalty < MINIFIED_PENALTY);
    const partial = owned.length > 0 ? [] : partialMatches(table, asked, flattened(written));
    const similar = telling.length > 0 ? partial.slice(0, PARTIAL_BESIDE_EXACT) : partial;
    const all = [...telling, ...similar, ...exact.slice(telling.length)];
    if (all.length === 0) return 'No symbol has such a name. find_callers searches all text.';
    return listed(all, telling.length <= WITH_CODE ? telling : [], repository, maxBytes);
  });
}

function ranked(matches: readonly Match[], written: string): Match[] {
  const cost = ({ penalty, symbol }: Match) => penalty + (symbol.name === written ? 0 : 2);
  return matches.toSorted((a, b) => cost(a) - cost(b));
}

function partialMatches(table: readonly Match[], asked: string, wanted: string): Match[] {
  const words = identifiersIn(asked).flatMap(wordsOf);
  const scored = table.flatMap((match) => {
    const { name, parent, penalty } = match;
    if (name === wanted) return [];
    const hasAllWords = words.length > 1 && words.every((word) => name.includes(word) || parent.includes(word));
    const score = hasAllWords ? 6 : wanted && name.includes(wanted) ? 2 + (2 * wanted.length) / name.length : 0;
    return score > 0 ? [{ match, score: score - penalty }] : [];
  });
  return scored.sort((a, b) => b.score - a.score).map(({ match }) => match);
}

/** The owner may be a class, a module or a package, or be named in the declaration, as a Go receiver is. */
async function membersOf(owner: string, named: readonly Match[], { head }: RepositoryIndex): Promise<Match[]> {
  const inClass = named.filter(({ parent }) => parent === flattened(owner));
  const loose = named.filter(({ parent }) => parent === '');
  const texts = await head.read(loose.map(({ path }) => path));
  const declared = loose.filter(({ path, symbol }) => {
    const { name, dir } = posix.parse(path);
    const declaration = linesOf(texts.get(path) ?? '')[symbol.line - 1] ?? '';
    return [name, posix.basename(dir)].includes(owner) || mentions(declaration.split(symbol.name, 1).join(''), owner);
  });
  // A class of that name in one language must not hide the type's method in another.
  return [
    ...inClass,
    ...declared.filter(({ path }) => !inClass.some((each) => familyOfFile(each.path) === familyOfFile(path))),
  ];
}

/** The index has no symbols for these files, so only a whole name is found in them. */
async function withoutGrammar(repository: RepositoryIndex, name: string): Promise<Match[]> {
  const accepts = (path: string) => !grammarFor(path) && !isProse(path);
  const holders = [...((await repository.search([name], { accepts })).get(name) ?? [])];
  return holders.slice(0, MAX_UNPARSED_FILES).flatMap(([path, text]) => {
    const layout = new Layout(path, text);
    const lines = new Set(Array.from(mentionsOf(name, text), ({ line }) => line));
    const symbols = [...lines].flatMap((line): CodeSymbol[] => {
      const declaration = layout.declarationOn(line);
      if (declaration?.name !== name) return [];
      const kind = declaration.kind === 'value' ? 'variable' : declaration.kind;
      return [{ ...declaration, kind, parent: layout.around(line).at(-2)?.name }];
    });
    return matchesIn(path, symbols);
  });
}

async function listed(all: readonly Match[], withCode: readonly Match[], { head }: RepositoryIndex, maxBytes: number) {
  const results: string[] = [];
  for (const match of all.slice(0, MAX_RESULTS)) {
    const { path, symbol } = match;
    const { kind, name, parent, line, endLine } = symbol;
    const most = !withCode.includes(match)
      ? 0
      : LINES_OF_CODE[kind === 'class' || kind === 'type' ? 'type' : 'function'];
    const [declaration = '', ...code] = await shownLines(
      path,
      await head.text(path),
      line,
      Math.min(endLine, line + most),
    );
    const heading = `${path}:${line}-${endLine} ${kind} ${parent ? `${parent}.` : ''}${name}: ${declaration.trim()}`;
    const lines = fitting([heading, ...numbered(code, line + 1)], maxBytes / Math.max(1, withCode.length) - 250);
    const next = line + lines.length;
    const rest = most > 0 && next <= endLine ? [`(Cut. read_file has the rest, from line ${next}.)`] : [];
    results.push([...lines, ...rest].join('\n'));
  }
  const shown = fitting(results, maxBytes);
  return [...shown, ...(shown.length < all.length ? [`(${shown.length} of ${all.length} matches.)`] : [])].join('\n');
}
