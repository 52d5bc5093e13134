import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { FILE_TYPES } from '../../../src/languages/languages.js';
import { cleanEnv, createRepository, temporaryFolder } from '../../support/repository.js';
import { dist, projectRoot } from '../../support/run.js';

test.each(['npm pack', 'a git URL'])('installed from %s, with no network, the command reviews a change', (source) => {
  const env = { ...cleanEnv, HOME: temporaryFolder(), npm_config_offline: 'true' };
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const project = createRepository();
  for (const name of ['package.json', 'action.yml']) cpSync(join(projectRoot, name), join(project.dir, name));
  cpSync(dist, join(project.dir, 'dist'), { recursive: true });
  project.commit();

  const prefix = temporaryFolder();
  const from =
    source === 'npm pack'
      ? join(prefix, npm(project.dir, 'pack', '--pack-destination', prefix))
      : `git+file://${project.dir}`;
  npm(prefix, 'install', '--global', '--prefix', prefix, from);
  const args = ['review', '--diff', join(projectRoot, 'examples/change.diff')];
  const { status, stdout } = spawnSync(join(prefix, 'bin/ai-review'), args, { cwd: prefix, env, encoding: 'utf8' });
  expect(stdout).toContain('sql-concat');
  expect(status).toBe(1);
});

test('the bundle stays within 8 MB, and holds the licences of its grammars and libraries', () => {
  const sizes = readdirSync(dist, { recursive: true }).map((name) => statSync(join(dist, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(8_000_000);

  const notices = readFileSync(join(dist, 'licenses.txt'), 'utf8');
  for (const name of ['zod', 'web-tree-sitter', ...FILE_TYPES.map(({ grammar }) => dirname(grammar.wasm))])
    expect(notices).toMatch(new RegExp(`^${name} \\d[^]*?Copyright`, 'm'));
});
