import * as z from 'zod';
import { GHOST } from '../../core/conversation.js';
import type { GitHub } from './client.js';
import { ignoring } from './errors.js';
import { call, inRepository } from './request.js';

const comparison = z.object({ merge_base_commit: z.object({ sha: z.string().regex(/^[0-9a-f]{40,64}$/) }) });

/** Undefined when GitHub cannot say. Git can find out alone, so nothing is retried or waited for. */
export async function mergeBase(github: GitHub, baseRef: string, headSha: string): Promise<string | undefined> {
  // Only the first page carries the patches of up to 300 files.
  const parameters = { ...inRepository(github), basehead: `${baseRef}...${headSha}`, per_page: 1, page: 2 };
  const response = await github.octokit.rest.repos.compareCommitsWithBasehead(parameters).catch(() => undefined);
  return comparison.safeParse(response?.data).data?.merge_base_commit.sha;
}

// `permission` folds the other roles in: maintain is write, and triage is read.
const access = z.object({ permission: z.string() });

/** False too when the token may not ask. An outage throws, so that it cannot undo somebody's dismissal. */
export async function hasWriteAccess(github: GitHub, login: string): Promise<boolean> {
  if (login === GHOST) return false;
  const operation = { action: `look up the access of ${login}`, permission: 'metadata: read' };
  const answer = await call(github, operation, async () => {
    const parameters = { ...inRepository(github), username: login };
    return access.parse((await github.octokit.rest.repos.getCollaboratorPermissionLevel(parameters)).data);
  }).catch(ignoring('not-found', 'forbidden', 'unauthorized'));
  return ['admin', 'maintain', 'write'].includes(answer?.permission ?? 'none');
}
