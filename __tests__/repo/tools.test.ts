import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { openLocalChange } from '../../src/change/local.js';
import { fakePassword, fakePrivateKey, fakeTokens } from '../support/credentials.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { callerOf, contextOf, manyFiles, repeated, toolsOver } from './changes.js';

const KEY = fakePrivateKey();
const FILES = {
  'src/cart.ts': `export class Cart {
  total(): number {
    return parseDate(this.day) + MAX_RETRIES;
  }
}
export const parseDate = (text) => bus.emit('order.paid', text);
export function parseDateRange() {}
`,
  'src/net.py': `class Client:
    def retry_request(self, delay):
        sleep(delay)

def total():
    on("order.paid", "reorder.paid")
`,
  'src/store.go': `package store

type Store struct{}

const MaxItems = 10

func (s *Store) Flush() error {
	return nil
}
`,
  'src/Ledger.java': `public class Ledger {
  static final int SCALE = 2;
  public void post(long cents) {
  }
}
`,
  'src/checkout.js': `import { reserve } from './stock.js';
export function checkout(order) {
  const held = reserve(order.first);
  if (!held) return reserve(order.second);
  return held.id;
}
export function refund() {}
`,
  ...manyFiles(8, (index) => [`tests/case${index}.test.js`, 'refund();\n']),
  'deploy/app.yml': `env:\n  MAX_RETRIES: 3\n  password: ${fakePassword(1).toLowerCase()}\n`,
  'deploy/pod.yml': `env:\n  - name: DB_PASSWORD\n    value: ${fakePassword(2)}\n`,
  'src/signing.js': `export const signing = \`\n${KEY.join('\n')}\`;\n`,
  'src/wide.js': `export const wide = [${'1, '.repeat(120)}'${fakeTokens.github()}', ${'2, '.repeat(5000)}];\n`,
  'public/app.js': `function date(){}${[...'abcdefghijkl'].map((name) => `function ${name}(){}`).join('')}`,
  'src/long.js': repeated(2000, (index) => `handle(${index + 1}, 'größe');`),
  'src/windows.txt': 'one\r\ntwo\r\n',
  'src/empty.ts': '',
  'data/blob.dat': 'hiddenWord\0',
  'data/huge.csv': 'hiddenWord\n'.repeat(100_000),
  '.env': 'hiddenWord=1\n',
  'tls/server.key': 'hiddenWord\n',
  'dist/main.js': 'function hiddenWord() {}\n',
  'node_modules/a/index.js': 'function hiddenWord() {}\n',
  'src/gone.js': 'function hiddenWord() {}\n',
  ...manyFiles(30, (index) => [`jobs/job${index}.js`, `export function job${index}() {\n  handle(0);\n}\n`]),
};

let call: ReturnType<typeof callerOf>;
const outside = () => join(temporaryFolder(), 'outside.js');

beforeAll(async () => {
  const repository = createRepository(FILES);
  const target = outside();
  writeFileSync(target, 'function hiddenWord() {}\n');
  symlinkSync(target, join(repository.dir, 'outside.js'));
  symlinkSync('.env', join(repository.dir, 'settings.txt'));
  symlinkSync('tls', join(repository.dir, 'linked'));
  repository.commit({ 'src/gone.js': null });
  repository.write({ 'untracked.js': 'hiddenWord', 'src/windows.txt': 'hiddenWord' });
  const change = await openLocalChange({ cwd: repository.dir, env: cleanEnv, base: 'HEAD~1', head: 'HEAD' });
  call = callerOf(await contextOf(change, { mode: 'deep' }));
});

