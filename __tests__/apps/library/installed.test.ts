import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { BUG, FIXED, fixingModel, pathsSentTo } from '../../local/support.js';
import { type ModelServer, startModelServer } from '../../support/model-server.js';
import { cleanEnv, createRepository, temporaryFolder } from '../../support/repository.js';
import { dist, projectRoot } from '../../support/run.js';

const project = temporaryFolder();
const env = { ...cleanEnv, HOME: temporaryFolder(), npm_config_offline: 'true', OPENAI_API_KEY: 'a-key-for-the-tests' };
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env }).catch((failure) => failure);
let model: ModelServer;

beforeAll(async () => {
  model = await startModelServer(fixingModel);
  const source = temporaryFolder();
  cpSync(join(projectRoot, 'package.json'), join(source, 'package.json'));
  cpSync(dist, join(source, 'dist'), { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  expect((await run(project, 'npm', 'install', '--install-links', source)).code).toBeUndefined();
});
afterAll(() => model.close());

function branchWith(files) {
  const repository = createRepository({ 'README.md': '# Shop\n' });
  repository.git('checkout', '--quiet', '-b', 'feature');
  repository.commit(files);
  return repository.dir;
}

test('review, fix and review again ends clean, and pays only for the fixed file', async () => {
  const dir = branchWith({ 'a.js': BUG, 'b.js': 'export const b = 1;\n' });
  async function cli(...args) {
    const before = model.requests.length;
    const flags = ['--provider', 'openai', '--base-url', model.url];
    const { code = 0, stdout } = await run(dir, join(project, 'node_modules/.bin/ai-review'), ...args, ...flags);
    return { code, stdout, paidFor: pathsSentTo(model.requests.slice(before)) };
  }
  const first = await cli('review', '--cache', '--format', 'agent');
  expect(first).toMatchObject({ code: 1, paidFor: ['a.js', 'b.js'] });
  expect(await cli('fix', /^Finding (\w+)/m.exec(first.stdout)[1])).toMatchObject({ code: 0, paidFor: [] });
  expect(readFileSync(join(dir, 'a.js'), 'utf8')).toBe(FIXED);
  const last = await cli('review', '--cache', '--format', 'agent');
  expect(last).toMatchObject({ code: 0, paidFor: ['a.js'], stdout: expect.stringContaining('no open findings') });
});

test('a strict project with no other package compiles, and runs two reviews at once in silence', async () => {
  const folders = [branchWith({ 'a.js': 'eval(a);\n' }), branchWith({ 'b.py': 'exec(b)\n' })];
  const main = `import * as library from 'ai-review';
    import { type Report, review } from 'ai-review';
    declare const console: { log(text: string): void };
    const reports: Report[] = await Promise.all(${JSON.stringify(folders)}.map((cwd) => review({ cwd, base: 'main' })));
    // @ts-expect-error
    const failure = await review({ cwd: ${JSON.stringify(folders[0])}, mode: 'quick' }).catch((error: Error) => error.name);
    const found = reports.map(({ findings }) => findings.map(({ rule, path }) => rule + ' ' + path));
    console.log(JSON.stringify([Object.keys(library), found, failure]));`;
  const compilerOptions = { strict: true, skipLibCheck: false, module: 'nodenext', lib: ['es2022'], types: [] };
  writeFileSync(join(project, 'main.ts'), main);
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['main.ts'] }));
  const compiled = await run(project, process.execPath, join(projectRoot, 'node_modules/typescript/bin/tsc'));
  expect(compiled).toEqual({ stdout: '', stderr: '' });
  expect(await run(project, process.execPath, 'main.js')).toEqual({
    stdout: `${JSON.stringify([['review'], [['no-eval a.js'], ['no-eval b.py']], 'UserError'])}\n`,
    stderr: '',
  });
});
