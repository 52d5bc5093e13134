import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { ignoring } from '../errors.js';
import type { Api } from './client.js';
import { call } from './request.js';

/** How many branches and tags are searched for a commit that is not on the default branch. */
const MAX_COMPARISONS = 30;

const repositoryFields = z.object({
  default_branch: z.string(),
  has_issues: z.boolean().nullish(),
  permissions: z.object({ push: z.boolean() }).nullish(),
});
const file = z.object({ type: z.literal('file'), encoding: z.literal('base64'), content: z.string() });
const folder = z.array(z.object({ type: z.string(), path: z.string() }));
const tips = z.array(
  z.object({ name: z.string(), commit: z.object({ sha: z.string().nullish(), id: z.string().nullish() }) }),
);
const comparison = z.object({ total_commits: z.number() });

function get<Data>(api: Api, action: string, route: string, schema: z.ZodType<Data>, query = {}): Promise<Data> {
  const url = `/repos/${api.owner}/${api.repo}${route.split('/').map(encodeURIComponent).join('/')}`;
  return call(api, { action, permission: api.readPermission }, async () =>
    schema.parse((await api.octokit.request({ method: 'GET', url, ...query })).data),
  );
}

export function readRepository(api: Api) {
  return get(api, 'find the repository', '', repositoryFields);
}

export async function readFile(own: Api, repository: string, path: string, ref?: string) {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(repository) ?? [];
  const steps = path.split('/').filter((step) => step !== '' && step !== '.');
  if (!owner || !repo || [owner, repo, ...steps].some((step) => /^\.\.?$/.test(step))) {
    throw new UserError(
      `${JSON.stringify(`${repository}:${path}`)} is not a file of a repository, as OWNER/NAME:PATH.`,
    );
  }
  const api = { ...own, owner, repo };
  // First alone, since a repository that the token cannot see would look like a missing file.
  const { default_branch: defaultBranch } = await readRepository(api);
  const commit = ref === undefined ? undefined : await trustedCommit(api, ref, defaultBranch);
  return readContent(api, steps.join('/'), commit);
}

async function readContent(api: Api, path: string, ref?: string): Promise<Uint8Array | undefined> {
  const entry = await get(api, `read ${path}`, `/contents/${path}`, z.unknown(), ref ? { ref } : {}).catch(
    ignoring('not-found'),
  );
  if (entry === undefined) return undefined;
  const content = file.safeParse(entry).data?.content;
  if (content === undefined) throw new UserError(`${path} in ${api.owner}/${api.repo} is not a file of at most 1 MB.`);
  return Buffer.from(content, 'base64');
}

/** A server also serves the commits of pull requests and forks under a repository's name, and anyone can make those. */
async function trustedCommit(api: Api, ref: string, defaultBranch: string): Promise<string> {
  const action = `find ${ref}`;
  if (/^[0-9a-f]{7,64}$/i.test(ref)) {
    const holds = async (tip: string) => {
      const ahead = await get(api, action, `/compare/${tip}...${ref}`, comparison).catch(
        ignoring('not-found', 'invalid'),
      );
      return ahead?.total_commits === 0;
    };
    if (await holds(defaultBranch)) return ref;
    const lists = await Promise.all(['/branches', '/tags'].map((route) => get(api, action, route, tips, api.fullPage)));
    const commits = lists.flat().flatMap(({ commit }) => commit.sha ?? commit.id ?? []);
    const tip = commits.find((commit) => commit.startsWith(ref.toLowerCase()));
    if (tip) return tip;
    for (const commit of commits.slice(0, MAX_COMPARISONS)) if (await holds(commit)) return ref;
  } else if (!/^(refs\/(?!heads\/|tags\/)|pull\/\d+\/)|\.\.|[\s~^:?*[\\]|@\{/.test(ref)) {
    for (const name of ref.startsWith('refs/') ? [ref] : [`refs/heads/${ref}`, `refs/tags/${ref}`]) {
      const commit = await get(api, action, '/commits', z.array(z.object({ sha: z.string() })), {
        sha: name,
        per_page: 1,
        limit: 1,
      }).catch(ignoring('not-found', 'invalid'));
      if (commit?.[0]) return commit[0].sha;
    }
  }
  throw new UserError(
    `${api.owner}/${api.repo} has no branch or tag ${JSON.stringify(ref)}, nor such a commit on one.`,
  );
}

/** The YAML files of the first of these folders that has any. */
export async function readWorkflows(api: Api, folders: readonly string[]): Promise<{ path: string; text: string }[]> {
  for (const name of folders) {
    const entries = await get(api, `list ${name}`, `/contents/${name}`, folder).catch(ignoring('not-found'));
    const files = entries?.filter(({ type, path }) => type === 'file' && /\.ya?ml$/.test(path)) ?? [];
    const read = async (path: string) => ({
      path,
      text: decodeText((await readContent(api, path)) ?? new Uint8Array()),
    });
    if (files.length > 0) return Promise.all(files.map(({ path }) => read(path)));
  }
  return [];
}
