import { applyOverrides } from '../../config/overrides.js';
import { type Config, PROVIDER_CHOICES } from '../../config/schema.js';
import { unique } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';

/** One model in one mode: a column of the results. */
export interface Contender {
  /** `PROVIDER:MODEL`, a provider alone for its default model, or `none`. */
  model: string;
  config: Config;
}

export interface Choices {
  /** `NAME` at the config's provider, `PROVIDER:NAME`, or `PROVIDER`. */
  models: string[];
  modes: string[];
  /** `NAME=IN/OUT`, in dollars per million tokens. */
  prices: string[];
}

/** Every model in every mode. `configured` is the team's config, whose prices are those of its own model. */
export function contendersFor(configured: Config, provider: string | undefined, choices: Choices): Contender[] {
  const base = applyOverrides(configured, { provider });
  const models = choices.models.length > 0 ? unique(choices.models).map((typed) => withModel(base, typed)) : [base];
  const prices = choices.prices.map((typed) => readPrice(typed, models));
  const modes = choices.modes.length > 0 ? choices.modes : [undefined];

  const contenders = models.flatMap((config) => {
    const model = labelOf(config);
    const given = prices.findLast(({ name }) => isCalled(config, name));
    const { priceIn, priceOut } = given ?? (model === labelOf(configured) ? configured.budget : {});
    const budget = { maxTokensPerPr: config.budget.maxTokensPerPr, priceIn, priceOut };
    // A fallback's answers would be counted as the model's own.
    return modes.map((mode) => ({
      model,
      config: applyOverrides({ ...config, budget, fallbackModels: [] }, { mode }),
    }));
  });
  return [...new Map(contenders.map((contender) => [nameOf(contender), contender])).values()];
}

export function nameOf({ model, config }: Contender): string {
  return `${model} (${config.review.mode})`;
}

export function hasPrice(contender: Contender): boolean {
  return dollarsFor(contender, { inputTokens: 0, outputTokens: 0 }) !== null;
}

/** Null without prices. */
export function dollarsFor({ config }: Contender, usage: { inputTokens: number; outputTokens: number }): number | null {
  const { priceIn, priceOut } = config.budget;
  if (config.provider === 'none') return 0;
  if (priceIn === undefined || priceOut === undefined) return null;
  return (usage.inputTokens * priceIn + usage.outputTokens * priceOut) / 1_000_000;
}

function withModel(base: Config, typed: string): Config {
  // Other colons are part of the name, as in Ollama's qwen3:8b.
  const provider = PROVIDER_CHOICES.find((name) => `${typed.toLowerCase()}:`.startsWith(`${name}:`));
  if (!provider && base.provider === 'none') {
    throw new UserError(`No provider is named for the model "${typed}". Write it as PROVIDER:NAME, or add --provider.`);
  }
  return applyOverrides(base, { provider, model: provider ? typed.slice(provider.length + 1) : typed });
}

function labelOf({ provider, model }: Config): string {
  return model && provider !== 'none' ? `${provider}:${model}` : provider;
}

function isCalled(config: Config, name: string): boolean {
  return name === config.model || name === labelOf(config);
}

function readPrice(typed: string, models: Config[]) {
  const [, name, priceIn, priceOut] = /^(.+)=\$?(\d*\.?\d+)\/\$?(\d*\.?\d+)$/.exec(typed) ?? [];
  if (!name) throw new UserError(`--price must be MODEL=IN/OUT in dollars per million tokens, not "${typed}".`);
  if (!models.some((config) => isCalled(config, name))) {
    throw new UserError(
      `--price names "${name}", which is not being evaluated. Use ${models.map(labelOf).join(' or ')}.`,
    );
  }
  return { name, priceIn: Number(priceIn), priceOut: Number(priceOut) };
}
