import { isBot } from '../../core/conversation.js';
import { readFile, readRepository, readWorkflows } from '../api/files.js';
import type { CodeHost, HostOptions } from '../host.js';
import { publishCheckRun } from './check-run.js';
import { openGitHub } from './client.js';
import { readConversation } from './conversation.js';
import { readViewer } from './identity.js';
import { issueTracker } from './issues.js';
import { mergeBase, writersAmong } from './repository.js';
import { alignRequiredCheck } from './rerun.js';
import * as writes from './writes.js';

export async function connect(options: HostOptions): Promise<CodeHost> {
  const github = await openGitHub(options);
  const { env, repository } = options;
  const url = `${(env.GITHUB_SERVER_URL || 'https://github.com').replace(/\/+$/, '')}/${repository}`;
  return {
    name: github.name,
    repository,
    token: github.token,
    warnings: github.warnings,
    cloneUrl: `${url}.git`,
    headRef: (number) => `refs/pull/${number}/head`,
    blobUrl: (commit) => `${url}/blob/${commit}`,
    hasSuggestions: true,

    readViewer: () => readViewer(github),
    readConversation: (number) => readConversation(github, number),
    writersAmong: (logins, number) => writersAmong(github, logins, number),
    mergeBase: (base, head) => mergeBase(github, base, head),
    readFile: (other, path, ref) => readFile(github, other, path, ref),
    readWorkflows: () => readWorkflows(github, ['.github/workflows']),
    async readAccess() {
      const [{ permissions, has_issues }, login] = await Promise.all([readRepository(github), readViewer(github)]);
      const canWrite = github.token && isBot(login) ? undefined : (permissions?.push ?? false);
      return { login, canWrite, hasIssues: has_issues ?? true };
    },

    createReview: (number, review) => writes.createReview(github, number, review),
    dismissReview: (number, id, message) => writes.dismissReview(github, number, id, message),
    createComment: (number, body) => writes.createComment(github, number, body),
    updateComment: (id, body) => writes.updateComment(github, id, body),
    deleteComment: (id) => writes.deleteComment(github, id),
    replyInThread: (number, thread, body) => writes.replyInThread(github, number, thread.comments[0]?.id ?? 0, body),
    updateInlineComment: (id, body) => writes.updateReviewComment(github, id, body),
    deleteInlineComment: (id) => writes.deleteReviewComment(github, id),
    setResolved: (thread, resolved) => writes.setResolved(github, thread.nodeId ?? '', resolved),
    thumbsUp: (comment) => writes.thumbsUp(github, comment),

    publishCheckRun: (check) => publishCheckRun(github, check),
    alignRequiredCheck: (check) => alignRequiredCheck(github, check),
    issues: issueTracker(github),
  };
}
