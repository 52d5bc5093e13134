import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { openRevision } from '../../src/change/revision.js';
import { refreshIndex } from '../../src/repo/refresh.js';
import { makeConfig } from '../support/builders.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import {
  callerOf,
  commitChange,
  contextOf,
  countingParser,
  manyFiles,
  parser,
  recording,
  toolsOver,
} from './changes.js';

const SHOP = {
  'src/cart.ts': 'export function total(items) {\n  return items.length * 1999;\n}\n',
  'src/order.py': 'def place(cart):\n    return cart\n',
  'README.md': '# Shop\n',
};

function indexed(files) {
  const repository = createRepository(files);
  const cacheDir = temporaryFolder();
  const folder = join(cacheDir, 'index');
  async function refresh({ revision = 'HEAD', settings = {} } = {}) {
    const opened = await openRevision({ cwd: repository.dir, env: cleanEnv, revision });
    const { tree, reads } = recording(opened.tree);
    const result = await refreshIndex({ tree, commit: opened.commit, config: makeConfig(settings), parser, cacheDir });
    await opened.close();
    return { ...result, read: reads.flat().sort(), batches: reads.length };
  }
  const snapshots = () => readdirSync(folder).map((name) => join(folder, name));
  return { ...repository, cacheDir, folder, refresh, snapshots };
}

describe('snapshots', () => {
  test('only content that was never seen is read again', async () => {
    const { refresh, commit } = indexed(SHOP);
    expect(await refresh()).toMatchObject({ files: 3, parsed: 3, warnings: [] });
    expect(await refresh()).toMatchObject({ files: 3, parsed: 0, read: [] });
    commit({ 'src/order.py': 'def cancel(): pass\n', 'src/cart.ts': null, 'lib/basket.ts': SHOP['src/cart.ts'] });
    expect(await refresh()).toMatchObject({ files: 3, parsed: 1, read: ['src/order.py'] });
    commit({ 'lib/basket.ts': null, 'lib/basket.py': SHOP['src/cart.ts'] });
    expect((await refresh()).read).toEqual(['lib/basket.py']);
  });

  test('a snapshot of other code gives no stale answer', async () => {
    const { refresh, cacheDir } = indexed(SHOP);
    await refresh();
    const call = await toolsOver({ ...SHOP, 'src/cart.ts': '\nexport function subtotal() {}\n' }, { cacheDir });
    expect(await call('search_symbols', { query: 'total' })).toBe(
      'src/cart.ts:2-2 function subtotal: export function subtotal() {}',
    );
    expect(await call('find_callers', { symbol: 'subtotal' })).toContain('src/cart.ts:2');
  });

  test('the last three are kept, and what a killed run left is cleared', async () => {
    const { refresh, commit, snapshots, folder } = indexed(SHOP);
    await refresh();
    writeFileSync(join(folder, 'killed.tmp'), 'half');
    utimesSync(join(folder, 'killed.tmp'), 0, 0);
    for (const version of [1, 2, 3]) {
      commit({ 'README.md': `# Shop ${version}\n` });
      await refresh();
    }
    expect(snapshots()).toHaveLength(3);
    expect((await refresh({ revision: 'HEAD~2' })).parsed).toBe(0);
    expect((await refresh({ revision: 'HEAD~3' })).read).toEqual(['README.md']);
  });

  test('a damaged one is rebuilt', async () => {
    const { refresh, snapshots } = indexed(SHOP);
    await refresh();
    const [path] = snapshots();
    const whole = readFileSync(path);
    const edited = (from, to) => gzipSync(gunzipSync(whole).toString().replace(from, to));
    const flipped = whole.map((byte, index) => (index === whole.length >> 1 ? byte ^ 1 : byte));
    const damages = ['', whole.subarray(0, 60), flipped, edited('"line":1', '"line":"x"'), edited(/\d+/, '0')];
    for (const damaged of damages) {
      writeFileSync(path, damaged);
      expect((await refresh()).parsed).toBe(3);
    }
    expect((await refresh()).parsed).toBe(0);
  });

  test('runs that write at the same time leave one whole snapshot, with names but no code', async () => {
    const { refresh, snapshots } = indexed(SHOP);
    await Promise.all([refresh(), refresh(), refresh()]);
    const texts = snapshots().map((path) => gunzipSync(readFileSync(path)).toString());
    expect(texts).toEqual([expect.stringContaining('"total"')]);
    expect(texts[0]).not.toContain('items.length');
  });

  test('with policy none nothing is written, and deep mode still has its tools', async () => {
    const settings = { index: { policy: 'none' } };
    const { refresh, cacheDir } = indexed(SHOP);
    expect((await refresh({ settings })).warnings).toEqual(['Nothing was indexed: index.policy is none.']);
    const call = await toolsOver(SHOP, { cacheDir, settings });
    expect(await call('search_symbols', { query: 'place' })).toContain('src/order.py:1-2');
    expect(readdirSync(cacheDir)).toEqual([]);
  });
});

