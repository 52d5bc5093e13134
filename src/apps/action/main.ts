import { readInputs } from './inputs.js';
import { runAction } from './step.js';

const setting = { env: process.env, inputs: readInputs(process.env) };
try {
  await runAction(setting);
} catch (error) {
  await (await import('./endings.js')).endWithError(error, setting);
}
