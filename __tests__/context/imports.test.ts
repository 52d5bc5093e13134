import { describe, expect, test } from '@jest/globals';
import { brokenCall } from '../../src/rules/broken-call.js';
import { brokenImport } from '../../src/rules/broken-import.js';
import { orphanedKey } from '../../src/rules/orphaned-key.js';
import { breakage, surround } from './surround.js';

const total = 'export function total(items) {}\n';
const sum = 'export function sum(items) {}\n';
const from = (specifier) => `import { total } from '${specifier}';\n`;
const json = JSON.stringify;

describe.each([brokenImport, brokenCall, orphanedKey])('the examples of $id', ({ id, severity, examples }) => {
  const cases = [
    ...examples.fires.map((example) => ({ ...example, expected: [[id, severity]] })),
    ...(examples.lowered ?? []).map((example) => ({ ...example, expected: [[id, 'minor']] })),
    ...examples.silent.map((example) => ({ ...example, expected: [] })),
  ];
  test.each(cases)('$path gives $expected', async ({ path, before, code, others, expected }) => {
    const found = (await surround({ [path]: before, ...others }, { [path]: code })).breakage;
    expect(found.map((finding) => [finding.rule, finding.severity])).toEqual(expected);
  });
});

test('a finding sits on the removed line, names the places, and keeps its title as they are mended', async () => {
  const base = { 'cart.ts': `// Prices\n${total}`, 'a.ts': from('./cart'), 'b.ts': `\n${from('./cart.js')}` };
  const [both] = (await surround(base, { 'cart.ts': `// Prices\n${sum}` })).breakage;
  const [one] = (await surround(base, { 'cart.ts': `// Prices\n${sum}`, 'a.ts': '' })).breakage;
  expect(both).toMatchObject({ source: 'rule', path: 'cart.ts', line: 2, endLine: 2, side: 'LEFT' });
  expect(both.title).toContain('`total`');
  expect(both.body).toContain('`a.ts:1`, `b.ts:2`');
  expect(one).toMatchObject({ title: both.title, evidence: [{ path: 'b.ts', line: 2 }] });
});

test('TypeScript without semicolons is read past its generic call signatures', async () => {
  const factory = `export interface Factory extends Annotation, PropertyDecorator {
    // nameless
    <T extends Function | undefined | null>(fn: T): T
    // named
    <T extends Function | undefined | null>(name: string, fn: T): T

    bound: Annotation & PropertyDecorator
}
// Once held total.
`;
  const base = { 'cart.ts': factory + total, 'a.ts': from('./cart') };
  expect(await breakage(base, { 'cart.ts': factory + sum })).toEqual([expect.stringMatching(/^major/)]);
});

test('two symbols on one line are two findings', async () => {
  const base = { 'm.ts': 'export const a = 1, b = 2;\n', 'use.ts': "import { a, b } from './m';\n" };
  const { breakage } = await surround(base, { 'm.ts': 'export const c = 1;\n' });
  expect(breakage.map(({ title }) => title.split(' ')[0])).toEqual(['`a`', '`b`']);
});

test('rules and overrides set the severity, but a guess never blocks', async () => {
  const [base, edit] = [{ 'src/cart.ts': total, 'src/a.ts': from('./cart') }, { 'src/cart.ts': sum }];
  const raised = { rules: { 'broken-import': 'critical' } };
  expect(await breakage(base, edit, raised)).toEqual([expect.stringMatching(/^critical/)]);
  expect(await breakage({ ...base, 'src/a.ts': from('~/cart') }, edit, raised)).toEqual([
    expect.stringMatching(/^minor/),
  ]);
  expect(await breakage(base, edit, { overrides: [{ paths: ['src/'], rules: { 'broken-import': 'off' } }] })).toEqual(
    [],
  );
});