describe('read_file', () => {
  test.each([
    [{ path: 'src/windows.txt', start: null, end: null }, '1: one\n2: two'],
    [{ path: './src//net.py', start: 2, end: 3 }, '2:     def retry_request(self, delay):\n3:         sleep(delay)'],
    [{ path: 'src/windows.txt', start: '2', end: 99 }, '2: two'],
    [{ path: 'src/empty.ts' }, 'The file is empty.'],
    [{ path: 'src/windows.txt', start: 3 }, 'error: The file has only 2 lines.'],
    [{ path: 'src/windows.txt', start: 2, end: 1 }, 'error: end is before start.'],
    [{ path: 'cart.ts' }, 'error: There is no such file after the change. There are: src/cart.ts'],
    [{ path: 'data/huge.csv' }, 'error: That file is binary or too large to read.'],
  ])('%j', async (input, expected) => {
    expect(await call('read_file', input)).toBe(expected);
  });

  test('a long file comes in parts within the cap, and no line is lost between them', async () => {
    const first = await call('read_file', { path: 'src/long.js' });
    const next = Number(/Ask again with start (\d+)/.exec(first)[1]);
    expect(Buffer.byteLength(first)).toBeLessThanOrEqual(6000);
    expect(first.split('\n').at(-2)).toBe(`${next - 1}: handle(${next - 1}, 'größe');`);
    expect(await call('read_file', { path: 'src/long.js', start: next })).toMatch(`${next}: handle(${next},`);
  });

  test('a stated range comes whole when the round has room for it', async () => {
    const range = { path: 'src/long.js', start: 1, end: 500 };
    expect((await call('read_file', range, 24_000)).split('\n').at(-1)).toMatch(/^500: /);
    expect(await call('read_file', range, 6000)).toMatch(/Ask again with start \d+\.\)$/);
  });

  test('nothing but the readable files of the head commit can be had', async () => {
    const paths = `.env ./.env src/../.env tls/server.key dist/main.js node_modules/a/index.js data/blob.dat src/gone.js
      untracked.js outside.js settings.txt linked/server.key .git/config ../outside.js ..\\outside.js ~/a HEAD~1:src/gone.js`;
    for (const path of [...paths.split(/\s+/), outside()]) {
      expect(await call('read_file', { path })).toMatch(/^error: /);
    }
    expect(await call('find_callers', { symbol: 'hiddenWord' })).toBe('Nothing mentions hiddenWord.');
    expect(await call('search_symbols', { query: 'hiddenWord' })).toMatch(/^No symbol/);
    expect(await call('semantic_search', { query: 'hidden' })).toBe('Nothing matches.');
  });
});

describe('search_symbols', () => {
  test.each([
    ['parseDate', 'src/cart.ts:6-6 function parseDate'],
    ['Cart.total', 'src/cart.ts:2-4 method Cart.total'],
    ['retryRequest', 'src/net.py:2-3 method Client.retry_request'],
    ['date range', 'src/cart.ts:7-7 function parseDateRange'],
    ['Store', 'src/store.go:3-3 type Store'],
    ['Flush', 'src/store.go:7-9 method Flush'],
    ['MaxItems', 'src/store.go:5-5 variable MaxItems'],
    ['post', 'src/Ledger.java:3-4 method Ledger.post'],
    ['SCALE', 'src/Ledger.java:2-2 field Ledger.SCALE'],
  ])('%s', async (query, first) => {
    expect((await call('search_symbols', { query })).split(': ', 1)).toEqual([first]);
  });

  test.each([
    ['Cart.total', ['src/cart.ts:2-4 method Cart.total']],
    ['Store.Flush', ['src/store.go:7-9 method Flush']],
    [
      'Cart::post',
      [
        'No post is declared in Cart itself. It may be inherited. These have either name:',
        'src/cart.ts:1-5 class Cart',
        'src/Ledger.java:3-4 method Ledger.post',
      ],
    ],
  ])('%s gives nothing unrelated', async (query, expected) => {
    const rows = (await call('search_symbols', { query })).split('\n').filter((row) => !/^\d/.test(row));
    expect(rows.map((row) => row.split(': ')[0])).toEqual(expected);
  });

  test('an exact match comes with its code, also in a language without a grammar', async () => {
    const search = await toolsOver({ 'a.lua': 'local function add_row(s)\n  rows.last = s\nend\nadd_row(1)\n' });
    expect(await search('search_symbols', { query: 'add_row' })).toBe(
      'a.lua:1-3 function add_row: local function add_row(s)\n2:   rows.last = s\n3: end',
    );
  });

  test('Type.method is understood as each language writes it', async () => {
    const search = await toolsOver({
      'a.go': 'package a\nfunc (c *Cart[T]) Total() int {\n}\n',
      'a.py': 'class Cart:\n    def total(self):\n        pass\n',
      'A.java': 'class Box<T> {\n  int total(int x) {\n  }\n}\n',
      'a.lua': 'function Bag:total(x)\nend\n',
      'a.swift': 'extension Till {\n  func total() -> Int {\n  }\n}\n',
    });
    const expected = {
      '(*Cart[T]).Total': ['a.go', 'a.py'],
      'Box.total(int)': ['A.java'],
      '`Box<T>::total(List<T> all)`': ['A.java'],
      'Box.total/1': ['A.java'],
      'Bag:total': ['a.lua'],
      'Till.total': ['a.swift'],
    };
    for (const [query, paths] of Object.entries(expected)) {
      expect([query, (await search('search_symbols', { query })).match(/^\w\.\w+/gm)]).toEqual([query, paths]);
    }
  });

  test('says where it cuts a long function', async () => {
    const search = await toolsOver({ 'a.js': `function long() {\n${'  step();\n'.repeat(200)}}\n` });
    expect(await search('search_symbols', { query: 'long' })).toMatch(
      /\n121: {3}step\(\);\n\(Cut\. read_file has the rest, from line 122\.\)$/,
    );
  });

  test('a dollar sign tells two names apart', async () => {
    const search = await toolsOver({ 'a.js': 'function Node() {}\nfunction $Node() {\n  return 1;\n}\n' });
    expect(await search('search_symbols', { query: '$Node' })).toMatch(
      /^a\.js:2-4 function \$Node: .*\n3: {3}return 1;/,
    );
  });

  test('minified code comes last, even with the exact name', async () => {
    const rows = (await call('search_symbols', { query: 'date' })).split('\n');
    expect(rows.map((row) => row.split(':')[0])).toEqual(['src/cart.ts', 'src/cart.ts', 'public/app.js']);
  });

  test('says how many matches it leaves out', async () => {
    expect(await call('search_symbols', { query: 'job' })).toMatch(/\n\(20 of 30 matches\.\)$/);
  });
});

