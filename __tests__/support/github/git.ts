import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cleanEnv } from '../repository.js';

export interface Range {
  start: number;
  count: number;
}

export type Git = ReturnType<typeof openGit>;

/** Asks git itself, and shares no code with the product's diff reader. */
export function openGit(dir: string) {
  const run = (...args: string[]) =>
    execFileSync('git', ['--literal-pathspecs', ...args], {
      cwd: dir,
      env: cleanEnv,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    }).trimEnd();
  const attempt = (...args: string[]) => {
    try {
      return run(...args);
    } catch {
      return undefined;
    }
  };
  const answers = new Map<string, string>();
  const diff = (...args: string[]) => {
    const key = args.join('\0');
    const answer = answers.get(key) ?? run('diff', '--no-ext-diff', '--no-color', '-M', ...args);
    answers.set(key, answer);
    return answer;
  };

  // Refs are read and written as files, since starting git from a large test process is slow.
  const gitDir = existsSync(join(dir, '.git/HEAD')) ? join(dir, '.git') : run('rev-parse', '--absolute-git-dir');
  const branchTip = (name: string) => {
    const file = join(gitDir, 'refs/heads', name.replace(/^refs\/heads\//, ''));
    return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
  };
  const mergeBases = new Map<string, string | undefined>();
  const knownCommits = new Set<string | undefined>();
  const resolve = (name: string) => {
    if (knownCommits.has(name)) return name;
    const commit = branchTip(name) ?? attempt('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`);
    knownCommits.add(commit);
    return commit;
  };

  return {
    run,
    gitDir,
    resolve,

    setRef(name: string, commit: string) {
      const file = join(gitDir, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(`${file}.lock`, `${commit}\n`);
      renameSync(`${file}.lock`, file);
    },

    /** Of a branch or commit id, and a commit id. */
    mergeBase(name: string, commit: string) {
      const key = `${branchTip(name) ?? name} ${commit}`;
      if (!mergeBases.has(key)) mergeBases.set(key, attempt('merge-base', name, commit));
      return mergeBases.get(key);
    },

    /** The changed paths between two commits, each with the path that it had before. */
    changedPaths(from: string, to: string) {
      const fields = diff('--name-status', '-z', from, to).split('\0');
      const paths = new Map<string, string>();
      for (let at = 0; fields[at]; ) {
        const width = fields[at].startsWith('R') ? 2 : 1;
        paths.set(fields[at + width], fields[at + 1]);
        at += width + 1;
      }
      return paths;
    },

    hunks(from: string, to: string, paths: string[], context: number): Record<'LEFT' | 'RIGHT', Range>[] {
      const patch = diff(`-U${context}`, from, to, '--', ...paths);
      const range = (start: string, count = '1') => ({ start: Number(start), count: Number(count) });
      return [...patch.matchAll(/(?:^|\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((header) => ({
        LEFT: range(header[1], header[2]),
        RIGHT: range(header[3], header[4]),
      }));
    },
  };
}
