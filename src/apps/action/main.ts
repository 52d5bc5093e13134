import { setFailed } from '@actions/core';
import { describeError } from '../../render/failure.js';
import { secretsOf } from '../../review/setup.js';
import { readInputs } from './inputs.js';
import { runAction } from './step.js';

const { env } = process;
const inputs = readInputs(env);
const knownSecrets = [inputs.token, inputs.configToken].flatMap((token) =>
  secretsOf({ env, apiKey: inputs.apiKey }, token),
);
try {
  await runAction(env, inputs, knownSecrets);
} catch (error) {
  setFailed(await describeError(error, knownSecrets));
}
