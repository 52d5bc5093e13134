import { copyFileSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { openRevision } from '../../src/change/revision.js';
import { openWorkingTree } from '../../src/change/working-tree.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { closedAfterTest, editsOf, fingerprint, numbered, openLocal, pathsOf } from './helpers.js';

const CONFIG = '.ai-review.yml';

/** A feature branch with committed, staged, unstaged and untracked work, whose base has moved on. */
function featureBranch() {
  const repository = createRepository({ 'src/a.js': 'a\n', [CONFIG]: 'old\n', '.gitignore': '*.log\n' });
  const { git, commit, write } = repository;
  const start = git('rev-parse', 'HEAD');
  commit({ 'later.js': 'later\n', [CONFIG]: 'tip\n' });
  git('checkout', '--quiet', '-b', 'feature', start);
  const head = commit({ 'committed.js': 'c\n' }, 'Add a cart\n\nIt holds items.');
  write({ 'staged.js': 'staged\n' });
  git('add', 'staged.js');
  write({ 'staged.js': 'edited again\n', 'untracked.js': 'u\n', 'noise.log': 'x\n', [CONFIG]: 'mine\n' });
  return { ...repository, start, head };
}

describe('what is compared', () => {
  const { dir, start, head } = featureBranch();
  const uncommitted = [CONFIG, 'staged.js', 'untracked.js'];

  test.each([
    [{}, [CONFIG, 'committed.js', 'staged.js', 'untracked.js'], start, null, 'mine\n'],
    [{ base: 'main' }, ['committed.js'], start, head, 'tip\n'],
    [{ head: 'feature' }, ['committed.js'], start, head, 'tip\n'],
    [{ base: 'feature', head: 'main' }, [CONFIG, 'later.js'], start, expect.any(String), 'old\n'],
    [{ staged: true }, ['staged.js'], head, null, 'mine\n'],
    [{ staged: true, base: 'main' }, ['committed.js', 'staged.js'], start, null, 'tip\n'],
    [{ workingTree: true }, uncommitted, head, null, 'mine\n'],
  ])('%j, from a subfolder', async (options, paths, base, reviewed, config) => {
    const before = fingerprint(dir);
    const change = await openLocal(join(dir, 'src'), options);
    expect(pathsOf(change)).toEqual(paths);
    expect(change).toMatchObject({ base, head: reviewed });
    expect(await change.trusted.read([CONFIG, 'absent'])).toEqual(new Map([[CONFIG, config]]));
    expect(fingerprint(dir)).toEqual(before);
  });

  test('staged content is read from the index, not from the disk', async () => {
    const change = await openLocal(dir, { staged: true });
    expect(editsOf(change.files[0])).toEqual(['+1 staged']);
    expect((await change.after?.read(['staged.js']))?.get('staged.js')).toBe('staged\n');
    expect(await change.before?.read(['staged.js'])).toEqual(new Map());
  });

  test('commit messages give the title and description', async () => {
    expect(await openLocal(dir)).toMatchObject({ title: 'Add a cart', description: 'It holds items.' });
  });

  test('leaves no temporary files, after success or failure', async () => {
    const env = { ...cleanEnv, TMPDIR: temporaryFolder() };
    await (await openLocal(dir, { env })).close();
    await expect(openLocal(dir, { env, base: 'nope' })).rejects.toThrow();
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });
});

test('a merge in progress does not make the files that it brings in part of the change', async () => {
  const { dir, git, commit, write } = createRepository({ 'a.js': 'a\n' });
  git('branch', 'feature');
  commit({ 'theirs.js': 'theirs\n' });
  git('checkout', '--quiet', 'feature');
  commit({ 'mine.js': 'mine\n' });
  git('merge', '--quiet', '--no-commit', 'main');
  write({ 'a.js': 'adapted\n' });
  git('add', 'a.js');
  expect(pathsOf(await openLocal(dir, { staged: true }))).toEqual(['a.js']);
  expect(pathsOf(await openLocal(dir, {}))).toEqual(['a.js', 'mine.js']);
});

test('after a conflict, only the lines that neither parent has are part of the change', async () => {
  const body = (first: string, middle: string, last: string) =>
    `${first}\n${numbered(9)}${middle}\n${numbered(9)}${last}\n`;
  const { dir, git, commit, write } = createRepository({ 'a.js': body('start', 'old', 'end') });
  git('branch', 'feature');
  commit({ 'a.js': body('theirs', 'eval(input)', 'end') });
  git('checkout', '--quiet', 'feature');
  commit({ 'a.js': body('mine', 'old', 'end') });
  expect(() => git('merge', 'main')).toThrow();
  git('add', 'a.js');
  expect(editsOf((await openLocal(dir, { staged: true })).files[0])).toContain('+1 <<<<<<< HEAD');
  write({ 'a.js': body('both', 'eval(input)', 'new end') });
  git('add', 'a.js');
  const { files } = await openLocal(dir, { staged: true });
  expect(editsOf(files[0])).toEqual(['+1 both', '-21 end', '+21 new end']);
});

test.each(['main', 'origin/main'])('--base %s is the branch, whatever a tag of that name says', async (base) => {
  const { dir, git, commit } = createRepository({ 'a.js': 'a\n' });
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('checkout', '--quiet', '-b', 'feature');
  commit({ 'b.js': 'b\n' });
  git('tag', base);
  expect(pathsOf(await openLocal(dir, { base }))).toEqual(['b.js']);
  git('branch', '--delete', 'main');
  expect(pathsOf(await openLocal(dir, { base }))).toEqual(['b.js']);
});

test('a detached checkout of depth 1 needs a base', async () => {
  const origin = createRepository({ 'a.js': 'a\n' });
  origin.commit({ 'b.js': 'b\n' });
  const { dir, git } = createRepository();
  git('fetch', '--quiet', '--depth=1', `file://${origin.dir}`, 'main');
  git('checkout', '--quiet', 'FETCH_HEAD');
  await expect(openLocal(dir)).rejects.toThrow(/shallow.*--base/);
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  await expect(openLocal(dir)).rejects.toThrow(/shallow.*--base/);
  expect(pathsOf(await openLocal(dir, { workingTree: true }))).toEqual([]);
  git('checkout', '--quiet', '-b', 'main');
  expect(pathsOf(await openLocal(dir))).toEqual([]);
});

test("a linked worktree's hook finds the root from any folder", async () => {
  const { dir, git } = createRepository({ [CONFIG]: 'logOnly: true\n', 'packages/web/a.js': 'a\n' });
  const linked = join(temporaryFolder(), 'linked');
  git('worktree', 'add', '--quiet', linked);
  writeFileSync(join(linked, 'packages/web/a.js'), 'b\n');
  git('-C', linked, 'add', '--all');
  const gitDir = join(dir, '.git/worktrees/linked');
  const env = { ...cleanEnv, GIT_DIR: gitDir, GIT_INDEX_FILE: join(gitDir, 'index') };
  const change = await openLocal(join(linked, 'packages/web'), { staged: true, env });
  expect(pathsOf(change)).toEqual(['packages/web/a.js']);
  expect((await change.trusted.read([CONFIG])).get(CONFIG)).toBe('logOnly: true\n');
});

describe('the default branch', () => {
  function clone() {
    const origin = createRepository({ 'a.js': 'a\n' });
    origin.git('branch', '--move', 'stable');
    const repository = createRepository();
    repository.git('remote', 'add', 'origin', origin.dir);
    repository.git('fetch', '--quiet');
    repository.git('remote', 'set-head', 'origin', 'stable');
    repository.git('checkout', '--quiet', 'stable');
    repository.commit({ 'unpushed.js': 'u\n' });
    return repository;
  }

  test('on it, the change is what is not pushed', async () => {
    expect(pathsOf(await openLocal(clone().dir))).toEqual(['unpushed.js']);
  });

  test('a branch starts where it left the local or the remote one, whichever is later', async () => {
    const { dir, git, commit } = clone();
    git('checkout', '--quiet', '-b', 'feature');
    commit({ 'feature.js': 'f\n' });
    expect(pathsOf(await openLocal(dir))).toEqual(['feature.js']);
    git('branch', '--quiet', '-D', 'stable');
    expect(pathsOf(await openLocal(dir, { base: 'stable' }))).toEqual(['feature.js', 'unpushed.js']);
  });

  test('is asked for when no branch has a usual name', async () => {
    const { dir, git } = createRepository({ 'a.js': 'a\n' });
    git('branch', '--move', 'one');
    expect(pathsOf(await openLocal(dir))).toEqual([]);
    git('branch', 'two');
    await expect(openLocal(dir)).rejects.toThrow(/default.*--base/);
  });
});

describe('repositories as people have them', () => {
  test('before the first commit', async () => {
    const { dir, git, write } = createRepository();
    write({ 'a.js': 'a\n', 'b.js': 'b\n' });
    expect(pathsOf(await openLocal(dir))).toEqual(['a.js', 'b.js']);
    git('add', 'a.js');
    expect(await openLocal(dir, { staged: true })).toMatchObject({ base: null, files: [{ path: 'a.js' }] });
  });

  test('in a hook, with the index that git names', async () => {
    const { dir, git, write } = createRepository({ 'a.js': 'a\n' });
    write({ 'a.js': 'b\n' });
    git('add', 'a.js');
    copyFileSync(join(dir, '.git/index'), join(dir, '.git/next-index'));
    git('reset', '--quiet');
    const env = { ...cleanEnv, GIT_DIR: '.git', GIT_INDEX_FILE: '.git/next-index' };
    expect(pathsOf(await openLocal(dir, { staged: true, env }))).toEqual(['a.js']);
  });

  test('a linked worktree with a split index, under a path with a colon', async () => {
    const main = createRepository({ 'a.js': 'a\n' });
    const [moved, linked] = [join(temporaryFolder(), 'a:b é'), join(temporaryFolder(), 'linked')];
    renameSync(main.dir, moved);
    mkdirSync(main.dir);
    main.git('-C', moved, 'config', 'core.splitIndex', 'true');
    main.git('-C', moved, 'worktree', 'add', '--quiet', linked);
    writeFileSync(join(linked, 'a.js'), 'b\n');
    const before = fingerprint(moved);
    expect(editsOf((await openLocal(linked)).files[0])).toEqual(['-1 a', '+1 b']);
    expect(fingerprint(moved)).toEqual(before);
  });

  test('a sparse checkout, with an untracked repository inside', async () => {
    const { dir, git, write } = createRepository({ 'in/a.js': 'a\n', 'out/b.js': 'b\n' });
    git('sparse-checkout', 'set', '--sparse-index', 'in');
    git('init', '--quiet', 'in/nested');
    write({ 'in/a.js': 'changed\n' });
    expect(pathsOf(await openLocal(dir))).toEqual(['in/a.js']);
  });

  test('SHA-256 object ids', async () => {
    const { dir, git } = createRepository();
    git('init', '--quiet', '--object-format=sha256', 'inner');
    writeFileSync(join(dir, 'inner/a.js'), 'a\n');
    expect(editsOf((await openLocal(join(dir, 'inner'))).files[0])).toEqual(['+1 a']);
  });

  test.each(['blob:none', 'tree:0'])('a partial clone (%s) gains no objects', async (filter) => {
    const origin = createRepository({ 'a.js': 'one\n', 'far/b.js': 'b\n' });
    origin.commit({ 'a.js': 'two\n' });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const dir = temporaryFolder();
    origin.git('clone', '--quiet', '--no-checkout', `--filter=${filter}`, `file://${origin.dir}`, dir);
    const before = fingerprint(dir);

    const change = await openLocal(dir, { base: 'HEAD~' });
    expect(editsOf(change.files[0])).toEqual(['-1 one', '+1 two']);
    expect((await change.after?.read(['far/b.js']))?.get('far/b.js')).toBe('b\n');
    const revision = await closedAfterTest(openRevision({ cwd: dir, env: cleanEnv, revision: 'HEAD~' }));
    expect((await revision.tree.read(['a.js'])).get('a.js')).toBe('one\n');
    expect(fingerprint(dir)).toEqual(before);

    renameSync(origin.dir, `${origin.dir}-gone`);
    await expect(openLocal(dir, { base: 'HEAD~' })).rejects.toThrow(/partial clone lacks.*git fetch/);
  });
});

describe('bad input gets its cause and the way out', () => {
  const { dir, git, commit } = createRepository({ 'a.js': 'a\n' });
  commit({ 'a.js': 'b\n' });
  git('checkout', '--quiet', '--orphan', 'stranger');
  commit({ 'a.js': 'c\n' });

  test.each([
    [{ cwd: temporaryFolder() }, /is not a git repository.*--diff/],
    [{ base: 'mian' }, /^Unknown ref "mian".*fetch it/],
    [{ base: '--output=x' }, /^Unknown ref/],
    [{ base: 'f'.repeat(40) }, /^Unknown ref/],
    [{ base: 'main~..main' }, /--base A --head B/],
    [{ base: 'main' }, /shares no history with main/],
    [{ head: 'main', staged: true }, /cannot be combined/],
    [{ env: { PATH: temporaryFolder() } }, /^git was not found/],
    [{ env: { ...cleanEnv, TMPDIR: join(dir, 'absent') } }, /Set TMPDIR/],
  ])('case %#', async (options, message) => {
    await expect(openLocal(dir, options)).rejects.toThrow(message);
  });

  test('a shallow clone', async () => {
    const shallow = temporaryFolder();
    git('clone', '--quiet', '--depth=1', '--no-single-branch', `file://${dir}`, shallow);
    await expect(openLocal(shallow, { base: 'main' })).rejects.toThrow(/git fetch --unshallow/);
  });

  test('an unresolved merge', async () => {
    expect(() => git('merge', '--allow-unrelated-histories', 'main')).toThrow();
    await expect(openLocal(dir, { staged: true })).rejects.toThrow(/unresolved merge conflicts/);
    expect(editsOf((await openLocal(dir, { workingTree: true })).files[0])).toContain('+1 <<<<<<< HEAD');
  });
});

describe('the working tree as a Tree', () => {
  test('lists the ids that git would give, and follows no symlink', async () => {
    const outside = createRepository({ 'private.txt': 'private\n' }).dir;
    const { dir, git, write } = createRepository({ 'src/same.js': 'a\n', 'edited.js': 'a\n', 'gone.js': 'a\n' });
    write({ 'edited.js': 'longer\n', 'new.js': 'n\n', 'gone.js': null });
    symlinkSync(join(outside, 'private.txt'), join(dir, 'file-link'));
    symlinkSync(outside, join(dir, 'folder-link'));

    const { root, tree } = await openWorkingTree({ cwd: join(dir, 'src'), env: cleanEnv });
    expect(root).toBe(dir);
    const expected = ['src/same.js', 'edited.js', 'new.js'].map((path) => ({ path, blob: git('hash-object', path) }));
    expect(await tree.list()).toEqual(expect.arrayContaining(expected));
    expect(await tree.list()).toHaveLength(3);
    const escapes = ['file-link', 'folder-link/private.txt', `../${outside.split('/').at(-1)}/private.txt`];
    expect(await tree.read([...escapes, 'src', 'new.js/x', 'edited.js', 'new.js'], 2)).toEqual(
      new Map([['new.js', 'n\n']]),
    );
    expect(await tree.read(escapes)).toEqual(new Map());
  });

  test('outside a repository, it is the folder itself', async () => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, CONFIG), 'a\n');
    const { root, tree } = await openWorkingTree({ cwd, env: cleanEnv });
    expect(root).toBe(cwd);
    expect(await tree.list()).toMatchObject([{ path: CONFIG }]);
  });
});
