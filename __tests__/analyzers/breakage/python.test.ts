import { describe, expect, test } from '@jest/globals';
import { breakage } from '../../repo/changes.js';

describe('a module that is deleted', () => {
  const base = {
    'shop/__init__.py': '',
    'shop/fast.py': 'def total(items): ...\n',
    'shop/pay.py': 'from .fast import total\nfrom shop import fast\n',
  };

  test.each([
    ['pyproject.toml', '[tool.maturin]\nmodule-name = "shop.fast"\n'],
    ['src/lib.rs', '#[pymodule]\nfn fast(m: &Bound<PyModule>) -> PyResult<()> { Ok(()) }\n'],
    ['src/lib.rs', '#[pymodule]\n#[pyo3(name = "fast")]\nfn init(m: &Bound<PyModule>) {}\n'],
    ['native/bind.cpp', 'PYBIND11_MODULE(fast, m) {}\n'],
    ['native/wrap.c', 'PyMODINIT_FUNC PyInit_fast(void) {}\n'],
    ['setup.py', 'setup(ext_modules=[Pybind11Extension("shop.fast", ["a.cpp"])])\n'],
  ])('is not missed when %s builds it (%#)', async (path, text) => {
    expect(await breakage(base, { 'shop/fast.py': null, [path]: text })).toEqual([]);
  });

  test('is missed when another module is built', async () => {
    const other = '// Replaces fast.\nPYBIND11_MODULE(_quick, m) {}\n';
    expect(await breakage(base, { 'shop/fast.py': null, 'bind.cpp': other })).toEqual([
      'major broken-import shop/fast.py:1 → shop/pay.py:1 shop/pay.py:2',
    ]);
  });
});

test('what is done with the result of a renamed function is not listed too', async () => {
  const base = {
    'crud.py': 'def auth(): ...\n',
    'login.py': 'import crud\nuser = crud.auth()\nprint(user.id)\nuser.save()\n',
  };
  expect(await breakage(base, { 'crud.py': 'def authenticate(): ...\n' })).toEqual([
    'major broken-import crud.py:1 → login.py:2',
  ]);
});

describe('a call through super()', () => {
  const root = (parameters) => `class Root:\n    def save(self${parameters}): ...\n`;
  const audit = 'class Audit(Root):\n    def save(self):\n        super().save()\n';
  const filling = 'class Filling(Root):\n    def save(self):\n        super().save(1)\n';

  test.each([
    ['a later base takes it', `${audit}${filling}class Order(Audit, Filling): ...`, []],
    ['a later base of a grandchild takes it', `${audit}${filling}class A(Audit): ...\nclass B(A, Filling): ...`, []],
    [
      'a mixin comes before the shared ancestor',
      `${filling}class Plain(Root): ...\nclass Both(Plain, Filling): ...\nclass Order(Both):\n    def f(self):\n        super().save()`,
      [],
    ],
    [
      'the mixin is last',
      `${audit}${filling}class Order(Filling, Audit): ...`,
      ['major broken-call root.py:2 → shop.py:4'],
    ],
  ])('when %s', async (_, code, expected) => {
    const base = { 'root.py': root(''), 'shop.py': `from root import Root\n${code}\n` };
    expect(await breakage(base, { 'root.py': root(', user') })).toEqual(expected);
  });
});

describe('a removed method or property', () => {
  const method = '    def net_total(self): ...\n';
  const property = `    @property\n${method}`;
  const cart = (member, bases = '') => `class Cart${bases}:\n    size = 0\n${member}`;
  const typed = 'from cart import Cart\ndef f(c: Cart):\n    return c.net_total\n';
  const untyped = 'def f(c):\n\n    return c.net_total()\n';

  test.each([
    ['a typed read', cart(property), cart(''), typed, 'major'],
    ['a call on a new instance', cart(method), cart(''), 'import cart\nc = cart.Cart()\nc.net_total()\n', 'major'],
    [
      'a subclass',
      cart(method),
      cart(''),
      'from cart import Cart\nclass Big(Cart):\n    def f(self): self.net_total()\n',
      'major',
    ],
    ['a receiver of unknown type', cart(method), cart(''), untyped, 'minor'],
    ['a property of a model', cart(property, '(db.Model)'), cart('', '(db.Model)'), untyped, 'minor'],
    ['an override of an outside method', cart(method, '(db.Model)'), cart('', '(db.Model)'), typed, undefined],
    [
      'a property that became a field',
      cart(property),
      cart('    def __init__(self):\n        self.net_total = 0\n'),
      typed,
      undefined,
    ],
    ['a method that moved to the base', cart(method), `class Base:\n${method}${cart('', '(Base)')}`, typed, undefined],
    ['a class with __getattr__', cart(method), cart('    def __getattr__(self, name): ...\n'), typed, undefined],
    ['a namesake in another class', cart(method), cart(''), `class Bill:\n${method}${untyped}`, undefined],
    [
      'a guarded read',
      cart(method),
      cart(''),
      'def f(c):\n    if hasattr(c, "net_total"):\n        c.net_total()\n',
      undefined,
    ],
  ])('with %s', async (_, before, after, user, severity) => {
    const found = await breakage({ 'cart.py': before, 'pay.py': user }, { 'cart.py': after });
    expect(found).toEqual(
      severity ? [expect.stringMatching(`^${severity} broken-import cart.py:\\d → pay.py:3$`)] : [],
    );
  });
});
