import type { Tool } from '../../core/context.js';
import { isProse, isTest } from '../../core/path-kind.js';
import { count } from '../../core/text.js';
import { mentionsOf } from '../../core/tokens.js';
import { symbolsAround } from '../../languages/outline.js';
import type { RepositoryIndex } from '../index/repository.js';
import { openForShowing } from '../index/shown.js';
import { defineTool, fitting, query } from './tool.js';

const MAX_LINES = 80;

export function findCallersTool(repository: RepositoryIndex, maxBytes: number): Tool {
  const description =
    'Lists every line that mentions a name as a whole token, in any text file: calls, imports, config keys, event names and environment variables. Case matters.';
  const shape = { symbol: query.describe('A name or a string, such as "parseDate", "order.paid" or "MAX_RETRIES".') };

  return defineTool('find_callers', description, shape, async ({ symbol }) => {
    const written = symbol.replace(/^(['"`])(.+)\1$/, '$2').replace(/(?<=.)\(\)$/, '');
    // A method is seldom called by its class's name.
    const member = /^[A-Z]\w*[a-z]\w*[.#](\w+)$/.exec(written)?.[1];
    const token = member ?? written;
    const files = [...((await repository.search([token])).get(token) ?? [])];
    if (files.length === 0) return `Nothing mentions ${token}.`;

    const rank = (path: string) => (isProse(path) ? 2 : Number(isTest(path)));
    const ranked = files.map(([path, text]) => ({ path, text, rank: rank(path) })).sort((a, b) => a.rank - b.rank);
    const rows: { text: string; turn: number; order: number }[] = [];
    let isCut = files.length > MAX_LINES;
    for (const { path, text } of ranked.slice(0, MAX_LINES)) {
      const lines = new Set<number>();
      const allowed = Math.max(3, Math.ceil((2 * MAX_LINES) / files.length));
      for (const { line } of mentionsOf(token, text)) if (lines.add(line).size > allowed) break;
      isCut ||= lines.size > allowed;
      const { show } = await openForShowing(path, text);
      const outline = (await repository.entries()).get(path)?.symbols ?? [];
      for (const [turn, line] of [...lines].entries()) {
        const [code = ''] = await show(line, line);
        const within = symbolsAround(outline, line).findLast((around) => around.line < line)?.name;
        rows.push({
          text: `${path}:${line}${within ? ` (in ${within})` : ''}: ${code.trim()}`,
          turn,
          order: rows.length,
        });
      }
    }
    // Every file gets a line before any gets a second.
    rows.sort((a, b) => a.turn - b.turn);
    const kept = rows
      .slice(
        0,
        fitting(
          rows.map(({ text }) => text),
          maxBytes,
        ).length,
      )
      .sort((a, b) => a.order - b.order);
    const rest =
      isCut || kept.length < rows.length ? [`(Not all are shown: ${token} is in ${count(files.length, 'file')}.)`] : [];
    return [...kept.map(({ text }) => text), ...rest].join('\n');
  });
}
