import { expect, test } from '@jest/globals';
import { markCommittable } from '../../../../src/analyzers/model/validate/suggestion.js';
import { SyntaxParser } from '../../../../src/languages/parser.js';
import { REDACTED } from '../../../../src/secrets/redact.js';
import { addedFile, makeChange, makeFile, makeFinding, makeTree } from '../../../support/builders.js';

const parser = new SyntaxParser();
const token = ['ghp', 'Zx81Kq0LmN4vB7cT2yHs9WdE5fRj3UaG6oPi'].join('_');
const SOURCES = {
  'a.ts': 'function f(n: number) {\n  return n + 1;\n}\n',
  'crlf.js': 'if (a) {\r\n  b();\r\n}\r\n',
  'a.py': 'def f(n):\n    return n + 1\n',
  'a.json': '{\n  "a": 1\n}\n',
  'tsconfig.json': '{ // options\n  "a": 1\n}\n',
  'a.yml': 'a:\n  b: 1\n',
  'a.md': '# Title\nTeh text\n',
  'a.rb': 'def f\n  1\nend\n',
  'key.js': `connect(\n  '${token}',\n);\n`,
};
const files = Object.entries(SOURCES).map(([path, text]) => addedFile(path, text.replaceAll('\r', '')));
const everything = makeChange(files, { after: makeTree(SOURCES) });

async function isCommittable(fields, change = everything) {
  const [finding] = await markCommittable([makeFinding({ path: 'a.ts', line: 2, ...fields })], { change, parser });
  return finding.committable === true;
}

test.each([
  ['a.ts', '  return n - 1;', true],
  ['a.ts', '  if (n < 0) return 0;\n  return n + 1;', true],
  ['a.ts', '  return (n - 1;', false],
  ['a.ts', '  return n + 1;', false],
  ['a.ts', '  // ... rest unchanged', false],
  ['a.ts', `  return '${REDACTED}';`, false],
  ['a.ts', '  return 1; // \u202e', false],
  ['a.ts', '  return 1; // <!-- ai-review:state -->', false],
  ['a.ts', '  return 1; /*\n```\n*/', false],
  ['crlf.js', '  c();', true],
  ['a.py', '    return n - 1', true],
  ['a.py', 'return n - 1', false],
  ['a.json', '  "a": 2', true],
  ['a.json', '  "a": 2,', false],
  ['tsconfig.json', '  "a": 2,', true],
  ['tsconfig.json', '  "a" 2', false],
  ['a.yml', '  b: 2', true],
  ['a.yml', '  b: [2', false],
  ['a.yml', 'b: 2', false],
  ['a.md', 'The text', true],
  ['a.md', '# Title\nThe text', false],
  ['a.rb', '  2', false],
  ['key.js', '  process.env.TOKEN,', false],
])('%s with the fix %j: %s', async (path, fix, expected) => {
  expect(await isCommittable({ path, fix })).toBe(expected);
});

const fix = '  return n - 1;';
const secondLineOnly = [makeFile('a.ts', ['+  return n + 1;'], 2)];

test.each([
  ['no fix', {}, everything],
  ['a removed line', { fix, side: 'LEFT' }, everything],
  ['a quote that did not match', { fix, committable: false }, everything],
  ['a range past its hunk', { fix: `${fix}\n}`, endLine: 3 }, { ...everything, files: secondLineOnly }],
  ['a file that cannot be read', { fix }, makeChange(secondLineOnly)],
])('not committable: %s', async (_case, fields, change) => {
  expect(await isCommittable(fields, change)).toBe(false);
});

test('a new file in a diff file is checked from the diff', async () => {
  expect(await isCommittable({ fix }, makeChange(files))).toBe(true);
});
