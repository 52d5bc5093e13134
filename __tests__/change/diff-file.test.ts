import { describe, expect, test } from '@jest/globals';
import { openDiffChange } from '../../src/change/diff-file.js';
import { readPatch } from '../../src/change/patch/read.js';
import { cleanEnv, createRepository } from '../support/repository.js';
import { editsOf, numbered, utf16 } from './helpers.js';

const read = (saved: string | Uint8Array) => readPatch(Buffer.from(saved), 'x.diff');
const outline = (saved: string | Uint8Array) =>
  read(saved)
    .map((file) => [file.path, file.status, ...editsOf(file)])
    .sort();

describe('one change, however it was made or saved', () => {
  const { git, commit } = createRepository({
    'b/app.js': 'one\n\ntwo\n\n',
    'gone.js': 'gone\n',
    'old.js': numbered(9),
  });
  const message = 'Change it\n\n- a list\n+ more\n--- a/quoted.js\n+++ b/quoted.js\n@@ -1 +1 @@\n-a\n+b';
  const changed = { 'b/app.js': 'one\n\n2\n\n', 'gone.js': null, 'old.js': null, 'new é.js': numbered(9) };
  commit({ ...changed, 'a b.js': 'new' }, message);
  const diff = (...options: string[]) => `${git('diff', ...options, 'HEAD~', 'HEAD')}\n`;
  const plain = diff();

  test.each([
    ['git diff', plain],
    ['--no-prefix', diff('--no-prefix')],
    ['other prefixes', diff('--src-prefix=before/', '--dst-prefix=after/')],
    ['colour', diff('--color=always')],
    ['no context', diff('-U0')],
    ['with statistics', diff('--stat', '--summary', '--patch')],
    ['git show', git('show')],
    ['git show in colour', git('show', '--color=always')],
    ['git format-patch', git('format-patch', '-1', '--stdout')],
    ['CRLF', plain.replaceAll('\n', '\r\n')],
    ['CR', plain.replaceAll('\n', '\r')],
    ['spaces after file names', plain.replace(/^(diff|---|\+\+\+) .*/gm, '$&  ')],
    ['a byte order mark', `\ufeff${plain}`],
    ["PowerShell's UTF-16", utf16(plain.replaceAll('\n', '\r\n'))],
    ['trailing spaces trimmed', plain.replace(/ +$/gm, '').trimEnd()],
    ['in a Markdown fence', `Please review:\n\n\`\`\`diff\n${plain}\`\`\`\n\n- thanks\n`],
  ])('%s', (_, saved) => {
    expect(outline(saved)).toEqual([
      ['a b.js', 'added', '+1 new'],
      ['b/app.js', 'modified', '-3 two', '+3 2'],
      ['gone.js', 'deleted', '-1 gone'],
      ['new é.js', 'renamed'],
    ]);
  });
});

describe('diff -u and its kin', () => {
  const date = '\t2026-01-02 10:00:00.000000000 +0100';
  const hunk = '@@ -1 +1 @@\n-a\n\\ Kein Zeilenumbruch am Dateiende.\n+b\n';

  test.each([
    [`--- app.js.orig${date}`, `+++ app.js${date}`, 'app.js'],
    [`--- v1/src/app.js${date}`, `+++ v2/src/app.js${date}`, 'src/app.js'],
    ['--- /tmp/v1/src/app.js', '+++ /tmp/v2/src/app.js', 'src/app.js'],
    ['--- /tmp/copy/of/app.js', '+++ ./src/app.js', 'src/app.js'],
    [`--- "v1/my app.js"${date}`, `+++ "v2/my app.js"${date}`, 'my app.js'],
    ['Index: src/app.js\n=====\n--- src/app.js\t(revision 3)', '+++ src/app.js\t(working copy)', 'src/app.js'],
    ['diff --git a/v1/app.js b/v2/app.js\n--- a/v1/app.js', '+++ b/v2/app.js', 'app.js'],
  ])('%j', (before, after, path) => {
    expect(outline(`${before}\n${after}\n${hunk}`)).toEqual([[path, 'modified', '-1 a', '+1 b']]);
  });

  test('-N marks a new file by its date', () => {
    const saved = `--- v1/app.js\t1969-12-31 19:00:00.000000000 -0500\n+++ v2/app.js${date}\n@@ -0,0 +1 @@\n+a\n`;
    expect(outline(saved)).toEqual([['app.js', 'added', '+1 a']]);
  });

  test('what -r only names is unread, unless it is a real binary', () => {
    const saved = 'Only in v2/src: new.js\nBinary files v1/a and b.png and v2/a and b.png differ\n';
    expect(read(`${saved}Binary files v1/x.py and v2/x.py differ\n`).map((file) => [file.path, file.unread])).toEqual([
      ['a and b.png', undefined],
      ['src/new.js', expect.stringContaining('diff -ruN')],
      ['x.py', expect.stringContaining('binary')],
    ]);
  });
});

