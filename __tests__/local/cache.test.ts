import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { review } from '../../src/index.js';
import { type ModelServer, startModelServer } from '../support/model-server.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { BUG, fixingModel, pathsSentTo } from './support.js';

let model: ModelServer;
afterEach(() => model.close());

async function setUp(files) {
  const repository = createRepository({ 'README.md': '# Shop\n' });
  repository.git('checkout', '--quiet', '-b', 'feature');
  repository.write(files);
  model = await startModelServer(fixingModel);
  const cacheDir = temporaryFolder();
  const env = { ...cleanEnv, AI_REVIEW_CACHE_DIR: cacheDir, OPENAI_API_KEY: 'a-key-for-the-tests' };
  async function run(options = {}) {
    const before = model.requests.length;
    const settings = { cwd: repository.dir, env, provider: 'openai', baseUrl: model.url, cache: true };
    const report = await review({ ...settings, ...options });
    const states = report.findings.map(({ path, status }) => `${path} ${status}`).sort();
    return { report, states, paidFor: pathsSentTo(model.requests.slice(before)) };
  }
  const cacheFiles = () =>
    readdirSync(cacheDir, { recursive: true })
      .filter((name) => name.endsWith('.json'))
      .map((name) => join(cacheDir, name));
  return { ...repository, run, cacheFiles };
}

test('an unchanged review is free and the same, holds no secret, and is rebuilt when damaged', async () => {
  const token = ['ghp', 'Zx81Kq0LmN4vB7cT2yHs9WdE5fRj3UaG6oPi'].join('_');
  const { run, cacheFiles } = await setUp({ 'a.js': `${BUG}const token = '${token}';\n`, [`${token}.txt`]: 'a\n' });
  const first = await run();
  const second = await run();
  expect(second.report.usage.calls).toBe(0);
  expect(second.report.findings).toEqual(first.report.findings);
  expect(first.report.findings.find(({ source }) => source === 'model')).toHaveProperty('fix');

  const [file] = cacheFiles();
  const stored = readFileSync(file, 'utf8');
  expect(stored).not.toContain(token);
  for (const damaged of [stored.slice(0, 200), stored.replace('"open"', '"fixed"')]) {
    writeFileSync(file, damaged);
    const { report } = await run();
    expect(report.findings).toEqual(first.report.findings);
    expect(report.notes).toEqual([expect.stringContaining('damaged')]);
  }
  expect((await run()).report.usage.calls).toBe(0);
});

test('a review of some paths says so, says nothing of the others, and keeps what was paid for them', async () => {
  const { run, write, dir } = await setUp({ 'api/a.js': BUG, 'web/b.js': `// b\n${BUG}`, 'web/c.js': 'eval(c);\n' });
  expect(await run({ paths: ['api'] })).toMatchObject({ paidFor: ['api/a.js'], states: ['api/a.js open'] });
  expect((await run()).paidFor).toEqual(['web/b.js', 'web/c.js']);

  write({ 'api/a.js': 'export const a = 1;\n' });
  const limited = await run({ cwd: join(dir, 'api'), paths: ['.'] });
  expect(limited).toMatchObject({ paidFor: ['api/a.js'], states: ['api/a.js fixed'] });
  expect(limited.report).toMatchObject({
    paths: ['api'],
    files: [{ path: 'api/a.js' }],
    notes: [expect.stringContaining('nothing of the 2 other changed files')],
  });
  expect(await run()).toMatchObject({ paidFor: [], states: ['api/a.js fixed', 'web/b.js open', 'web/c.js open'] });
  await expect(run({ paths: ['apy'] })).rejects.toThrow('matches no file');
  await expect(run({ paths: ['..'] })).rejects.toThrow('not in the repository');
});

test('a bug that is only committed is not called fixed, and each branch has its own findings', async () => {
  const { run, git, commit } = await setUp({ 'a.js': BUG });
  git('add', '.');
  expect((await run({ staged: true })).states).toEqual(['a.js open']);
  expect(await run()).toMatchObject({ paidFor: [], states: ['a.js open'] });
  commit();
  expect((await run({ staged: true })).states).toEqual([]);
  git('checkout', '--quiet', 'main');
  expect((await run()).states).toEqual([]);
  git('checkout', '--quiet', 'feature');
  expect(await run({ base: 'main' })).toMatchObject({ paidFor: [], states: ['a.js open'] });
});
