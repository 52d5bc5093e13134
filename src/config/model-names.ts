// A name such as an ARN picks an account, a project or a region, and a cloned repository must not choose where code goes.
import type { SettingPath } from './error.js';
import type { Config } from './schema.js';

const RESOURCE = /^\s*arn(:|%3a)|(^|\/|%2f)\s*(projects|locations|publishers|endpoints|tunedModels)(\/|%2f)|\/\.\.\//i;

/** These put the name only into the body of a request to the user's own endpoint. Any other may make a URL of it. */
const TAKE_ANY_NAME = ['none', 'openai', 'anthropic', 'openai-compatible'];

export const RESOURCE_REFUSAL =
  'is an ARN or a resource path, which does not belong in this file: give it through the model input or --model';

interface NamedModel {
  path: SettingPath;
  provider: string;
  model?: string;
}

export function modelsIn({ provider, model, fallbackModels, index }: Config): NamedModel[] {
  return [
    { path: ['model'], provider, model },
    ...fallbackModels.map((entry, at) =>
      typeof entry === 'string'
        ? { path: ['fallbackModels', at], provider, model: entry }
        : { path: ['fallbackModels', at, 'model'], ...entry },
    ),
    { path: ['index', 'embeddingModel'], provider, model: index.embeddingModel },
  ];
}

export function namesResource({ provider, model = '' }: Omit<NamedModel, 'path'>): boolean {
  return !TAKE_ANY_NAME.includes(provider) && RESOURCE.test(model);
}
