import { describe, expect, test } from '@jest/globals';
import { renderExcerpts } from '../../src/analyzers/model/prompt/code.js';
import { fakePassword, randomText } from '../support/credentials.js';
import { commitChange, contextBetween, contextOf, manyFiles, repeated } from './changes.js';

const excerptsOf = async (base, edits) => (await contextBetween(base, edits)).excerpts();
const textIn = (excerpts, path) => excerpts.flatMap((each) => (each.path === path ? each.text : [])).join('\n');
const filler = (amount, name = 'filler') =>
  repeated(amount, (index) => `export function ${name}${index}() {\n  return 'nothing to see in number ${index}';\n}`);

const PRICE = 'export function priceOf(item) {\n  return item.cents;\n}\n';
const IN_DOLLARS = PRICE.replace('item.cents', 'item.dollars');
const calling = (code) => `import { priceOf } from './price';\n${code}\n`;

test('the rest of the changed file, its callers and what it calls are shown, and nothing else', async () => {
  const price = (body) => `import { round } from './round';\n${filler(20)}export const priceOf = (item) => ${body};\n`;
  const files = {
    'price.ts': price('item.cents'),
    'round.ts': 'export const round = (value) => Math.round(value);\n',
    'cart.ts': calling('export const first = (items) => priceOf(items[0]);'),
    'namesake.ts': 'const priceOf = () => 1;\npriceOf();\n',
    'unrelated.ts': filler(1),
  };
  const excerpts = await excerptsOf(files, { 'price.ts': price('round(item.cents)'), 'added.ts': filler(1) });
  const outside = excerpts.filter(({ path }) => path !== 'price.ts');
  expect(outside.map(({ path, why }) => `${path}: ${why}`).sort()).toEqual([
    'cart.ts: mentions priceOf',
    'round.ts: declares round',
  ]);
  expect(textIn(excerpts, 'price.ts')).toContain('filler0(');
  expect(textIn(excerpts, 'price.ts')).not.toContain('priceOf');
});

describe('ranking', () => {
  const bystanders = manyFiles(10, (index) => [`a${index}.ts`, calling('show(priceOf(item, rate));')]);

  test('a call that is known to break comes first', async () => {
    const optional = PRICE.replace('item)', 'item, rate?)');
    const excerpts = await excerptsOf(
      { 'price.ts': optional, ...bystanders, 'z.ts': calling('show(priceOf(item));') },
      { 'price.ts': optional.replace('rate?', 'rate: number') },
    );
    expect(excerpts[0]).toMatchObject({ path: 'z.ts', why: 'named by the rule broken-call' });
  });

  test('a caller that computes with the value comes before others, and tests are left out', async () => {
    const computing = calling('show(priceOf(item) / 100);');
    const excerpts = await excerptsOf(
      { 'price.ts': PRICE, ...bystanders, 'a.test.ts': computing, 'z.ts': computing },
      { 'price.ts': IN_DOLLARS },
    );
    expect(excerpts.map(({ path }) => path)).toEqual(['z.ts', 'a0.ts', 'a1.ts']);
  });
});

