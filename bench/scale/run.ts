// Runs each case at its size and at ten times that. An argument picks the cases whose name holds it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTestFolder } from '../../__tests__/support/global-setup.js';
import { withThousands } from '../../src/core/text.js';

const MOST_GROWTH = 15;
const folder = fileURLToPath(new URL('.', import.meta.url));
const [only = ''] = process.argv.slice(2);
const USAGE_FILE = join(createTestFolder(), 'usage.json');
const env = { USAGE_FILE, NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'usage.cjs'))}` };

async function measured(measure, size: number) {
  const counts: Record<string, number> = (await measure(size, env)) ?? {};
  const { seconds, megabytes } = JSON.parse(readFileSync(USAGE_FILE, 'utf8'));
  const others = Object.entries(counts).map(([name, amount]) => `${withThousands(amount)} ${name}`);
  const text = `${withThousands(size)}: ${[`${seconds.toFixed(1)} s`, `${Math.round(megabytes)} MB`, ...others].join(', ')}`;
  return { seconds, megabytes, text };
}

console.log('| Input | Size | Ten times the size | Growth in time and memory |\n|---|---|---|---|');
for (const file of readdirSync(folder).filter((name) => name.endsWith('.ts') && name !== 'run.ts')) {
  const { cases = [] } = await import(join(folder, file));
  for (const { name, size, measure } of cases.filter((each) => each.name.includes(only))) {
    const [small, large] = [await measured(measure, size), await measured(measure, 10 * size)];
    const growth = [large.seconds / small.seconds, large.megabytes / small.megabytes];
    console.log(
      `| ${name} | ${small.text} | ${large.text} | ${growth.map((factor) => `${factor.toFixed(1)}×`).join(', ')} |`,
    );
    if (growth.some((factor) => factor > MOST_GROWTH)) process.exitCode = 1;
  }
}
