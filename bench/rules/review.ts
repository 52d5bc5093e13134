import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { configSchema } from '../../src/config/schema.js';
import type { ChangedFile, DiffLine } from '../../src/core/change.js';
import type { Finding } from '../../src/core/finding.js';
import { decodeText, digest } from '../../src/core/text.js';
import { reviewChange } from '../../src/index.js';
import { FILE_TYPES, fileTypeOf } from '../../src/languages/languages.js';
import { CACHE, fetchPackage, type Package } from '../packages.js';
import { git } from '../repositories.js';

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

export const reviewPackage = (pkg: Package): Promise<Review> => reviewFolder(pkg.name, fetchPackage(pkg));

/** The source is a folder, or a URL that may end in `#COMMIT`. */
export function reviewRepository(source: string, language?: string): Promise<Review> {
  if (existsSync(source)) return reviewFolder(basename(resolve(source)), source, language);
  const [url = '', revision = 'HEAD'] = source.split('#');
  const folder = join(CACHE, 'repositories', digest(source));
  if (!existsSync(folder)) git('.', 'clone', '--filter=blob:none', '--', url, folder);
  git(folder, 'checkout', '--detach', revision);
  return reviewFolder(basename(url, '.git'), folder, language);
}

/** Reviews a change that adds the whole folder. With a language it adds only that one's files, and skips secrets. */
async function reviewFolder(name: string, folder: string, language?: string): Promise<Review> {
  const pack = FILE_TYPES.find(({ title }) => title.toLowerCase() === language?.toLowerCase())?.language;
  if (language && !pack) throw new Error(`No language pack reads ${language}.`);
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith('.git/') && (!pack || fileTypeOf(path)?.language === pack));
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
  const config = { config: configSchema.parse(pack ? { rules: { secret: 'off' } } : {}), paths: ['.ai-review.yml'] };
  const { report } = await reviewChange(change, { cwd: folder, access: { env: {} }, config });
  const { findings } = report;
  const reviewed = report.files.filter(({ status }) => status !== 'skipped');
  const lines = reviewed.reduce((total, file) => total + file.added, 0);
  return { name, folder, paths: new Set(reviewed.map((file) => file.path)), lines, findings };
}
