// Runs `ai-review eval`, rules only, on histories that are built from a package's published releases: a commit for
// each release, of which a patch release counts as a bug fix. They are not the projects' own commits.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE, fetchPackage } from '../packages.js';

/** Each run of consecutive patch releases, as its first version and its last patch number. */
const RELEASES: Record<string, [first: string, lastPatch: number][]> = {
  ws: [
    ['6.1.0', 4],
    ['7.1.0', 2],
    ['7.2.0', 3],
    ['7.3.0', 1],
    ['7.4.0', 6],
    ['7.5.0', 10],
    ['8.2.0', 3],
    ['8.4.0', 2],
    ['8.14.0', 2],
    ['8.18.0', 3],
  ],
  qs: [
    ['6.5.0', 2],
    ['6.9.0', 7],
    ['6.10.0', 5],
    ['6.11.0', 2],
    ['6.12.0', 3],
  ],
  semver: [
    ['4.3.0', 6],
    ['5.0.0', 3],
    ['6.1.0', 3],
    ['7.1.0', 3],
    ['7.3.0', 8],
    ['7.5.0', 4],
    ['7.6.0', 3],
  ],
};

const cli = join(process.env.AI_REVIEW_DIST ?? fileURLToPath(new URL('../../dist', import.meta.url)), 'cli.js');
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

function historyOf(name: string, runs: [string, number][]): string {
  const folder = join(CACHE, 'release-histories', name);
  if (existsSync(folder)) return folder;
  const staging = `${folder}.partial`;
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { recursive: true });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: staging, env });
  git('init', '--quiet', '--initial-branch=main');
  for (const [first, lastPatch] of runs) {
    for (let patch = 0; patch <= lastPatch; patch++) {
      const version = first.replace(/0$/, String(patch));
      console.error(`Fetching ${name} ${version}`);
      // Packed files all bear one date, so git must not go by what it remembers of them.
      git('read-tree', '--empty');
      git('--work-tree', fetchPackage({ ecosystem: 'npm', name, version }), 'add', '--all', '--force');
      const subject = `${patch > 0 ? 'Patch release' : 'Release'} ${version}`;
      git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '--quiet', '--message', subject);
    }
  }
  renameSync(staging, folder);
  return folder;
}

for (const [name, runs] of Object.entries(RELEASES)) {
  const cwd = historyOf(name, runs);
  console.log(`\n${name}: ${runs.reduce((total, [, lastPatch]) => total + lastPatch, 0)} patch releases`);
  const choices = ['--model', 'none', '--mode', 'diff,context', '--fresh', ...process.argv.slice(2)];
  execFileSync(process.execPath, [cli, 'eval', '--history', '100', '--grep', '^Patch release', ...choices], {
    cwd,
    env: { ...env, AI_REVIEW_CACHE_DIR: join(CACHE, 'release-histories', 'cache') },
    stdio: 'inherit',
  });
}
