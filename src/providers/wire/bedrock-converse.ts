import type { ContentBlock, ConverseRequest, Message, ToolInputSchema } from '@aws-sdk/client-bedrock-runtime';
import * as z from 'zod';
import { groupBy } from '../../core/collections.js';
import { parseJson } from '../../core/text.js';
import { ifValid, itemsOf, tokenCount } from './parts.js';
import { atLeastLow, type Protocol, type Reply, type Turn } from './protocol.js';

export type BedrockBody = Omit<ConverseRequest, 'modelId'>;

const usageSchema = z.object({
  inputTokens: tokenCount,
  outputTokens: tokenCount,
  cacheReadInputTokens: tokenCount,
  cacheWriteInputTokens: tokenCount,
});
const replySchema = z.object({
  output: z.object({ message: z.object({ content: z.array(z.unknown()) }) }),
  stopReason: ifValid(z.string()),
  usage: ifValid(usageSchema),
});
const textBlock = z.object({ text: z.string() });
const toolUseBlock = z.object({ toolUse: z.object({ toolUseId: z.string(), name: z.string(), input: z.unknown() }) });
const sealedBlock = z.object({ reasoningContent: z.object({ redactedContent: z.string() }) });

const blockPiece = z.object({
  contentBlockIndex: z.number().catch(0),
  start: ifValid(z.object({ toolUse: z.looseObject({}) })),
  delta: ifValid(
    z.object({
      text: ifValid(z.string()),
      toolUse: ifValid(z.object({ input: z.string() })),
      reasoningContent: ifValid(
        z.object({
          text: ifValid(z.string()),
          signature: ifValid(z.string()),
          redactedContent: ifValid(z.custom<Uint8Array>(ArrayBuffer.isView)),
        }),
      ),
    }),
  ),
});
const eventSchema = z.object({
  contentBlockStart: ifValid(blockPiece),
  contentBlockDelta: ifValid(blockPiece),
  messageStop: ifValid(z.object({ stopReason: z.string() })),
  metadata: ifValid(z.object({ usage: usageSchema })),
});

const FAULTS = new Map<string | undefined, Reply['fault']>([
  ['max_tokens', 'cut-off'],
  ['guardrail_intervened', 'refused'],
  ['content_filtered', 'refused'],
  ['refusal', 'refused'],
  ['model_context_window_exceeded', 'too-long'],
  ['malformed_model_output', 'unreadable'],
  ['malformed_tool_use', 'unreadable'],
]);

/** Bedrock's Converse API. It has no way to forbid tool calls, so the last round only tells the model to answer. */
export const bedrockConverse: Protocol<BedrockBody> = {
  write({ system, turns, format, tools, effort, maxTokens }, model, quirks) {
    const canCache = /anthropic\.claude|amazon\.nova|^arn:/.test(model) && !quirks.has('no-cache-control');
    const cachePoint = canCache ? [{ cachePoint: { type: 'default' } } as const] : [];
    const messages = turns.flatMap(messagesOf);
    const body: BedrockBody = { messages, inferenceConfig: { maxTokens } };
    if (quirks.has('no-system-role')) messages[0]?.content?.unshift({ text: system });
    else body.system = [{ text: system }, ...cachePoint];
    if (effort) body.outputConfig = { effort: atLeastLow(effort) };
    if (format) {
      const structure = { jsonSchema: { name: format.name, schema: JSON.stringify(format.schema) } };
      body.outputConfig = { ...body.outputConfig, textFormat: { type: 'json_schema', structure } };
    }
    if (tools.length > 0) {
      // Writing to the cache costs extra, so the conversation is cached only when a tool loop will send it again.
      messages.at(-1)?.content?.push(...cachePoint);
      body.toolConfig = {
        tools: tools.map(({ name, description, parameters }) => ({
          toolSpec: { name, description, inputSchema: { json: parameters } as ToolInputSchema },
        })),
      };
    }
    return body;
  },

  assemble(received) {
    const events = itemsOf(eventSchema, received);
    const stop = events.find((event) => event.messageStop)?.messageStop;
    const pieces = events.flatMap((event) => event.contentBlockStart ?? event.contentBlockDelta ?? []);
    const content = [...groupBy(pieces, (piece) => piece.contentBlockIndex).values()].flatMap(blockOf);
    return stop && { ...stop, ...events.find((event) => event.metadata)?.metadata, output: { message: { content } } };
  },

  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply) return undefined;
    const { content } = reply.output.message;
    const { inputTokens = 0, cacheReadInputTokens = 0, cacheWriteInputTokens = 0, outputTokens } = reply.usage ?? {};
    const input = inputTokens + cacheReadInputTokens + cacheWriteInputTokens || undefined;
    return {
      text: itemsOf(textBlock, content)
        .map((block) => block.text)
        .join(''),
      toolCalls: itemsOf(toolUseBlock, content).map(({ toolUse: { toolUseId, name, input } }) => ({
        id: toolUseId,
        name,
        input,
      })),
      replay: content,
      fault: FAULTS.get(reply.stopReason),
      usage: { input, output: outputTokens, cacheWrites: cacheWriteInputTokens },
    };
  },
};

function blockOf(pieces: z.output<typeof blockPiece>[]): object[] {
  const deltas = pieces.flatMap((piece) => piece.delta ?? []);
  const toolUse = pieces[0]?.start?.toolUse;
  if (toolUse) {
    return [{ toolUse: { ...toolUse, input: parseJson(deltas.map((delta) => delta.toolUse?.input).join('')) ?? {} } }];
  }
  const thoughts = deltas.flatMap((delta) => delta.reasoningContent ?? []);
  const sealed = thoughts.flatMap((thought) => thought.redactedContent ?? []);
  if (sealed.length > 0) return [{ reasoningContent: { redactedContent: Buffer.concat(sealed).toString('base64') } }];
  const text = (thoughts.length > 0 ? thoughts : deltas).map((part) => part.text).join('');
  const signature = thoughts.map((thought) => thought.signature).join('') || undefined;
  if (thoughts.length > 0) return [{ reasoningContent: { reasoningText: { text, signature } } }];
  // A blank block is refused when it is sent back.
  return text.trim() ? [{ text }] : [];
}

function messagesOf(turn: Turn): Message[] {
  if (turn.role !== 'tools') return [{ role: turn.role, content: [{ text: turn.text }] }];
  // A result's `status` is left out, since only some models take it. The text says when it is an error.
  const results = turn.results.map(({ id, text }) => ({ toolResult: { toolUseId: id, content: [{ text }] } }));
  return [
    { role: 'assistant', content: turn.replay.map(withBytes) },
    { role: 'user', content: results },
  ];
}

/** The SDK wants as bytes what the wire has as base64. */
function withBytes(block: unknown): ContentBlock {
  const sealed = sealedBlock.safeParse(block).data?.reasoningContent.redactedContent;
  return sealed ? { reasoningContent: { redactedContent: Buffer.from(sealed, 'base64') } } : (block as ContentBlock);
}
