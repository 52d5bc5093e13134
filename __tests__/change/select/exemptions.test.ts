import { createHash } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { openDiffChange } from '../../../src/change/diff-file.js';
import { openLocalChange } from '../../../src/change/local.js';
import { type Selection, selectFiles } from '../../../src/change/select/select.js';
import { addedTexts } from '../../../src/core/change.js';
import { makeConfig } from '../../support/builders.js';
import { cleanEnv, createRepository } from '../../support/repository.js';
import { runCli } from '../../support/run.js';
import { numbered } from '../helpers.js';

const EVAL = 'export function run(input) { return eval(input) }\n';
const HEADER = '// @generated\n';
const DENSE = `${'function a(b){return b+1};'.repeat(99)}\n`;
const NOISE = Buffer.concat([Buffer.alloc(1), createHash('shake256', { outputLength: 2000 }).digest()]);
const config = makeConfig({ skip: ['legacy/'], overrides: [{ paths: ['sandbox/'], rules: { 'no-eval': 'off' } }] });

/** `as new`, `reviewed`, or the reason for skipping with its basis or gap. */
function treatmentOf({ reviewed, skipped }: Selection, path: string) {
  const read = reviewed.find(({ file }) => file.path === path)?.file;
  const skip = skipped.find(({ file }) => file.path === path);
  if (read) return read.treatAsNew ? 'as new' : 'reviewed';
  return `${skip?.reason} (${skip?.gap?.cause ?? skip?.basis})`;
}

async function selectAll(dir: string, pathsWithOpenFindings: string[] = []) {
  const change = await openLocalChange({ cwd: dir, env: cleanEnv, base: 'HEAD~' });
  const own = await selectFiles(change, config, { trustNewHeaders: true, pathsWithOpenFindings });
  const fork = await selectFiles(change, config, { trustNewHeaders: false });
  await change.close();
  return { own, fork };
}

describe('a rename', () => {
  const SAME = 'renamed only (content)';
  const renames = [
    ['vendor/a.js', 'src/a.js', '', 'as new'],
    ['legacy/b.js', 'src/b.js', '', 'as new'],
    ['docs/c.txt', 'src/c.js', '', 'as new'],
    ['src/d.txt', 'src/d.js', EVAL, 'as new'],
    ['src/e.test.js', 'src/e.js', '', 'as new'],
    ['scripts/f.js', 'src/f.js', '', 'as new'],
    ['sandbox/g.js', 'src/g.js', '', 'as new'],
    ['ci/h.yml', '.github/workflows/h.yml', '', 'as new'],
    ['src/i.png', 'src/i.js', '', 'as new'],
    ['config.example.json', 'config.json', '', 'as new'],
    ['Dockerfile', 'Dockerfile.prod', '', SAME],
    ['src/old.js', 'src/old.js.bak', '', SAME],
    ['src/j.js', 'lib/j.tsx', '', SAME],
    ['src/k.js', 'test/k.js', '', SAME],
    ['bin/script', 'bin/script.js', '', SAME],
    ['vendor/logo.png', 'src/logo.png', '', SAME],
    ['vendor/l.js', 'third_party/l.js', EVAL, 'vendored (content)'],
    ['vendor/m.js', 'legacy/m.js', EVAL, 'matches a skip pattern (settings)'],
    ['src/n.js', 'vendor/n.js', EVAL, 'reviewed'],
    ['src/o.js', 'src/o.min.js', EVAL, 'reviewed'],
    ['src/p.js', 'legacy/p.js', EVAL, 'reviewed'],
    ['src/q.js', 'dist/q.js', '', SAME],
  ] as const;
  const textOf = (from: string) => (from === 'bin/script' ? '#!/usr/bin/env node\n' : '') + numbered(20, from);
  let repository: ReturnType<typeof createRepository>;
  let selection: Selection;
  beforeAll(async () => {
    repository = createRepository(Object.fromEntries(renames.map(([from]) => [from, textOf(from)])));
    for (const [from, to, more] of renames) repository.write({ [from]: null, [to]: textOf(from) + more });
    repository.commit();
    selection = (await selectAll(repository.dir)).own;
  });

  test.each(renames)('from %s to %s', (_from, to, _more, treatment) => {
    expect(treatmentOf(selection, to)).toBe(treatment);
  });

  test('that is reviewed as new adds every line, and keeps its old path', () => {
    const file = selection.files.find(({ path }) => path === 'src/d.js');
    expect(file).toMatchObject({ oldPath: 'src/d.txt', status: 'renamed', added: 21, removed: 0 });
    expect(`${file && addedTexts(file).join('\n')}\n`).toBe(textOf('src/d.txt') + EVAL);
  });

  test('out of review withholds approval', () => {
    expect(selection.unseen).toEqual([
      'The change moves reviewed code to a path that is skipped: `dist/q.js`, `legacy/p.js`, `src/o.min.js`, `vendor/n.js`',
    ]);
  });

  test('in a diff file, which lacks the text, is a gap', async () => {
    const bytes = Buffer.from(`${repository.git('diff', 'HEAD~')}\n`);
    const change = await openDiffChange({ cwd: repository.dir, env: cleanEnv, bytes, name: 'a.diff' });
    const fromDiff = await selectFiles(change, config, { trustNewHeaders: true });
    expect(treatmentOf(fromDiff, 'src/a.js')).toMatch(/--no-renames \(unreadable\)$/);
  });
});

