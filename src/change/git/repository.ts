import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import { Git, GitError, isObjectId } from './command.js';

/** A repository of the user's. It is only ever read. */
export interface Repository {
  git: Git;
  /** The top of the working tree. A bare repository has none. */
  root?: string;
  objectFolder: string;
  indexFile: string;
  objectFormat: string;
  isShallow: boolean;
  isMerging: boolean;
  /** The remote that holds the objects which a partial clone lacks. */
  promisor?: string;
}

const BRANCH_FOLDERS = ['refs/heads/', 'refs/remotes/', 'refs/remotes/origin/'];
const ABSOLUTE_PATHS = '--path-format=absolute';

export async function openRepository(cwd: string, env: Environment): Promise<Repository> {
  try {
    return await inspect(cwd, env);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.reason.includes('dubious ownership')) {
      throw new UserError(`The repository at ${cwd} belongs to another user. Add it to git's safe.directory setting.`);
    }
    if (!error.reason.startsWith('not a git repository')) throw error;
    throw new UserError(`${cwd} is not a git repository. Run this inside one, or review a diff with --diff FILE.`);
  }
}

/** The repository that holds `cwd`, if there is one that git will read. */
export async function findRepository(cwd: string | undefined, env: Environment): Promise<Repository | undefined> {
  if (!cwd || !existsSync(cwd)) return undefined;
  try {
    return await inspect(cwd, env);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

async function inspect(cwd: string, env: Environment): Promise<Repository> {
  const git = new Git(cwd, await withoutHookGitDir(cwd, env))
    .withEnv({
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_NO_LAZY_FETCH: '1',
      GIT_LITERAL_PATHSPECS: '0',
    })
    .withConfig([
      ['core.hooksPath', '/dev/null'],
      ['core.fsmonitor', ''],
    ]);
  const paths = [ABSOLUTE_PATHS, '--git-path', 'objects', '--git-path', 'index', '--git-path', 'MERGE_HEAD'];
  const query = ['rev-parse', ...paths, '--show-object-format', '--is-shallow-repository'];
  const [facts, promisors] = await Promise.all([
    // Without a working tree, asking for its top fails the whole query.
    git.optional([...query, '--show-toplevel']).then((answer) => answer ?? git.text(query)),
    git.optional(['config', '--get-regexp', '^remote\\..*\\.promisor$|^extensions\\.partialclone$']),
  ]);
  // rev-parse echoes an option that it does not know.
  if (facts.startsWith(ABSOLUTE_PATHS)) throw new UserError('This git is too old. Install git 2.31 or later.');
  const [objectFolder = '', indexFile = '', mergeFile = '', objectFormat = '', shallow, root] = facts.split('\n');
  const promisor = promisors?.match(/(?<=^remote\.).*(?=\.promisor true$)|(?<=^extensions\.partialclone ).*/m)?.[0];
  return {
    git,
    root,
    objectFolder,
    indexFile,
    objectFormat,
    isShallow: shallow === 'true',
    isMerging: existsSync(mergeFile),
    promisor,
  };
}

/**
 * Git gives a hook GIT_DIR, and with that takes the current folder for the top of the working tree, wherever the hook
 * has moved to. The variable is dropped if git finds the same repository without it.
 */
async function withoutHookGitDir(cwd: string, env: Environment): Promise<Environment> {
  const { GIT_DIR: named, ...rest } = env;
  if (!named || env.GIT_WORK_TREE) return env;
  const found = await new Git(cwd, rest).optional(['rev-parse', '--show-toplevel', '--absolute-git-dir']);
  const [root = cwd, gitDir] = found?.split('\n') ?? [];
  const folder = resolve(root, named);
  return existsSync(folder) && realpathSync(folder) === gitDir ? rest : env;
}

/** The commit of the first of these names that the repository knows. */
export async function resolveCommit({ git }: Repository, ...names: string[]): Promise<string | undefined> {
  for (const name of names) {
    const commit = await git.optional(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
    if (commit && !commit.startsWith('^')) return commit;
  }
  return undefined;
}

/**
 * Like `resolveCommit`, for a name that the user typed. A branch goes before a tag of the same name, which git would
 * prefer, and clones made by CI often have a branch only under `origin/`.
 */
export async function requireCommit(repository: Repository, name: string): Promise<string> {
  const folders = /^(HEAD(?![\w/.-])|@|refs\/)/.test(name) || isObjectId(name) ? [] : BRANCH_FOLDERS;
  const commit = await resolveCommit(repository, ...folders.map((folder) => folder + name), name);
  if (commit) return commit;
  const advice = name.includes('..') ? 'Give a range as --base A --head B.' : 'Check the spelling, or fetch it first.';
  throw new UserError(`Unknown ref "${name}": this repository has no such branch, tag or commit. ${advice}`);
}

export async function isAncestor({ git }: Repository, ancestor: string, descendant: string): Promise<boolean> {
  return (await git.optional(['merge-base', '--is-ancestor', ancestor, descendant])) !== undefined;
}
