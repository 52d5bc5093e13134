import { UserError } from '../core/errors.js';
import type { Environment } from '../core/fetch.js';
import type { CodeHost, HostOptions } from './host.js';

/** Each is loaded only when it is named. */
const HOSTS: Record<string, () => Promise<{ connect(options: HostOptions): Promise<CodeHost> }>> = {
  github: () => import('./github/index.js'),
  gitea: () => import('./gitea/index.js'),
  forgejo: () => import('./gitea/index.js'),
};

export const HOST_NAMES = Object.keys(HOSTS);

/** Makes no request. */
export async function connectHost(name: string | undefined, options: HostOptions): Promise<CodeHost> {
  const key = (name || options.env.AI_REVIEW_HOST || 'github').toLowerCase();
  const load = HOST_NAMES.includes(key) ? HOSTS[key] : undefined;
  if (!load)
    throw new UserError(`The host must be one of ${HOST_NAMES.join(', ')}, not ${JSON.stringify(name ?? key)}.`);
  return (await load()).connect(options);
}

/** Reads other repositories' files for `extends`. The host is loaded only if one is asked for. */
export function remoteReader(name: string | undefined, env: Environment, token = env.GITHUB_TOKEN || env.GH_TOKEN) {
  return async (repository: string, path: string, ref?: string) =>
    (await connectHost(name, { env, token: token || undefined, repository })).readFile(repository, path, ref);
}
