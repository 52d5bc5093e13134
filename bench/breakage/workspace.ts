import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { openLocalChange } from '../../src/change/local.js';
import { selectFiles } from '../../src/change/select/select.js';
import { configSchema } from '../../src/config/schema.js';
import { previewChange } from '../../src/index.js';
import { SyntaxParser } from '../../src/languages/parser.js';
import { openContext } from '../../src/review/context.js';

export const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const parser = new SyntaxParser();

/** A temporary git repository in which real code is changed and reviewed. */
export class Workspace {
  readonly dir = mkdtempSync(join(tmpdir(), 'ai-review-bench-'));
  readonly #cacheDir = join(this.dir, '.git', 'cache');

  constructor() {
    this.git('init', '--quiet', '--template=');
  }

  git(...args: string[]): string {
    const settings = ['user.name=bench', 'user.email=bench@example.com', 'gc.auto=0'].flatMap((each) => ['-c', each]);
    return execFileSync('git', [...settings, ...args], { cwd: this.dir, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  }

  /** Replaces all files with those of a folder, and commits them. */
  load(folder: string): void {
    for (const name of readdirSync(this.dir)) if (name !== '.git') rmSync(join(this.dir, name), { recursive: true });
    cpSync(folder, this.dir, { recursive: true, filter: (path) => basename(path) !== '.git' });
    this.commit();
  }

  commit(): void {
    this.git('add', '--all', '--force');
    this.git('commit', '--quiet', '--allow-empty', '--message', 'change');
  }

  read(path: string): string {
    return readFileSync(join(this.dir, path), 'utf8');
  }

  /** Null deletes the file. */
  write(path: string, text: string | null): void {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    if (text === null) rmSync(join(this.dir, path));
    else writeFileSync(join(this.dir, path), text);
  }

  undo(): void {
    this.git('reset', '--quiet', '--hard', 'HEAD~1');
  }

  /** Opens the last commit in context mode, with default budgets. */
  async review() {
    const config = configSchema.parse({ review: { mode: 'context' } });
    const change = await openLocalChange({ cwd: this.dir, env, base: 'HEAD~1', head: 'HEAD' });
    const files = (await selectFiles(change, config, { trustNewHeaders: true })).reviewed.map(({ file }) => file);
    const cacheDir = this.#cacheDir;
    const codeContext = await (await openContext({ change, reviewed: files, config, parser, cacheDir })).forModel();
    return { change, files, codeContext };
  }

  /** What context mode would send to a model about the last commit, with default budgets. */
  async prompt(): Promise<string> {
    const config = configSchema.parse({ review: { mode: 'context' } });
    const change = await openLocalChange({ cwd: this.dir, env, base: 'HEAD~1', head: 'HEAD' });
    const settings = { config, paths: ['.ai-review.yml'] };
    return previewChange(change, {
      cwd: this.dir,
      access: { env: { ...env, AI_REVIEW_CACHE_DIR: this.#cacheDir } },
      config: settings,
    }).finally(change.close);
  }

  remove(): void {
    rmSync(this.dir, { recursive: true, force: true });
  }
}
