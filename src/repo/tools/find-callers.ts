import { groupBy } from '../../core/collections.js';
import type { Tool } from '../../core/context.js';
import { count } from '../../core/text.js';
import { mentionsOf } from '../../core/tokens.js';
import { type CodeSymbol, symbolsAround } from '../../languages/outline.js';
import { isProse, isTest } from '../../languages/path-kind.js';
import type { RepositoryIndex } from '../index/repository.js';
import { openForShowing, type ShowLines } from '../index/shown.js';
import { defineTool, fitting, numbered, query } from './tool.js';

const MAX_LINES = 80;
/** Of tests and documents, where other code has the name too. */
const MAX_OTHER_FILES = 3;
/** Shared among the mentions inside functions. Seeing what a caller does with a result saves the round that would read it. */
const LINES_AROUND = { all: 48, each: 8, least: 4 };

interface Mention {
  path: string;
  line: number;
  within?: CodeSymbol;
  /** Its place among the mentions in its file. */
  turn: number;
  show: ShowLines;
}

const rankOf = (path: string) => (isProse(path) ? 2 : Number(isTest(path)));

export function findCallersTool(repository: RepositoryIndex, maxBytes: number): Tool {
  const description =
    'Lists the lines that mention a name or string as a whole token, in any text file. A few uses come with the code around them.';
  const shape = { symbol: query.describe('Such as "parseDate" or "order.paid". Case matters.') };

  return defineTool('find_callers', description, shape, async ({ symbol }) => {
    const written = symbol.replace(/^(['"`])(.+)\1$/, '$2').replace(/(?<=.)\(\)$/, '');
    // A method is seldom called by its class's name.
    const token = /^[A-Z]\w*[a-z]\w*[.#](\w+)$/.exec(written)?.[1] ?? written;
    const files = [...((await repository.search([token])).get(token) ?? [])];
    if (files.length === 0) return `Nothing mentions ${token}.`;

    const { mentions, isCut } = await mentionsIn(repository, token, files);
    const rows = await rowsOf(mentions, maxBytes);
    const rest = isCut || rows.isCut ? [`(Not all are shown: ${token} is in ${count(files.length, 'file')}.)`] : [];
    return [...rows.texts, ...rest].join('\n');
  });
}

async function mentionsIn(repository: RepositoryIndex, token: string, files: readonly [string, string][]) {
  const live = files.filter(([path]) => rankOf(path) === 0).length;
  const chosen = files
    .toSorted(([a], [b]) => rankOf(a) - rankOf(b))
    .slice(0, live > 0 ? Math.min(MAX_LINES, live + MAX_OTHER_FILES) : MAX_LINES);
  const mentions: Mention[] = [];
  let isCut = chosen.length < files.length;
  for (const [path, text] of chosen) {
    const allowed = live > 0 && rankOf(path) > 0 ? 2 : Math.max(4, Math.ceil((2 * MAX_LINES) / chosen.length));
    const lines = new Set<number>();
    for (const { line } of mentionsOf(token, text)) if (lines.add(line).size > allowed) break;
    isCut ||= lines.size > allowed;
    const { show } = await openForShowing(path, text);
    const outline = (await repository.entries()).get(path)?.symbols ?? [];
    for (const [turn, line] of [...lines].slice(0, allowed).entries()) {
      const within = symbolsAround(outline, line).findLast((around) => around.line < line);
      mentions.push({ path, line, within, turn, show });
    }
  }
  return { mentions, isCut };
}

async function rowsOf(mentions: readonly Mention[], maxBytes: number): Promise<{ texts: string[]; isCut: boolean }> {
  const passages = await withCodeAround(mentions);
  if (passages && fitting(passages, maxBytes).length === passages.length) return { texts: passages, isCut: false };

  const rows = await Promise.all(mentions.map(async (mention) => ({ ...mention, text: await alone(mention) })));
  // Every file gets a line before any gets a second.
  const inTurns = rows.toSorted((a, b) => a.turn - b.turn).map(({ text }) => text);
  const kept = new Set(fitting(inTurns, maxBytes));
  return { texts: rows.map(({ text }) => text).filter((text) => kept.has(text)), isCut: kept.size < rows.length };
}

/** Undefined when the uses are too many for that. */
async function withCodeAround(mentions: readonly Mention[]): Promise<string[] | undefined> {
  const isUse = ({ path, within }: Mention) =>
    rankOf(path) === 0 && (within?.kind === 'function' || within?.kind === 'method');
  const around = Math.min(LINES_AROUND.each, Math.floor(LINES_AROUND.all / mentions.filter(isUse).length));
  if (around < LINES_AROUND.least) return undefined;

  const texts: string[] = [];
  for (const inFile of groupBy(mentions, ({ path }) => path).values()) {
    let shownTo = 0;
    for (const mention of inFile) {
      const { line, within, show } = mention;
      if (within && isUse(mention)) {
        const first = Math.max(within.line, shownTo + 1, line - Math.floor(around / 2));
        const last = Math.min(within.endLine, line + Math.ceil(around / 2));
        if (first > last) continue;
        const heading = line > shownTo ? [`${placeOf(mention)}:`] : [];
        texts.push(...heading, ...numbered(await show(first, last), first));
        shownTo = last;
      } else if (line > shownTo) {
        texts.push(await alone(mention));
      }
    }
  }
  return texts;
}

const placeOf = ({ path, line, within }: Mention) => `${path}:${line}${within ? ` (in ${within.name})` : ''}`;

async function alone(mention: Mention): Promise<string> {
  const [code = ''] = await mention.show(mention.line, mention.line);
  return `${placeOf(mention)}: ${code.trim()}`;
}
