import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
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
