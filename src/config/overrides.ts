import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { describeIssue } from './messages.js';
import { modelsIn, namesResource, RESOURCE_REFUSAL } from './model-names.js';
import { Normaliser } from './normalise.js';
import { type Config, configSchema } from './schema.js';

/** Action inputs or flags, as typed. An unset or empty one leaves the file's setting alone. */
export interface Overrides {
  provider?: string;
  model?: string;
  mode?: string;
  effort?: string;
  logOnly?: string | boolean;
  failOnCoverage?: string;
}

export const chosenProvider = ({ provider }: Overrides) => read('provider', configSchema.shape.provider, provider);

export function applyOverrides(config: Config, overrides: Overrides): Config {
  const { shape } = configSchema;
  const provider = chosenProvider(overrides) ?? config.provider;
  const base = config.provider === 'none' || config.provider === provider ? config : withoutModelNames(config);
  // `eval` chooses providers after the config was checked.
  if (config.provider === 'none' && provider !== 'none' && modelsIn({ ...config, provider }).some(namesResource)) {
    throw new UserError(`A model in the config ${RESOURCE_REFUSAL}.`);
  }
  return {
    ...base,
    provider,
    // Unlike the file, an input may name an ARN or a resource path.
    model: read('model', z.string(), overrides.model) ?? base.model,
    logOnly: read('log-only', shape.logOnly, overrides.logOnly) ?? base.logOnly,
    failOnCoverage: read('fail-on-coverage', shape.failOnCoverage, overrides.failOnCoverage) ?? base.failOnCoverage,
    review: {
      ...base.review,
      mode: read('mode', shape.review.unwrap().shape.mode, overrides.mode) ?? base.review.mode,
      effort: read('effort', shape.review.unwrap().shape.effort, overrides.effort) ?? base.review.effort,
    },
  };
}

/** One provider's model names mean nothing to another. */
function withoutModelNames(config: Config): Config {
  return {
    ...config,
    model: undefined,
    fallbackModels: config.fallbackModels.filter((fallback) => typeof fallback !== 'string'),
    index: { ...config.index, embeddingModel: undefined },
  };
}

function read<Value>(name: string, schema: z.ZodType<Value>, typed?: string | boolean): Value | undefined {
  if (typed === undefined || String(typed).trim() === '') return undefined;
  const parsed = schema.safeParse(new Normaliser(schema).normalise(typed), { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new UserError(parsed.error.issues.map((issue) => describeIssue(issue, name)).join('; '));
}
