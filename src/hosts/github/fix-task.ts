import { MAX_BODY_LENGTH } from '../../core/conversation.js';
import { digest, truncate } from '../../core/text.js';
import type { GitHub } from './client.js';
import { ignoring, isGitHubError } from './errors.js';
import { assignIssue, findIssues, type Issue, type IssueSearch, isInsider, openIssue } from './issues.js';

export interface FixTask {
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
export async function ensureFixTask(github: GitHub, task: FixTask): Promise<FixTaskIssue> {
  const assignee = task.assignee?.replace(/^@/, '');
  const search: IssueSearch = {
    label: 'ai-review-fix',
    marker: `<!-- ai-review:fix-task ${digest(task.key, 20)} -->`,
    viewer: task.viewer,
    trusts: (author) => isInsider(github, task.viewer, author),
  };
  const [existing] = await findIssues(github, search);
  const { issue, created } = existing
    ? { issue: existing, created: false }
    : await open(github, search, task, assignee);
  const result = { number: issue.number, url: issue.url, created };
  if (!assignee || (await ensureAssigned(github, issue, assignee))) return result;
  const warning = `${assignee} could not be assigned: that takes their access to the repository, and \`issues: write\`.`;
  return { ...result, warning };
}

async function open(github: GitHub, search: IssueSearch, task: FixTask, assignee?: string) {
  const fields = {
    title: truncate(task.title, MAX_TITLE),
    body: truncate(`${search.marker}\n\n${task.body}`, MAX_BODY_LENGTH),
  };
  if (!assignee) return openIssue(github, search, fields);
  try {
    return await openIssue(github, search, { ...fields, assignees: [assignee] });
  } catch (error) {
    // An assignee without access refuses the whole issue.
    if (!isGitHubError(error) || error.failure.how !== 'refused' || error.failure.status !== 422) throw error;
    return openIssue(github, search, fields);
  }
}

async function ensureAssigned(github: GitHub, issue: Issue, assignee: string): Promise<boolean> {
  const isAssignee = (login: string) => login.toLowerCase() === assignee.toLowerCase();
  if (issue.assignees.some(isAssignee)) return true;
  const assignees = await assignIssue(github, issue.number, assignee).catch(ignoring());
  return assignees?.some(isAssignee) ?? false;
}
