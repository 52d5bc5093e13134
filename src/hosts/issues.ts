import { isBot } from '../core/conversation.js';
import { ignoring } from './errors.js';
import type { CodeHost, Issue, IssueTracker, NewIssue } from './host.js';

/** How to find an issue of ours again. A host's search is not used: its index lags behind. */
export interface IssueSearch {
  label: string;
  /** What the body starts with. Further down, it could be quoted text. */
  marker: string;
  viewer: string;
  trusts(author: string): Promise<boolean>;
}

export async function hasWriteAccess(host: Pick<CodeHost, 'writersAmong'>, login: string): Promise<boolean> {
  return (await host.writersAmong([login])).has(login);
}

/** A bot acts only where somebody installed it, whereas any person can open an issue. */
export async function isInsider(host: CodeHost, viewer: string, login: string): Promise<boolean> {
  return login === viewer || isBot(login) || hasWriteAccess(host, login);
}

/** Open and closed ones, oldest first. One that lost its label is still found among the viewer's latest. */
export async function findIssues(issues: IssueTracker, search: IssueSearch): Promise<Issue[]> {
  for (const filter of [{ label: search.label }, { author: search.viewer }]) {
    const marked = (await issues.list(filter)).filter(({ body }) => body.startsWith(search.marker));
    const trusted = await Promise.all(marked.map(({ author }) => search.trusts(author)));
    const own = marked.filter((_, index) => trusted[index]);
    if (own.length > 0) return own.sort((a, b) => a.number - b.number);
  }
  return [];
}

/** Finds the issue, or opens it. If another run opened the same one meanwhile, the older stays and ours is closed. */
export async function ensureIssue(
  issues: IssueTracker,
  search: IssueSearch,
  fields: Omit<NewIssue, 'label'>,
): Promise<{ issue: Issue; created: boolean }> {
  const findOldest = async () => (await findIssues(issues, search))[0];
  const existing = await findOldest();
  if (existing) return { issue: existing, created: false };

  const issue = await issues.create({ ...fields, label: search.label }, findOldest);
  const oldest = await findOldest().catch(ignoring());
  if (!oldest || oldest.number >= issue.number) return { issue, created: true };
  await issues.close(issue.number).catch(ignoring());
  return { issue: oldest, created: false };
}
