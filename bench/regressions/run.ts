// Has a model review the listed commits as they were made, and writes each review beside its fix for someone to judge.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import type { Report } from '../../src/core/report.js';
import { folderOf, git } from '../repositories.js';

const row = z.object({ repo: z.string(), commit: z.string(), fix: z.string().optional() });

const program = new Command('npm run bench:regressions --')
  .argument('<list>', 'a JSONL file of repo, commit and, for a change that shipped a bug, fix')
  .requiredOption('--base-url <url>', 'a Chat Completions endpoint; {case} stands for the start of the commit id')
  .requiredOption('--model <name>', 'the model to ask')
  .requiredOption('--out <folder>', 'where reviews are kept; those that are there are not paid for again')
  .option('--mode <mode>', 'diff, context or deep', 'diff')
  .option('--verify', 'turn on the second check', false)
  .option('--bundle <folder>', 'the bundle to run', 'dist')
  .option('--source <pattern>', 'the URL or folder of a repository', 'https://github.com/{owner}/{name}.git')
  .parse();
const { baseUrl, model, out, mode, verify, bundle, source } = program.opts();
const lines = readFileSync(program.args[0] ?? '', 'utf8').split('\n');
const cases = lines.filter((line) => line.trim()).map((line) => row.parse(JSON.parse(line)));

const folder = resolve(out, verify ? `${mode}-verify` : mode);
const config = join(folder, 'config.yml');
mkdirSync(folder, { recursive: true });
// The endpoint's speed is not what is measured.
writeFileSync(config, JSON.stringify({ review: { mode, verify }, deep: { maxSeconds: 3600 } }));

function review(cwd: string, commit: string, name: string): Report | undefined {
  const saved = join(folder, `${name}.json`);
  if (existsSync(saved)) return JSON.parse(readFileSync(saved, 'utf8'));
  const change = ['--base', `${commit}^`, '--head', commit, '--config', config, '--format', 'json'];
  const endpoint = ['--provider', 'openai-compatible', '--model', model, '--base-url', baseUrl.replace('{case}', name)];
  const args = [resolve(bundle, 'cli.js'), 'review', ...change, ...endpoint];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  const report: Report | undefined = stdout ? JSON.parse(stdout) : undefined;
  if (report?.coverage === 'complete') {
    writeFileSync(saved, stdout);
    return report;
  }
  console.error(`${name} was not reviewed, and is not counted: ${report?.gaps.join(' ') ?? stderr.trim()}`);
  process.exitCode = 2;
  return undefined;
}

const reports: Report[] = [];
for (const { repo, commit, fix } of cases) {
  const [owner = '', name = ''] = repo.split('/');
  const cwd = folderOf(source.replace('{owner}', owner).replace('{name}', name));
  const id = commit.slice(0, 10);
  const report = review(cwd, commit, id);
  if (!report) continue;
  reports.push(report);
  if (fix) writeFileSync(join(folder, `${id}.fix.patch`), git(cwd, 'show', '--first-parent', fix));
  console.log(`${repo} ${id}`);
  for (const { severity, path, line, title } of report.findings) console.log(`  ${severity} ${path}:${line} ${title}`);
  for (const { path, question } of report.questions ?? []) console.log(`  question ${path} ${question}`);
}

if (reports.length > 0) {
  const mean = (of: (report: Report) => number) => reports.reduce((sum, one) => sum + of(one), 0) / reports.length;
  const blocked = reports.filter(({ findings }) => findings.some(({ blocking }) => blocking)).length;
  const findings = mean((report) => report.findings.length).toFixed(2);
  const tokens = Math.round(mean(({ usage }) => usage.inputTokens));
  console.log(`\n${reports.length} of ${cases.length} reviewed, ${blocked} blocked.`);
  console.log(`A review has ${findings} findings and ${tokens} input tokens on average.`);
  console.log(`To count catches, read each report in ${folder} beside its fix.`);
}
