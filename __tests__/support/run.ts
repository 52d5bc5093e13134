import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanEnv, temporaryFolder } from './repository.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/** The bundle under test. AI_REVIEW_DIST names another build. */
export const dist = process.env.AI_REVIEW_DIST ?? join(projectRoot, 'dist');

/** Starts a bundled entry point. It does not block, so that servers in the test's process can answer it. */
export function start(entry: string, args: string[], { cwd = temporaryFolder(), env = {}, input = '' } = {}) {
  const home = temporaryFolder();
  const child = spawn(process.execPath, [join(dist, entry), ...args], {
    cwd,
    env: { ...cleanEnv, HOME: home, TMPDIR: home, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const finished = new Promise<{ code: number | null; stdout: string; stderr: string; home: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, home, ...output })),
  );
  return { child, finished };
}

export const runCli = (args: string[], options = {}) => start('cli.js', args, options).finished;