describe('find_callers', () => {
  test.each([
    ['parseDate()', ['src/cart.ts:3 (in total)', 'src/cart.ts:6']],
    ['"order.paid"', ['src/cart.ts:6', 'src/net.py:6 (in total)']],
    ['MAX_RETRIES', ['src/cart.ts:3 (in total)', 'deploy/app.yml:2']],
    ['RETRIES', ['Nothing mentions RETRIES.']],
    ['.*', ['Nothing mentions .*.']],
  ])('%s', async (symbol, places) => {
    const rows = (await call('find_callers', { symbol })).split('\n').filter((row) => !/^\d+:/.test(row));
    expect(rows.map((row) => row.split(/:(?: |$)/)[0])).toEqual(places);
  });

  test('a few uses come with the lines around them, each line once and none from another function', async () => {
    expect((await call('find_callers', { symbol: 'reserve' })).split('\n')).toEqual([
      "src/checkout.js:1: import { reserve } from './stock.js';",
      'src/checkout.js:3 (in checkout):',
      '2: export function checkout(order) {',
      '3:   const held = reserve(order.first);',
      '4:   if (!held) return reserve(order.second);',
      '5:   return held.id;',
      '6: }',
    ]);
  });

  test('tests and documents get a few lines where other code has the name too', async () => {
    const text = await call('find_callers', { symbol: 'refund' });
    expect(text).toMatch(/^src\/checkout\.js:7: /);
    expect(text.match(/^tests\//gm)).toHaveLength(3);
    expect(text).toMatch(/\(Not all are shown: refund is in 9 files\.\)$/);
  });

  test('one file with many mentions does not crowd out the others', async () => {
    const text = await call('find_callers', { symbol: 'handle' });
    expect(text.match(/^jobs\//gm)).toHaveLength(30);
    expect(text).toMatch(/\(Not all are shown: handle is in 31 files\.\)$/);
  });
});

describe('semantic_search', () => {
  test('without embeddings it ranks by keywords, whatever their endings', async () => {
    const text = await call('semantic_search', { query: 'retrying requests after a delay', k: 1 });
    expect(text).toMatch(/^src\/net\.py:1-6\n1: class Client:/);
  });

  test('k and the output are capped', async () => {
    const text = await call('semantic_search', { query: 'handle', k: 1000 });
    expect(text.split('\n\n')).toHaveLength(10);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(6000);
  });
});

test.each([
  ['read_file', null],
  ['read_file', { path: 7 }],
  ['read_file', { path: 'src/cart.ts', start: -1 }],
  ['read_file', { path: 'src/cart.ts', end: 'last' }],
  ['search_symbols', { query: ' ' }],
  ['find_callers', { name: 'total' }],
  ['find_callers', { symbol: 'x'.repeat(501) }],
  ['semantic_search', { query: 'cart', k: 1.5 }],
])('%s with bad arguments gives an error result (%#)', async (name, input) => {
  expect(await call(name, input)).toMatch(/^error: Bad arguments\. \w+: /);
});

test.each([
  ['read_file', { path: 'src/signing.js', start: 12, end: 12 }, KEY[10]],
  ['read_file', { path: 'deploy/pod.yml', start: 3 }, fakePassword(2)],
  ['read_file', { path: 'src/wide.js' }, fakeTokens.github().slice(0, 12)],
  ['find_callers', { symbol: 'value' }, fakePassword(2)],
  ['find_callers', { symbol: 'password' }, fakePassword(1).toLowerCase()],
  ['search_symbols', { query: 'wide' }, fakeTokens.github().slice(0, 12)],
  ['semantic_search', { query: 'db password' }, fakePassword(2)],
])('%s %j masks a secret that is shown without what gives it away', async (name, input, secret) => {
  const text = await call(name, input);
  expect(text).toContain('[REDACTED]');
  expect(text).not.toContain(secret);
});
