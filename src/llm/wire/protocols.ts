import { chat } from './chat.js';
import { messages } from './messages.js';
import type { Protocol, Provider } from './protocol.js';
import { responses } from './responses.js';

export const PROTOCOLS: Record<Provider, { protocol: Protocol; path: string }> = {
  openai: { protocol: responses, path: '/responses' },
  'openai-compatible': { protocol: chat, path: '/chat/completions' },
  anthropic: { protocol: messages, path: '/v1/messages' },
};
