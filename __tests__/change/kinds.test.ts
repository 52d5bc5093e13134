import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { openWorkingTree } from '../../src/change/working-tree.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { editsOf, numbered, openLocal, pathsOf } from './helpers.js';

describe('kinds of change', () => {
  test('renames, deletions, modes, binaries, symlinks, submodules and line endings', async () => {
    const { dir, git, commit, write } = createRepository({
      'old.js': numbered(20),
      'same.js': numbered(9, 'same'),
      'gone.js': 'gone\n',
      'x b/run.sh': 'run\n',
      'crlf.js': 'a\r\nb\r\n',
      'tail.js': 'a\nb',
      'dashes.sql': '-- a\nkeep\n',
    });
    symlinkSync('/etc/passwd', join(dir, 'was-link.js'));
    const base = commit();
    write({ 'old.js': null, 'same.js': null, 'gone.js': null, 'was-link.js': null });
    write({ 'new.js': numbered(21), 'moved.js': numbered(9, 'same'), 'was-link.js': 'code\n', 'empty.js': '' });
    write({ 'crlf.js': 'a\r\nc\r\n', 'tail.js': 'a\nc', 'dashes.sql': '++ b\nkeep\ndiff --git a/x b/x\n' });
    write({ 'logo.png': Buffer.from([137, 80, 0, 0]), 'bom.js': '\ufeffimport a\n' });
    chmodSync(join(dir, 'x b/run.sh'), 0o755);
    symlinkSync('../outside', join(dir, 'link'));
    git('add', '--all');
    git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
    git('commit', '--quiet', '--message', 'change');

    const change = await openLocal(dir, { base });
    expect(change.files.map((file) => [file.path, file.oldPath, file.status, file.kind, editsOf(file)])).toEqual([
      ['bom.js', undefined, 'added', 'text', ['+1 import a']],
      ['crlf.js', undefined, 'modified', 'text', ['-2 b', '+2 c']],
      ['dashes.sql', undefined, 'modified', 'text', ['-1 -- a', '+1 ++ b', '+3 diff --git a/x b/x']],
      ['empty.js', undefined, 'added', 'text', []],
      ['gone.js', undefined, 'deleted', 'text', ['-1 gone']],
      ['link', undefined, 'added', 'symlink', ['+1 ../outside']],
      ['logo.png', undefined, 'added', 'binary', []],
      ['module', undefined, 'added', 'submodule', [`+1 Subproject commit ${'1'.repeat(40)}`]],
      ['moved.js', 'same.js', 'renamed', 'text', []],
      ['new.js', 'old.js', 'renamed', 'text', ['+21 line 21']],
      ['tail.js', undefined, 'modified', 'text', ['-2 b', '+2 c']],
      ['was-link.js', undefined, 'modified', 'text', ['-1 /etc/passwd', '+1 code']],
      ['x b/run.sh', undefined, 'modified', 'text', []],
    ]);
    expect(change.files.find((file) => file.path === 'tail.js')).toMatchObject({ added: 1, removed: 1 });
    expect(await change.after?.read(['link', 'module'])).toEqual(new Map());
  });

  test('paths with spaces, quotes, brackets, control characters and other scripts', async () => {
    const paths = [
      '-rf',
      ':(glob)*',
      'a b.js',
      'app/[id]/x.js',
      'back\\slash',
      'café/日本.js',
      'new\nline',
      'q"\t\'.js',
    ];
    const { dir, write } = createRepository({ 'a.js': 'a\n' });
    write(Object.fromEntries(paths.map((path) => [path, 'text\n'])));
    const change = await openLocal(dir);
    expect(pathsOf(change)).toEqual(paths);
    expect((await change.after?.read(paths))?.size).toBe(paths.length);
  });

  test("the user's settings, variables and attributes change nothing", async () => {
    const { dir, git, commit, write } = createRepository({ 'café.js': numbered(30), 'old.js': numbered(9, 'old') });
    commit({ 'café.js': numbered(30).replace('line 15', ''), 'old.js': null, 'new.js': numbered(10, 'old') });
    const expected = await openLocal(dir, { base: 'HEAD~' });

    const home = temporaryFolder();
    const settings = `[diff]\nexternal=false\nnoprefix\ncontext=9\nrenames=false\nalgorithm=patience\norderFile=none
      suppressBlankEmpty\n[color]\nui=always\n[core]\nquotePath=false\nbigFileThreshold=1\n[log]\nshowSignature\n`;
    write({ '.git/info/attributes': '* -diff\n', '.git/more': settings, '.gitattributes': '* binary\n' });
    git('config', 'include.path', 'more');
    mkdirSync(join(home, 'git'));
    writeFileSync(join(home, 'git/attributes'), '* -diff\n');
    writeFileSync(join(home, 'git/config'), settings);
    const variables = { GIT_DIFF_OPTS: '-u0', GIT_EXTERNAL_DIFF: 'false', GIT_LITERAL_PATHSPECS: '1' };
    const env = { ...cleanEnv, ...variables, XDG_CONFIG_HOME: home, GIT_CONFIG_GLOBAL: join(home, 'git/config') };
    const change = await openLocal(dir, { base: 'HEAD~', env });
    expect(change).toMatchObject({ files: expected.files, title: 'change' });
    expect(change.files[0]?.hunks[0]?.lines).toHaveLength(8);
    expect((await openWorkingTree({ cwd: dir, env }).then(({ tree }) => tree.list())).length).toBe(3);
  });
});
