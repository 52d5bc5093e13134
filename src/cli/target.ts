import { UserError } from '../core/errors.js';
import { Git } from '../git/run.js';
import { connectGitHub } from '../github/client.js';
import { secretsOf } from '../pipeline/setup.js';
import type { Io } from './io.js';

export interface RepositoryOptions {
  repo?: string;
  id?: string;
}

/** The repository that a command is about, reached with the user's token. */
export async function connect(options: RepositoryOptions, io: Io) {
  const { env } = io;
  const name = options.repo ?? env.GITHUB_REPOSITORY ?? (await originName(io));
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(name ?? '') ?? [];
  if (!owner || !repo) throw new UserError('Name the repository as --repo OWNER/NAME.');
  const token = env.GITHUB_TOKEN || env.GH_TOKEN || undefined;
  const github = await connectGitHub({ env, token, owner, repo });
  return { github, token, instance: options.id ?? '', onlooker: true, knownSecrets: secretsOf(io) };
}

async function originName({ cwd, env }: Io): Promise<string | undefined> {
  const url = await new Git(cwd, env).text(['config', 'remote.origin.url']).catch(() => '');
  return /[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url.trim())?.[1];
}
