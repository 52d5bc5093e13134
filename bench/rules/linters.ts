import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { digest } from '../../src/core/text.js';
import { CACHE, type Package } from '../packages.js';

/** What another linter reports, under the id of our matching rule. */
export interface Reference {
  rule: string;
  path: string;
  line: number;
  endLine: number;
}

export interface Linter {
  name: string;
  ecosystem: Package['ecosystem'];
  /** Their rule ids, by ours. */
  rules: Record<string, string[]>;
  run(folder: string, ids: string[]): (Omit<Reference, 'rule'> & { id: string })[];
}

const TOOLS = join(CACHE, 'tools');

/** Linters exit with an error when they find something. */
function reportOf(folder: string, command: string, args: string[], env = {}) {
  const options = { cwd: folder, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const { stdout, stderr } = spawnSync(command, args, options);
  if (!stdout) throw new Error(`${command} gave no report: ${stderr}`);
  return JSON.parse(stdout);
}

function installed(program: string, install: () => void): string {
  mkdirSync(TOOLS, { recursive: true });
  if (!existsSync(join(TOOLS, program))) install();
  return join(TOOLS, program);
}

const eslint: Linter = {
  name: 'ESLint 9.17.0',
  ecosystem: 'npm',
  rules: {
    'no-eval': ['no-eval', 'no-new-func', 'no-implied-eval'],
    'empty-catch': ['no-empty'],
    'debug-output': ['no-console', 'no-debugger'],
    'unresolved-todo': ['no-warning-comments'],
  },
  run(folder, ids) {
    const program = installed('eslint/node_modules/.bin/eslint', () =>
      execFileSync('npm', ['install', '--prefix', join(TOOLS, 'eslint'), 'eslint@9.17.0']),
    );
    const rules = {
      ...Object.fromEntries(ids.map((id) => [id, 'error'])),
      'no-console': ['error', { allow: ['error', 'warn', 'info'] }],
    };
    const config = join(TOOLS, 'eslint', 'config.mjs');
    writeFileSync(
      config,
      `export default [${JSON.stringify({ rules, languageOptions: { globals: { setTimeout: true } } })}];`,
    );
    const files = reportOf(folder, program, ['--config', config, '--no-inline-config', '--format', 'json', '.']);
    return files.flatMap(({ filePath, messages }) =>
      messages.map(({ ruleId, line, endLine = line }) => ({ id: ruleId, path: filePath, line, endLine })),
    );
  },
};

const bandit: Linter = {
  name: 'Bandit 1.8.6',
  ecosystem: 'pypi',
  rules: {
    'no-eval': ['B102', 'B307'],
    'sql-concat': ['B608'],
    'shell-injection': ['B602', 'B605'],
    'tls-verification-off': ['B323', 'B501'],
    'unsafe-deserialization': ['B301', 'B302', 'B506'],
    'no-inner-html': ['B308'],
    'empty-catch': ['B110'],
  },
  run(folder, ids) {
    const program = installed('bandit/bin/bandit', () => {
      execFileSync('python3', ['-m', 'venv', join(TOOLS, 'bandit')]);
      execFileSync(join(TOOLS, 'bandit/bin/pip'), ['install', 'bandit==1.8.6']);
    });
    // Tests are not compared, and are most of the work.
    const options = ['-qr', '--ignore-nosec', '-x', './tests/,./t/', '-f', 'json', '-t', ids.join()];
    const { results } = reportOf(folder, program, [...options, '.']);
    return results.map(({ test_id, filename, line_range }) => ({
      id: test_id,
      path: filename,
      line: line_range[0],
      endLine: line_range.at(-1),
    }));
  },
};

const gosec: Linter = {
  name: 'gosec 2.22.9',
  ecosystem: 'go',
  rules: { 'sql-concat': ['G201', 'G202'], 'no-inner-html': ['G203'], 'tls-verification-off': ['G402'] },
  run(folder, ids) {
    const program = installed('gosec/gosec', () => {
      const env = { ...process.env, GOBIN: join(TOOLS, 'gosec') };
      execFileSync('go', ['install', 'github.com/securego/gosec/v2/cmd/gosec@v2.22.9'], { env });
    });
    // These rules need only the standard library's types, so no dependency is downloaded.
    const env = { GOPROXY: 'off', GOMODCACHE: join(TOOLS, 'gosec', 'modules') };
    const { Issues } = reportOf(folder, program, ['-nosec', '-fmt=json', `-include=${ids.join()}`, './...'], env);
    // G402 also covers old protocol versions and weak ciphers.
    const matching = Issues.filter(({ rule_id, details }) => rule_id !== 'G402' || details.includes('SkipVerify'));
    return matching.map(({ rule_id, file, line }) => {
      const [first, last = first] = line.split('-').map(Number);
      return { id: rule_id, path: file, line: first, endLine: last };
    });
  },
};

export const LINTERS = [eslint, bandit, gosec];

/** Linters and packages are pinned, so a report is made once. */
function savedReport(linter: Linter, folder: string, ids: string[]): ReturnType<Linter['run']> {
  const path = join(TOOLS, `${basename(folder)}-${digest(`${linter.name} ${ids} ${folder}`)}.json`);
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(linter.run(folder, ids)));
  return JSON.parse(readFileSync(path, 'utf8'));
}

export function referencesOf(linter: Linter, folder: string): Reference[] {
  const ours = new Map(Object.entries(linter.rules).flatMap(([rule, ids]) => ids.map((id) => [id, rule] as const)));
  return savedReport(linter, folder, [...ours.keys()]).flatMap(({ id, path, line, endLine }) => {
    const rule = ours.get(id);
    return rule ? { rule, path: relative(folder, resolve(folder, path)), line, endLine } : [];
  });
}
