import type { Config } from '../../config/schema.js';
import type { Tree } from '../../core/change.js';
import type { CodeHost } from '../../hosts/host.js';
import { type Checkup, checkup } from './check.js';
import { checkWorkflows } from './workflow.js';

/** It only reads. */
export async function checkPermissions(host: CodeHost, config: Config): Promise<Checkup> {
  const { login, canWrite, hasIssues } = await host.readAccess();
  const say = (status: Checkup['status'], text: string) => checkup('permissions', status, text);
  if (canWrite === false) {
    return say(
      'fail',
      `${login} can only read ${host.repository}. To post reviews, use the token of an account with write access.`,
    );
  }
  if (config.memory.enabled && !hasIssues) {
    return say(
      'fail',
      `Team memory is kept in an issue, and ${host.repository} has none. Turn issues on, or \`memory.enabled\` off.`,
    );
  }
  if (canWrite) return say('ok', `${login} has write access to ${host.repository}.`);
  return say('ok', `${login} can read ${host.repository}. What such a token may write shows only when it posts.`);
}

export async function findWorkflow(host: CodeHost, config: Config, workingTree: Tree): Promise<Checkup[]> {
  const published = checkWorkflows(await host.readWorkflows(), config);
  if (published.length > 0) return published;
  const paths = (await workingTree.list())
    .map(({ path }) => path)
    .filter((path) => /^\.\w+\/workflows\/[^/]+\.ya?ml$/.test(path));
  const local = checkWorkflows(
    [...(await workingTree.read(paths))].map(([path, text]) => ({ path, text })),
    config,
  );
  return local.length > 0
    ? [
        ...local,
        checkup('workflow', 'warn', `It is not on the default branch of ${host.repository} yet. Commit and merge it.`),
      ]
    : [
        checkup(
          'workflow',
          'fail',
          `No workflow of ${host.repository} runs ai-review on pull requests. Run \`ai-review init\`, and commit what it writes.`,
        ),
      ];
}