test('private, built, installed and skipped files are never read', async () => {
  const hidden = `.env api/.env.production .envrc prod.env certs/server.key tls.pem deploy/id_ed25519 .npmrc
    config/secrets.yml .aws/config dist/main.js web/app.min.js node_modules/left-pad/index.js legacy/old.js`;
  const { refresh } = indexed({
    ...Object.fromEntries(hidden.split(/\s+/).map((path) => [path, 'const hidden = 1;\n'])),
    'src/env.ts': 'export const env = {};\n',
    'src/secrets.py': 'def load(): pass\n',
  });
  expect(await refresh({ settings: { skip: ['legacy/**'] } })).toMatchObject({
    files: 2,
    read: ['src/env.ts', 'src/secrets.py'],
  });
});

describe('work', () => {
  const modules = manyFiles(300, (index) => [`src/m${index}.ts`, `export const value${index} = ${index};\n`]);

  test('files are read in batches', async () => {
    const large = manyFiles(5, (index) => [`data/${index}.txt`, `${index} `.repeat(50_000)]);
    expect(await indexed({ ...modules, ...large }).refresh()).toMatchObject({ parsed: 305, batches: 2 });
  });

  test('context mode parses only what a change reaches, and reads forty callers in a few batches', async () => {
    const callers = manyFiles(40, (index) => [
      `app/c${index}.ts`,
      "import { total } from '../src/cart';\ntotal([]);\n",
    ]);
    const { change } = await commitChange(
      { ...SHOP, ...modules, ...callers },
      { 'src/cart.ts': SHOP['src/cart.ts'].replace('items', 'items, tax') },
    );
    const { tree, reads } = recording(change.after);
    const counting = countingParser();
    const codeContext = await contextOf({ ...change, after: tree }, { parser: counting.parser });
    await codeContext.excerpts();
    expect(codeContext.breakage[0].body).toContain('and 35 more places');
    expect(counting.texts.filter((text) => text.includes('export const value'))).toEqual([]);
    expect(reads.length).toBeLessThan(6);
  });
});

