import * as z from 'zod';
import { linkedIssue, markSeen } from '../api/posts.js';
import { call, inRepository } from '../api/request.js';
import { isHostError } from '../errors.js';
import type { Issue, IssueTracker } from '../host.js';
import type { GitHub } from './client.js';
import { queryIssueComments } from './graphql-conversation.js';
import { account, accountOrGhost, preferGraphql } from './identity.js';
import { listComments, readingIssue } from './rest-conversation.js';
import { createComment, deleteComment } from './writes.js';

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

const writing = (action: string) => ({ action, permission: 'issues: write' });

export function issueTracker(github: GitHub): IssueTracker {
  const { paginate, rest } = github.octokit;
  const repository = inRepository(github);
  return {
    list: (filter) =>
      call(github, { action: 'list issues', permission: 'issues: read' }, async () => {
        const parameters = { ...repository, ...github.fullPage, state: 'all' as const };
        const listed =
          'label' in filter
            ? await paginate(rest.issues.listForRepo, { ...parameters, labels: filter.label })
            : (await rest.issues.listForRepo({ ...parameters, creator: filter.author })).data;
        return z
          .array(restIssue)
          .parse(listed)
          .filter((issue) => !issue.pull_request)
          .map(toIssue);
      }),

    async create({ title, body, label, assignee }, findEarlier) {
      const create = (assignees?: string[]) => {
        const parameters = { ...repository, title, body, labels: [label], ...(assignees && { assignees }) };
        const send = async () => toIssue(restIssue.parse((await rest.issues.create(parameters)).data));
        return call(github, writing('open an issue'), send, findEarlier);
      };
      if (!assignee) return create();
      // An assignee without access refuses the whole issue.
      return create([assignee]).catch((error) => (isHostError(error, 'invalid') ? create() : Promise.reject(error)));
    },

    read: (number) =>
      call(github, { action: `read issue #${number}`, permission: 'issues: read' }, async () =>
        linkedIssue.parse((await rest.issues.get({ ...repository, issue_number: number })).data),
      ),

    close: (number) =>
      call(github, writing(`close issue #${number}`), () =>
        rest.issues.update({ ...repository, issue_number: number, state: 'closed', state_reason: 'not_planned' }),
      ),

    assign: ({ number }, login) =>
      call(github, writing(`assign issue #${number}`), async () => {
        const { data } = await rest.issues.addAssignees({ ...repository, issue_number: number, assignees: [login] });
        return toIssue(restIssue.parse(data)).assignees;
      }),

    async readComments(number) {
      const comments = await preferGraphql(
        github,
        () => queryIssueComments(github, number),
        () => listComments(github, number, readingIssue(number)),
      );
      markSeen(github, { comments });
      return comments;
    },
    createComment: (number, body) => createComment(github, number, body, 'issues'),
    deleteComment: (id) => deleteComment(github, id, 'issues'),
  };
}
