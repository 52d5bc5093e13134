import { expect, test } from '@jest/globals';
import { breakage } from './changes.js';

const total = 'export function total(items) {}\n';
const sum = 'export function sum(items) {}\n';
const from = (specifier) => `import { total } from '${specifier}';\n`;
const json = JSON.stringify;
const long = Array.from({ length: 20 }, (_, index) => `export const c${index} = ${index};\n`).join('');
const longPython = long.replaceAll('export const ', '');

test.each([
  [
    'a type',
    { 'm.ts': 'export interface A {}\n', 'u.ts': "import type { A } from './m';\n" },
    { 'm.ts': 'export interface B {}\n' },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a default export',
    { 'm.ts': 'export default function f() {}\n', 'u.ts': "import g from './m';\n" },
    { 'm.ts': 'export function f() {}\n' },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'an export keyword',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': total.slice(7) },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a star export',
    { 'm.ts': total, 'index.ts': "export * from './m';\n", 'u.ts': from('.') },
    { 'index.ts': 'export {};\n' },
    'major broken-import index.ts:1 → u.ts:1',
  ],
  [
    'a type behind a type star',
    { 'm.ts': 'export type total = 1;\n', 'i.ts': "export type * from './m';\n", 'u.ts': from('./i') },
    { 'm.ts': sum },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a CommonJS property',
    { 'm.js': 'module.exports = {\n  total,\n};\n', 'u.js': "const { total } = require('./m');\ntotal();\n" },
    { 'm.js': 'module.exports = {\n  sum,\n};\n' },
    'major broken-import m.js:2 → u.js:1 u.js:2',
  ],
  [
    'an assigned export',
    { 'm.js': 'exports.total = 1;\n', 'u.js': "const m = require('./m');\nlog(m.total);\n" },
    { 'm.js': 'exports.sum = 1;\n' },
    'major broken-import m.js:1 → u.js:2',
  ],
  [
    'a member of an exported function',
    {
      'm.js': 'function f() {}\nmodule.exports = f;\nmodule.exports.total = 1;\n',
      'u.js': "log(require('./m').total);\n",
    },
    { 'm.js': 'function f() {}\nmodule.exports = f;\n' },
    'major broken-import m.js:3 → u.js:1',
  ],
  [
    'a required name that nothing uses',
    { 'm.js': 'exports.total = 1;\n', 'u.js': "const { total } = require('./m');\n" },
    { 'm.js': 'exports.sum = 1;\n' },
    'minor broken-import m.js:1 → u.js:1',
  ],
  [
    'a file',
    { 'm.ts': total, 'u.ts': `${from('./m')}total();\n` },
    { 'm.ts': null },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a stylesheet',
    { 'm.css': 'a {}\n', 'u.ts': "import './m.css';\n" },
    { 'm.css': null },
    'major broken-import m.css:1 → u.ts:1',
  ],
  [
    'a file that becomes generated',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': null, '.gitignore': 'm.ts\n' },
    'minor broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a generated file beside an endless line in .gitignore',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': null, '.gitignore': `${'x'.repeat(70_000)}\nm.ts\n` },
    'minor broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a file that .gitignore names only with braces, which git does not expand',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': null, '.gitignore': 'm.{ts,js}\n' },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'a generated file with braces in its path',
    { '{a,b}/m.ts': total, '{a,b}/u.ts': from('./m') },
    { '{a,b}/m.ts': null, '.gitignore': '{a,b}/m.ts\n' },
    'minor broken-import {a,b}/m.ts:1 → {a,b}/u.ts:1',
  ],
  [
    "a file's name",
    { 'm.ts': long, 'u.ts': "import './m';\n" },
    { 'm.ts': null, 'n.ts': long },
    'major broken-import n.ts:1 → u.ts:1',
  ],
  [
    "an importer's folder",
    { 'm.ts': total, 'u.ts': from('./m') + long },
    { 'u.ts': null, 'x/u.ts': from('./m') + long },
    'major broken-import x/u.ts:1 → x/u.ts:1',
  ],
  [
    'an export, as a file becomes a folder',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': null, 'm/index.ts': long },
    'major broken-import m.ts:1 → u.ts:1',
  ],
  [
    'an export that a published release may still have',
    {
      'package.json': json({ name: 'shop', version: '2.0.0' }),
      'index.js': total,
      'demo/package.json': json({ dependencies: { shop: '^1.0.0' } }),
      'demo/u.js': from('shop'),
    },
    { 'index.js': sum },
    'minor broken-import index.js:1 → demo/u.js:1',
  ],
  [
    'a Python module',
    { 'p/__init__.py': '', 'p/m.py': 'x = 1\n', 'p/a.py': 'from . import m\n', 'b.py': 'import p.m\n' },
    { 'p/m.py': null },
    'major broken-import p/m.py:1 → b.py:1 p/a.py:1',
  ],
  [
    "a script's neighbour",
    { 'tools/util.py': longPython, 'tools/run.py': 'from util import c1\n' },
    { 'tools/util.py': null, 'tools/helpers.py': longPython },
    'major broken-import tools/helpers.py:1 → tools/run.py:1',
  ],
  [
    'a Python import that others rely on',
    { 'm.py': 'from os import getcwd\nx = 1\n', 'u.py': 'from m import getcwd\n' },
    { 'm.py': 'x = 1\n' },
    'major broken-import m.py:1 → u.py:1',
  ],
  [
    'a name from __all__',
    { 'm.py': '__all__ = ["a", "b"]\na = b = 1\n', 'u.py': 'from m import *\nprint(b)\n' },
    { 'm.py': '__all__ = ["a"]\na = b = 1\n' },
    'major broken-import m.py:1 → u.py:2',
  ],
])('taking away %s is reported', async (_, base, edits, expected) => {
  expect(await breakage(base, edits)).toEqual([expected]);
});