test.each([
  [
    'a value used two modules away',
    {
      'app/limits.py': 'def timeout():\n    return 30\n',
      'app/client.py': 'from app.limits import timeout\n\ndef patience():\n    return timeout()\n',
      'app/poll.py': 'from app import client\n\ndef wait():\n    return client.patience() * 1000\n',
    },
    { 'app/limits.py': 'def timeout():\n    return 30_000\n' },
    'app/poll.py',
  ],
  [
    'a caller under another name',
    { 'price.ts': PRICE, 'cart.ts': "import { priceOf as cost } from './price';\n\ncost(item);\n" },
    { 'price.ts': IN_DOLLARS },
    'cart.ts',
  ],
  [
    'the reader of a key whose value changed',
    { 'config.yml': 'cache_ttl: 60\n', 'cache.py': 'ttl = config["cache_ttl"]\n' },
    { 'config.yml': 'cache_ttl: 60000\n' },
    'cache.py',
  ],
  [
    'code that compares with a renamed string',
    { 'state.ts': "order.state = 'awaiting_payment';\n", 'mail.py': "if state == 'awaiting_payment':\n    remind()\n" },
    { 'state.ts': "order.state = 'unpaid';\n" },
    'mail.py',
  ],
  [
    'the body of a newly called Ruby method',
    {
      'lib/tap.rb': 'class Tap\n  def shard_path(name)\n    root/name[0]/name; end\n',
      'job.rb': 'def run\n  path\nend\n',
    },
    { 'job.rb': 'def run\n  tap.shard_path(name)\nend\n' },
    'lib/tap.rb',
  ],
  [
    'the last reader of a C field that is no longer written',
    {
      'a.c': 'void push(struct s *s)\n{\n    s->nest_depth++;\n}\n',
      'b.c': 'int done(struct s *s)\n{\n    return !s->nest_depth; }\n',
    },
    { 'a.c': 'void push(struct s *s)\n{\n    s->stack_size++;\n}\n' },
    'b.c',
  ],
  [
    'the method that a new one overrides',
    {
      'base.py': 'class Base:\n    def close(self):\n        self.flush()\n',
      'db.py': 'from base import Base\nclass Db(Base):\n    size = 1\n',
    },
    { 'db.py': 'from base import Base\nclass Db(Base):\n    size = 1\n    def close(self):\n        pass\n' },
    'base.py',
  ],
  [
    'what a thin Lua wrapper calls',
    {
      'a.lua': 'local function show(s)\n    print(s)\nend\n',
      'b.lua': 'function add_row(s)\n    return put_row(s)\nend\n',
      'c.lua': 'function put_row(s)\n    rows[#rows + 1] = s end\n',
    },
    { 'a.lua': 'local function show(s)\n    add_row(s)\nend\n' },
    'c.lua',
  ],
  [
    'what the edited function calls further down',
    {
      'run.py': `from pipe import drain_output\ndef run(job):\n    job.wait()\n${'    pass\n'.repeat(12)}    drain_output(job)\n`,
      'pipe.py': 'def drain_output(task):\n    return task.cancelled\n',
    },
    {
      'run.py': `from pipe import drain_output\ndef run(job):\n    job.kill()\n${'    pass\n'.repeat(12)}    drain_output(job)\n`,
    },
    'pipe.py',
  ],
  [
    'the style of a class that a template starts to use',
    { 'row.html': '<li class="row">\n', 'site.css': '.is-hidden { display: none }\n' },
    { 'row.html': '<li class="row is-hidden">\n' },
    'site.css',
  ],
  [
    'the reader of an inherited field that is used without a receiver',
    {
      'Lexer.java': 'class Lexer extends Base {\n  void open() {\n    step();\n  }\n}\n',
      'Base.java': 'class Base {\n  boolean done() {\n    return !insideQuote; } }\n',
    },
    { 'Lexer.java': 'class Lexer extends Base {\n  void open() {\n    step(insideQuote);\n  }\n}\n' },
    'Base.java',
  ],
  [
    'a Go caller',
    {
      'tax/tax.go': 'package tax\n\nfunc Rate() int {\n\treturn 20\n}\n',
      'main.go': 'package main\n\nimport "shop/tax"\n\nvar due = tax.Rate() / 100\n',
    },
    { 'tax/tax.go': 'package tax\n\nfunc Rate() int {\n\treturn 2000\n}\n' },
    'main.go',
  ],
])('%s is shown', async (_, base, edits, path) => {
  expect(textIn(await excerptsOf(base, edits), path)).toContain(base[path].trimEnd().split('\n').at(-1));
});

describe('in a file that is too long to show', () => {
  const edited = (body) => `export function open(door) {\n  ${body}\n}\n`;
  const shownOf = async (distant, [before, after], title?: string) => {
    const file = (body) => edited(body) + filler(700) + distant + filler(700, 'after');
    const { excerptsFor } = await contextBetween({ 'door.ts': file(before) }, { 'door.ts': file(after) });
    return textIn(await excerptsFor(['door.ts'], undefined, title), 'door.ts');
  };

  test('a distant function that shares state with the code beside the edit is shown whole', async () => {
    const distant = 'export function shut(gate) {\n  gate.latchCount--;\n  gate.hingeAngle = 0;\n}\n';
    const body = (last) => `door.latchCount++;\n  door.hingeAngle = 90;\n${'  wait();\n'.repeat(6)}  ${last}`;
    expect(await shownOf(distant, [body('ring();'), body('knock();')])).toContain(distant.trimEnd());
  });

  test('the title leads to code that the diff does not name', async () => {
    const distant = 'export function armBurglarAlarm() {\n  siren.enable();\n}\n';
    const edit = ['ring();', 'knock();'] as [string, string];
    expect(await shownOf(distant, edit)).not.toContain('siren');
    expect(await shownOf(distant, edit, 'Do not set off the burglar alarm')).toContain(distant.trimEnd());
  });
});

test('large files give their relevant parts, under their real line numbers', async () => {
  const files = {
    'price.ts': filler(500) + PRICE + filler(500, 'after'),
    'cart.ts': calling(`${filler(900)}export function total(item) {\n  return priceOf(item) / 100;\n}`),
  };
  const head = { ...files, 'price.ts': files['price.ts'].replace(PRICE, IN_DOLLARS) };
  const excerpts = await excerptsOf(files, head);
  expect(textIn(excerpts, 'cart.ts')).toContain('export function total(item) {\n  return priceOf(item) / 100;\n}');
  for (const near of ['filler490(', 'after1(', 'after10(']) expect(textIn(excerpts, 'price.ts')).toContain(near);
  for (const { path, startLine, text } of excerpts) {
    expect(text).not.toContain('filler0(');
    const fromThere = head[path].split('\n').slice(startLine - 1);
    expect(fromThere.join('\n').startsWith(text)).toBe(true);
  }
});

