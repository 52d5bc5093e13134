// Runs `ai-review eval`, rules only, on two projects' own commits. go-git ships their packs as test fixtures.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fetchPackage } from '../packages.js';

const HISTORIES = {
  Spinnaker: { pack: 'f2e0a8889a746f7600e07d2246a2e29a72f696be', head: '06ce06d0fc49646c4de733c45b7788aabad98a6f' },
  'go-git': { pack: '3559b3b47e695b33b0913237a4df3357e739831c', head: 'e8788ad9165781196e917292d6055cba1d78664e' },
};

const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const fixtures = fetchPackage({ ecosystem: 'go', name: 'github.com/go-git/go-git-fixtures/v4', version: 'v4.3.1' });

for (const [name, { pack, head }] of Object.entries(HISTORIES)) {
  const cwd = mkdtempSync(join(tmpdir(), 'ai-review-bench-'));
  const git = (args: string[], input?: Buffer) => execFileSync('git', args, { cwd, env, input, encoding: 'utf8' });
  git(['init', '--quiet', '--initial-branch=main']);
  git(['index-pack', '--stdin'], readFileSync(join(fixtures, 'data', `pack-${pack}.pack`)));
  git(['reset', '--quiet', '--hard', head]);
  console.log(`\n${name}: ${git(['rev-list', '--count', 'HEAD']).trim()} commits`);
  const choices = ['--history', '100', '--model', 'none', '--mode', 'diff,context', ...process.argv.slice(2)];
  execFileSync(process.execPath, [cli, 'eval', ...choices], {
    cwd,
    env: { ...env, AI_REVIEW_CACHE_DIR: join(cwd, '.git', 'cache') },
    stdio: 'inherit',
  });
  rmSync(cwd, { recursive: true, force: true });
}
