import * as z from 'zod';
import { call } from '../api/request.js';
import { ignoring, isHostError } from '../errors.js';
import { account, type Gitea, listAll, request, send } from './client.js';

const IDENTIFY = { action: 'identify the token', permission: 'read:user' };
const LOOK_UP = { action: 'look up who has write access', permission: 'read:repository' };
const REFUSED = ['not-found', 'forbidden', 'unauthorized'] as const;

export async function readViewer(gitea: Gitea): Promise<string> {
  return gitea.token ? request(gitea, IDENTIFY, 'GET /user', account) : '';
}

const person = z.object({ id: z.number(), login: z.string() });
const team = z.object({
  id: z.number(),
  permission: z.string(),
  units_map: z.record(z.string(), z.string()).nullish(),
});
const writes = (permission = '') => ['write', 'admin', 'owner'].includes(permission);

/**
 * Only an administrator may ask for somebody's permission. Anyone may ask who can be assigned: those with write access,
 * and the members of any team that may read pull requests or write to some other part of the repository.
 */
export async function writersAmong(gitea: Gitea, logins: readonly string[]): Promise<Set<string>> {
  if (logins.length === 0) return new Set();
  const assignable = await request(gitea, LOOK_UP, 'GET assignees', z.array(person)).catch(ignoring(...REFUSED));
  const candidates = (assignable ?? []).map(({ login }) => login).filter((login) => logins.includes(login));
  if (candidates.length === 0) return new Set();

  const teams = await listTeams(gitea);
  const writing = teams?.filter(({ permission, units_map }) => writes(units_map?.['repo.code'] ?? permission));
  if (teams && writing?.length === teams.length) return new Set(candidates);

  const writers = new Set<string>();
  for (const login of candidates) if (await isProvenWriter(gitea, login, writing ?? [])) writers.add(login);
  return writers;
}

/** Undefined when the token may not ask. A person's repository has no teams, which Gitea says with a 405. */
function listTeams(gitea: Gitea) {
  return listAll(gitea, LOOK_UP, 'teams', team).catch((error) =>
    isHostError(error, 'invalid') ? [] : ignoring(...REFUSED)(error),
  );
}

async function isProvenWriter(gitea: Gitea, login: string, writing: readonly { id: number }[]): Promise<boolean> {
  const name = encodeURIComponent(login);
  const route = `GET collaborators/${name}/permission`;
  const access = await request(gitea, LOOK_UP, route, z.object({ permission: z.string() })).catch(ignoring(...REFUSED));
  if (access) return writes(access.permission);
  for (const { id } of writing) {
    const ask = () => send(gitea, `GET /teams/${id}/members/${name}`);
    if (await call(gitea, LOOK_UP, ask).catch(ignoring(...REFUSED))) return true;
  }
  gitea.warnings.add(
    `Gitea does not tell this token whether ${login} has write access, so their commands were ignored. ` +
      'Where a team has read access only, give ai-review the token of a repository administrator.',
  );
  return false;
}
