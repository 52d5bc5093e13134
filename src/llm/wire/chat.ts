import { randomBytes } from 'node:crypto';
import type { ChatCompletionCreateParamsNonStreaming, ChatCompletionMessageParam } from 'openai/resources/chat';
import * as z from 'zod';
import { parseJson } from '../../core/text.js';
import { ifValid, itemsOf, tokenCount } from './parts.js';
import type { Protocol, Reply, Request, Turn } from './protocol.js';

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

// Loose, because servers want their own reasoning fields and signatures sent back.
const messageSchema = z.looseObject({
  content: text,
  refusal: ifValid(z.string()),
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

const replySchema = z.object({
  choices: z.array(z.object({ message: messageSchema, finish_reason: ifValid(z.string()) })),
  system_fingerprint: ifValid(z.string()),
  usage: ifValid(z.object({ prompt_tokens: tokenCount, completion_tokens: tokenCount })),
});

const FAULTS = new Map<string | undefined, Reply['fault']>([
  ['length', 'cut-off'],
  ['content_filter', 'refused'],
]);

/** Chat Completions, as compatible servers speak it. */
export const chat: Protocol<ChatCompletionCreateParamsNonStreaming> = {
  write({ system, turns, format, tools, mayCallTools, maxTokens }, model, quirks) {
    const body: ChatCompletionCreateParamsNonStreaming = {
      model,
      messages: quirks.has('no-system-role')
        ? withInstructions(system, turns).flatMap(chatMessages)
        : [{ role: 'system', content: system }, ...turns.flatMap(chatMessages)],
      // Ollama silently ignores the newer name, while a server that insists on it says so.
      [quirks.has('no-max-tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    };
    // Never both: local servers enforce a format with a grammar that leaves no way to call a tool.
    // Ollama ignores tool_choice, so tools are withdrawn by leaving them out.
    if (mayCallTools) {
      body.tools = tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      }));
    } else if (format && !quirks.has('no-format')) {
      body.response_format = { type: 'json_schema', json_schema: { strict: true, ...format } };
    }
    return body;
  },

  read(body, request) {
    const reply = replySchema.safeParse(body).data;
    const choice = reply?.choices[0];
    if (!choice || choice.finish_reason === 'error') return undefined;
    const { message } = choice;
    const fault = message.refusal ? 'refused' : FAULTS.get(choice.finish_reason);
    return {
      text: message.content,
      toolCalls: (message.tool_calls ?? []).map(({ id, function: call }) => ({
        id,
        name: call.name,
        input: parseJson(call.arguments),
      })),
      replay: [{ ...message, role: 'assistant' }],
      fault: lostPartOfPrompt(reply, request) ? 'too-long' : fault,
      usage: { input: reply.usage?.prompt_tokens, output: reply.usage?.completion_tokens },
    };
  },
};

/** In the first message and not before it, since a template without a system role wants the others to alternate. */
function withInstructions(system: string, turns: readonly Turn[]): Turn[] {
  return turns.map((turn, index) =>
    index === 0 && turn.role === 'user' ? { ...turn, text: `${system}\n\n${turn.text}` } : turn,
  );
}

function chatMessages(turn: Turn): ChatCompletionMessageParam[] {
  if (turn.role !== 'tools') return [{ role: turn.role, content: turn.text }];
  const results = turn.results.map(
    ({ id, text }): ChatCompletionMessageParam => ({ role: 'tool', tool_call_id: id, content: text }),
  );
  return [...(turn.replay as ChatCompletionMessageParam[]), ...results];
}

/**
 * Ollama cuts a prompt to its context window, a power of two, or drops whole messages, and reports no error.
 * A low count alone proves nothing, since gateways report all sorts of numbers, so two signs must agree.
 */
function lostPartOfPrompt(reply: z.output<typeof replySchema>, { system, turns }: Request): boolean {
  const counted = reply.usage?.prompt_tokens;
  if (!counted) return false;
  const prompt = system + turns.map((turn) => (turn.role === 'tools' ? '' : turn.text)).join('');
  // Indentation takes almost no tokens, so it is not counted.
  const charactersPerToken = prompt.replace(/\s+/g, ' ').length / counted;
  const window = 2 ** Math.round(Math.log2(counted));
  const fillsWindow = window >= 2048 && Math.abs(window - counted) <= 4;
  const signs = [reply.system_fingerprint === 'fp_ollama', fillsWindow, charactersPerToken > 6];
  return signs.filter(Boolean).length >= 2;
}
