import { posix } from 'node:path';
import type { Tool } from '../../core/context.js';
import { count } from '../../core/text.js';
import type { Revision } from '../index/revision.js';
import { openForShowing } from '../index/shown.js';
import { defineTool, fitting, numbered, optionalCount, query, ToolError } from './tool.js';

const MAX_SUGGESTIONS = 20;
/** An empty line with its number. */
const LEAST_BYTES_A_LINE = 4;
const USUAL_BYTES_A_LINE = 60;

export function readFileTool(head: Revision, maxBytes: number): Tool {
  const shape = {
    path: query.describe('From the root of the repository.'),
    start: optionalCount.describe('The first line.'),
    end: optionalCount.describe('The last line.'),
  };
  const description =
    'Reads lines of a file after the change. A range of up to about ' +
    `${Math.ceil(maxBytes / USUAL_BYTES_A_LINE)} lines comes whole. For one function, use search_symbols.`;
  const tool = defineTool('read_file', description, shape, async ({ path, start, end }, room) => {
    const { length, show } = await openForShowing(path, await textOf(head, path));
    const first = start || 1;
    const last = Math.min(end || Infinity, length);
    if (length === 0) return 'The file is empty.';
    if (first > length) throw new ToolError(`The file has only ${count(length, 'line')}.`);
    if (first > last) throw new ToolError('end is before start.');
    const most = end ? Math.max(room, maxBytes) : maxBytes;
    const lines = numbered(await show(first, Math.min(last, first + Math.ceil(most / LEAST_BYTES_A_LINE))), first);
    // A range that must be cut anyway is more likely a guess than a need, so it gets no more than any other call.
    const isWhole = fitting(lines, most).length === last - first + 1;
    const shown = isWhole ? lines : fitting(lines, maxBytes);
    const next = first + shown.length;
    const rest = next <= last ? [`(Cut at line ${next - 1} of ${length}. Ask again with start ${next}.)`] : [];
    return [...shown, ...rest].join('\n');
  });
  return { ...tool, usesRoom: true };
}

async function textOf(head: Revision, written: string): Promise<string> {
  if (/^(?:[/\\~]|\w:[/\\])|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(written)) {
    throw new ToolError('Give a path from the root of the repository, without ".." or a leading slash.');
  }
  const path = posix.normalize(written).replace(/\/$/, '');
  if (!head.isReadable(path))
    throw new ToolError('That kind of file cannot be read: it is private, built, vendored or skipped.');
  const text = await head.text(path);
  if (text !== undefined) return text;
  if (head.blobs.has(path)) throw new ToolError('That file is binary or too large to read.');
  const name = `/${posix.basename(path)}`;
  const similar = head.searched.filter((other) => other.startsWith(`${path}/`) || `/${other}`.endsWith(name));
  const hint = similar.length > 0 ? ` There are: ${similar.slice(0, MAX_SUGGESTIONS).join(', ')}` : '';
  throw new ToolError(`There is no such file after the change.${hint}`);
}
