import * as z from 'zod';
import { isBot } from '../../core/conversation.js';
import { linkedIssue, markSeen } from '../api/posts.js';
import { call } from '../api/request.js';
import { ignoring } from '../errors.js';
import type { IssueTracker } from '../host.js';
import { account, type Gitea, listAll, request, send } from './client.js';
import { listComments } from './conversation.js';
import { createComment, deleteComment } from './writes.js';

const LIST = { action: 'list issues', permission: 'read:issue' };
const writing = (action: string) => ({ action, permission: 'write:issue' });

const issue = z
  .object({
    id: z.number(),
    number: z.number(),
    html_url: z.string(),
    body: z.string().nullish(),
    user: account,
    assignees: z.array(account).nullish(),
  })
  .transform(({ id, number, html_url, body, user, assignees }) => {
    return { id, number, url: html_url, body: body ?? '', author: user, assignees: assignees ?? [] };
  });
const label = z.object({ id: z.number(), name: z.string() });

export function issueTracker(gitea: Gitea): IssueTracker {
  const findLabel = async (name: string) =>
    (await listAll(gitea, LIST, 'labels', label)).find((one) => one.name === name);
  const createLabel = (name: string) =>
    request(gitea, writing('create a label'), 'POST labels', label, { name, color: '#ededed' }).catch(
      ignoring('forbidden'),
    );
  return {
    async list(filter) {
      const query = { state: 'all', type: 'issues' };
      // A filter by a label that does not exist lets every issue through.
      if ('label' in filter) {
        return (await findLabel(filter.label))
          ? listAll(gitea, LIST, 'issues', issue, { ...query, labels: filter.label })
          : [];
      }
      // A workflow's token has no account to filter by.
      const byAuthor = isBot(filter.author) ? {} : { created_by: filter.author };
      const latest = await request(gitea, LIST, 'GET issues', z.array(issue), {
        ...query,
        ...byAuthor,
        ...gitea.fullPage,
      });
      return latest.filter(({ author }) => author === filter.author);
    },

    async create({ title, body, label: name }, findEarlier) {
      const found = (await findLabel(name)) ?? (await createLabel(name));
      const fields = { title, body, labels: found ? [found.id] : [] };
      const create = async () => issue.parse((await send(gitea, 'POST issues', fields)).data);
      return call(gitea, writing('open an issue'), create, findEarlier);
    },

    read: (number) => request(gitea, { ...LIST, action: `read issue #${number}` }, `GET issues/${number}`, linkedIssue),

    close: (number) =>
      request(gitea, writing(`close issue #${number}`), `PATCH issues/${number}`, issue, { state: 'closed' }),

    async assign({ number, assignees }, login) {
      const fields = { assignees: [...assignees, login] };
      return (await request(gitea, writing(`assign issue #${number}`), `PATCH issues/${number}`, issue, fields))
        .assignees;
    },

    async readComments(number) {
      const comments = await listComments(gitea, number);
      markSeen(gitea, { comments });
      return comments;
    },
    createComment: (number, body) => createComment(gitea, number, body),
    deleteComment: (id) => deleteComment(gitea, id),
  };
}
