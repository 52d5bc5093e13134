import * as z from 'zod';
import { isBot } from '../../core/conversation.js';
import type { GitHub } from './client.js';
import { ignoring } from './errors.js';
import { account, accountOrGhost } from './identity.js';
import { hasWriteAccess } from './repository.js';
import { call, FULL_PAGES, inRepository } from './request.js';

export interface Issue {
  number: number;
  url: string;
  body: string;
  author: string;
  assignees: string[];
}

/** How to find an issue of ours again. The search API is not used: its index lags behind. */
export interface IssueSearch {
  label: string;
  /** What the body starts with. Further down, it could be quoted text. */
  marker: string;
  viewer: string;
  trusts(author: string): Promise<boolean>;
}

const restIssue = z.object({
  number: z.number(),
  html_url: z.string().nullish(),
  body: z.string().nullish(),
  user: accountOrGhost,
  assignees: z.array(account).nullish(),
  pull_request: z.unknown().optional(),
});

function toIssue({ number, html_url, body, user, assignees }: z.output<typeof restIssue>): Issue {
  return { number, url: html_url ?? `#${number}`, body: body ?? '', author: user, assignees: assignees ?? [] };
}

/** A bot acts only where somebody installed it, whereas any person can open an issue. */
export async function isInsider(github: GitHub, viewer: string, login: string): Promise<boolean> {
  return login === viewer || isBot(login) || hasWriteAccess(github, login);
}

/** Open and closed ones, oldest first. One that lost its label is still found among the viewer's last hundred. */
export async function findIssues(github: GitHub, search: IssueSearch): Promise<Issue[]> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...FULL_PAGES, state: 'all' as const };
  const labelled = await ownAmong(github, search, () =>
    paginate(rest.issues.listForRepo, { ...parameters, labels: search.label }),
  );
  if (labelled.length > 0) return labelled;
  return ownAmong(github, search, async () => {
    return (await rest.issues.listForRepo({ ...parameters, creator: search.viewer })).data;
  });
}

async function ownAmong(github: GitHub, search: IssueSearch, list: () => Promise<unknown>): Promise<Issue[]> {
  const operation = { action: 'list issues', permission: 'issues: read' };
  const listed = await call(github, operation, async () => z.array(restIssue).parse(await list()));
  const marked = listed.filter((issue) => !issue.pull_request && issue.body?.startsWith(search.marker)).map(toIssue);
  const trusted = await Promise.all(marked.map((issue) => search.trusts(issue.author)));
  return marked.filter((_, index) => trusted[index]).sort((a, b) => a.number - b.number);
}

/** Opens an issue. If another run opened the same one meanwhile, the older is returned and ours is closed. */
export async function openIssue(
  github: GitHub,
  search: IssueSearch,
  fields: { title: string; body: string; assignees?: string[] },
): Promise<{ issue: Issue; created: boolean }> {
  const { issues } = github.octokit.rest;
  const operation = { action: 'open an issue', permission: 'issues: write' };
  const create = async () => {
    const { data } = await issues.create({ ...inRepository(github), ...fields, labels: [search.label] });
    return toIssue(restIssue.parse(data));
  };
  const findOldest = async () => (await findIssues(github, search))[0];

  const issue = await call(github, operation, create, findOldest);
  const oldest = await findOldest().catch(ignoring());
  if (!oldest || oldest.number >= issue.number) return { issue, created: true };

  const closing = { ...inRepository(github), issue_number: issue.number };
  const close = () => issues.update({ ...closing, state: 'closed', state_reason: 'not_planned' });
  await call(github, operation, close).catch(ignoring());
  return { issue: oldest, created: false };
}

/** Returns everyone who is now assigned. GitHub silently leaves out a login that cannot be. */
export async function assignIssue(github: GitHub, number: number, login: string): Promise<string[]> {
  const parameters = { ...inRepository(github), issue_number: number, assignees: [login] };
  return call(github, { action: `assign issue #${number}`, permission: 'issues: write' }, async () => {
    return toIssue(restIssue.parse((await github.octokit.rest.issues.addAssignees(parameters)).data)).assignees;
  });
}
