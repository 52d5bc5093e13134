import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** An environment in which git ignores this machine's settings. */
export const cleanEnv = {
  PATH: process.env.PATH,
  TMPDIR: process.env.TEST_FOLDER,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** A folder that is removed when the test file ends. */
export function temporaryFolder() {
  return realpathSync(mkdtempSync(join(process.env.TEST_FOLDER as string, 'case-')));
}

/** One shell for both steps, since starting a program from a large test process costs more than git itself. */
const COMMIT = 'git add --all --force && exec git -c maintenance.auto=false commit -q --allow-empty -m "$1"';

/** What `git init` writes, without the process. */
const EMPTY_REPOSITORY = {
  '.git/HEAD': 'ref: refs/heads/main\n',
  '.git/config': '[core]\nrepositoryformatversion = 0\nbare = false\nfsync = none\n',
};

/** Null deletes a file. */
export type Files = Record<string, string | Uint8Array | null>;

/** A real git repository on branch `main`. */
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
  const readGitFile = (name: string) => readFileSync(join(dir, '.git', name), 'utf8').trim();
  const commit = (changed: Files = {}, message = 'change') => {
    write(changed);
    run('sh', ['-c', COMMIT, 'sh', message]);
    const head = readGitFile('HEAD');
    return head.startsWith('ref: ') ? readGitFile(head.slice('ref: '.length)) : head;
  };
  write(EMPTY_REPOSITORY);
  for (const name of ['objects/info', 'objects/pack', 'refs/heads'])
    mkdirSync(join(dir, '.git', name), { recursive: true });
  if (files) commit(files, 'base');
  return { dir, git, write, commit };
}
