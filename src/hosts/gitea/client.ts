import * as z from 'zod';
import { GHOST } from '../../core/conversation.js';
import { UserError } from '../../core/errors.js';
import { type Api, type ApiDialect, openApi, urlFrom } from '../api/client.js';
import type { ApiOperation } from '../api/explain.js';
import { call } from '../api/request.js';
import type { HostOptions } from '../host.js';

export interface Gitea extends Api {
  serverUrl: string;
}

const REFUSALS: ApiDialect['refusals'] = [
  [/your own pull/i, 'verdict-refused', 'A verdict needs a token of someone other than the author.'],
  [/closed or merged/i, 'verdict-refused', 'A closed pull request takes no verdict.'],
];

/** Either URL is enough. There is no default, since that would send the token to somebody else's server. */
export async function openGitea(options: HostOptions): Promise<Gitea> {
  const apiUrl = urlFrom(options.env, 'GITHUB_API_URL');
  const serverUrl = urlFrom(options.env, 'GITHUB_SERVER_URL') ?? apiUrl?.replace(/\/api\/v1$/, '');
  if (!serverUrl)
    throw new UserError("Set GITHUB_SERVER_URL to your Gitea's address, such as https://git.example.com.");
  const dialect = {
    name: 'Gitea',
    baseUrl: apiUrl ?? `${serverUrl}/api/v1`,
    refusals: REFUSALS,
    fullPage: { limit: 50 },
    // Gitea takes no full ref, and would read a few hexadecimal digits as a commit.
    branchOrTag: (name: string) => (/^[0-9a-f]{4,}$/i.test(name) ? [] : [name]),
    readPermission: 'read:repository',
  };
  return { ...(await openApi(dialect, options)), serverUrl };
}

/** `route` is a method and a path. One that does not start with a slash is beneath the repository. */
export function send(gitea: Gitea, route: string, fields: object = {}) {
  const full = route.replace(/ (?!\/)/, ` /repos/${gitea.owner}/${gitea.repo}/`);
  return gitea.octokit.request(full, { ...fields });
}

/** For a request that is safe to repeat. */
export function request<Data>(
  gitea: Gitea,
  operation: ApiOperation,
  route: string,
  schema: z.ZodType<Data>,
  fields = {},
) {
  return call(gitea, operation, async () => schema.parse((await send(gitea, route, fields)).data));
}

/** Only some lists link to their next page, and some ignore paging altogether, so pages are read until one adds nothing. */
export async function listAll<Item extends { id: number }>(
  gitea: Gitea,
  operation: ApiOperation,
  path: string,
  item: z.ZodType<Item>,
  query = {},
): Promise<Item[]> {
  const items = new Map<number, Item>();
  for (let page = 1; ; page++) {
    const known = items.size;
    const total = await call(gitea, operation, async () => {
      const { data, headers } = await send(gitea, `GET ${path}`, { ...query, ...gitea.fullPage, page });
      for (const one of z.array(item).nullable().parse(data) ?? []) items.set(one.id, one);
      return Number(headers['x-total-count'] ?? Number.POSITIVE_INFINITY);
    });
    if (items.size === known || items.size >= total) return [...items.values()];
  }
}

const GHOST_ID = -1;
const ACTIONS_ID = -2;

/** A login. That of a workflow's token gets the `[bot]` that marks a bot everywhere else. */
export const account = z
  .object({ id: z.number(), login: z.string() })
  .nullish()
  .transform((user) => {
    if (!user || user.id === GHOST_ID) return GHOST;
    return user.id === ACTIONS_ID ? `${user.login}[bot]` : user.login;
  });
