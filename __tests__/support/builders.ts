import { configSchema } from '../../src/config/schema.js';
import type { Change, ChangedFile, DiffLine, Tree } from '../../src/core/change.js';
import type { Finding } from '../../src/core/finding.js';
import { digest } from '../../src/core/text.js';

export const makeConfig = (settings: object = {}) => configSchema.parse(settings);

export const makeFinding = (fields: Partial<Finding> = {}): Finding => ({
  rule: 'bug',
  source: 'model',
  severity: 'major',
  path: 'src/app.js',
  line: 1,
  endLine: fields.line ?? 1,
  side: 'RIGHT',
  title: 'The total is wrong for an empty cart',
  body: 'Return early when the cart has no items.',
  ...fields,
});

/** A modified file with one hunk, from lines that start with `+`, `-` or a space. */
export function makeFile(path: string, patch: string[], firstLine = 1): ChangedFile {
  let [oldLine, newLine] = [firstLine, firstLine];
  const lines = patch.map((line): DiffLine => {
    const text = line.slice(1);
    if (line.startsWith('+')) return { kind: 'add', text, newLine: newLine++ };
    if (line.startsWith('-')) return { kind: 'del', text, oldLine: oldLine++ };
    return { kind: 'context', text, oldLine: oldLine++, newLine: newLine++ };
  });
  const total = (kind: string) => lines.filter((line) => line.kind === kind).length;
  const hunks = [{ heading: '', lines }];
  return { path, status: 'modified', kind: 'text', hunks, added: total('add'), removed: total('del') };
}

export function addedFile(path: string, content: string): ChangedFile {
  const lines = content.replace(/\n$/, '').split('\n');
  return {
    ...makeFile(
      path,
      lines.map((line) => `+${line}`),
    ),
    status: 'added',
  };
}

export const makeTree = (files: Record<string, string> = {}): Tree => ({
  list: async () => Object.entries(files).map(([path, content]) => ({ path, blob: digest(content, 40) })),
  read: async (paths, maxBytes = Infinity) =>
    new Map(
      Object.entries(files).filter(([path, text]) => paths.includes(path) && Buffer.byteLength(text) <= maxBytes),
    ),
});

export const makeChange = (files: ChangedFile[], fields: Partial<Change> = {}): Change => ({
  base: null,
  head: null,
  files,
  trusted: makeTree(),
  linguistAttributes: async () => new Map(),
  close: async () => {},
  ...fields,
});
