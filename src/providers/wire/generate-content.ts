import * as z from 'zod';
import { ifValid, itemsOf, tokenCount } from './parts.js';
import type { Effort, Protocol, Reply, Turn } from './protocol.js';

const replySchema = z.object({
  candidates: ifValid(
    z.array(
      z.object({ content: ifValid(z.object({ parts: z.array(z.unknown()) })), finishReason: ifValid(z.string()) }),
    ),
  ),
  promptFeedback: ifValid(z.object({ blockReason: z.string() })),
  usageMetadata: ifValid(
    z.object({ promptTokenCount: tokenCount, candidatesTokenCount: tokenCount, thoughtsTokenCount: tokenCount }),
  ),
});
const textPart = z.object({ text: z.string(), thought: z.literal(false).optional() });
const emptyPart = z.strictObject({ text: z.literal('') });
const callPart = z.object({
  functionCall: z.object({ id: z.string().catch(''), name: z.string(), args: z.unknown().default({}) }),
});

const LEVELS: Record<Effort, string> = {
  none: 'MINIMAL',
  minimal: 'MINIMAL',
  low: 'LOW',
  medium: 'MEDIUM',
  high: 'HIGH',
  xhigh: 'HIGH',
  max: 'HIGH',
};

/** Gemini's API, which Vertex AI serves too. */
export const generateContent: Protocol = {
  write: ({ system, turns, format, tools, mayCallTools, effort, maxTokens }, _model, quirks) => ({
    ...(!quirks.has('no-system-role') && { systemInstruction: { parts: [{ text: system }] } }),
    contents: [
      ...(quirks.has('no-system-role') ? contentsOf({ role: 'user', text: system }) : []),
      ...turns.flatMap(contentsOf),
    ],
    generationConfig: {
      maxOutputTokens: maxTokens,
      ...(effort && { thinkingConfig: { thinkingLevel: LEVELS[effort] } }),
      // Older models refuse a format beside tools.
      ...(format && !mayCallTools && { responseMimeType: 'application/json', responseJsonSchema: format.schema }),
    },
    ...(tools.length > 0 && {
      tools: [
        {
          functionDeclarations: tools.map(({ name, description, parameters }) => ({
            name,
            description,
            parametersJsonSchema: parameters,
          })),
        },
      ],
      ...(!mayCallTools &&
        !quirks.has('no-tool-choice') && { toolConfig: { functionCallingConfig: { mode: 'NONE' } } }),
    }),
  }),

  assemble(events) {
    const chunks = itemsOf(replySchema, events);
    const candidates = chunks.flatMap((chunk) => chunk.candidates?.[0] ?? []);
    const finishReason = candidates.findLast((candidate) => candidate.finishReason)?.finishReason;
    if (!finishReason) return chunks.find((chunk) => chunk.promptFeedback);
    const parts = candidates.flatMap((candidate) => candidate.content?.parts ?? []);
    const usageMetadata = chunks.findLast((chunk) => chunk.usageMetadata)?.usageMetadata;
    return { candidates: [{ content: { parts }, finishReason }], usageMetadata };
  },

  read(body) {
    const reply = replySchema.safeParse(body).data;
    const candidate = reply?.candidates?.[0];
    if (!reply || (!candidate && !reply.promptFeedback)) return undefined;
    const parts = candidate?.content?.parts ?? [];
    const { promptTokenCount, candidatesTokenCount = 0, thoughtsTokenCount = 0 } = reply.usageMetadata ?? {};
    return {
      text: itemsOf(textPart, parts)
        .map((part) => part.text)
        .join(''),
      toolCalls: itemsOf(callPart, parts).map(({ functionCall: { id, name, args } }) => ({ id, name, input: args })),
      // Each part goes back as it came, since the model checks its own signatures on them.
      replay: parts.filter((part) => !emptyPart.safeParse(part).success),
      fault: candidate ? faultOf(candidate.finishReason) : 'refused',
      usage: { input: promptTokenCount, output: candidatesTokenCount + thoughtsTokenCount || undefined },
    };
  },
};

function faultOf(finishReason = 'STOP'): Reply['fault'] {
  if (finishReason === 'STOP') return undefined;
  if (finishReason === 'MAX_TOKENS') return 'cut-off';
  return /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|ARMOR/.test(finishReason) ? 'refused' : 'unreadable';
}

function contentsOf(turn: Turn): object[] {
  if (turn.role !== 'tools') return [{ role: turn.role === 'user' ? 'user' : 'model', parts: [{ text: turn.text }] }];
  const results = turn.results.map(({ id, name, text, isError }) => ({
    functionResponse: { id: id || undefined, name, response: { [isError ? 'error' : 'output']: text } },
  }));
  return [
    { role: 'model', parts: turn.replay },
    { role: 'user', parts: results },
  ];
}
