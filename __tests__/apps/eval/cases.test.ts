import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { withoutComments } from '../../../src/apps/eval/comments.js';
import { bugLines } from '../../../src/apps/eval/reverse.js';
import { rateOf } from '../../../src/apps/eval/score.js';
import { SyntaxParser } from '../../../src/languages/parser.js';
import { makeFile } from '../../support/builders.js';
import { createRepository, temporaryFolder } from '../../support/repository.js';
import { evalIn, historyWithFixes } from './support.js';

const UNSAFE = 'export const read = (text) => eval(text);\n';
const SAFE = 'export const read = (text) => JSON.parse(text);\n';

describe('--history', () => {
  test('takes only small fixes of product code, and leaves the repository as it was', async () => {
    const repository = createRepository({ 'src/réad [1].js': UNSAFE, 'src/a.js': 'a(1);\n', 'test/a.js': 'a(1);\n' });
    const fix = repository.commit({ 'src/réad [1].js': SAFE }, 'fix(read): stop running the input');
    repository.commit({ 'src/a.js': 'a(2);\n' }, 'Add a prefix');
    repository.commit({ 'src/a.js': 'a(3);\n' }, 'Fix a typo');
    repository.commit({ 'src/a.js': '// why\na( 3 );\n' }, 'Fix nothing but the layout');
    repository.commit({ 'test/a.js': 'a(4);\n' }, 'Fix flakiness');
    repository.commit({ 'src/a.js': 'b();\n', 'src/b.js': 'b();\n' }, 'Fix it with a new module');
    repository.commit({ 'src/a.js': 'c();\n'.repeat(40) }, 'Fix it with a rewrite');
    repository.write({ 'src/a.js': 'uncommitted' });
    const state = () =>
      readdirSync(repository.dir, { recursive: true })
        .map((path) => join(repository.dir, path))
        .map((path) => [path, statSync(path).isFile() && readFileSync(path, 'latin1')]);
    const before = state();

    const { source, results, home } = await evalIn(join(repository.dir, 'src')).json('--history', '10');
    const name = `${fix.slice(0, 10)} fix(read): stop running the input`;
    expect(results[0].cases.map((one) => [one.name, one.caught])).toEqual([
      [`${name} (undone)`, 1],
      [name, 0],
    ]);
    expect(results[0].caughtAsBlocker.rate).toBe(1);
    expect(source).toBe('1 small fix (all that this history has)');
    expect(state()).toEqual(before);
    expect(readdirSync(home)).toEqual([]);
  });

  test('finds fixes in another language with --grep', async () => {
    const repository = createRepository({ 'a.js': UNSAFE });
    repository.commit({ 'a.js': SAFE }, 'Corrige la lectura');
    const run = evalIn(repository.dir);
    expect(await run.text('--history', '5')).toMatchObject({ code: 2, stderr: expect.stringContaining('--grep') });
    expect((await run.json('--history', '5', '--grep', '^corrige')).bugs).toBe(1);
  });

  test('works in shallow and partial clones, as far as they reach', async () => {
    const origin = historyWithFixes(3);
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = (...options) => {
      const folder = temporaryFolder();
      origin.git('clone', '--quiet', ...options, `file://${origin.dir}`, folder);
      return evalIn(folder);
    };
    expect((await clone('--filter=blob:none').json('--history', '5')).bugs).toBe(3);
    expect((await clone('--depth=2').json('--history', '5')).source).toContain(
      '1 small fix (all that this shallow clone',
    );
    expect((await clone('--depth=1').text('--history', '5')).stderr).toContain('git fetch --unshallow');
  });
});

describe('--cases', () => {
  function casesFile(text) {
    const repository = createRepository({ 'a.js': SAFE, 'b.js': 'one();\n' });
    repository.git('tag', '1.10');
    repository.commit({ 'a.js': UNSAFE, 'b.js': 'two();\n' });
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'cases.yml'), text.replaceAll('REPO', relative(folder, repository.dir)));
    return evalIn(folder);
  }

  test('counts each expected finding, and a change that expects none as good', async () => {
    const run = casesFile(`\ufeff- repository: REPO\r
  base: 1.10\r
  head: main\r
  expected: [{path: ./a.js, line: 1}, {path: b.js, line: 1, end_line: 2}]\r
- {repository: REPO, base: main~1, head: main, expected: []}\r
`);
    const { results } = await run.json('--cases', 'cases.yml');
    expect(results[0]).toMatchObject({ caught: { count: 1, total: 2 }, goodChangesBlocked: { count: 1, total: 1 } });
  });

  test.each([
    ['[{"repository": "REPO", "base": "1.10", "head": "main"}]', 'cases.yml:1:2: [0].expected is missing'],
    ['- {repository: REPO, base: 1.10, haed: main}', 'did you mean "head"?'],
    ['- {repository: REPO, base: nope, head: main, expected: []}', 'case 1: Unknown ref "nope"'],
    ['- {repository: REPO, base: main, head: 1.10, expected: []}', 'the wrong way round'],
    ['- {repository: REPO, base: 1.10, head: main, expected: [{path: a.js, line: 50}]}', 'a.js:50 is not in the diff'],
    ['- {repository: acme/shop, base: a, head: b, expected: []}', 'Clone it'],
    ['', 'is empty'],
  ])('%s is refused', async (text, message) => {
    const { code, stderr } = await casesFile(text).text('--cases', 'cases.yml');
    expect(stderr).toContain(message);
    expect(code).toBe(2);
  });
});

test.each([
  ['a.ts', '/**\n * why\n */\nget("http://a"); // why\r\n', 'get("http://a");\r\n'],
  ['a.py', 'def f():\n    """why\n    and how"""\n    return "#"  # why\n', 'def f():\n    return "#"\n'],
  ['A.java', 'class A { /* why */ }\n// why\n', 'class A {  }\n'],
  ['a.rs', '/* why\n and how */\nget("http://a"); // why\n', 'get("http://a");\n'],
  ['a.rb', '# why\nputs "a #{b}" # why\n', 'puts "a #{b}"\n'],
])('comments are withheld in %s', async (path, text, bare) => {
  expect(await withoutComments(path, text, new Set([1, 2, 3, 4]), new SyntaxParser())).toBe(bare);
});

test('comments that the fix did not touch stay', async () => {
  expect(await withoutComments('a.go', '// old\n// new\n', new Set([2]), new SyntaxParser())).toBe('// old\n');
});

test.each([
  [
    [' a', ' b', '-c', '+C', ' d'],
    ['LEFT 3', 'RIGHT 3'],
  ],
  [
    [' a', ' b', '-c', '-d', ' e', ' f'],
    ['RIGHT 2', 'LEFT 3', 'LEFT 4', 'RIGHT 3'],
  ],
  [[' a', '+b', ' c'], ['RIGHT 2']],
])("the bug's lines in %j", (patch, lines) => {
  expect(bugLines(makeFile('a.js', patch)).map(({ side, line }) => `${side} ${line}`)).toEqual(lines);
});

test.each([
  [0, 10, 0, 0.2775],
  [5, 10, 0.2366, 0.7634],
  [81, 263, 0.2553, 0.3662],
])("Wilson's interval for %i of %i", (count, total, low, high) => {
  expect(rateOf(count, total).interval).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});