describe('several commits', () => {
  const { git, commit } = createRepository({ 'app.js': numbered(30) });
  const second = numbered(30).replace('line 20\n', 'line 20\nkept\ndropped\n');
  commit({ 'app.js': second, 'brief.js': 'brief\n' });
  git('commit', '--amend', '--no-edit', '--date=2020-01-01T00:00:00Z');
  commit({ 'app.js': null, 'moved.js': `top\n${second.replace('dropped\n', '')}`, 'brief.js': null });

  test.each([
    ['git format-patch', git('format-patch', '-2', '--stdout', '--cover-letter')],
    ['git log', git('log', '-2', '--patch')],
    ['git log --reverse', git('log', '-2', '--patch', '--reverse')],
  ])('from %s give their net effect', (_, saved) => {
    expect(outline(saved)).toEqual([['moved.js', 'renamed', '+1 top', '+22 kept']]);
  });
});

test('a series that reuses the path of a file that it moved and deleted keeps the new file', () => {
  const { git, commit } = createRepository({ 'a.js': numbered(9) });
  commit({ 'a.js': null, 'b.js': numbered(9) });
  commit({ 'a.js': 'new\n' });
  commit({ 'b.js': null });
  expect(outline(git('format-patch', '-3', '--stdout'))).toEqual([['a.js', 'added', '+1 new']]);
});

test.each([[[]], [['--binary']]])('source that git shows as binary is unread: git diff %j', (options) => {
  const { git, commit } = createRepository({ 'a.js': 'a\n' });
  commit({ 'a.js': 'a\0\n', 'logo.png': '\0' });
  expect(read(git('diff', ...options, 'HEAD~'))).toMatchObject([
    { path: 'a.js', unread: expect.stringContaining('binary') },
    expect.not.objectContaining({ unread: expect.anything() }),
  ]);
});

test('an empty diff is an empty change', () => {
  expect(read(' \n')).toEqual([]);
});

test('very long header lines are read', () => {
  const long = 'a/ '.repeat(50_000);
  const files = read(`${long}\ndiff --git ${long}\n--- a/x\n+++ b/x\n@@ -1 +1 @@ ${long}\n-a\n+b\n`);
  expect(files.map(editsOf)).toEqual([['-1 a', '+1 b']]);
});

describe('a diff that cannot be read in full is refused, with the place', () => {
  const header = 'diff --git a/x b/x\nindex 1111111..2222222 100644\n--- a/x\n+++ b/x\n';
  const whole = `${header}@@ -1 +1 @@\n-a\n+b\n`;

  test.each([
    ['prose', 'Dear reviewer,\n', /^x\.diff is not a unified diff/],
    ['plain diff output', '1c1\n< a\n---\n> b\n', /not a unified diff/],
    ['cut short', `${header}@@ -1 +1,3 @@\n-a\n+b\n`, /^x\.diff:8: the hunk does not have/],
    ['cut after the header', header, /^x\.diff:5: a hunk header/],
    ['a line too many', `${whole}+eval(x)\n`, /^x\.diff:8: .*more lines/],
    ['a line too many, after context', `${whole} c\n+eval(x)\n`, /more lines/],
    ['a hunk without a file', '@@ -1 +1 @@\n-a\n+b\n', /^x\.diff:1: this hunk has no/],
    ['a word diff', `${header}@@ -1 +1 @@\n[-a-]{+b+}\n`, /^x\.diff:6: /],
    ['a merge', 'diff --cc x\n', /combined diff.*--first-parent/],
    ['the same patch twice', whole + whole, /do not follow one another/],
  ])('%s', (_, saved, message) => {
    expect(() => read(saved)).toThrow(message);
  });
});

test("trusted files come from the repository's root, whatever paths the diff names", async () => {
  const { dir } = createRepository({ 'sub/a.js': '', '.gitattributes': '*.js linguist-generated\n' });
  const change = await openDiffChange({ cwd: `${dir}/sub`, env: cleanEnv, bytes: Buffer.from(''), name: 'stdin' });
  expect(change).toMatchObject({ base: null, head: null });
  const marks = await change.linguistAttributes(['../up.js', '/abs.js', 'a.js']);
  expect([...marks]).toEqual([['a.js', 'generated']]);
});
