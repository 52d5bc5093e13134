import { MAX_BODY_LENGTH } from '../core/conversation.js';
import { digest, truncate } from '../core/text.js';
import { ignoring } from './errors.js';
import type { CodeHost } from './host.js';
import { ensureIssue, type IssueSearch, isInsider } from './issues.js';

interface FixTask {
  /** Names the finding, and its pull request, for good. */
  key: string;
  title: string;
  body: string;
  assignee?: string;
  viewer: string;
}

export interface FixTaskIssue {
  number: number;
  url: string;
  created: boolean;
  /** Why the assignee was left out. Plain text. */
  warning?: string;
}

const MAX_TITLE = 256;

/** Asking twice gives the same issue, whoever asked first and even if it was closed. */
export async function ensureFixTask(host: CodeHost, task: FixTask): Promise<FixTaskIssue> {
  const assignee = task.assignee?.replace(/^@/, '');
  const search: IssueSearch = {
    label: 'ai-review-fix',
    marker: `<!-- ai-review:fix-task ${digest(task.key, 20)} -->`,
    viewer: task.viewer,
    trusts: (author) => isInsider(host, task.viewer, author),
  };
  const { issue, created } = await ensureIssue(host.issues, search, {
    title: truncate(task.title, MAX_TITLE),
    body: truncate(`${search.marker}\n\n${task.body}`, MAX_BODY_LENGTH),
    assignee,
  });
  const result = { number: issue.number, url: issue.url, created };
  const isAssignee = (login: string) => login.toLowerCase() === assignee?.toLowerCase();
  if (!assignee || issue.assignees.some(isAssignee)) return result;
  if ((await host.issues.assign(issue, assignee).catch(ignoring()))?.some(isAssignee)) return result;
  const warning = `${assignee} could not be assigned: that takes their access to the repository, and \`issues: write\`.`;
  return { ...result, warning };
}
