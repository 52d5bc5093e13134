import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnv, temporaryFolder } from '../../__tests__/support/repository.js';

export interface Measurement {
  ms: number;
  megabytes: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Wall time and peak memory of a command that may find something, but must be able to run. */
async function measure(cwd: string, command: string[]): Promise<Measurement> {
  const report = join(temporaryFolder(), 'memory');
  const started = performance.now();
  const child = spawn('time', ['--quiet', '--format=%M', `--output=${report}`, ...command], {
    cwd,
    env: cleanEnv,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  child.stdout.resume();
  const code = await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  if (code !== 0 && code !== 1) throw new Error(`${command.join(' ')} exited with ${code}`);
  return { ms: performance.now() - started, megabytes: Number(readFileSync(report, 'utf8')) / 1024 };
}

/** The median of each command. They take turns, so that a busy moment slows all alike. */
export async function sideBySide<Name extends string>(cwd: string, rounds: number, commands: Record<Name, string[]>) {
  const runs = Object.entries<string[]>(commands).map(([name, command]) => ({
    name,
    command,
    results: [] as Measurement[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { command, results } of runs) results.push(await measure(cwd, command));
  }
  const medians = runs.map(({ name, results }) => [
    name,
    { ms: median(results.map(({ ms }) => ms)), megabytes: median(results.map(({ megabytes }) => megabytes)) },
  ]);
  return Object.fromEntries(medians) as Record<Name, Measurement>;
}
