import { UserError } from '../core/errors.js';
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
  const key = name?.toLowerCase() ?? 'github';
  const load = HOST_NAMES.includes(key) ? HOSTS[key] : undefined;
  if (!load) throw new UserError(`The host must be one of ${HOST_NAMES.join(', ')}, not ${JSON.stringify(name)}.`);
  return (await load()).connect(options);
}
