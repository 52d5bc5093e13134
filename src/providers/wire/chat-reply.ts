import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { ifValid, itemsOf, tokenCount } from './parts.js';

const textPart = z.object({ type: z.literal('text'), text: z.string() });

/** Some servers send a list of parts, and Workers AI sends JSON as an object. */
const text = z
  .union([
    z.string(),
    z.array(z.unknown()).transform((parts) =>
      itemsOf(textPart, parts)
        .map((part) => part.text)
        .join(''),
    ),
    z.looseObject({}).transform((value) => JSON.stringify(value)),
  ])
  .catch('');

const TEXTS = {
  content: text,
  refusal: ifValid(z.string()),
  reasoning: ifValid(z.string()),
  reasoning_content: ifValid(z.string()),
};

const aboutReply = {
  system_fingerprint: ifValid(z.string()),
  usage: ifValid(
    z.object({
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount,
      prompt_tokens_details: ifValid(z.object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount })),
      // Other servers' names for the cached part of the prompt.
      prompt_cache_hit_tokens: tokenCount,
      cache_read_input_tokens: tokenCount,
    }),
  ),
  timings: ifValid(z.object({ cache_n: tokenCount })),
};

// Loose, because servers want their own reasoning fields and signatures sent back.
const messageSchema = z.looseObject({
  ...TEXTS,
  tool_calls: ifValid(
    z.array(
      z.looseObject({
        id: z
          .string()
          .min(1)
          .catch(() => `call_${randomBytes(6).toString('hex')}`),
        type: z.string().catch('function'),
        function: z.object({ name: z.string(), arguments: text }),
      }),
    ),
  ),
});

export const chatReplySchema = z.object({
  ...aboutReply,
  choices: z.array(z.object({ message: messageSchema, finish_reason: ifValid(z.string()) })),
});

export type ChatReply = z.output<typeof chatReplySchema>;

const callPiece = z.looseObject({
  index: ifValid(z.number()),
  id: ifValid(z.string().min(1)),
  function: z.object({ name: ifValid(z.string().min(1)), arguments: text }).catch({ arguments: '' }),
});
const thoughtPiece = z.looseObject({ text: ifValid(z.string()), summary: ifValid(z.string()) });
const deltaSchema = z.looseObject({
  ...TEXTS,
  tool_calls: ifValid(z.array(callPiece)),
  reasoning_details: ifValid(z.array(thoughtPiece)),
});
const chunkSchema = z.object({
  ...aboutReply,
  choices: ifValid(
    z.array(
      z.object({
        delta: ifValid(deltaSchema),
        message: ifValid(deltaSchema),
        finish_reason: ifValid(z.string().min(1)),
      }),
    ),
  ),
});

/** The SDK's own assembly throws on what compatible servers leave out, and loses their reasoning. */
export function assembleChat(events: readonly unknown[]): unknown {
  const chunks = itemsOf(chunkSchema, events);
  const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
  const finish_reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  if (!finish_reason && !events.includes('[DONE]')) return undefined;

  const deltas = choices.flatMap((choice) => choice.delta ?? choice.message ?? []);
  const joined = Object.keys(TEXTS).map((key) => [key, deltas.map((delta) => delta[key]).join('') || undefined]);
  const calls = joinCalls(deltas.flatMap((delta) => delta.tool_calls ?? []));
  const thoughts = joinThoughts(deltas.flatMap((delta) => delta.reasoning_details ?? []));
  const message = {
    ...latestFields(deltas),
    ...Object.fromEntries(joined),
    tool_calls: calls.length > 0 ? calls : undefined,
    reasoning_details: thoughts.length > 0 ? thoughts : undefined,
  };
  return { ...latestFields(chunks), choices: [{ message, finish_reason }] };
}

function latestFields(pieces: readonly object[]): object {
  return Object.fromEntries(
    pieces.flatMap(Object.entries).filter(([, value]) => value !== null && value !== undefined),
  );
}

function joinCalls(pieces: z.output<typeof callPiece>[]): object[] {
  const calls: typeof pieces = [];
  for (const piece of pieces) {
    const call = calls.findLast(({ index }) => index === piece.index);
    // Some servers give every call the same index, or none.
    const isNew = piece.function.name && (piece.id ? piece.id !== call?.id : piece.index === undefined);
    if (!call || isNew) calls.push(piece);
    else
      call.function = {
        name: call.function.name ?? piece.function.name,
        arguments: call.function.arguments + piece.function.arguments,
      };
  }
  return calls.map(({ index: _, ...call }) => call);
}

/** OpenRouter streams each block of reasoning in pieces, and wants it back whole with its signature. */
function joinThoughts(pieces: z.output<typeof thoughtPiece>[]): object[] {
  const blocks: (typeof pieces)[] = [];
  for (const piece of pieces) {
    const last = blocks.at(-1);
    const continues = last?.[0]?.type === piece.type && last?.[0]?.index === piece.index && !piece.data;
    if (last && continues) last.push(piece);
    else blocks.push([piece]);
  }
  const whole = (block: typeof pieces, key: 'text' | 'summary') =>
    block.map((piece) => piece[key]).join('') || undefined;
  return blocks.map((block) => ({
    ...latestFields(block),
    text: whole(block, 'text'),
    summary: whole(block, 'summary'),
  }));
}
