import { buffer } from 'node:stream/consumers';
import type { Environment } from '../../core/fetch.js';
import { terminalSafe } from '../../core/plain-text.js';

export const EXIT = { pass: 0, blocked: 1, uncovered: 2, error: 2 } as const;

/** All that a command touches outside the engine. Results go to stdout; progress and errors to stderr. */
export interface Io {
  cwd: string;
  env: Environment;
  colour: boolean;
  stdin(): Promise<Uint8Array>;
  print(text: string): void;
  /** Exactly these bytes, unless a terminal would take them for commands. */
  printBytes(bytes: Buffer): void;
  warn(line: string): void;
  /** Replaces the previous progress line. It shows on a terminal only. */
  progress(line: string): void;
  exitWith(code: number): void;
}

const CLEAR_LINE = '\r\x1b[K';

export function processIo(): Io {
  const { stdout, stderr, env } = process;
  let showsProgress = false;
  const clear = () => {
    if (showsProgress) stderr.write(CLEAR_LINE);
    showsProgress = false;
  };
  // A reader such as `head` may leave early.
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  return {
    cwd: process.cwd(),
    env,
    colour: env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : Boolean(stdout.isTTY) && !env.NO_COLOR && env.TERM !== 'dumb',
    stdin: () => buffer(process.stdin),
    print(text) {
      clear();
      stdout.write(text === '' || text.endsWith('\n') ? text : `${text}\n`);
    },
    printBytes(bytes) {
      clear();
      stdout.write(stdout.isTTY ? terminalSafe(bytes.toString()) : bytes);
    },
    warn(line) {
      clear();
      stderr.write(`ai-review: ${terminalSafe(line)}\n`);
    },
    progress(line) {
      if (!stderr.isTTY) return;
      stderr.write(CLEAR_LINE + terminalSafe(line).slice(0, (stderr.columns || 80) - 1));
      showsProgress = true;
    },
    exitWith(code) {
      process.exitCode = code;
    },
  };
}