describe('evidence that the change brings', () => {
  let selections: Awaited<ReturnType<typeof selectAll>>;
  beforeAll(async () => {
    const { dir, commit } = createRepository({
      'existing.js': numbered(20, 'existing'),
      'gen.js': HEADER + numbered(20, 'gen'),
      'plain.js': 'plain\n',
      'bundle.js': DENSE,
      'api/build/old.js': 'old\n',
    });
    commit({
      'existing.js': HEADER + numbered(20, 'existing') + EVAL,
      'gen.js': null,
      'src/auth.js': HEADER + numbered(20, 'gen') + EVAL,
      'new.js': HEADER + EVAL,
      'open.js': HEADER + EVAL,
      'plain.js': DENSE,
      'bundle.js': `b;${DENSE}`,
      'api/package.json': '{}\n',
      'api/build/old.js': EVAL,
      'api/build/new.js': 'new\n',
    });
    selections = await selectAll(dir, ['open.js']);
  });

  test.each([
    ['existing.js', 'reviewed', 'reviewed'],
    ['open.js', 'reviewed', 'reviewed'],
    ['plain.js', 'reviewed', 'reviewed'],
    ['api/build/old.js', 'reviewed', 'reviewed'],
    ['new.js', 'generated (content)', 'reviewed'],
    ['src/auth.js', 'generated (content)', 'reviewed'],
    ['api/build/new.js', 'build output (content)', 'reviewed'],
    ['bundle.js', 'minified (content)', 'minified (content)'],
  ])('%s is %s, and from a fork %s', (path, own, fork) => {
    expect([treatmentOf(selections.own, path), treatmentOf(selections.fork, path)]).toEqual([own, fork]);
  });

  test('withholds approval, believed or not', () => {
    const unseen = [expect.stringMatching(/^The change newly declares `api.* and 2 more generated$/)];
    expect([selections.own.unseen, selections.fork.unseen]).toEqual([unseen, unseen]);
  });
});

test('a NUL hides no script, and symlinks, submodules and programs are named', async () => {
  const { dir, git, write } = createRepository({ 'src/auth.js': 'code\n', 'vendor/a.js': EVAL });
  write({ 'src/auth.js': null, 'src/helper': `/*\0*/\n${EVAL}`, 'bin/tool': NOISE, 'a.jar': NOISE, 'a.png': NOISE });
  symlinkSync('../vendor/a.js', join(dir, 'src/auth.js'));
  symlinkSync('AGENTS.md', join(dir, 'NOTES.md'));
  git('add', '--all');
  git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/module`);
  git('commit', '--quiet', '--message', 'change');

  const { own } = await selectAll(dir);
  expect(Object.fromEntries(own.files.map(({ path }) => [path, treatmentOf(own, path)]))).toEqual({
    'src/helper': 'reviewed',
    'src/auth.js': 'replaced by a symlink (unreadable)',
    'NOTES.md': 'symlink (content)',
    'vendor/module': 'submodule (content)',
    'bin/tool': 'binary (content)',
    'a.jar': 'binary (content)',
    'a.png': 'binary (content)',
  });
  expect(own.unseen).toEqual([
    'The change touches a submodule, whose code was not read: `vendor/module`',
    'The change sets a symlink, which was not followed: `NOTES.md`, `src/auth.js`',
    'The change brings a binary file that may be code: `a.jar`, `bin/tool`',
  ]);
});

test('a blocker is found behind each name and rename', async () => {
  const moves = { 'vendor/a.js': 'src/a.js', 'docs/b.txt': 'src/b.js', 'test/c.js': 'src/c.js' };
  const added = ['pages/vendor/[id].tsx', 'api/build/trigger.js', 'src/admin-min.js', 'src/api/docs/route.js'];
  const { dir, commit, write } = createRepository(
    Object.fromEntries(Object.keys(moves).map((at) => [at, `// ${at}\n${EVAL}`])),
  );
  for (const [from, to] of Object.entries(moves)) write({ [from]: null, [to]: `// ${from}\n${EVAL}` });
  commit(Object.fromEntries(added.map((path) => [path, EVAL])));
  const { stdout } = await runCli(['review', '--base', 'HEAD~', '--format', 'json'], { cwd: dir });
  const blockers = JSON.parse(stdout).findings.filter(({ blocking }) => blocking);
  expect(blockers.map(({ path }) => path).sort()).toEqual([...added, ...Object.values(moves)].sort());
});
