import type { ResponseCreateParams, ResponseInputItem } from 'openai/resources/responses/responses';
import * as z from 'zod';
import { parseJson } from '../../core/text.js';
import { ifValid, itemsOf, tokenCount } from './parts.js';
import type { Protocol, Turn } from './protocol.js';

export type ResponsesBody = ResponseCreateParams;

const replySchema = z.object({
  status: ifValid(z.string()),
  incomplete_details: ifValid(z.object({ reason: z.string() })),
  output: z.array(z.unknown()),
  usage: ifValid(
    z.object({
      input_tokens: tokenCount,
      output_tokens: tokenCount,
      input_tokens_details: ifValid(z.object({ cache_write_tokens: tokenCount })),
    }),
  ),
});
const messageItem = z.object({ type: z.literal('message'), content: z.array(z.unknown()) });
const callItem = z.object({
  type: z.literal('function_call'),
  call_id: z.string(),
  name: z.string(),
  arguments: z.string().catch(''),
});
const textPart = z.object({ type: z.literal('output_text'), text: z.string() });
const refusalPart = z.object({ type: z.literal('refusal') });
const itemEvent = z.object({ type: z.literal('response.output_item.done'), item: z.unknown() });
const lastEvent = z.object({
  type: z.enum(['response.completed', 'response.incomplete', 'response.failed']),
  response: z.looseObject({ output: z.array(z.unknown()).catch([]) }),
});

/** OpenAI's Responses API. */
export const responses: Protocol<ResponsesBody> = {
  write: ({ system, turns, format, tools, mayCallTools, effort, maxTokens }, model, quirks) => ({
    model,
    instructions: system,
    input: turns.flatMap(inputItems),
    max_output_tokens: maxTokens,
    ...(!quirks.has('no-stream') && { stream: true }),
    ...(effort && { reasoning: { effort } }),
    // Otherwise OpenAI keeps the request, and the code in it, for 30 days or more.
    ...(!quirks.has('no-store') && { store: false }),
    ...(format && { text: { format: { type: 'json_schema', strict: true, ...format } } }),
    ...(tools.length > 0 && {
      // Reasoning is sent back in each round, and Azure gives it out only when asked.
      ...(!quirks.has('no-include') && { include: ['reasoning.encrypted_content'] }),
      tools: tools.map(({ name, description, parameters }) => ({
        type: 'function',
        name,
        description,
        parameters,
        strict: false,
      })),
      ...(!mayCallTools && !quirks.has('no-tool-choice') && { tool_choice: 'none' }),
    }),
  }),

  assemble(events) {
    const response = itemsOf(lastEvent, events.slice(-5))[0]?.response;
    if (!response || response.output.length > 0) return response;
    // Some gateways do not repeat the output at the end.
    return { ...response, output: itemsOf(itemEvent, events).map((event) => event.item) };
  },

  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply || reply.status === 'failed') return undefined;
    const parts = itemsOf(messageItem, reply.output).flatMap((message) => message.content);
    const isRefused = reply.incomplete_details?.reason === 'content_filter' || itemsOf(refusalPart, parts).length > 0;
    const isFinished = (reply.status ?? 'completed') === 'completed' && !reply.incomplete_details;
    const unfinished = isFinished ? undefined : 'cut-off';
    return {
      text: itemsOf(textPart, parts)
        .map((part) => part.text)
        .join(''),
      toolCalls: itemsOf(callItem, reply.output).map((call) => ({
        id: call.call_id,
        name: call.name,
        input: parseJson(call.arguments),
      })),
      replay: reply.output,
      fault: isRefused ? 'refused' : unfinished,
      usage: {
        input: reply.usage?.input_tokens,
        output: reply.usage?.output_tokens,
        cacheWrites: reply.usage?.input_tokens_details?.cache_write_tokens,
      },
    };
  },
};

function inputItems(turn: Turn): ResponseInputItem[] {
  if (turn.role !== 'tools') return [{ role: turn.role, content: turn.text }];
  const outputs = turn.results.map(
    ({ id, text }): ResponseInputItem => ({ type: 'function_call_output', call_id: id, output: text }),
  );
  return [...(turn.replay as ResponseInputItem[]), ...outputs];
}
