import { crc32 } from 'node:zlib';
import type { Json, Protocol } from './model-server.js';

const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

/** A whole reply as the frames in which its service would stream it. */
export function framesOf(protocol: Protocol, reply: Json, request: Json): (string | Buffer)[] {
  return EVENTS[protocol](reply, request).map((event) => (protocol === 'converse' ? awsFrame(event) : sseFrame(event)));
}

export function sseFrame(event: Json): string {
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
}

/** One message of `application/vnd.amazon.eventstream`. */
export function awsFrame(event: Json): Buffer {
  const [[name, payload]] = Object.entries(event);
  const kind = name.endsWith('Exception') ? 'exception' : 'event';
  const fields = { [`:${kind}-type`]: name, ':message-type': kind, ':content-type': 'application/json' };
  const headers = Object.entries(fields).map(([key, value]) =>
    Buffer.from([key.length, ...Buffer.from(key), 7, 0, value.length, ...Buffer.from(value)]),
  );
  const [head, body] = [Buffer.concat(headers), Buffer.from(JSON.stringify(payload))];
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const checked = (...parts: Buffer[]) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  return checked(checked(word(16 + head.length + body.length), word(head.length)), head, body);
}

const EVENTS: Record<string, (reply: Json, request: Json) => Json[]> = {
  responses: (response) => [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
    ...response.output.map((item: Json) => ({ type: 'response.output_item.done', item })),
    { type: `response.${response.status}`, response },
  ],

  chat: ({ choices: [{ message, finish_reason }], usage, ...rest }, request) => {
    const chunk = (delta: object, finish_reason = null) => ({ ...rest, choices: [{ index: 0, delta, finish_reason }] });
    const calls = (message.tool_calls ?? []).flatMap(
      ({ function: { name, arguments: json }, ...call }: Json, index: number) => [
        { index, ...call, function: { name, arguments: '' } },
        ...halves(json).map((part) => ({ index, function: { arguments: part } })),
      ],
    );
    return [
      chunk({ role: 'assistant', refusal: message.refusal }),
      ...halves(message.content ?? '').map((content) => chunk({ content })),
      ...calls.map((call: Json) => chunk({ tool_calls: [call] })),
      chunk({}, finish_reason),
      ...(request.stream_options?.include_usage ? [{ ...rest, choices: [], usage }] : []),
      '[DONE]',
    ];
  },

  messages: ({ content, stop_reason, usage, ...rest }) => [
    { type: 'message_start', message: { ...rest, content: [], usage: usage && { ...usage, output_tokens: 1 } } },
    { type: 'ping' },
    ...content.flatMap(({ text, signature, input, ...block }: Json, index: number) => {
      const [start, deltas] = {
        text: () => [{ text: '' }, halves(text).map((text) => ({ type: 'text_delta', text }))],
        thinking: () => [{ signature: '' }, [{ type: 'signature_delta', signature }]],
        tool_use: () => [
          { input: {} },
          halves(JSON.stringify(input)).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
        ],
      }[block.type as string]();
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...start } },
        ...deltas.map((delta: Json) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: usage && { input_tokens: null, output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ],

  generate: ({ candidates: [{ content, finishReason }], usageMetadata }) => [
    ...content.parts
      .flatMap((part: Json) => (part.text ? halves(part.text).map((text) => ({ ...part, text })) : part))
      .map((part: Json) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })),
    { candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason }], usageMetadata },
  ],

  converse: ({ output, stopReason, usage }) => [
    { messageStart: { role: 'assistant' } },
    ...output.message.content.flatMap(({ text, toolUse, reasoningContent }: Json, contentBlockIndex: number) => {
      const { input, ...call } = toolUse ?? {};
      const deltas = [
        ...Object.entries(reasoningContent?.reasoningText ?? {}).map(([key, value]) => ({
          reasoningContent: { [key]: value },
        })),
        ...(text ? halves(text).map((text) => ({ text })) : []),
        ...(toolUse ? halves(JSON.stringify(input)).map((input) => ({ toolUse: { input } })) : []),
      ];
      return [
        ...(toolUse ? [{ contentBlockStart: { contentBlockIndex, start: { toolUse: call } } }] : []),
        ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
        { contentBlockStop: { contentBlockIndex } },
      ];
    }),
    { messageStop: { stopReason } },
    { metadata: { usage, metrics: { latencyMs: 1 } } },
  ],
};