test('a large diff leaves less room for excerpts, but some', async () => {
  const bytesBeside = async (added: string) => {
    const file = (code) => filler(500) + code + filler(500, 'after');
    const excerpts = await excerptsOf({ 'price.ts': file(PRICE) }, { 'price.ts': file(IN_DOLLARS + added) });
    return textIn(excerpts, 'price.ts').length;
  };
  const [small, large] = [await bytesBeside(''), await bytesBeside(filler(900, 'added'))];
  expect(large).toBeLessThan(0.8 * small);
  expect(large).toBeGreaterThan(0.4 * small);
});

test('every budget holds', async () => {
  const names = ['alphaOf', 'betaOf', 'gammaOf', 'deltaOf'];
  const library = (value) => repeated(4, (index) => `export function ${names[index]}() {\n  return ${value};\n}`);
  const callers = manyFiles(20, (index) => {
    const name = names[index % 4];
    return [`c${index}.ts`, `import { ${name} } from './library';\n${filler(8)}${name}();\n${filler(8, 'after')}`];
  });
  const { change } = await commitChange({ 'library.ts': library(1), ...callers }, { 'library.ts': library(2) });
  const within = async (context) => (await contextOf(change, { settings: { context } })).excerpts();
  const callersIn = (excerpts) => excerpts.filter(({ why }) => why.startsWith('mentions '));

  expect(callersIn(await within({}))).toHaveLength(9);
  expect(callersIn(await within({ maxSymbols: 4, maxCallers: 1 }))).toHaveLength(4);
  expect(new Set((await within({ maxFiles: 4 })).map(({ path }) => path)).size).toBe(4);

  const small = await within({ maxBytes: 2000 });
  expect(Buffer.byteLength(renderExcerpts(small).join('\n'))).toBeLessThanOrEqual(2000);
  expect(callersIn(small).length).toBeGreaterThan(0);

  const narrow = await within({ maxFileBytes: 400 });
  expect(callersIn(narrow)).toHaveLength(9);
  for (const { path } of narrow) expect(textIn(narrow, path).length).toBeLessThanOrEqual(400);
});

test('private and built files are not shown, even when they change, and secrets are masked', async () => {
  const files = {
    'price.ts': PRICE,
    '.env': 'PRICE_MODE=cents\n',
    'dist/cart.js': calling('priceOf(item);').replace('./', '../'),
    'pod.yml': `- name: DB_PASSWORD\n  value: ${fakePassword()}\n- name: PRICE_MODE\n`,
  };
  const edits = { 'price.ts': IN_DOLLARS, '.env': 'PRICE_MODE=dollars\n' };
  const excerpts = await excerptsOf(files, edits);
  expect(excerpts.map(({ path }) => path).sort()).toEqual(['pod.yml']);
  expect(textIn(excerpts, 'pod.yml')).toContain('value: [REDACTED]');
});

test('a common name is not followed into files that have nothing to do with the change', async () => {
  const strangers = manyFiles(12, (index) => [
    `pkg${index}/work.go`,
    `package pkg${index}\n\nfunc (w *Work) Close() {\n\tw.file.Close()\n}\n`,
  ]);
  const store = (body) => `package store\n\nfunc (s *Store) Close() {\n\t${body}\n}\n`;
  const user = 'package main\n\nimport "shop/store"\n\nfunc stop(s *store.Store) {\n\ts.Close()\n}\n';
  const excerpts = await excerptsOf(
    { ...strangers, 'store/store.go': store('s.done = true'), 'main.go': user },
    { 'store/store.go': store('s.done = false') },
  );
  expect(excerpts.map(({ path, why }) => `${path}: ${why}`)).toEqual(['main.go: mentions Close']);
});

test('a bare name means the declaration that is imported, not its namesake', async () => {
  const round = (body) => `export function roundPrice(value) {\n  return ${body};\n}\n`;
  const price = (body) => `import { roundPrice } from './round';\nexport const due = ${body};\n`;
  const excerpts = await excerptsOf(
    { 'price.ts': price('total'), 'round.ts': round('value | 0'), 'charts/axis.ts': round('value + 1') },
    { 'price.ts': price('roundPrice(total)') },
  );
  expect(excerpts.map(({ path, why }) => `${path}: ${why}`)).toEqual(['round.ts: declares roundPrice']);
});

