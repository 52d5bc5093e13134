import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** An environment in which git ignores this machine's settings. */
export const cleanEnv = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** A folder that is removed when the test run ends. */
export function temporaryFolder() {
  return realpathSync(mkdtempSync(join(process.env.TEST_FOLDER as string, 'case-')));
}

/** One shell for the three steps, since starting a program from a large test process costs more than git itself. */
const COMMIT =
  'git add --all --force && git -c maintenance.auto=false commit -q --allow-empty -m "$1" && git rev-parse HEAD';

type Files = Record<string, string | Uint8Array | null>;

/** A real git repository on branch `main`. In `files`, null deletes a file. */
export function createRepository(files?: Files) {
  const dir = temporaryFolder();
  const run = (program: string, args: string[]) =>
    execFileSync(program, args, {
      cwd: dir,
      env: cleanEnv,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    }).trimEnd();
  const git = (...args: string[]) => run('git', args);
  const write = (changed: Files) => {
    for (const [path, content] of Object.entries(changed)) {
      const target = join(dir, path);
      mkdirSync(dirname(target), { recursive: true });
      if (content === null) rmSync(target);
      else writeFileSync(target, content);
    }
  };
  const commit = (changed: Files = {}, message = 'change') => {
    write(changed);
    return run('sh', ['-c', COMMIT, 'sh', message]);
  };
  git('init', '--quiet', '--template=', '--initial-branch=main');
  if (files) commit(files, 'base');
  return { dir, git, write, commit };
}
