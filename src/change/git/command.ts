import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { withCancellation } from '../../core/cancellation.js';
import { UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import { truncate } from '../../core/text.js';

const KEPT_STDERR_LENGTH = 8000;

export class GitError extends UserError {
  override readonly name = 'GitError';
  /** Git's own account of what went wrong, on one line. */
  readonly reason: string;

  constructor(
    command: string,
    readonly stderr: string,
  ) {
    const lines = stderr.trim().split(/[\r\n]+/);
    const line = lines.find((candidate) => /^(fatal|error): /.test(candidate)) ?? lines.at(-1) ?? '';
    const reason = truncate(line.replace(/^(fatal|error): /, ''), 300) || 'it gave no reason';
    super(`git ${command} failed: ${reason}`);
    this.reason = reason;
  }
}

export class SilenceError extends GitError {}

interface RunOptions {
  input?: string | Readable;
  signal?: AbortSignal;
  /** Gives up on a command that writes nothing for this long while its output is awaited. */
  silenceSeconds?: number;
}

/** Runs git in one folder. A command that fails rejects with a GitError. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
  ) {}

  withEnv(env: Environment): Git {
    return new Git(this.cwd, { ...this.env, ...env });
  }

  /** Settings travel in the environment, because arguments can be read by every user of the machine. */
  withConfig(settings: readonly (readonly [key: string, value: string])[]): Git {
    const first = Number(this.env.GIT_CONFIG_COUNT) || 0;
    const env: Record<string, string> = { GIT_CONFIG_COUNT: String(first + settings.length) };
    for (const [index, [key, value]] of settings.entries()) {
      env[`GIT_CONFIG_KEY_${first + index}`] = key;
      env[`GIT_CONFIG_VALUE_${first + index}`] = value;
    }
    return this.withEnv(env);
  }

  async *stream(args: readonly string[], { input, signal, silenceSeconds }: RunOptions = {}): AsyncGenerator<Buffer> {
    // Some failures are told apart by git's words, so they must not be translated.
    const child = spawn('git', args, {
      cwd: this.cwd,
      env: { ...this.env, LANGUAGE: 'en' },
      signal: withCancellation(signal),
    });
    let stderr = '';
    let silence: SilenceError | undefined;
    const ended = new Promise<Error | undefined>((resolve) => {
      child.on('error', (error: NodeJS.ErrnoException) => resolve(error.code === 'ENOENT' ? gitIsMissing() : error));
      child.on('close', (code) => resolve(code === 0 ? undefined : new GitError(args[0] ?? '', stderr)));
    });
    const stop = () => {
      child.kill();
      // A transport helper can outlive git and hold this pipe open.
      child.stderr.destroy();
    };
    const giveUp = () => {
      silence = new SilenceError(args[0] ?? '', `no answer for ${silenceSeconds} seconds`);
      stop();
    };
    const startTimer = () => (silenceSeconds === undefined ? undefined : setTimeout(giveUp, silenceSeconds * 1000));
    let timer = startTimer();
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR_LENGTH);
      timer?.refresh();
    });
    // When git stops reading early, its exit code tells why.
    child.stdin.on('error', () => {});
    if (typeof input === 'object') input.pipe(child.stdin);
    else child.stdin.end(input);
    try {
      for await (const chunk of child.stdout) {
        clearTimeout(timer);
        timer = undefined;
        yield chunk;
        timer = startTimer();
      }
      const failure = await ended;
      if (failure) throw silence ?? failure;
    } finally {
      clearTimeout(timer);
      stop();
    }
  }

  async bytes(args: readonly string[], options?: RunOptions): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.stream(args, options)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  /** The output without its final newline. */
  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** The records of a command run with `-z`. */
  async records(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').slice(0, -1);
  }

  /** Like `text`, for commands that answer "there is none" by failing. */
  async optional(args: readonly string[]): Promise<string | undefined> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }
}

function gitIsMissing(): UserError {
  return new UserError('git was not found. Install git 2.31 or later and put it on the PATH.');
}

/** The environment without git's own variables, except those whose names match `kept`. */
export function withoutGitVariables(env: Environment, kept: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_') || kept.test(name)));
}

export function isObjectId(name: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
}
