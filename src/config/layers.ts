import { type Config, configSchema } from './schema.js';

type Values = Record<string, unknown>;

/** One file or input of settings: what it states, in the schema's spelling and without defaults. */
export interface Layer {
  name: string;
  values: Values;
}

/** An order of tries means nothing once it is joined to another. */
const REPLACED_LISTS = ['extends', 'fallbackModels'];

/** Later layers win. Sections are merged key by key, and lists add up. */
export function mergeLayers(layers: readonly Layer[]): Config {
  return configSchema.parse(
    layers.reduce<Values>((merged, { values }) => merge(withoutStaleModels(merged, values), values), {}),
  );
}

function merge(earlier: Values, later: Values): Values {
  const merged = Object.entries(later).map(([key, value]) => {
    const old = earlier[key];
    if (Array.isArray(old) && Array.isArray(value) && !REPLACED_LISTS.includes(key)) return [key, join(old, value)];
    return [key, isSection(old) && isSection(value) ? merge(old, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

/** A later item replaces one with the same id or the same content. */
function join(earlier: readonly unknown[], later: readonly unknown[]): unknown[] {
  const identify = (item: unknown) => JSON.stringify(isSection(item) && 'id' in item ? { id: item.id } : item);
  const replaced = new Set(later.map(identify));
  return [...earlier.filter((item) => !replaced.has(identify(item))), ...later];
}

/** One provider's model names mean nothing to another. */
function withoutStaleModels(merged: Values, { provider }: Values): Values {
  if (!provider || !merged.provider || merged.provider === 'none' || merged.provider === provider) return merged;
  const { model, fallbackModels, index, ...rest } = merged;
  const fallbacks = Array.isArray(fallbackModels) ? fallbackModels.filter(isSection) : [];
  return {
    ...rest,
    fallbackModels: fallbacks,
    index: { ...(isSection(index) ? index : {}), embeddingModel: undefined },
  };
}

/** The names of the layers that decide a setting: the last that states it, or for a list all that add to it. */
export function sourcesOf(path: readonly string[], layers: readonly Layer[]): string[] {
  const stated = layers.flatMap(({ name, values }) => {
    const value = path.reduce<unknown>((inner, key) => (isSection(inner) ? inner[key] : undefined), values);
    return value === undefined ? [] : [{ name, value }];
  });
  const addsUp = Array.isArray(stated[0]?.value) && !REPLACED_LISTS.includes(path[0] ?? '');
  return [...new Set((addsUp ? stated : stated.slice(-1)).map(({ name }) => name))];
}

export function isSection(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
