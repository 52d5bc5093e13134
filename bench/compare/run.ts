// Reviews the last merged changes of some repositories with two bundles, and prints every difference in their findings.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { differences, type Outcome } from './differences.js';

const MODES = ['diff', 'context'];

function positive(text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const program = new Command('npm run bench:compare --')
  .argument('<old>', 'the folder of one bundle')
  .argument('<new>', 'the folder of the other')
  .argument('<repositories...>', 'URLs or folders')
  .option('--changes <n>', 'how many changes of each repository to review', positive, 40)
  .parse();
const [oldBundle, newBundle, repositories] = program.processedArgs as [string, string, string[]];
const { changes } = program.opts();
const entries = [oldBundle, newBundle].map((folder) => resolve(folder, 'cli.js'));
for (const entry of entries) if (!existsSync(entry)) program.error(`There is no bundle at ${entry}.`, { exitCode: 2 });

const scratch = mkdtempSync(join(tmpdir(), 'ai-review-compare-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();

/** A folder's objects are borrowed, not copied. Nothing is checked out, since the changes are named by commit. */
function clone(source: string): string {
  const folder = mkdtempSync(join(scratch, 'repository-'));
  const how = existsSync(source) ? '--shared' : `--depth=${changes + 1}`;
  git('.', 'clone', '--quiet', '--no-checkout', how, '--', source, folder);
  return folder;
}

/** A commit on the first-parent line is one merged change, whether it was merged, squashed or pushed. */
function mergedChanges(cwd: string): string[] {
  return git(cwd, 'rev-list', '--first-parent', '--min-parents=1', `--max-count=${changes}`, 'HEAD')
    .split(/\s+/)
    .filter(Boolean);
}

function review(side: number, cwd: string, commit: string, mode: string): Promise<Outcome> {
  const args = `review --base ${commit}^ --head ${commit} --mode ${mode} --provider none --format json`.split(' ');
  const env = { PATH: process.env.PATH, HOME: scratch, AI_REVIEW_CACHE_DIR: join(scratch, `cache-${side}`) };
  return new Promise((done) => {
    execFile(process.execPath, [entries[side], ...args], { cwd, env, maxBuffer: 2 ** 30 }, (error, stdout, stderr) => {
      try {
        done(JSON.parse(stdout));
      } catch {
        done({ error: stderr.trim() || (error?.message ?? 'It printed no report.') });
      }
    });
  });
}

const totals = MODES.map((mode) => ({
  mode,
  changes: 0,
  'old findings': 0,
  'new findings': 0,
  'changes that differ': 0,
}));
for (const source of repositories) {
  const cwd = clone(source);
  for (const commit of mergedChanges(cwd)) {
    for (const total of totals) {
      const [before, after] = await Promise.all([0, 1].map((side) => review(side, cwd, commit, total.mode)));
      const lines = differences(before, after);
      total.changes++;
      total['old findings'] += 'findings' in before ? before.findings.length : 0;
      total['new findings'] += 'findings' in after ? after.findings.length : 0;
      if (lines.length === 0) continue;
      total['changes that differ']++;
      console.log(`${source} ${git(cwd, 'log', '-1', '--format=%h %s', commit)} (${total.mode} mode)`);
      for (const line of lines) console.log(`  ${line}`);
    }
  }
}
console.table(totals);
process.exitCode = totals.some((total) => total['changes that differ'] > 0) ? 1 : 0;
