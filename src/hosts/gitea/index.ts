import { readFile, readRepository, readWorkflows } from '../api/files.js';
import type { CodeHost, HostOptions } from '../host.js';
import { readViewer, writersAmong } from './access.js';
import { openGitea } from './client.js';
import { readConversation } from './conversation.js';
import { issueTracker } from './issues.js';
import * as writes from './writes.js';

/** Gitea, and Forgejo, which began as a copy of it and keeps its API. */
export async function connect(options: HostOptions): Promise<CodeHost> {
  const gitea = await openGitea(options);
  const { repository } = options;
  const url = `${gitea.serverUrl}/${repository}`;
  return {
    name: gitea.name,
    repository,
    token: gitea.token,
    warnings: gitea.warnings,
    cloneUrl: `${url}.git`,
    headRef: (number) => `refs/pull/${number}/head`,
    blobUrl: (commit) => `${url}/src/commit/${commit}`,
    hasSuggestions: false,

    readViewer: () => readViewer(gitea),
    readConversation: (number) => readConversation(gitea, number),
    writersAmong: (logins) => writersAmong(gitea, logins),
    // The one that Gitea stores is brought up to date only some time after a push.
    mergeBase: async () => undefined,
    readFile: (other, path, ref) => readFile(gitea, other, path, ref),
    readWorkflows: () => readWorkflows(gitea, ['.forgejo/workflows', '.gitea/workflows', '.github/workflows']),
    async readAccess() {
      const [{ permissions, has_issues }, login] = await Promise.all([readRepository(gitea), readViewer(gitea)]);
      return { login, canWrite: permissions?.push ?? false, hasIssues: has_issues ?? true };
    },

    createReview: (number, review) => writes.createReview(gitea, number, review),
    dismissReview: (number, id, message) => writes.dismissReview(gitea, number, id, message),
    createComment: (number, body) => writes.createComment(gitea, number, body),
    updateComment: (id, body) => writes.updateComment(gitea, id, body),
    deleteComment: (id) => writes.deleteComment(gitea, id),
    replyInThread: (number, thread, body) => writes.replyInThread(gitea, number, thread, body),
    updateInlineComment: (id, body) => writes.updateComment(gitea, id, body),
    deleteInlineComment: (id) => writes.deleteComment(gitea, id),
    thumbsUp: ({ id }) => writes.thumbsUp(gitea, id),

    publishCheckRun: (check) => writes.publishStatus(gitea, check),
    issues: issueTracker(gitea),
  };
}
