import * as z from 'zod';
import { GHOST } from '../../core/conversation.js';
import { call, inRepository } from '../api/request.js';
import { ignoring } from '../errors.js';
import type { GitHub } from './client.js';
import { accountOrGhost } from './identity.js';

const comparison = z.object({ merge_base_commit: z.object({ sha: z.string().regex(/^[0-9a-f]{40,64}$/) }) });

/** Undefined when GitHub cannot say. Git can find out alone, so nothing is retried or waited for. */
export async function mergeBase(github: GitHub, baseRef: string, headSha: string): Promise<string | undefined> {
  // Only the first page carries the patches of up to 300 files.
  const parameters = { ...inRepository(github), basehead: `${baseRef}...${headSha}`, per_page: 1, page: 2 };
  const response = await github.octokit.rest.repos.compareCommitsWithBasehead(parameters).catch(() => undefined);
  return comparison.safeParse(response?.data).data?.merge_base_commit.sha;
}

/** With more people than this, one list is cheaper than a request each. */
const MAX_SINGLE_LOOKUPS = 5;
/** Where the token may not list the collaborators, this many people beyond the known members are looked up. */
const MAX_OUTSIDER_LOOKUPS = 20;
const REFUSED = ['not-found', 'forbidden', 'unauthorized'] as const;

const lookingUp = (whom: string) => ({ action: `look up the access of ${whom}`, permission: 'metadata: read' });

export async function writersAmong(github: GitHub, logins: readonly string[], number?: number): Promise<Set<string>> {
  let candidates = logins.filter((login) => login !== GHOST);
  if (candidates.length > MAX_SINGLE_LOOKUPS) {
    const writers = await listWriters(github);
    if (writers) return new Set(candidates.filter((login) => writers.has(login)));
  }
  if (candidates.length > MAX_OUTSIDER_LOOKUPS && number !== undefined) {
    const members = await membersIn(github, number);
    candidates = candidates.filter((login, index) => index < MAX_OUTSIDER_LOOKUPS || members.has(login));
    github.warnings.add(
      'Too many people gave commands to look each one up with this token. If yours was ignored, give it again.',
    );
  }
  const writers = new Set<string>();
  for (const login of candidates) if (await isWriter(github, login)) writers.add(login);
  return writers;
}

// `permission` folds the other roles in: maintain is write, and triage is read.
const access = z.object({ permission: z.string() });

/** False too when the token may not ask. */
async function isWriter(github: GitHub, login: string): Promise<boolean> {
  const answer = await call(github, lookingUp(login), async () => {
    const parameters = { ...inRepository(github), username: login };
    return access.parse((await github.octokit.rest.repos.getCollaboratorPermissionLevel(parameters)).data);
  }).catch(ignoring(...REFUSED));
  return ['admin', 'maintain', 'write'].includes(answer?.permission ?? 'none');
}

const collaborators = z.array(z.object({ login: z.string(), permissions: z.object({ push: z.boolean() }) }));

/** Members of teams and of the organisation included. Undefined when the token may not ask. */
async function listWriters(github: GitHub): Promise<Set<string> | undefined> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage };
  const listed = await call(github, lookingUp('the collaborators'), async () =>
    collaborators.parse(await paginate(rest.repos.listCollaborators, parameters)),
  ).catch(ignoring(...REFUSED));
  return listed && new Set(listed.filter(({ permissions }) => permissions.push).map(({ login }) => login));
}

const associations = z.array(z.object({ user: accountOrGhost, author_association: z.string().nullish() }));

/** The commenters whom GitHub shows as belonging to the repository. A member who keeps that private may be missing. */
async function membersIn(github: GitHub, number: number): Promise<Set<string>> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage };
  const comments = await call(github, lookingUp('the commenters'), async () =>
    associations.parse([
      ...(await paginate(rest.issues.listComments, { ...parameters, issue_number: number })),
      ...(await paginate(rest.pulls.listReviewComments, { ...parameters, pull_number: number })),
    ]),
  );
  const members = comments.filter((comment) => /^(OWNER|MEMBER|COLLABORATOR)$/.test(comment.author_association ?? ''));
  return new Set(members.map(({ user }) => user));
}