describe('deep mode falls back to context', () => {
  /** A renamed export that is still imported, in a head that also seems to hold `extra`. */
  async function deepWith(extra: string[], readExtra: (maxBytes: number) => string | undefined) {
    const { change } = await commitChange(
      { ...SHOP, 'src/app.ts': "import { total } from './cart';\n" },
      { 'src/cart.ts': SHOP['src/cart.ts'].replace('total', 'sum') },
    );
    const isExtra = new Set(extra);
    const after = {
      list: async () => [...(await change.after.list()), ...extra.map((path) => ({ path, blob: path }))],
      async read(paths, maxBytes) {
        const texts = await change.after.read(paths, maxBytes);
        for (const path of paths) {
          const text = isExtra.has(path) ? readExtra(maxBytes) : undefined;
          if (text !== undefined) texts.set(path, text);
        }
        return texts;
      },
    };
    return contextOf({ ...change, after }, { mode: 'deep' });
  }
  const dataFiles = (amount) => Array.from({ length: amount }, (_, index) => `data/${index}.csv`);
  const fellBack = {
    mode: { asked: 'deep', used: 'context', reason: expect.stringContaining('over 20,000 files or 200 MB') },
    tools: [],
    breakage: [{ rule: 'broken-import' }],
  };

  test('with too many files', async () => {
    const opened = await deepWith(dataFiles(20_000), () => '');
    expect(opened).toMatchObject(fellBack);
    expect(opened.rows[0].gap.advice).toContain('Not every file was searched');
  });

  test('with too much text, of which it stops reading', async () => {
    const text = 'x'.repeat(1_000_000);
    let served = 0;
    const codeContext = await deepWith(dataFiles(3000), (maxBytes) =>
      maxBytes >= text.length && ++served ? text : undefined,
    );
    expect(codeContext).toMatchObject(fellBack);
    expect(served).toBeLessThan(320);
    expect((await codeContext.excerpts())[0].path).toBe('src/app.ts');
  });

  test('when the files cannot be had', async () => {
    const { change } = await commitChange(SHOP, { 'notes.txt': 'A change.\n' });
    const after = { list: change.after.list, read: () => Promise.reject(new Error('the server went away')) };
    expect((await contextOf({ ...change, after }, { mode: 'deep' })).mode).toEqual({
      asked: 'deep',
      used: 'context',
      reason: 'no index could be built: the server went away',
    });
  });

  test('but not when only the cache folder cannot be written', async () => {
    const { change, repository } = await commitChange(SHOP, { 'notes.txt': 'A change.\n' });
    const codeContext = await contextOf(change, { mode: 'deep', cacheDir: join(repository.dir, 'README.md') });
    expect(codeContext.notes).toEqual([expect.stringContaining('AI_REVIEW_CACHE_DIR')]);
    expect(await callerOf(codeContext)('read_file', { path: 'README.md' })).toBe('1: # Shop');
  });
});

describe('the ledger', () => {
  const resultsOf = ({ rows }) => rows.map(({ path, check, result }) => `${path} ${check} ${result}`);
  const base = { ...SHOP, 'src/app.ts': "import { total } from './cart';\n", 'job.lua': 'x = 1\n' };
  const edits = { 'src/cart.ts': SHOP['src/cart.ts'].replace('total', 'sum'), 'job.lua': 'x = 2\n' };

  test('has a row for each file and rule', async () => {
    const { change } = await commitChange(base, edits);
    expect(resultsOf(await contextOf(change, { settings: { rules: { 'broken-call': 'off' } } }))).toEqual([
      'job.lua broken-import not-applicable',
      'job.lua broken-call off',
      'job.lua orphaned-key not-applicable',
      'src/cart.ts broken-import ran',
      'src/cart.ts broken-call off',
      'src/cart.ts orphaned-key ran',
    ]);
  });

  test('says what was missed when the files do not arrive within the time limit', async () => {
    const { change } = await commitChange(base, edits);
    const after = { list: change.after.list, read: () => new Promise(() => {}) };
    const opened = await contextOf({ ...change, after }, { settings: { context: { maxSeconds: 1 } } });
    expect(resultsOf(opened)).toContain('src/cart.ts broken-import missed');
    expect(opened.rows.at(-1).gap.advice).toContain('context.maxSeconds');
    expect(await opened.excerpts()).toEqual([]);
    expect(opened.context.notes).toEqual([expect.stringContaining('time limit')]);
  });

  test('does not call a file checked that is too large to read', async () => {
    const padding = '// padding\n'.repeat(100_000);
    const { change } = await commitChange(
      { ...base, 'src/cart.ts': SHOP['src/cart.ts'] + padding },
      { 'src/cart.ts': edits['src/cart.ts'] + padding },
    );
    expect(resultsOf(await contextOf(change))).toContain('src/cart.ts broken-import missed');
  });
});
