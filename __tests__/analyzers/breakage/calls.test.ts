import { expect, test } from '@jest/globals';
import { breakage, contextBetween } from '../../repo/changes.js';

/** The severity of the finding when `m` changes and `u` stays, or undefined. */
async function verdict(extension, before, after, caller) {
  const [path, user] = [`m.${extension}`, `u.${extension}`];
  const found = (await contextBetween({ [path]: `${before}\n`, [user]: `${caller}\n` }, { [path]: `${after}\n` }))
    .breakage;
  expect(found.map(({ rule }) => rule).join()).toMatch(/^(broken-call)?$/);
  return found[0]?.severity;
}

test('a finding sits on the new parameter and says what each call lacks', async () => {
  const signature = (extra) =>
    `// Sums\nexport function total(\n  items: Item[],\n${extra}) {}\nconst own = total([]);\n`;
  const base = { 'm.ts': signature(''), 'u.ts': "import { total } from './m';\ntotal([]);\ntotal(...all);\n" };
  const [finding] = (await contextBetween(base, { 'm.ts': signature('  tax: number,\n') })).breakage;
  expect(finding).toMatchObject({ severity: 'major', path: 'm.ts', line: 4, side: 'RIGHT' });
  expect(finding.title).toContain('`total`');
  expect(finding.body).toContain('`m.ts:6` (does not pass `tax`), `u.ts:2` (does not pass `tax`).');
});

test('a move to TypeScript blocks a JavaScript caller only for a parameter that is new', async () => {
  const base = { 'm.js': 'export const f = (a, b) => b ?? a;\n', 'u.js': "import { f } from './m.js';\nf(1);\n" };
  const typed = (list) => breakage(base, { 'm.js': null, 'm.ts': `export const f = (${list}) => b ?? a;\n` });
  expect(await typed('a: number, b: number | undefined')).toEqual([expect.stringMatching(/^minor/)]);
  expect(await typed('a: number, c: number, b: number')).toEqual([expect.stringMatching(/^major/)]);
});

test('a mended call is silent, and a half-mended one is not', async () => {
  const caller = (list) => `from m import f\nf(${list})\n`;
  const [base, m] = [{ 'm.py': 'def f(a): ...\n', 'u.py': caller('1') }, 'def f(a, b, c): ...\n'];
  expect(await breakage(base, { 'm.py': m, 'u.py': caller('1, 2, 3') })).toEqual([]);
  expect(await breakage(base, { 'm.py': m, 'u.py': caller('1, 2') })).toEqual(['major broken-call m.py:1 → u.py:2']);
});

test('a call is followed through re-exports under other names', async () => {
  const base = {
    'm.ts': 'export default function f(a: A) {}\n',
    'index.ts': "export { default as g } from './m';\n",
    'all.ts': "export * from './index';\n",
    'u.ts': "import { g as h } from './all';\nh(1);\n",
  };
  expect(await breakage(base, { 'm.ts': 'export default function f(a: A, b: B) {}\n' })).toEqual([
    'major broken-call m.ts:1 → u.ts:2',
  ]);
});

const f = (list) => `export function f(${list}) {}`;
const cart = (member) => `export class Cart { ${member} }`;
const callF = "import { f } from './m'; f(1, 2);";
const importCart = "import { Cart } from './m';";

