import { messageOf, UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import type { CodeHost } from '../../hosts/host.js';
import { connectHost } from '../../hosts/registry.js';
import { reviewPullRequest } from '../../pull-request/review-pull-request.js';
import { type EventTask, taskFor } from './event.js';
import { readSarifInput } from './inputs.js';
import { type ActionSetting, warn } from './setting.js';

export async function runAction(setting: ActionSetting): Promise<void> {
  const { env, inputs } = setting;
  const { eventName, payload, repository } = await readContext();
  const host = await connectHost(inputs.host ?? runnersHost(env), { env, token: inputs.token, repository });
  const task = taskFor(eventName, payload, repository, inputs.number);
  if (task.kind === 'review') return review(task, host, setting);
  const why =
    task.kind === 'pass' ? task.why : await (await import('./push.js')).indexPush(task.revision, host, setting);
  await (await import('./endings.js')).endWithoutReview(why, setting);
}

/** Gitea's and Forgejo's runners imitate GitHub's, and add a variable of their own. */
function runnersHost(env: Environment): string {
  return env.GITEA_ACTIONS === 'true' || env.FORGEJO_ACTIONS === 'true' ? 'gitea' : 'github';
}

async function readContext() {
  try {
    const { context } = await import('./context.js');
    return {
      eventName: context.eventName,
      payload: context.payload,
      repository: `${context.repo.owner}/${context.repo.repo}`,
    };
  } catch (error) {
    throw new UserError(`Cannot read the event (${messageOf(error)}). Check GITHUB_EVENT_PATH and GITHUB_REPOSITORY.`);
  }
}

async function review(task: Extract<EventTask, { kind: 'review' }>, host: CodeHost, { env, inputs }: ActionSetting) {
  const { apiKey, baseUrl, instance, config } = inputs;
  const workspace = env.GITHUB_WORKSPACE;
  const root = workspace ?? '.';
  let warnings = 0;
  const result = await reviewPullRequest({
    instance,
    config,
    workspace,
    warn(line) {
      warnings += 1;
      warn(line);
    },
    number: task.number,
    announced: task.announced,
    trigger: task.trigger,
    host,
    access: { env, apiKey, baseUrl },
    loadOutput: () => import('./endings.js'),
    readImports: async () => ({ logs: await readSarifInput(inputs.sarif, root), root }),
    check: task.isRequiredCheck ? { workflow: env.GITHUB_WORKFLOW ?? '', name: env.GITHUB_JOB ?? '' } : undefined,
  });
  await (await import('./endings.js')).endWithReview(result, warnings, { env, inputs });
}
