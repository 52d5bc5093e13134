import * as z from 'zod';
import type { Embedder } from '../core/context.js';
import { firstBytes } from '../core/text.js';
import { ifValid, tokenCount } from '../providers/wire/parts.js';
import { likelyTokens, mostTokens, sizeOf } from './budget.js';
import { exchange } from './exchange.js';
import { asFailure } from './failure.js';
import { type Model, newModel } from './models.js';
import { withRetries } from './retry.js';
import type { ModelSession } from './session.js';

// OpenAI takes 8,192 tokens an input and 300,000 a request. A token is at least a byte.
const INPUT_BYTES = 8000;
const INPUTS_PER_REQUEST = 64;

const replySchema = z.object({
  data: z.array(z.object({ index: ifValid(z.number()), embedding: z.array(z.number()).min(1) })),
  usage: ifValid(z.object({ prompt_tokens: tokenCount })),
});

export function createEmbedder(session: ModelSession): Embedder {
  const name = session.config.index.embeddingModel;
  // Code goes to no provider that the config does not name.
  const host = session.models.find(({ provider, dead }) => provider.embed && !dead);
  const model = name && host && newModel(name, host.provider, host.endpoint);
  return async (texts) => {
    if (!model) throw new Error('Embeddings need `index.embeddingModel` and an openai or openai-compatible provider.');
    try {
      return await embedAll(session, model, texts);
    } catch (error) {
      throw new Error(asFailure(error).advice);
    }
  };
}

async function embedAll(session: ModelSession, model: Model, texts: readonly string[]): Promise<number[][]> {
  // Half of an index is no use, so the whole must be affordable before any of it is paid for.
  const cost = { input: mostTokens(sizeOf(texts.map((text) => text.slice(0, INPUT_BYTES)))), output: 0 };
  if (!session.budget.canSpare(cost)) throw session.budget.capFailure(cost);
  const vectors: number[][] = [];
  for (let start = 0; start < texts.length; start += INPUTS_PER_REQUEST) {
    const redacted = await Promise.all(
      texts.slice(start, start + INPUTS_PER_REQUEST).map((text) => session.clip(text, INPUT_BYTES)),
    );
    // An empty input is refused.
    const input = redacted.map((text) => firstBytes(text, INPUT_BYTES) || ' ');
    vectors.push(...(await withRetries(session, model, { used: 0 }, () => embedOnce(session, model, input))));
  }
  return vectors;
}

async function embedOnce(session: ModelSession, model: Model, input: string[]): Promise<number[][]> {
  const { result } = await exchange(session, model, {
    maxTokens: 0,
    streams: false,
    write: () => ({ input }),
    send: async (delivery) => model.provider.embed?.(delivery),
    read(body) {
      const reply = replySchema.safeParse(body).data;
      if (reply?.data.length !== input.length) return undefined;
      const inOrder = reply.data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
      const used = { input: reply.usage?.prompt_tokens ?? likelyTokens(sizeOf(input)), output: 0, cacheWrites: 0 };
      return { result: inOrder.map((item) => item.embedding), used };
    },
  });
  return result;
}
