import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';

/** A parser's memory is never given back, so a process is replaced after this many runs. */
const MAX_RUNS = 150;
const STREAMS = ['stdout', 'stderr'];

/** Runs are too short to repay the optimising compiler, or threads that collect garbage. `npm test` says the same. */
const SHORT_RUNS = ['--no-opt', '--single-threaded-gc', '--min-semi-space-size=8'];

const idle = [];

function startProcess() {
  const child = fork(new URL('warm-process.js', import.meta.url), {
    execArgv: [...SHORT_RUNS, '--experimental-vm-modules', '--disable-warning=ExperimentalWarning'],
    env: {},
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  return { child, runs: 0 };
}

/** Runs a script as `node script ...args` would, in a process that has run it before if one is free. */
export async function runWarm(script, args, { cwd, env }) {
  const worker = idle.pop() ?? startProcess();
  const { child } = worker;
  const handles = [child, child.channel, child.stdout, child.stderr];
  const endMark = `\0${randomUUID()}`;
  const output = { stdout: '', stderr: '' };
  const hasEnded = (stream) => output[stream].endsWith('\n') && output[stream].slice(-50).includes(endMark);

  for (const handle of handles) handle.ref();
  const crashCode = await new Promise((resolve) => {
    child.on('close', resolve);
    for (const stream of STREAMS) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
        if (STREAMS.every(hasEnded)) resolve(undefined);
      });
    }
    child.send({ script, args, cwd, env, endMark });
  });
  if (crashCode !== undefined) return { code: crashCode, ...output };

  child.removeAllListeners('close');
  for (const stream of STREAMS) child[stream].removeAllListeners('data');
  for (const handle of handles) handle.unref();
  if (++worker.runs < MAX_RUNS) idle.push(worker);
  else child.disconnect();
  const [[stdout, code], [stderr]] = STREAMS.map((stream) => output[stream].split(endMark));
  return { code: Number(code), stdout, stderr };
}
