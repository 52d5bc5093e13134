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
  for (const name of ref === undefined ? [undefined] : await trustedRefs(api, ref)) {
    const content = await readContent(api, steps.join('/'), name);
    if (content) return content;
  }
  // A repository that the token cannot see would look like a missing file.
  await readRepository(api);
  return undefined;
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
async function trustedRefs(api: Api, ref: string): Promise<string[]> {
  const name = ref.replace(/^refs\/(heads|tags)\//, '');
  if (/^[0-9a-f]{7,64}$/i.test(ref)) {
    if (await isOnBranchOrTag(api, ref.toLowerCase())) return [ref];
  } else if (!/^(refs\/|pull\/\d+\/)|\.\.|[\s~^:?*[\\]|@\{/.test(name)) {
    return api.branchOrTag(name);
  }
  throw new UserError(
    `${JSON.stringify(ref)} is not a branch or tag of ${api.owner}/${api.repo}, nor a commit on one.`,
  );
}

async function isOnBranchOrTag(api: Api, commit: string): Promise<boolean> {
  const action = `find ${commit}`;
  const holds = async (tip: string) => {
    const route = `/compare/${tip}...${commit}`;
    return (await get(api, action, route, comparison).catch(ignoring('not-found', 'invalid')))?.total_commits === 0;
  };
  if (await holds((await readRepository(api)).default_branch)) return true;
  const lists = await Promise.all(['/branches', '/tags'].map((route) => get(api, action, route, tips, api.fullPage)));
  const others = lists.flat().flatMap((tip) => tip.commit.sha ?? tip.commit.id ?? []);
  if (others.some((tip) => tip.startsWith(commit))) return true;
  for (const tip of others.slice(0, MAX_COMPARISONS)) if (await holds(tip)) return true;
  return false;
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
