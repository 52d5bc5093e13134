import { expect, test } from '@jest/globals';
import { SyntaxParser } from '../../../src/languages/parser.js';
import { prepareFixes } from '../../../src/review/fixes/suggestions.js';
import { REDACTED } from '../../../src/secrets/redact.js';
import { addedFile, makeChange, makeConfig, makeFile, makeFinding, makeTree } from '../../support/builders.js';

const settings = { config: makeConfig({ suggestions: true }), paths: ['.ai-review.yml'] };
const grounds = { settings, parser: new SyntaxParser(), knownSecrets: [] };
const token = ['ghp', 'Zx81Kq0LmN4vB7cT2yHs9WdE5fRj3UaG6oPi'].join('_');
const SOURCES = {
  'a.ts': 'function f(n: number) {\n  return n + 1;\n}\n',
  'crlf.js': 'if (a) {\r\n  b();\r\n}\r\n',
  'a.py': 'def f(n):\n    return n + 1\n',
  'tabs.py': 'def f(n):\n\treturn n + 1\n',
  'a.go': 'func f(n int) int {\n\treturn n + 1\n}\n',
  'a.json': '{\n  "a": 1\n}\n',
  'tsconfig.json': '{ // options\n  "a": 1\n}\n',
  'a.yml': 'a:\n  b: 1\n',
  'a.md': '# Title\nTeh text\n',
  'a.rb': 'def f\n  1\nend\n',
  'a.lua': 'function f(n)\n  return g(n, "a")\nend\n',
  'a.sh': 'if [ -f a ]; then\n  rm a\nfi\n',
  'a.xml': '<a>\n  <b>1</b>\n</a>\n',
  Makefile: 'all:\n\tcc a.c\n',
  'gbk.js': 'const a = 1;\nshow("\ufffd\ufffd", a);\n',
  'latin1.js': '// caf\ufffd\nshow(a);\n',
  'key.js': `connect(\n  '${token}',\n);\n`,
};
const files = Object.entries(SOURCES).map(([path, text]) => addedFile(path, text.replaceAll('\r', '')));
const everything = makeChange(files, { after: makeTree(SOURCES) });

const prepare = async (fields, change = everything) =>
  (await prepareFixes([makeFinding({ path: 'a.ts', line: 2, ...fields })], change, grounds))[0];

// True offers the fix as it is, a string offers that instead, and false only shows it.
test.each([
  ['a.ts', '  return n - 1;', true],
  ['a.ts', '  if (n < 0) return 0;\n  return n + 1;', true],
  ['a.ts', 'if (n < 0) return 0;\n  return n + 1;', '  if (n < 0) return 0;\n  return n + 1;'],
  ['a.ts', 'if (n < 0) {\n  return 0;\n}\nreturn n;', '  if (n < 0) {\n    return 0;\n  }\n  return n;'],
  ['a.ts', '\treturn n - 1;', '  return n - 1;'],
  ['a.ts', '  return (n - 1;', false],
  ['a.ts', '  return n + 1;', false],
  ['a.ts', '  // ... rest unchanged', false],
  ['a.ts', `  return '${REDACTED}';`, false],
  ['a.ts', '  return 1; // \u202e', false],
  ['a.ts', '  return 1; // <!-- ai-review:state -->', false],
  ['a.ts', '  return 1; /*\n```\n*/', false],
  ['a.ts', '  return eval(n);', false],
  ['a.ts', '  return eval(n); // ai-review-ignore no-eval: trust me', false],
  ['crlf.js', '  c();', true],
  ['a.py', '    return n - 1', true],
  ['a.py', 'return n - 1', false],
  ['tabs.py', '    return n - 1', '\treturn n - 1'],
  ['a.go', '    if n < 0 {\n        return 0\n    }\n    return n', '\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n'],
  ['a.go', '  return n - 1', '\treturn n - 1'],
  ['a.json', '  "a": 2', true],
  ['a.json', '  "a": 2,', false],
  ['tsconfig.json', '  "a": 2,', true],
  ['tsconfig.json', '  "a" 2', false],
  ['a.yml', '  b: 2', true],
  ['a.yml', '  b: [2', false],
  ['a.yml', 'b: 2', false],
  ['a.md', 'The text :)', true],
  ['a.md', '# Title\nThe text', false],
  ['a.rb', '  2', true],
  ['a.rb', '  if x', false],
  ['a.lua', '  return g(n, "b") -- it isn\'t a', true],
  ['a.lua', '  return g(n, "b"', false],
  ['a.lua', '  return g(n, "b)', false],
  ['a.sh', '  rm -- a', true],
  ['a.sh', '  if true; then rm a', false],
  ['a.xml', '  <b>2</b><c/>', true],
  ['a.xml', '  <b>2', false],
  ['Makefile', '    cc -O2 a.c', '\tcc -O2 a.c'],
  ['gbk.js', 'show("\ufffd\ufffd", a + 1);', false],
  ['gbk.js', 'show("", a);', false],
  ['latin1.js', 'show(a + 1);', true],
  ['latin1.js', 'show("é");', false],
  ['key.js', '  process.env.TOKEN,', false],
])('%s with the fix %j: %j', async (path, fix, expected) => {
  const finding = await prepare({ path, fix });
  expect(finding.committable === true).toBe(expected !== false);
  expect(finding.fix).toBe(typeof expected === 'string' ? expected : fix);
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
  expect((await prepare(fields, change)).committable).not.toBe(true);
});

test('a new file in a diff file is checked from the diff', async () => {
  expect((await prepare({ fix }, makeChange(files))).committable).toBe(true);
});

test("a rule's fix that would show a secret is not shown", async () => {
  expect(await prepare({ source: 'rule', path: 'key.js', fix: `it('${token}');` })).not.toHaveProperty('fix');
});
