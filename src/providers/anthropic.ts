import { apiRoot, clientOptions, firstSet, type ModelApi, type Provider } from './provider.js';
import { type MessagesBody, messages } from './wire/messages.js';

const loadSdk = () => import('@anthropic-ai/sdk');

const messagesApi: ModelApi<MessagesBody> = {
  protocol: messages,
  async send(delivery) {
    const { Anthropic } = await loadSdk();
    const client = new Anthropic({
      ...clientOptions(delivery),
      baseURL: apiRoot(delivery.baseUrl).replace(/\/v1$/, ''),
      apiKey: delivery.apiKey,
      openTelemetry: false,
    });
    const workspace = firstSet(delivery.env, ['ANTHROPIC_WORKSPACE_ID']);
    await client.messages.create({ ...delivery.body, workspace_id: workspace || undefined }).asResponse();
  },
};

export const anthropic: Provider = {
  keyVariables: ['ANTHROPIC_API_KEY'],
  urlVariables: ['ANTHROPIC_BASE_URL'],
  defaultUrl: 'https://api.anthropic.com',
  defaultModel: 'claude-sonnet-5-5',
  needsKey: true,
  loadSdk,
  apiFor: () => messagesApi,
};