test.each([
  [
    'a static C function',
    ['a.c', 'static int count_rows(void)\n{\n    return OLD;\n}\n'],
    ['b.c', 'int total(void)\n{\n    return count_rows();\n}\n'],
  ],
  [
    'a name that a Go package keeps to itself',
    ['a/a.go', 'func run() {\n\tcountRows(OLD)\n}\n'],
    ['b/b.go', 'func countRows(n int) {\n\tprint(n)\n}\n'],
  ],
  [
    'a private method of another class',
    ['A.java', 'class A {\n  void run() {\n    table.countRows(OLD);\n  }\n}\n'],
    ['B.java', 'class B {\n  private int countRows(int n) {\n    return n;\n  }\n}\n'],
  ],
  [
    'a private JavaScript field',
    ['a.js', 'class A {\n  #rowCount = OLD;\n}\n'],
    ['b.js', 'class B {\n  #rowCount = 0;\n}\n'],
  ],
  ['a property of a style', ['a.css', '.menu { line-height: OLD }\n'], ['b.css', '.page { line-height: 2 }\n']],
  ['a word in a style sheet', ['a.js', "show('inline-block', OLD);\n"], ['b.css', '.page { display: inline-block }\n']],
])('%s leads to no namesake', async (_, [path, text], [other, otherText]) => {
  const excerpts = await excerptsOf({ [path]: text, [other]: otherText }, { [path]: text.replace('OLD', 'NEW') });
  expect(textIn(excerpts, other)).toBe('');
});

test("the project's own callers come before vendored ones", async () => {
  const call = 'def wait(job):\n    return retry_limit(job)\n';
  const callers = manyFiles(4, (index) => [`src/app/_vendor/a${index}.py`, call]);
  const own = manyFiles(3, (index) => [`src/app/jobs/z${index}.py`, call]);
  const limit = (value) => ({ 'src/app/limits.py': `def retry_limit(job):\n    return job.${value}\n` });
  const excerpts = await excerptsOf({ ...callers, ...own, ...limit('tries') }, limit('attempts'));
  expect(excerpts.map(({ path }) => path).sort()).toEqual(Object.keys(own));
});

test('a passage goes on to what its last condition decides, and its label names the type', async () => {
  const steps = (amount) => '\t_ = 0\n'.repeat(amount);
  const decision = '\tif a &&\n\t\tb {\n\t\tpanic(1)\n';
  const user = `func (p *Pool) Drain() {\n${steps(30)}\tRetryLimit()\n${steps(4)}${decision}\t}\n${steps(30)}}\n`;
  const limit = (value) => ({ 'limit.go': `func RetryLimit() int {\n\treturn ${value}\n}\n` });
  const excerpts = await excerptsOf({ 'pool.go': user, ...limit('tries') }, limit('attempts'));
  expect(excerpts).toMatchObject([{ why: 'mentions RetryLimit; in Pool.Drain' }]);
  expect(excerpts[0].text).toContain(decision.trimEnd());
});

test('a Go method is followed into a file that names its type', async () => {
  const strangers = manyFiles(8, (index) => [`pkg${index}/work.go`, 'func stop(w *Work) {\n\tw.Close()\n}\n']);
  const store = (body) => `package store\n\nfunc (s *Store) Close() {\n\t${body}\n}\n`;
  const excerpts = await excerptsOf(
    { ...strangers, 'db/db.go': store('flush()'), 'main.go': 'func stop(s *app.Store) {\n\ts.Close()\n}\n' },
    { 'db/db.go': store('drop()') },
  );
  expect(excerpts.map(({ path }) => path)).toEqual(['main.go']);
});

test('a label claims no removal, and lines that the prompt already has are left out', async () => {
  const body = repeated(40, (index) => `    step(${index})`);
  const files = {
    'a.py': `def run(job):\n    job.retry_limit = 1\n${body}`,
    'b.py': 'def wait(job):\n    return job.retry_limit\n',
  };
  const { excerptsFor } = await contextBetween(files, { 'a.py': `def run(job):\n    pass\n${body}` });
  const excerpts = await excerptsFor(['a.py'], (path, line) => path === 'a.py' && line <= 30);
  expect(excerpts.map(({ path, startLine, why }) => `${path}:${startLine} ${why}`)).toEqual([
    'b.py:1 mentions retry_limit',
    'a.py:31 in run',
  ]);
});

test('a secret that leads to an excerpt is not in its label', async () => {
  const secret = randomText(32, 1);
  const excerpts = await excerptsOf(
    { 'a.py': `check("${secret}")\n`, 'b.py': `API_KEY = "${secret}"\n` },
    { 'a.py': 'check(None)\n' },
  );
  expect(excerpts).toMatchObject([{ path: 'b.py', why: 'excerpt', text: 'API_KEY = "[REDACTED]"' }]);
});
