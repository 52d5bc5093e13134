import type { Environment } from '../core/fetch.js';
import { apiRoot, clientOptions, type Delivery, type ModelApi, type Provider } from './provider.js';
import { type ChatBody, chat } from './wire/chat.js';
import { type ResponsesBody, responses } from './wire/responses.js';

const loadSdk = () => import('openai');
const VARIABLES = { keyVariables: ['OPENAI_API_KEY'], urlVariables: ['OPENAI_BASE_URL'] };

const responsesApi: ModelApi<ResponsesBody> = {
  protocol: responses,
  async send(delivery) {
    const client = await openClient(delivery, delivery.env);
    await client.responses.create(delivery.body).asResponse();
  },
};

const chatApi: ModelApi<ChatBody> = {
  protocol: chat,
  async send(delivery) {
    const client = await openClient(delivery);
    await client.chat.completions.create(delivery.body).asResponse();
  },
};

export const openai: Provider = {
  ...VARIABLES,
  defaultUrl: 'https://api.openai.com/v1',
  defaultModel: 'gpt-6.1-sol',
  needsKey: true,
  loadSdk,
  apiFor: () => responsesApi,
  embed: (delivery) => embed(delivery, delivery.env),
};

export const openaiCompatible: Provider = { ...VARIABLES, needsUrl: true, loadSdk, apiFor: () => chatApi, embed };

async function embed(delivery: Delivery<{ input: string[] }>, account?: Environment): Promise<undefined> {
  const client = await openClient(delivery, account);
  // Not every compatible server can give base64.
  await client.embeddings.create({ ...delivery.body, model: delivery.model, encoding_format: 'float' }).asResponse();
}

/** Every option that the SDK would take from the process's environment is given, so that no stray key or URL is used. */
async function openClient(delivery: Delivery<unknown>, account: Environment = {}) {
  const { OpenAI } = await loadSdk();
  return new OpenAI({
    ...clientOptions(delivery),
    baseURL: apiRoot(delivery.baseUrl),
    // The SDK insists on a key, so a keyless server gets a placeholder that is never sent.
    apiKey: delivery.apiKey || 'none',
    defaultHeaders: delivery.apiKey ? {} : { Authorization: null },
    adminAPIKey: null,
    organization: account.OPENAI_ORG_ID || null,
    project: account.OPENAI_PROJECT_ID || null,
  });
}
