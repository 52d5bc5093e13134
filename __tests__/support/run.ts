import { spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanEnv, temporaryFolder } from './repository.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/** The bundle under test. AI_REVIEW_DIST names another build. */
export const dist = resolve(process.env.AI_REVIEW_DIST ?? join(projectRoot, 'dist'));

interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  /** The folder of another bundle than the one under test. */
  bundle?: string;
}

const environment = (home: string, env: RunOptions['env']) => ({ ...cleanEnv, HOME: home, TMPDIR: home, ...env });

/** Starts a bundled entry point in a new process. It does not block, so that the test's servers can answer it. */
export function start(entry: string, args: string[], options: RunOptions = {}) {
  const { cwd = temporaryFolder(), env = {}, input = '', bundle = dist } = options;
  const home = temporaryFolder();
  const child = spawn(process.execPath, [join(bundle, entry), ...args], { cwd, env: environment(home, env) });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const finished = new Promise<{ code: number | null; stdout: string; stderr: string; home: string }>((done) =>
    child.on('close', (code) => done({ code, home, ...output })),
  );
  return { child, finished };
}

/** Node.js reads these only as it starts. */
const READ_AT_START = /^(NODE_|TZ$|LANG$|LC_)/;

/** Runs a bundled entry point to its end. Under Jest it reuses a process where it can, unless COLD_START is set. */
export async function runBundle(entry: string, args: string[], options: RunOptions = {}) {
  const { cwd = temporaryFolder(), env = {}, input, bundle = dist } = options;
  const runWarm = globalThis.jestWorker?.runWarm;
  if (!runWarm || input || Object.keys(env).some((name) => READ_AT_START.test(name))) {
    return start(entry, args, { ...options, cwd }).finished;
  }
  const home = temporaryFolder();
  return { home, ...(await runWarm(join(bundle, entry), args, { cwd, env: environment(home, env) })) };
}

export const runCli = (args: string[], options: RunOptions = {}) => runBundle('cli.js', args, options);
