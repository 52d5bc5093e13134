import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { configSchema } from '../../src/config/schema.js';
import type { ChangedFile, DiffLine } from '../../src/core/change.js';
import type { Finding } from '../../src/core/finding.js';
import { decodeText } from '../../src/core/text.js';
import { reviewChange } from '../../src/index.js';
import { fetchPackage, type Package } from '../packages.js';

export interface Review {
  name: string;
  folder: string;
  /** The files that got every rule. */
  paths: Set<string>;
  lines: number;
  findings: Finding[];
}

function asAdded(folder: string, path: string): ChangedFile {
  const bytes = readFileSync(join(folder, path));
  const file = { path, status: 'added', removed: 0 } as const;
  if (bytes.subarray(0, 8000).includes(0)) return { ...file, kind: 'binary', hunks: [], added: 0 };
  const texts = decodeText(bytes).split(/\r?\n/);
  if (texts.at(-1) === '') texts.pop();
  const lines = texts.map((text, index): DiffLine => ({ kind: 'add', text, newLine: index + 1 }));
  return { ...file, kind: 'text', hunks: lines.length > 0 ? [{ heading: '', lines }] : [], added: lines.length };
}

/** Reviews a change that adds the whole package, with default settings. */
export async function reviewPackage(pkg: Package): Promise<Review> {
  const folder = fetchPackage(pkg);
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  const change = {
    title: '',
    description: '',
    base: null,
    head: null,
    files: paths.sort().map((path) => asAdded(folder, path)),
    trusted: { list: async () => [], read: async () => new Map() },
    linguistAttributes: async () => new Map(),
    close: async () => {},
  };
  const config = { config: configSchema.parse({}), path: '.ai-review.yml' };
  const { report } = await reviewChange(change, { cwd: folder, access: { env: {} }, config });
  const { findings } = report;
  const reviewed = report.files.filter(({ status }) => status !== 'skipped');
  const lines = reviewed.reduce((total, file) => total + file.added, 0);
  return { name: pkg.name, folder, paths: new Set(reviewed.map((file) => file.path)), lines, findings };
}
