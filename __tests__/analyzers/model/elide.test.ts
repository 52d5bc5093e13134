import { createHash } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { elideFiles, elideText } from '../../../src/analyzers/model/elide.js';
import { diffLines } from '../../../src/core/change.js';
import { addedFile, makeFile, makeTree } from '../../support/builders.js';

const bytes = createHash('shake256', { outputLength: 3000 }).digest();
const base64 = bytes.toString('base64');
const elided = async (file, trees = {}) => diffLines((await elideFiles([file], trees))[0]);

test.each([
  [`load("${base64}"); run();`, 'load("[ELIDED 4,000 characters of encoded data]"); run();'],
  [`url(data:image/png;base64,${base64})`, 'url(data:image/png;base64,[ELIDED 4,000 characters of encoded data])'],
  [`x = '${bytes.toString('hex')}'`, "x = '[ELIDED 6,000 characters of encoded data]'"],
  [`[${'0x1f, '.repeat(500)}0]`, '[[ELIDED 3,001 characters of encoded data]]'],
])('a blob in a line gives way to a mark: %#', async (line, expected) => {
  expect(await elided(addedFile('a.js', line))).toMatchObject([{ text: expected }]);
});

test.each([`sha512-${base64.slice(0, 86)}==`, 'call(a1, B2); '.repeat(200), '-'.repeat(300)])(
  'case %# stays',
  (line) => {
    expect(elideText(line)).toBe(line);
  },
);

test('wrapped base64 becomes one line, and the code after it keeps its number', async () => {
  const text = ['DATA = (', ...base64.match(/.{80}/g).map((row) => `    "${row}"`), ')', 'run(DATA)'].join('\n');
  expect((await elided(addedFile('a.py', text))).map(({ newLine, text }) => `${newLine} ${text}`)).toEqual([
    '1 DATA = (',
    '2 [ELIDED 50 lines of encoded data]',
    '52 )',
    '53 run(DATA)',
  ]);
  expect(elideText(text).split('\n').indexOf('run(DATA)')).toBe(52);
});

const cell = { outputs: [{ text: ['a ] "quoted [" row\n', 'printed\n'] }], source: ['plot(rows)'] };
const notebook = JSON.stringify({ cells: [cell] }, null, 1);

test("a notebook's outputs go and its source stays, however it is indented", async () => {
  for (const text of [notebook, notebook.replace(/^ +/gm, '')]) {
    const shown = (await elided(addedFile('a.ipynb', text))).map((line) => line.text).join('\n');
    expect(shown).toMatch(/"outputs": \[\n\[ELIDED 6 lines of notebook output\]\n.*plot\(rows\)/s);
  }
});

test('a hunk that starts inside an output is told by the whole notebook', async () => {
  const trees = { before: makeTree({ 'a.ipynb': notebook }), after: makeTree({ 'a.ipynb': notebook }) };
  expect(await elided(makeFile('a.ipynb', ['-"old"', '+"printed"'], 8), trees)).toMatchObject(
    Array(2).fill({ text: '[ELIDED 1 line of notebook output]' }),
  );
});