test('every way of importing a renamed export is found, and no other use of its name', async () => {
  const users = {
    'app/alias.ts': "import { total as t } from '../ui/src/cart';\n",
    'app/namespace.ts': "import * as cart from '../ui/src/cart.js';\ncart.total([]);\n",
    'app/type.ts': "import type * as cart from '../ui/src/cart';\ntype T = typeof cart.total;\n",
    'app/dynamic.ts': "const { total } = await import('../ui/src/cart');\n",
    'app/paths.ts': from('@ui/cart'),
    'app/base-url.ts': from('ui/src/cart'),
    'app/workspace.ts': from('@shop/ui'),
    'app/subpath.ts': from('@shop/ui/cart'),
    'app/star.ts': from('../ui/src'),
    'app/nested.ts': "import { cart } from '../ui/src';\ncart.total([]);\n",
    'ui/src/private.ts': from('#cart'),
    'ui/src/named.ts': "export { total as grandTotal } from './cart';\n",
    'app/chain.ts': "import { grandTotal } from '../ui/src/named';\n",
  };
  const bystanders = {
    'app/own.ts': `${total}total([]);\n`,
    'app/library.ts': from('lodash'),
    'app/shadowed.ts': "import * as cart from '../ui/src/cart';\nconst f = (cart) => cart.total;\n",
    'app/text.ts': `// ${from('../ui/src/cart')}const s = "${from('../ui/src/cart').trim()}";\n`,
    'app/waived.ts': `// @ts-expect-error\n${from('../ui/src/cart')}`,
    'node_modules/x/index.js': from('../../ui/src/cart'),
  };
  const project = {
    'package.json': json({ workspaces: ['ui', 'app'] }),
    'tsconfig.base.json': `{ // Shared\n"compilerOptions": { "baseUrl": ".", "paths": { "@ui/*": ["ui/src/*"], } } }`,
    'app/tsconfig.json': json({ extends: '../tsconfig.base.json' }),
    'ui/package.json': json({
      name: '@shop/ui',
      exports: { '.': { types: './dist/index.d.ts', import: './dist/index.js' }, './*': './dist/*.js' },
      imports: { '#cart': './src/cart.ts' },
    }),
    'ui/src/index.ts': "export * from './cart';\nexport * as cart from './cart';\n",
    'ui/src/cart.ts': total,
  };
  const [finding, ...others] = (await surround({ ...project, ...users, ...bystanders }, { 'ui/src/cart.ts': sum }))
    .breakage;
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ severity: 'major', path: 'ui/src/cart.ts' });
  expect(finding.evidence.map(({ path }) => path).sort()).toEqual(Object.keys(users).sort());
});

test('every way of importing a Python name is found, and no guarded or unrelated one', async () => {
  const users = {
    'src/shop/relative.py': 'from .cart import (\n    total as t,  # the sum\n)\n',
    'src/shop/api/up.py': 'def f():\n    from ..cart import total\n',
    'src/shop/star.py': 'from .cart import *\ntotal([])\n',
    'tests/absolute.py': 'from shop.cart import total\n',
    'tests/attribute.py': 'import shop.cart\nshop.cart.total([])\n',
    'tests/package.py': 'import shop\nshop.cart.total([])\n',
    'tests/module.py': 'from shop import cart as c\nprint(c.total)\n',
  };
  const bystanders = {
    'src/shop/optional.py': 'try:\n    from .cart import total\nexcept ImportError:\n    pass\ntotal([])\n',
    'src/shop/probe.py': 'from . import cart\nif hasattr(cart, "total"):\n    cart.total([])\n',
    'src/shop/shadowed.py': 'from . import cart\ndef f(cart):\n    return cart.total\n',
    'src/shop/patch.py': 'from . import cart\ncart.total = None\n',
    'src/shop/other.py': 'from billing.cart import total\n',
  };
  const base = { 'src/shop/__init__.py': '', 'src/shop/cart.py': 'def total(items): ...\n', ...users, ...bystanders };
  const [finding, ...others] = (await surround(base, { 'src/shop/cart.py': 'def price(items): ...\n' })).breakage;
  expect(others).toEqual([]);
  expect(finding.severity).toBe('major');
  expect(finding.evidence.map(({ path }) => path).sort()).toEqual(Object.keys(users).sort());
});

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

test.each([
  [
    'a complete rename',
    { 'm.ts': total, 'u.ts': from('./m') },
    { 'm.ts': sum, 'u.ts': "import { sum } from './m';\n" },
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