test('a renamed Python module that may live on in sys.modules does not block', async () => {
  const base = { 'p/__init__.py': '', 'p/old.py': longPython, 'u.py': 'import p.old\n' };
  const alias = 'import sys\nfrom . import new\nsys.modules[__name__ + ".old"] = new\n';
  const found = await breakage(base, { 'p/old.py': null, 'p/new.py': longPython, 'p/__init__.py': alias });
  expect(found).toEqual([expect.stringMatching(/^minor broken-import/)]);
});

test.each([
  [
    'a complete rename',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': sum, 'u.ts': "import { sum } from './m';\n" },
  ],
  [
    'a second name for the exports',
    { 'm.js': 'exports.f = () => 1;\n', 'u.js': "require('./m').f();\n" },
    { 'm.js': 'const api = (module.exports = {});\napi.f = () => 1;\n' },
  ],
  [
    'a split by platform',
    { 'm.tsx': total, 'u.tsx': from('./m') },
    { 'm.tsx': null, 'm.ios.tsx': total, 'm.android.tsx': total },
  ],
  ['a move behind a star', { 'm.ts': total, 'u.ts': from('./m') }, { 'm.ts': "export * from './n';\n", 'n.ts': total }],
  ['a move into a package', { 'm.ts': total, 'u.ts': from('./m') }, { 'm.ts': "export * from 'prices';\n" }],
  [
    'a move into a generated file',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': "export { total } from './generated';\n" },
  ],
  ['a move to TypeScript', { 'm.js': long + total, 'u.js': from('./m.js') }, { 'm.js': null, 'm.ts': long + total }],
  ['a move to CommonJS', { 'm.js': total, 'u.js': from('./m') }, { 'm.js': 'module.exports = { total() {} };\n' }],
  [
    'a moved folder',
    { 'a/m.ts': total, 'a/u.ts': from('./m') },
    { 'a/m.ts': null, 'a/u.ts': null, 'b/m.ts': total, 'b/u.ts': from('./m') },
  ],
  [
    'computed exports',
    { 'm.js': 'exports.total = 1;\n', 'u.js': "log(require('./m').total);\n" },
    { 'm.js': 'for (const name of names) exports[name] = 1;\n' },
  ],
  [
    'an optional require',
    { 'm.js': 'exports.a = 1;\n', 'u.js': "try { require('./m'); } catch {}\n" },
    { 'm.js': null },
  ],
  ['an import that was broken before', { 'm.ts': 'export const a = 1;\n', 'u.ts': from('./m') }, { 'm.ts': sum }],
  [
    'stars in a circle',
    {
      'a.ts': `export * from './b';\n${total}`,
      'b.ts': "export * from './a';\n",
      'u.ts': "import { other } from './b';\ntotal();\n",
    },
    { 'a.ts': `export * from './b';\n${sum}` },
  ],
  [
    'a module __getattr__',
    { 'm.py': 'total = 1\n', 'u.py': 'from m import total\n' },
    { 'm.py': 'def __getattr__(name): ...\n' },
  ],
  ['an alias of a built-in', { 'm.py': 'str = unicode\n', 'u.py': 'from m import str\n' }, { 'm.py': 'str = str\n' }],
  [
    'a conditional definition',
    { 'm.py': 'total = 1\n', 'u.py': 'from m import total\n' },
    { 'm.py': 'try:\n    from fast import total\nexcept ImportError:\n    total = 1\n' },
  ],
  [
    'a module that becomes a package',
    { 'p/m.py': 'total = 1\n', 'p/u.py': 'from .m import total\n' },
    { 'p/m.py': null, 'p/m/__init__.py': 'from .core import *\n', 'p/m/core.py': 'total = 1\n' },
  ],
  [
    'a copy that becomes a dependency',
    { 'six.py': 'PY2 = 0\n', 'u.py': 'import six\n' },
    { 'six.py': null, 'requirements.txt': 'six==1.16\n' },
  ],
  [
    'a module named like a standard one',
    { 'tools/json.py': 'loads = 1\n', 'tools/u.py': 'from json import loads\n' },
    { 'tools/json.py': null },
  ],
  [
    'deep nesting',
    { 'm.ts': total, 'u.ts': `import * as m from './m';\n// total\nx = ${'['.repeat(50_000)}${']'.repeat(50_000)};\n` },
    { 'm.ts': sum },
  ],
])('%s stays silent', async (_, base, edits) => {
  expect(await breakage(base, edits)).toEqual([]);
});
