import { expect, test } from '@jest/globals';
import { breakage } from '../../repo/changes.js';

/** Renames `key` in `path` only. */
const renaming = (key, path, text, others) =>
  breakage({ [path]: `${text}\n`, ...others }, { [path]: `${text.replace(key, 'RENAMED')}\n` });

test.each([
  ['retryLimit', 'config/default.json', '{\n  "retryLimit": 3\n}', 2, 'a.ts', 'run(config.retryLimit);'],
  [
    'retryLimit',
    'src/config.ts',
    'export const config = {\n  retryLimit: 3,\n};',
    2,
    'a.ts',
    'const { retryLimit } = config;',
  ],
  [
    'retryLimit',
    'src/queue.js',
    'const DEFAULTS = { retryLimit: 3 };',
    1,
    'a.js',
    "import './queue.js'; run(options.retryLimit);",
  ],
  ['timeout', 'app.yml', 'db:\n  timeout: 3\nhttp:\n  timeout: 5', 2, 'a.js', "config.get('db.timeout');"],
  ['timeout', 'config.json', '{\n  "timeout": 3\n}', 2, 'a.js', 'wait(config.timeout);'],
  ['pool_size', 'app.toml', '[db]\npool_size = 3', 2, 'a.py', 'size = settings["db"].get("pool_size", 1)'],
  [
    'pool_size',
    'app/settings.py',
    'DEFAULTS = {\n    "pool_size": 3,\n}',
    2,
    'a.py',
    'size = load_config()["pool_size"]',
  ],
  ['pool_size', 'app/config.py', 'class Settings:\n    pool_size: int = 3', 2, 'a.py', 'size = settings.pool_size'],
  [
    'POOL_SIZE',
    'site/settings.py',
    'POOL_SIZE = 3',
    1,
    'a.py',
    'from django.conf import settings; size = settings.POOL_SIZE',
  ],
  ['db.pool', 'app.properties', 'db.pool=3', 1, 'A.java', 'class A { int n = config.getInt("db.pool"); }'],
  ['QUEUE_URL', '.env.example', 'QUEUE_URL=', 1, 'a.py', 'url = os.environ["QUEUE_URL"]'],
  ['QUEUE_URL', 'compose.yml', 'environment:\n  - QUEUE_URL=x', 2, 'a.go', 'var url = os.Getenv("QUEUE_URL")'],
  ['QUEUE_URL', 'deploy/pod.yml', 'env:\n  - name: QUEUE_URL', 2, 'run.sh', 'worker --queue "$QUEUE_URL"'],
  [
    'order_paid',
    'orders.py',
    'bus.publish(\n    "order_paid", order)',
    2,
    'a.py',
    '@bus.on("order_paid")\ndef f(): ...',
  ],
  ['order:paid', 'events.ts', "export const ORDER_PAID = 'order:paid';", 1, 'a.ts', "bus.subscribe('order:paid', f);"],
  ['cart/add', 'cart.js', "dispatch({ type: 'cart/add' });", 1, 'a.js', "switch (type) { case 'cart/add': }"],
])('%s in %s is missed by its user', async (key, path, text, line, user, code) => {
  expect(await renaming(key, path, text, { [user]: `${code}\n` })).toEqual([
    `info orphaned-key ${path}:${line} → ${user}:1`,
  ]);
});

test.each([
  [
    'another config defines it',
    'retry_limit',
    'dev.yml',
    'retry_limit: 3',
    { 'prod.yml': 'retry_limit: 5\n', 'a.py': 'config["retry_limit"]\n' },
  ],
  [
    'another section has the same word',
    'timeout',
    'app.yml',
    'db:\n  timeout: 3\nhttp:\n  timeout: 5',
    { 'a.js': 'wait(config.http.timeout);\n' },
  ],
  [
    'a function has the same name',
    'retry_limit',
    'app.yml',
    'retry_limit: 3',
    { 'a.py': 'def retry_limit(): ...\nconfig.retry_limit()\n' },
  ],
  [
    'only docs, tests and comments have it',
    'retry_limit',
    'app.yml',
    'retry_limit: 3',
    { 'README.md': 'config.retry_limit\n', 'tests/a.py': 'config.retry_limit\n', 'a.py': '# config.retry_limit\n' },
  ],
  ['an example set it', 'retry_limit', 'demos/app.yml', 'retry_limit: 3', { 'a.py': 'config.retry_limit\n' }],
  ['it is part of a longer name', 'retry_limit', 'app.yml', 'retry_limit: 3', { 'a.py': 'config.retry_limit_ms\n' }],
  [
    'an env file still sets it',
    'QUEUE_URL',
    'Dockerfile',
    'ENV QUEUE_URL=x',
    { '.env.production': 'QUEUE_URL=y\n', 'a.js': 'process.env.QUEUE_URL;\n' },
  ],
  ['the platform emits it', 'error', 'a.js', "this.emit('error', e);", { 'b.js': "socket.on('error', f);\n" }],
  [
    'it may be emitted through a variable',
    'order.paid',
    'a.js',
    "bus.emit('order.paid');",
    { 'b.js': "bus.on('order.paid', f);\n", 'c.js': "const name = ok ? 'order.paid' : other;\n" },
  ],
])('a key is no orphan when %s', async (_, key, path, text, others) => {
  expect(await renaming(key, path, text, others)).toEqual([]);
});

test('a changed value and a complete rename are silent', async () => {
  const base = { 'app.yml': 'retry_limit: 3\n', 'a.py': 'config["retry_limit"]\n' };
  expect(await breakage(base, { 'app.yml': 'retry_limit: 4\n' })).toEqual([]);
  expect(await breakage(base, { 'app.yml': 'retries: 3\n', 'a.py': 'config["retries"]\n' })).toEqual([]);
});

test('a key that moves into a typed object of the same name is silent', async () => {
  const base = { 'config.js': 'export const config = {\n  retryLimit: 3,\n};\n', 'a.ts': 'run(config.retryLimit);\n' };
  const typed = 'export const config: Options = {\n    retryLimit: 5,\n};\n';
  expect(await breakage(base, { 'config.js': null, 'config.ts': typed })).toEqual([]);
});

test('a setting that is also imported is reported once', async () => {
  const found = await renaming('POOL_SIZE', 'settings.py', 'POOL_SIZE = 3', {
    'a.py': 'import settings\nsettings.POOL_SIZE\n',
  });
  expect(found).toEqual(['major broken-import settings.py:1 → a.py:2']);
});

test.each([
  ['types/config.d.ts', 'export interface Config {\n  retryLimit: number;\n}\n'],
  ['types/index.d.ts', 'export declare const config: {\n  retryLimit: number;\n};\n'],
  ['src/config.ts', 'export type Config = {\n  retryLimit: number;\n};\n'],
  ['app/config.pyi', 'class Settings:\n    retryLimit: int\n'],
])('a key that %s only described is no orphan', async (path, text) => {
  expect(await breakage({ [path]: text, 'a.js': 'run(config.retryLimit);\n' }, { [path]: null })).toEqual([]);
});
