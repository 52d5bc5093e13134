import type { ChatCompletionCreateParams, ChatCompletionMessageParam } from 'openai/resources/chat';
import { parseJson } from '../../core/text.js';
import { assembleChat, type ChatReply, chatReplySchema } from './chat-reply.js';
import { findJson } from './json.js';
import type { Protocol, Quirk, Reply, Request, Turn } from './protocol.js';

export type ChatBody = ChatCompletionCreateParams;

const FAULTS = new Map<string | undefined, Reply['fault']>([
  ['length', 'cut-off'],
  ['content_filter', 'refused'],
]);

/** Chat Completions, as compatible servers speak it. */
export const chat: Protocol<ChatBody> = {
  write(request, model, quirks) {
    const { format, tools, mayCallTools, effort, maxTokens } = request;
    const streaming = quirks.has('no-stream-options') ? {} : { stream_options: { include_usage: true } };
    const body: ChatBody = {
      model,
      messages: messagesOf(request, quirks),
      // Ollama silently ignores the newer name, while a server that insists on it says so.
      [quirks.has('no-max-tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
      ...(quirks.has('no-stream') ? {} : { stream: true, ...streaming }),
      ...(effort && { reasoning_effort: effort }),
    };
    // OpenRouter wants the tools in every request of a loop. They are left out only where `tool_choice` does nothing.
    if (mayCallTools || (tools.length > 0 && !quirks.has('no-tool-choice'))) {
      body.tools = tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      }));
      if (!mayCallTools) body.tool_choice = 'none';
    }
    // Local servers enforce a format with a grammar that leaves no way to call a tool.
    if (format && !mayCallTools)
      body.response_format = { type: 'json_schema', json_schema: { strict: true, ...format } };
    return body;
  },

  assemble: assembleChat,

  read(body, request) {
    const reply = chatReplySchema.safeParse(body).data;
    const choice = reply?.choices[0];
    if (!choice || choice.finish_reason === 'error') return undefined;
    const { message } = choice;
    const calls = message.tool_calls ?? [];
    const fault = message.refusal ? 'refused' : FAULTS.get(choice.finish_reason);
    const isSilent = request.format && !message.content.trim() && calls.length === 0;
    const ignoresToolChoice = calls.length > 0 && !request.mayCallTools;
    return {
      text: isSilent ? closingJson(message.reasoning_content ?? message.reasoning) : message.content,
      toolCalls: calls.map(({ id, function: call }) => ({ id, name: call.name, input: parseJson(call.arguments) })),
      replay: [{ ...message, role: 'assistant' }],
      fault: lostPartOfPrompt(reply, request) ? 'too-long' : fault,
      usage: {
        input: reply.usage?.prompt_tokens,
        output: reply.usage?.completion_tokens,
        cacheWrites: reply.usage?.prompt_tokens_details?.cache_write_tokens,
      },
      quirks: isOllama(reply) ? ['drops-history', 'no-tool-choice'] : ignoresToolChoice ? ['no-tool-choice'] : [],
    };
  },
};

const isOllama = (reply: ChatReply) => reply.system_fingerprint === 'fp_ollama';

function messagesOf({ system, turns }: Request, quirks: ReadonlySet<Quirk>): ChatCompletionMessageParam[] {
  const [opening, ...later] = turns;
  const together = `${system}\n\n${opening?.role === 'user' ? opening.text : ''}`;
  const history = later.flatMap(chatMessages);
  // In the first message and not before it, since a template without a system role wants the others to alternate.
  if (quirks.has('no-system-role')) return [{ role: 'user', content: together }, ...history];
  if (quirks.has('drops-history') && history.length > 0) {
    return [{ role: 'system', content: together }, { role: 'user', content: 'Do the task above.' }, ...history];
  }
  return [{ role: 'system', content: system }, ...turns.flatMap(chatMessages)];
}

function chatMessages(turn: Turn): ChatCompletionMessageParam[] {
  if (turn.role !== 'tools') return [{ role: turn.role, content: turn.text }];
  const results = turn.results.map(
    ({ id, text }): ChatCompletionMessageParam => ({ role: 'tool', tool_call_id: id, content: text }),
  );
  return [...(turn.replay as ChatCompletionMessageParam[]), ...results];
}

/** LM Studio and vLLM can leave the answer among the reasoning. JSON that more reasoning follows is only a draft. */
function closingJson(reasoning = ''): string {
  const { objects, rest } = findJson(reasoning);
  const endsInJson = /\}\s*(```)?$/.test(reasoning.trimEnd().slice(-100)) && !/\{\s*"/.test(rest);
  return endsInJson && objects.length > 0 ? JSON.stringify(objects.at(-1)) : '';
}

/** Ollama cuts a prompt to its context window, or drops whole messages, and reports no error. */
function lostPartOfPrompt(reply: ChatReply, request: Request): boolean {
  const { usage, timings } = reply;
  if (!usage?.prompt_tokens) return false;
  const cached =
    usage.prompt_tokens_details?.cached_tokens ??
    usage.prompt_cache_hit_tokens ??
    usage.cache_read_input_tokens ??
    timings?.cache_n;
  // Some servers leave the cached prefix out of the count. Where it is counted twice, the prompt only looks more whole.
  const counted = usage.prompt_tokens + (cached ?? 0);
  const { system, turns, tools, mayCallTools, previousInput = 0 } = request;
  // A conversation only grows, except that a server may leave out the tools once they cannot be called.
  const withdrawn = mayCallTools || tools.length === 0 ? 0 : JSON.stringify(tools).length / 2 + 500;
  if (counted < previousInput - withdrawn) return true;

  // A low count alone proves nothing, since gateways report all sorts of numbers, so two signs must agree.
  const texts = turns.flatMap((turn) => (turn.role === 'tools' ? turn.results.map(({ text }) => text) : turn.text));
  // Indentation takes almost no tokens, so it is not counted.
  const charactersPerToken = [system, ...texts].join('').replace(/\s+/g, ' ').length / counted;
  const window = 2 ** Math.round(Math.log2(counted));
  const fillsWindow = window >= 2048 && Math.abs(window - counted) <= 4;
  return [isOllama(reply), fillsWindow, charactersPerToken > 6].filter(Boolean).length >= 2;
}
