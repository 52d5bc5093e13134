import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { review } from '../../../src/index.js';
import { startModelServer } from '../../support/model-server.js';
import { cleanEnv, createRepository, temporaryFolder } from '../../support/repository.js';

function setUp() {
  const repository = createRepository({ 'README.md': '# Shop\n' });
  repository.write({ 'a.js': 'export const a = 1;\n' });
  const scratch = temporaryFolder();
  const env = { ...cleanEnv, TMPDIR: scratch, AI_REVIEW_CACHE_DIR: scratch, OPENAI_API_KEY: 'a-key-for-the-tests' };
  return { ...repository, scratch, env, controller: new AbortController(), reason: new Error('Enough') };
}

// Were the signal not honoured, each of these would outlast the test's time limit.
test.each([
  ['a call that hangs', { fault: 'hang' }],
  ['the wait before a retry', { status: 429, headers: { 'retry-after': '119' } }],
])('a signal stops %s, and leaves nothing behind', async (_case, step) => {
  const { dir, env, scratch, controller, reason } = setUp();
  const model = await startModelServer(() => {
    if (step.fault) controller.abort(reason);
    return step;
  });
  const onProgress = (line) => line.includes('trying again') && setImmediate(() => controller.abort(reason));
  const options = { cwd: dir, env, provider: 'openai', baseUrl: model.url, cache: true, onProgress };
  await expect(review({ ...options, signal: controller.signal }).finally(model.close)).rejects.toBe(reason);
  expect(model.requests).toHaveLength(1);
  expect(readdirSync(scratch)).toEqual([]);
});

test('a signal stops git, and no other review', async () => {
  const { dir, env, controller, reason } = setUp();
  const bin = temporaryFolder();
  writeFileSync(join(bin, 'git'), `#!/bin/sh\n: > "${bin}/started"\nexec sleep 3600\n`, { mode: 0o755 });
  const stuck = review({ cwd: dir, env: { ...env, PATH: `${bin}:${env.PATH}` }, signal: controller.signal });
  const other = review({ cwd: dir, env });
  while (!existsSync(join(bin, 'started'))) await sleep(10);
  controller.abort(reason);
  await expect(stuck).rejects.toBe(reason);
  expect((await other).files).toMatchObject([{ path: 'a.js' }]);
});
