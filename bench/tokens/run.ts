// The size of the first request for real commits, as the bundle would send it, answer schema included.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { createTestFolder } from '../../__tests__/support/global-setup.js';
import { runCli } from '../../__tests__/support/run.js';
import { withThousands } from '../../src/core/text.js';
import { likelyTokens } from '../../src/llm/budget.js';

const USAGE = `Usage: npm run bench:tokens -- FILE [--from TEMPLATE] [--mode MODE]...
Each line of FILE is {"repo": "OWNER/NAME", "commit": "SHA"}. TEMPLATE is a folder or URL with {owner} and {name} in it.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: 'https://github.com/{owner}/{name}' },
    mode: { type: 'string', multiple: true, default: ['diff'] },
  },
});
if (positionals.length !== 1) {
  console.error(USAGE);
  process.exit(2);
}

const caseSchema = z.object({ repo: z.string(), commit: z.string() });
const cases = readFileSync(positionals[0], 'utf8')
  .split('\n')
  .flatMap((line) => (line.trim() ? caseSchema.parse(JSON.parse(line)) : []));

function folderOf(repo: string): string {
  const [owner, name] = repo.split('/');
  const source = values.from.replace('{owner}', owner).replace('{name}', name);
  if (existsSync(source)) return source;
  const clone = resolve('.cache', 'repositories', owner, name);
  if (!existsSync(clone)) execFileSync('git', ['clone', '--quiet', '--no-checkout', source, clone]);
  return clone;
}

async function tokensFor({ repo, commit }: z.output<typeof caseSchema>, mode: string): Promise<number> {
  const args = ['context', '--base', `${commit}^`, '--head', commit, '--mode', mode];
  const { stdout, stderr } = await runCli(args, { cwd: folderOf(repo) });
  const bytes = /^Total: .*?, ([\d,]+) bytes?, .*\n$/m.exec(stdout.slice(-200))?.[1];
  if (bytes === undefined) throw new Error(`${repo} ${commit}: ${stderr}`);
  return likelyTokens(Number(bytes.replaceAll(',', '')));
}

createTestFolder();
console.log('| Mode | Changes | Mean | Median | Largest |\n|---|--:|--:|--:|--:|');
for (const mode of values.mode) {
  const sizes: number[] = [];
  for (const each of cases) sizes.push(await tokensFor(each, mode));
  sizes.sort((a, b) => a - b);
  const mean = Math.round(sizes.reduce((sum, size) => sum + size, 0) / sizes.length);
  const cells = [sizes.length, mean, sizes[Math.floor(sizes.length / 2)], sizes[sizes.length - 1]];
  console.log(`| ${mode} | ${cells.map(withThousands).join(' | ')} |`);
}
