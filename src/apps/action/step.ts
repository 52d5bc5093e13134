import * as core from '@actions/core';
import { messageOf, UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import { terminalSafe } from '../../core/plain-text.js';
import type { CodeHost } from '../../hosts/host.js';
import { connectHost } from '../../hosts/registry.js';
import { reviewPullRequest } from '../../index.js';
import { describeFailure } from '../../render/failure.js';
import { unreviewedReport } from '../../review/report.js';
import { cacheDirFor, loadSettings } from '../../review/setup.js';
import { type EventTask, taskFor } from './event.js';
import { type Inputs, readSarifInput } from './inputs.js';

interface ActionStep {
  env: Environment;
  inputs: Inputs;
  knownSecrets: string[];
  host: CodeHost;
}

/** It brings the Markdown parser, which should not load before the first request is on its way. */
const outputs = () => import('./outputs.js');
const warn = (line: string) => core.warning(terminalSafe(line));

export async function runAction(env: Environment, inputs: Inputs, knownSecrets: string[]): Promise<void> {
  const { eventName, payload, repository } = await readContext();
  const host = await connectHost(inputs.host ?? runnersHost(env), { env, token: inputs.token, repository });
  const step = { env, inputs, knownSecrets, host };
  const task = taskFor(eventName, payload, repository, inputs.number);
  if (task.kind === 'review') return review(task, step);
  const why = task.kind === 'pass' ? task.why : await index(task.revision, step);
  await (await outputs()).writeOutputs({ report: unreviewedReport(why), files: [] }, env, knownSecrets);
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

async function review(task: Extract<EventTask, { kind: 'review' }>, { env, inputs, knownSecrets, host }: ActionStep) {
  const { token, apiKey, baseUrl, instance, config } = inputs;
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
    readImports: async () => ({ logs: await readSarifInput(inputs.sarif, root), root }),
    check: task.isRequiredCheck ? { workflow: env.GITHUB_WORKFLOW ?? '', name: env.GITHUB_JOB ?? '' } : undefined,
  });
  const { report, unpublished, passedOver } = result;
  const { logOnly } = result.config;
  const isReadOnly = unpublished?.kind === 'forbidden';
  const failure = logOnly || passedOver ? undefined : describeFailure(report, result.config);
  const errors = Number(failure !== undefined || (unpublished !== undefined && !isReadOnly));
  await (await outputs()).writeOutputs(result, env, knownSecrets, { errors, warnings: warnings + Number(isReadOnly) });

  if (logOnly) return core.info('Log-only mode: nothing was posted, and nothing fails this step.');
  if (!token) core.info('There is no token, so nothing was posted.');
  if (unpublished && !isReadOnly) throw unpublished;
  if (unpublished) warn(`The token is read-only, as a fork's always is, so nothing was posted. ${unpublished.message}`);
  if (failure) core.setFailed(failure);
}

async function index(name: string, { env, inputs, host }: ActionStep): Promise<string> {
  const [{ openRevision }, { indexRevision }] = await Promise.all([
    import('../../change/revision.js'),
    import('../../review/refresh-index.js'),
  ]);
  const { token, apiKey, baseUrl } = inputs;
  const remoteUrl = host.cloneUrl;
  const revision = await openRevision({ cwd: env.GITHUB_WORKSPACE, env, revision: name, remoteUrl, token });
  try {
    const { config } = await loadSettings({ ...inputs.config, trusted: revision.tree });
    const cacheDir = cacheDirFor(env, host.repository);
    const { summary, warnings } = await indexRevision(revision, config, { env, apiKey, baseUrl }, cacheDir);
    for (const warning of warnings) warn(warning);
    return `A push is not reviewed. ${summary}`;
  } finally {
    await revision.close();
  }
}
