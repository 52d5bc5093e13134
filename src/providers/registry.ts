import type { Provider } from './provider.js';

/** Each is loaded only when it is named, and loads its SDK only when it is called. */
const PROVIDERS = {
  openai: async () => (await import('./openai.js')).openai,
  anthropic: async () => (await import('./anthropic.js')).anthropic,
  'openai-compatible': async () => (await import('./openai.js')).openaiCompatible,
  gemini: async () => (await import('./gemini.js')).gemini,
  bedrock: async () => (await import('./bedrock.js')).bedrock,
  vertex: async () => (await import('./vertex.js')).vertex,
} satisfies Record<string, () => Promise<Provider>>;

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];

export async function loadProviders<Name extends ProviderName>(names: readonly Name[]) {
  const loaded = {} as Record<Name, Provider>;
  for (const name of names) loaded[name] = await PROVIDERS[name]();
  return loaded;
}
