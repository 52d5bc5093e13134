// npm run bench:modes -- REPOSITORY COMMIT...
// Compares context mode's time with diff mode's on real commits, with no model and no stored index.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { dist } from '../../__tests__/support/run.js';
import { folderOf } from '../repositories.js';

const RUNS = Number(process.env.RUNS ?? 3);
const PRINT_CPU = `data:text/javascript,process.on('exit', () => console.error('cpu', process.cpuUsage().user / 1e6))`;

/** The best of a few runs, in seconds. `context` builds the whole prompt and sends nothing. */
function measure(cwd: string, command: 'review' | 'context', commit: string, mode: string) {
  const args = [join(dist, 'cli.js'), command, '--base', `${commit}^`, '--head', commit, '--mode', mode];
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    const env = { PATH: process.env.PATH, AI_REVIEW_CACHE_DIR: join(cwd, '.git', 'no-index') };
    const { status, stderr } = spawnSync(process.execPath, ['--import', PRINT_CPU, ...args], {
      cwd,
      env,
      encoding: 'utf8',
    });
    if (status !== 0 && status !== 1) throw new Error(stderr);
    return { seconds: (performance.now() - start) / 1000, cpu: Number(/^cpu (\S+)/m.exec(stderr)?.[1]) };
  });
  return { seconds: Math.min(...runs.map((run) => run.seconds)), cpu: Math.min(...runs.map((run) => run.cpu)) };
}

const [repository, ...commits] = process.argv.slice(2);
if (!repository || commits.length === 0) throw new Error('Give a repository, by URL or folder, and commits.');
const cwd = folderOf(repository);
console.log('| Commit | Command | Diff mode | Context mode | Times | Times, in CPU |\n|---|---|--:|--:|--:|--:|');
for (const commit of commits) {
  for (const command of ['review', 'context'] as const) {
    const [diff, context] = [measure(cwd, command, commit, 'diff'), measure(cwd, command, commit, 'context')];
    const times = [diff, context].map(({ seconds, cpu }) => `${seconds.toFixed(1)} s (CPU ${cpu.toFixed(1)})`);
    const ratios = [context.seconds / diff.seconds, context.cpu / diff.cpu].map((ratio) => ratio.toFixed(1));
    console.log(`| ${[commit.slice(0, 8), command, ...times, ...ratios].join(' | ')} |`);
  }
}
