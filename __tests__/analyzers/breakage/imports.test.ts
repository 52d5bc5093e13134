import { describe, expect, test } from '@jest/globals';
import { brokenCall } from '../../../src/analyzers/rules/broken-call.js';
import { brokenImport } from '../../../src/analyzers/rules/broken-import.js';
import { orphanedKey } from '../../../src/analyzers/rules/orphaned-key.js';
import { reviewChange } from '../../../src/index.js';
import { breakage, commitChange, contextBetween } from '../../repo/changes.js';
import { makeConfig } from '../../support/builders.js';
import { cleanEnv } from '../../support/repository.js';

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
    const found = (await contextBetween({ [path]: before, ...others }, { [path]: code })).breakage;
    expect(found.map((finding) => [finding.rule, finding.severity])).toEqual(expected);
  });
});

test('a finding sits on the removed line, names the places, and keeps its title as they are mended', async () => {
  const base = { 'cart.ts': `// Prices\n${total}`, 'a.ts': from('./cart'), 'b.ts': `\n${from('./cart.js')}` };
  const [both] = (await contextBetween(base, { 'cart.ts': `// Prices\n${sum}` })).breakage;
  const [one] = (await contextBetween(base, { 'cart.ts': `// Prices\n${sum}`, 'a.ts': '' })).breakage;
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
  const { breakage } = await contextBetween(base, { 'm.ts': 'export const c = 1;\n' });
  expect(breakage.map(({ title }) => title.split(' ')[0])).toEqual(['`a`', '`b`']);
});

test('rules and overrides set the severity, but a guess never blocks', async () => {
  const [base, edit] = [{ 'src/cart.ts': total, 'src/a.ts': from('./cart') }, { 'src/cart.ts': sum }];
  const severities = async (files, settings) => {
    const { change, repository } = await commitChange(files, edit);
    const config = { config: makeConfig({ review: { mode: 'context' }, ...settings }), paths: ['.ai-review.yml'] };
    const { report } = await reviewChange(change, { cwd: repository.dir, access: { env: cleanEnv }, config });
    return report.findings.map(({ severity }) => severity);
  };
  const raised = { rules: { 'broken-import': 'critical' } };
  expect(await severities(base, raised)).toEqual(['critical']);
  expect(await severities({ ...base, 'src/a.ts': from('~/cart') }, raised)).toEqual(['minor']);
  expect(await severities(base, { overrides: [{ paths: ['src/'], rules: { 'broken-import': 'off' } }] })).toEqual([]);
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
  const [finding, ...others] = (
    await contextBetween({ ...project, ...users, ...bystanders }, { 'ui/src/cart.ts': sum })
  ).breakage;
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
  const [finding, ...others] = (await contextBetween(base, { 'src/shop/cart.py': 'def price(items): ...\n' })).breakage;
  expect(others).toEqual([]);
  expect(finding.severity).toBe('major');
  expect(finding.evidence.map(({ path }) => path).sort()).toEqual(Object.keys(users).sort());
});
