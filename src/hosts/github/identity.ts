import * as z from 'zod';
import { GHOST, isBot } from '../../core/conversation.js';
import { call } from '../api/request.js';
import { ignoring, isHostError } from '../errors.js';
import { type GitHub, graphql } from './client.js';

const ACTIONS_BOT = 'github-actions[bot]';

/** An account as either API gives it, read as its REST login. GraphQL leaves `[bot]` off everyone but the viewer. */
export const account = z
  .object({ login: z.string(), __typename: z.string().nullish() })
  .transform(({ login, __typename }) => (__typename === 'Bot' && !isBot(login) ? `${login}[bot]` : login));

export const accountOrGhost = account.nullish().transform((login) => login ?? GHOST);

const IDENTIFY = { action: 'identify the token', permission: 'metadata: read' };

/** The login that the token acts as. */
export function readViewer(github: GitHub): Promise<string> {
  const query = async () => z.object({ viewer: account }).parse(await graphql(github, 'query { viewer { login } }'));
  return preferGraphql(
    github,
    async () => (await call(github, IDENTIFY, query)).viewer,
    () => readRestViewer(github),
  );
}

/** `GET /user` refuses a workflow's token and an App's. */
export async function readRestViewer(github: GitHub): Promise<string> {
  if (!github.token) return ACTIONS_BOT;
  const send = async () => account.parse((await github.octokit.rest.users.getAuthenticated()).data);
  return (await call(github, IDENTIFY, send).catch(ignoring('forbidden', 'not-found'))) ?? ACTIONS_BOT;
}

/** GraphQL needs a token, has a rate limit and outages of its own, and lacks fields on older servers. */
export async function preferGraphql<Result>(
  github: GitHub,
  byGraphql: () => Promise<Result>,
  byRest: () => Promise<Result>,
): Promise<Result> {
  if (!github.token || github.lacksGraphql) return byRest();
  try {
    return await byGraphql();
  } catch (error) {
    if (!isHostError(error)) throw error;
    const result = await byRest();
    const { failure } = error;
    github.lacksGraphql = true;
    github.warnings.add(
      `GitHub's GraphQL API did not answer (${failure.how === 'refused' ? failure.status : failure.detail}), so this ` +
        'run could not tell which threads are resolved, and ignored edited commands. The next run makes up for it.',
    );
    return result;
  }
}
