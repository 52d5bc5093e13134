import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { wholeFile } from '../../../src/analyzers/model/pieces.js';
import { widen } from '../../../src/analyzers/model/widen/widen.js';
import { diffLines } from '../../../src/core/change.js';
import { httpError, makeCodeContext, TOKEN, useModel } from '../../llm/harness.js';
import { makeFile, makeTree } from '../../support/builders.js';

const model = useModel();
const upTo = (bytes: number) => ({ functions: bytes, related: bytes });
const steps = (name: string, amount: number, indent = '    ') =>
  Array.from({ length: amount }, (_, index) => `${indent}${name}${index}();`);

/** The line with EDIT is the change. */
function edited(path: string, lines: string[]) {
  const index = lines.findIndex((line) => line.includes('EDIT'));
  return makeFile(path, ['-    old();', `+${lines[index]}`], index + 1);
}

function shown(path: string, lines: string[], maxBytes = 9000) {
  const texts = new Map([[path, lines.join('\r\n')]]);
  const [piece] = widen([wholeFile(edited(path, lines))], texts, upTo(maxBytes));
  return diffLines(piece.file).flatMap(({ kind, text }) => (kind === 'del' ? [] : text));
}

test.each([
  ['a.js', ['class A {', '  other() {', '  }'], ['  run() {'], ['  }'], ['  last() {}', '}']],
  ['a.py', ['def other():', '    pass'], ['def run():'], [], ['def last():', '    pass']],
  ['a.c', ['int other;'], ['static int run(int a,', '        int b)', '{', '#if X'], ['done:', '}'], ['int last;']],
  ['a.rb', ['module A', ' class B'], ['  def run'], ['  rescue', '  end'], ['  def last', '  end', ' end', 'end']],
  ['a.zig', ['const other = 1;'], ['fn run(', '    a: u8,', ') void {'], ['}'], ['const last = 1;']],
])('the edited function of %s is shown whole, and alone', (path, above, start, end, below) => {
  const body = [...start, ...steps('before', 30), '    EDIT();', ...steps('after', 30), ...end];
  expect(shown(path, [...above, ...body, ...below])).toEqual(body);
});

test('of a long function, its heading and the lines nearest the edit fit the bound', () => {
  const lines = shown('a.c', ['void run() {', ...steps('a', 900), '    EDIT();', ...steps('b', 900), '}'], 2000);
  expect(lines).toEqual(expect.arrayContaining(['void run() {', '    a860();', '    b40();']));
  expect(lines.join('\n').length).toBeLessThan(2000);
});

test('what the edit calls, and what calls the edited function, are shown from the same file', () => {
  const define = (name: string, call: string) => [`void ${name}() {`, `    ${call}();`, '}', '', '', ''];
  const file = [define('EDIT_helper', 'a'), define('unrelated', 'b'), define('caller', 'refresh')].flat();
  const lines = [...file, ...define('refresh', 'EDIT_helper')];
  const change = makeFile('a.c', ['+    EDIT_helper();'], 20);
  const [piece] = widen([wholeFile(change)], new Map([['a.c', lines.join('\n')]]), upTo(9000));
  const headings = diffLines(piece.file).flatMap(({ text }) => /^void (\w+)/.exec(text)?.[1] ?? []);
  expect(headings).toEqual(['EDIT_helper', 'caller', 'refresh']);
});

test('every line is shown once, in order and under its own number', () => {
  const line = fc.constantFrom('int named() {', '  named();', '    other();', '}', '', 'else');
  const property = fc.property(fc.array(line, { minLength: 40, maxLength: 90 }), fc.nat(900), (lines, bytes) => {
    const hunks = [5, 12, 35].flatMap((at) => makeFile('a.c', ['-gone', `+${lines[at - 1]}`], at).hunks);
    const file = { ...makeFile('a.c', []), hunks };
    const [piece] = widen([wholeFile(file)], new Map([['a.c', `${lines.join('\n')}\n`]]), upTo(bytes));
    const atHead = diffLines(piece.file).filter(({ kind }) => kind !== 'del');
    expect(
      atHead.every(
        ({ text, newLine }, index) => text === lines[newLine - 1] && newLine > (atHead[index - 1]?.newLine ?? 0),
      ),
    ).toBe(true);
    expect(diffLines(piece.file).filter(({ kind }) => kind !== 'context')).toEqual(diffLines(file));
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('the wider view is masked, and is the first thing to go from a prompt that is too long', async () => {
  const lines = ['void run() {', `    login("${TOKEN}");`, ...steps('step'.repeat(20), 60), '    EDIT();', '}'];
  model.server.script = ({ prompt }) => (prompt.includes('login') ? httpError(413) : { answer: { findings: [] } });
  const pass = await model.review({}, { files: [edited('a.c', lines)], after: makeTree({ 'a.c': lines.join('\n') }) });
  expect(model.server.requests[0].prompt).toContain('     login("[REDACTED]");');
  expect(pass).toMatchObject({ covered: ['a.c'], usage: { calls: 2 } });
});

test.each([
  ['beside changed code keeps one line around its edit', ['a.c'], [false, true, true, false]],
  ['that changes alone keeps them all', [], [true, true, true, true]],
])('a test %s', async (_, others, kept) => {
  const lines = [
    'void run() {',
    '    farAbove();',
    '    nearAbove();',
    '    EDIT();',
    '    nearBelow();',
    '    farBelow();',
    '}',
  ];
  const hunk = lines.map((line) => (line.includes('EDIT') ? `+${line}` : ` ${line}`));
  const files = [makeFile('tests/a.c', hunk, 1), ...others.map((path) => edited(path, ['int EDIT;']))];
  model.server.script = () => ({ answer: { findings: [] } });
  await model.review({}, { files, after: makeTree({ 'tests/a.c': lines.join('\n'), 'a.c': 'int EDIT;' }) });
  const { prompt } = model.server.requests[0];
  expect(['farAbove', 'nearAbove', 'nearBelow', 'farBelow'].map((name) => prompt.includes(name))).toEqual(kept);
});

test.each([
  ['diff', true],
  ['context', false],
])('in %s mode, a function of 9 KB is shown whole: %s', async (used, isWhole) => {
  const lines = ['void run() {', '    EDIT();', ...steps('step'.repeat(20), 100), '    last();', '}'];
  model.server.script = () => ({ answer: { findings: [] } });
  const codeContext = makeCodeContext({ mode: { asked: 'context', used, reason: null } });
  const after = makeTree({ 'a.c': lines.join('\n') });
  await model.review({}, { files: [edited('a.c', lines)], after, codeContext });
  expect(model.server.requests[0].prompt.includes('last();')).toBe(isWhole);
});