test.each([
  ['a removed parameter', f('a, b'), f('a'), callF, 'major'],
  ['a parameter that is no longer optional', f('a, b, c?'), f('a, b, c'), callF, 'major'],
  ['an arrow function', 'export const f = (a, b) => 1;', 'export const f = (a, b, { c }) => 1;', callF, 'major'],
  ['swapped parameters', f('a, b'), f('b, a'), callF, 'minor'],
  ['renamed parameters', f('a, b'), f('x, y'), callF, undefined],
  ['a rest parameter', f('a, b'), f('this: X, ...all'), callF, undefined],
  ['a void parameter', f('a, b'), f('a, b, c: void'), callF, undefined],
  ['a callback that returns void', f('a, b'), f('a, b, c: () => void'), callF, 'major'],
  [
    'an overload that still fits',
    f('a, b'),
    `export function f(a, b);\nexport function f(a, b, c);\n${f('a, b, c')}`,
    callF,
    undefined,
  ],
  ['a declared type', 'export const f: F = (a, b) => 1;', 'export const f: F = (a) => 1;', callF, undefined],
  ['a shadowing parameter', f('a'), f('a, b'), "import { f } from './m'; const g = ({ f }) => f(1);", undefined],
  ['a constructor', cart(''), cart('constructor(a) {}'), `${importCart} new Cart();`, 'major'],
  [
    'a call of super',
    cart('constructor() {}'),
    cart('constructor(a) {}'),
    `${importCart} class B extends Cart { constructor() { super(); } }`,
    'major',
  ],
  [
    'a type parameter that may be void',
    'export class Cart<T> { add(a?: T) {} }',
    'export class Cart<T> { add(a: T) {} }',
    `${importCart} new Cart().add();`,
    undefined,
  ],
  [
    'a parameter that is narrowed to a subclass',
    cart('add(a, b) {}'),
    cart('add(a) {}'),
    `${importCart} function f(x: Cart) { if (x instanceof Big) x.add(1, 2); }`,
    'minor',
  ],
  ['a static method', cart('static of() {}'), cart('static of(a) {}'), `${importCart} Cart.of();`, 'major'],
  [
    'a method of a new instance',
    cart('add() {}'),
    cart('add(a) {}'),
    `${importCart} const c = new Cart(); c.add();`,
    'major',
  ],
  [
    'a method of a typed parameter',
    cart('add() {}'),
    cart('add(a) {}'),
    `${importCart} const g = (c: Cart) => c.add();`,
    'major',
  ],
  [
    'a method of a typed field',
    cart('add() {}'),
    cart('add(a) {}'),
    `${importCart} class B { constructor(private c: Cart) {} m() { this.c.add(); } }`,
    'major',
  ],
  [
    'an inherited method',
    cart('add() {}'),
    cart('add(a) {}'),
    `${importCart} class B extends Cart { m() { this.add(); } }`,
    'major',
  ],
  [
    'an overridden method',
    cart('add() {}'),
    cart('add(a) {}'),
    `${importCart} class B extends Cart { add() {} m() { this.add(); } }`,
    undefined,
  ],
  [
    'a distinctive method of an unknown value',
    cart('addItem() {}'),
    cart('addItem(a) {}'),
    'load().addItem();',
    'minor',
  ],
  [
    'a common method of an unknown value',
    cart('add() {}'),
    cart('add(a) {}'),
    `${importCart} load().add();`,
    undefined,
  ],
  [
    'a method that another class has too',
    cart('addItem() {}'),
    cart('addItem(a) {}'),
    'class List {\n  addItem() {}\n}\nload().addItem();',
    undefined,
  ],
])('TypeScript: %s', async (_, before, after, caller, expected) => {
  expect(await verdict('ts', before, after, caller)).toBe(expected);
});

test.each([
  ['a parameter that is computed with', 'function (a, rate) { return a * rate; }', 'major'],
  ['a parameter whose member is read', '(a, options) => options.rate', 'major'],
  ['a parameter that is read on one branch', 'function (a, options) { if (a > 1) return options.rate; }', 'minor'],
  ['a parameter with a fallback', 'function (a, options) { options = options || {}; return options.rate; }', undefined],
  ['a parameter that is checked', "function (a, done) { if (typeof done === 'function') done(); }", undefined],
  ['a removed parameter', '() => 1', undefined],
  [
    'a parameter documented as optional',
    'f;\n/** @param {Options=} options */\nfunction f(a, options) { pass(options); }',
    undefined,
  ],
])('JavaScript: %s', async (_, after, expected) => {
  const caller = "const price = require('./m'); price(1);";
  expect(await verdict('js', 'module.exports = (a) => a;', `module.exports = ${after};`, caller)).toBe(expected);
});

