import type { ProviderName } from '../../config/schema.js';
import { anthropic } from './anthropic.js';
import { bedrock } from './bedrock.js';
import { gemini } from './gemini.js';
import { openai, openaiCompatible } from './openai.js';
import type { Provider } from './provider.js';
import { vertex } from './vertex.js';

/** Each loads its SDK only when it is called. */
export const PROVIDER_BY_NAME: Record<Exclude<ProviderName, 'none'>, Provider> = {
  openai,
  anthropic,
  'openai-compatible': openaiCompatible,
  gemini,
  bedrock,
  vertex,
};
