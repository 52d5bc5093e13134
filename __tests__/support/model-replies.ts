import { createHash, randomUUID } from 'node:crypto';
import type { Json, ModelRequest, Scripted } from './model-server.js';

/** What a thinking block is bound to: everything that came before it. */
export function conversationSignature(body: Json, turn: number): string {
  // Cache points move from round to round, and are no part of the conversation.
  const history = body.messages
    .slice(0, turn)
    .map(({ content }: Json) => [content].flat().filter((block) => !block.cachePoint));
  const before = JSON.stringify([body.system, body.tools ?? body.toolConfig, history]);
  return createHash('sha256').update(before).digest('base64');
}

export function replyBody(request: ModelRequest, step: Scripted): object {
  const text = step.text ?? (step.answer ? JSON.stringify(step.answer) : '');
  const measured = {
    input: Math.ceil(request.bytes / 4),
    output: Math.min(Math.ceil(text.length / 4), request.maxTokens ?? 0),
  };
  const calls = (step.toolCalls ?? []).map(({ name, input }) => ({
    id: `call_${randomUUID().slice(0, 8)}`,
    name,
    input,
    arguments: typeof input === 'string' ? input : JSON.stringify(input),
  }));
  const usage = step.usage === undefined ? measured : step.usage;
  return BODIES[request.protocol]({ ...step, body: request.body, text, calls, usage });
}

const letterCounts = (text: string) => [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => text.split(letter).length - 1);

const BODIES: Record<string, (reply: Json) => object> = {
  responses: ({ body, text, calls, stop, usage }) => {
    const part = stop === 'refusal' ? { type: 'refusal', refusal: 'I cannot help.' } : { type: 'output_text', text };
    const message = { type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content: [part] };
    return {
      object: 'response',
      model: body.model,
      status: stop === 'cut-off' ? 'incomplete' : 'completed',
      error: null,
      incomplete_details: stop === 'cut-off' ? { reason: 'max_output_tokens' } : null,
      output: [
        // As on Azure, which gives the content only when asked.
        {
          type: 'reasoning',
          id: `rs_${randomUUID()}`,
          summary: [],
          encrypted_content: body.include ? 'opaque' : undefined,
        },
        ...calls.map(({ id, input: _, ...call }: Json) => ({ type: 'function_call', call_id: id, ...call })),
        ...(calls.length > 0 ? [] : [message]),
      ],
      usage: usage
        ? {
            input_tokens: usage.input,
            output_tokens: usage.output,
            input_tokens_details: { cache_write_tokens: usage.cacheWrites ?? 0 },
          }
        : undefined,
    };
  },
  chat: ({ body, text, calls, stop, usage }) => {
    const toolCalls = calls.map(({ id, input: _, ...call }: Json) => ({ id, type: 'function', function: call }));
    const message = {
      role: 'assistant',
      content: text || null,
      refusal: stop === 'refusal' ? 'I cannot help.' : null,
      tool_calls: calls.length > 0 ? toolCalls : undefined,
    };
    return {
      object: 'chat.completion',
      model: body.model,
      // Many compatible servers say "stop" even after tool calls.
      choices: [{ index: 0, message, finish_reason: stop === 'cut-off' ? 'length' : 'stop' }],
      usage: usage
        ? {
            prompt_tokens: usage.input,
            completion_tokens: usage.output,
            prompt_tokens_details: { cache_write_tokens: usage.cacheWrites },
          }
        : undefined,
    };
  },
  messages: ({ body, text, calls, stop, usage }) => {
    const cached = Math.floor((usage?.input ?? 0) / 2);
    const finished = calls.length > 0 ? 'tool_use' : 'end_turn';
    return {
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [
        { type: 'thinking', thinking: '', signature: conversationSignature(body, body.messages.length) },
        ...(text ? [{ type: 'text', text }] : []),
        ...calls.map(({ id, name, input }: Json) => ({ type: 'tool_use', id, name, input })),
      ],
      stop_reason: stop === 'cut-off' ? 'max_tokens' : (stop ?? finished),
      usage: usage
        ? {
            input_tokens: usage.input - cached - (usage.cacheWrites ?? 0),
            cache_read_input_tokens: cached,
            cache_creation_input_tokens: usage.cacheWrites ?? null,
            output_tokens: usage.output,
          }
        : undefined,
    };
  },
  generate: ({ text, calls, stop, usage }) => {
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ name, input }: Json, index: number) => ({
        functionCall: { name, args: input },
        thoughtSignature: index === 0 ? 'opaque' : undefined,
      })),
    ];
    const finishReason = { 'cut-off': 'MAX_TOKENS', refusal: 'SAFETY' }[stop as string] ?? 'STOP';
    const thoughtsTokenCount = Math.floor((usage?.output ?? 0) / 2);
    return {
      candidates: [{ content: { role: 'model', parts }, finishReason }],
      usageMetadata: usage
        ? { promptTokenCount: usage.input, thoughtsTokenCount, candidatesTokenCount: usage.output - thoughtsTokenCount }
        : undefined,
    };
  },
  converse: ({ body, text, calls, stop, usage }) => {
    const content = [
      {
        reasoningContent: {
          reasoningText: { text: 'Hm.', signature: conversationSignature(body, body.messages.length) },
        },
      },
      ...(text ? [{ text }] : []),
      ...calls.map(({ id, name, input }: Json) => ({ toolUse: { toolUseId: id, name, input } })),
    ];
    const finished = calls.length > 0 ? 'tool_use' : 'end_turn';
    const { input, output: outputTokens, cacheWrites: cacheWriteInputTokens = 0 } = usage ?? {};
    return {
      output: { message: { role: 'assistant', content } },
      stopReason: { 'cut-off': 'max_tokens', refusal: 'content_filtered' }[stop as string] ?? finished,
      usage: usage ? { inputTokens: input - cacheWriteInputTokens, cacheWriteInputTokens, outputTokens } : undefined,
    };
  },
  embeddings: ({ body, vectors, usage }) => ({
    object: 'list',
    data: (vectors ?? [body.input].flat().map(letterCounts)).map((embedding: number[], index: number) => ({
      index,
      embedding,
    })),
    usage: usage ? { prompt_tokens: usage.input, total_tokens: usage.input } : undefined,
  }),
};