const def = (list) => `def f(${list}): ...`;
const call = (list) => `import m\nm.f(${list})`;
const klass = (body) => `class Cart:\n    ${body}`;
const dataclass = (fields) => `@dataclass\n${klass(fields)}`;

test.each([
  ['a new parameter', def('a'), def('a, b'), call('1'), 'major'],
  ['a new keyword-only parameter', def('a'), def('a, *, b'), call('*all'), undefined],
  ['a parameter that becomes keyword-only', def('a, b'), def('a, *, b'), call('1, 2'), 'major'],
  ['a parameter that becomes positional-only', def('a'), def('a, /'), call('a=1'), 'major'],
  ['a value given twice', def('a, b'), def('b, a=0'), call('1, b=2'), 'major'],
  ['keywords that are still taken', def('a, b=0'), def('a, **rest'), call('1, b=2'), undefined],
  ['a decorated function', `@retry\n${def('a')}`, `@retry\n${def('a, b')}`, call('1'), 'minor'],
  [
    'a decorator that supplies an argument',
    `@inject\n${def('db, a')}`,
    `@inject\n${def('db, log, a')}`,
    call('1'),
    undefined,
  ],
  [
    'a call that is meant to fail',
    def('a'),
    def('a, b'),
    'import m\nwith pytest.raises(TypeError):\n    m.f(1)',
    undefined,
  ],
  [
    'a constructor',
    klass('def __init__(self): ...'),
    klass('def __init__(self, a): ...'),
    'from m import Cart\nCart()',
    'major',
  ],
  [
    'a call of super',
    klass('def __init__(self): ...'),
    klass('def __init__(self, a): ...'),
    'import m\nclass B(m.Cart):\n    def __init__(self):\n        super().__init__()',
    'major',
  ],
  [
    'a call of super that passes the new parameter',
    klass('def __init__(self): ...'),
    klass('def __init__(self, a): ...'),
    'import m\nclass B(m.Cart):\n    def __init__(self):\n        super().__init__(1)\n        super(B, self).add()',
    undefined,
  ],
  [
    'a parameter that is narrowed to a subclass',
    klass('def add(self, a, b): ...'),
    klass('def add(self, a): ...'),
    'from m import Cart\ndef f(x: Cart):\n    if isinstance(x, Big):\n        x.add(1, 2)',
    'minor',
  ],
  [
    'a keyword-only dataclass field',
    dataclass('a: int'),
    dataclass('b: int = field(default=0, kw_only=True)\n    a: int'),
    'from m import Cart\nCart(1)',
    undefined,
  ],
  [
    'a dataclass field with an alias',
    dataclass('a: int'),
    dataclass('b: int = Field(alias="a")'),
    'from m import Cart\nCart(a=1)',
    undefined,
  ],
  ['a dataclass field', dataclass('a: int'), dataclass('a: int\n    b: int'), 'from m import Cart\nCart(1)', 'major'],
  [
    'a dataclass field with a default',
    dataclass('a: int'),
    dataclass('a: int\n    b: list = field(default_factory=list)'),
    'from m import Cart\nCart(1)',
    undefined,
  ],
  [
    'a method',
    klass('def add(self): ...'),
    klass('def add(self, a): ...'),
    'from m import Cart\ncart = Cart()\ncart.add()',
    'major',
  ],
  [
    'a class method',
    klass('@classmethod\n    def of(cls): ...'),
    klass('@classmethod\n    def of(cls, a): ...'),
    'from m import Cart\nCart.of()',
    'major',
  ],
  [
    'an unbound method',
    klass('def add(self, a): ...'),
    klass('def add(self): ...'),
    'from m import Cart\nCart.add(cart)',
    undefined,
  ],
  [
    'a variable that is assigned twice',
    klass('def add(self): ...'),
    klass('def add(self, a): ...'),
    'from m import Cart\nc = Cart()\nc = set()\nc.add()',
    undefined,
  ],
])('Python: %s', async (_, before, after, caller, expected) => {
  expect(await verdict('py', before, after, caller)).toBe(expected);
});
