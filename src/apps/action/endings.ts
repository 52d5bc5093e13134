// How a step ends. This loads late, since nothing in it is needed to get the first requests on their way.
import * as core from '@actions/core';
import type { PullRequestResult } from '../../pull-request/conclude.js';
import { describeError, describeFailure } from '../../render/failure.js';
import { unreviewedReport } from '../../review/report.js';
import { secretsOf } from '../../review/setup.js';
import { writeOutputs } from './outputs.js';
import { type ActionSetting, warn } from './setting.js';

export async function endWithReview(result: PullRequestResult, warnings: number, setting: ActionSetting) {
  const { report, unpublished, passedOver } = result;
  const { logOnly } = result.config;
  const isReadOnly = unpublished?.kind === 'forbidden';
  const failure = logOnly || passedOver ? undefined : describeFailure(report, result.config);
  const errors = Number(failure !== undefined || (unpublished !== undefined && !isReadOnly));
  await writeOutputs(result, setting.env, knownSecrets(setting), { errors, warnings: warnings + Number(isReadOnly) });

  if (logOnly) return core.info('Log-only mode: nothing was posted, and nothing fails this step.');
  if (!setting.inputs.token) core.info('There is no token, so nothing was posted.');
  if (unpublished && !isReadOnly) throw unpublished;
  if (unpublished) warn(`The token is read-only, as a fork's always is, so nothing was posted. ${unpublished.message}`);
  if (failure) core.setFailed(failure);
}

export function endWithoutReview(why: string, setting: ActionSetting): Promise<void> {
  return writeOutputs({ report: unreviewedReport(why), files: [] }, setting.env, knownSecrets(setting));
}

export async function endWithError(error: unknown, setting: ActionSetting): Promise<void> {
  core.setFailed(await describeError(error, knownSecrets(setting)));
}

function knownSecrets({ env, inputs }: ActionSetting): string[] {
  return [inputs.token, inputs.configToken].flatMap((token) => secretsOf({ env, apiKey: inputs.apiKey }, token));
}
