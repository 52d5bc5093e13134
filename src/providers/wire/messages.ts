import type { ContentBlockParam, MessageCreateParams, MessageParam } from '@anthropic-ai/sdk/resources/messages';
import * as z from 'zod';
import { parseJson } from '../../core/text.js';
import { ifValid, itemsOf, tokenCount } from './parts.js';
import { atLeastLow, type Protocol, type Reply, type Turn } from './protocol.js';

export type MessagesBody = MessageCreateParams;

const replySchema = z.object({
  content: z.array(z.unknown()),
  stop_reason: ifValid(z.string()),
  usage: ifValid(
    z.object({
      input_tokens: tokenCount,
      cache_creation_input_tokens: tokenCount,
      cache_read_input_tokens: tokenCount,
      output_tokens: tokenCount,
    }),
  ),
});
const textBlock = z.object({ type: z.literal('text'), text: z.string() });
const toolUseBlock = z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() });

const fields = z.looseObject({});
const eventSchema = z.object({
  index: ifValid(z.number()),
  message: ifValid(z.object({ usage: fields })),
  content_block: ifValid(fields),
  delta: ifValid(fields),
  usage: ifValid(fields),
});

const FAULTS = new Map<string | undefined, Reply['fault']>([
  ['max_tokens', 'cut-off'],
  ['pause_turn', 'cut-off'],
  ['refusal', 'refused'],
  ['model_context_window_exceeded', 'too-long'],
  ['schema_enforcement_failed', 'unreadable'],
]);

/** Anthropic's Messages API. */
export const messages: Protocol<MessagesBody> = {
  write({ system, turns, format, tools, mayCallTools, effort, maxTokens }, model, quirks) {
    const cached = !quirks.has('no-cache-control') && ({ cache_control: { type: 'ephemeral' } } as const);
    const body: MessagesBody = {
      model,
      max_tokens: maxTokens,
      ...(!quirks.has('no-stream') && { stream: true }),
      system: [{ type: 'text', text: system, ...cached }],
      messages: turns.flatMap(messageParams),
      // Writing to the cache costs extra, so the conversation is cached only when a tool loop will send it again.
      ...(tools.length > 0 && cached),
    };
    if (effort) body.output_config = { effort: atLeastLow(effort) };
    if (format) body.output_config = { ...body.output_config, format: { type: 'json_schema', schema: format.schema } };
    if (tools.length > 0) {
      body.tools = tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: 'object' },
      }));
      if (!mayCallTools && !quirks.has('no-tool-choice')) body.tool_choice = { type: 'none' };
    }
    return body;
  },

  assemble(received) {
    const events = itemsOf(eventSchema, received);
    const stop_reason = events.findLast((event) => event.delta?.stop_reason)?.delta?.stop_reason;
    if (!stop_reason) return undefined;
    const content = events.flatMap(({ index, content_block: block }) => {
      return block
        ? filledIn(
            block,
            events.flatMap((event) => (event.index === index && event.delta ? [event.delta] : [])),
          )
        : [];
    });
    // Each count is a total so far, so the last one stands.
    const counts = events.flatMap((event) => Object.entries(event.message?.usage ?? event.usage ?? {}));
    return { content, stop_reason, usage: Object.fromEntries(counts.filter(([, count]) => count)) };
  },

  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply) return undefined;
    const usage = reply.usage ?? {};
    // Unlike OpenAI's, these cache counts are not part of input_tokens.
    const input =
      (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
    return {
      text: itemsOf(textBlock, reply.content)
        .map((block) => block.text)
        .join(''),
      toolCalls: itemsOf(toolUseBlock, reply.content),
      replay: reply.content,
      fault: FAULTS.get(reply.stop_reason),
      usage: { input: input || undefined, output: usage.output_tokens, cacheWrites: usage.cache_creation_input_tokens },
    };
  },
};

type Fields = z.output<typeof fields>;

function filledIn(start: Fields, deltas: readonly Fields[]): Fields[] {
  const block = { ...start };
  const joined = (key: string) => [start[key], ...deltas.map((delta) => delta[key])].join('');
  for (const key of ['text', 'thinking', 'signature']) if (joined(key)) block[key] = joined(key);
  if (joined('partial_json')) block.input = parseJson(joined('partial_json')) ?? {};
  // An empty block of text is refused when it is sent back.
  return block.text === '' ? [] : [block];
}

function messageParams(turn: Turn): MessageParam[] {
  if (turn.role !== 'tools') return [{ role: turn.role, content: turn.text }];
  const results = turn.results.map(
    ({ id, text, isError }): ContentBlockParam => ({
      type: 'tool_result',
      tool_use_id: id,
      content: text,
      is_error: isError,
    }),
  );
  return [
    { role: 'assistant', content: turn.replay as ContentBlockParam[] },
    { role: 'user', content: results },
  ];
}
