import { conversationSignature } from './model-replies.js';
import type { Json, ModelRequest } from './model-server.js';

/** The message with which the real service would answer 400, if it would. */
export function refusalOf({ protocol, body, headers }: ModelRequest): string | undefined {
  if (!body.model) return 'model: Field required';
  if (body.stream) return 'This stand-in does not stream.';
  if (/(?<!\\)\\ud[89a-f]/.test(JSON.stringify(body))) return 'The request body is not valid JSON: lone surrogate';
  const sampling = ['temperature', 'top_p', 'top_k', 'n', 'stop'].find((name) => name in body);
  if (sampling) return `Unsupported parameter: '${sampling}' is not supported with this model.`;
  if (body.tool_choice && !body.tools?.length) return "'tool_choice' is only allowed when 'tools' are specified.";
  if (protocol === 'messages' && !headers['anthropic-version']) return 'anthropic-version: header is required';
  return { responses, chat, messages, embeddings }[protocol](body);
}

function responses(body: Json) {
  if (body.max_output_tokens < 16) return "Invalid 'max_output_tokens': integer below minimum value.";
  if (body.tools?.some((tool: Json) => !tool.name)) return "Missing required parameter: 'tools[0].name'.";
  const items: Json[] = Array.isArray(body.input) ? body.input : [];
  const answered = items.filter((item) => item.type === 'function_call_output').map((item) => item.call_id);
  for (const [index, item] of items.entries()) {
    if (item.type !== 'function_call') continue;
    if (!answered.includes(item.call_id)) return `No tool output found for function call ${item.call_id}.`;
    if (!['reasoning', 'function_call'].includes(items[index - 1]?.type))
      return 'A required reasoning item is missing.';
  }
  const strict = [body.text?.format, ...(body.tools ?? [])].filter((entry) => entry?.strict);
  return strict.map((entry) => strictSchemaFault(entry.schema ?? entry.parameters)).find(Boolean);
}

function chat(body: Json) {
  for (const [index, message] of body.messages.entries()) {
    const ids = (message.tool_calls ?? []).map((call: Json) => call.id);
    const answered = body.messages.slice(index + 1, index + 1 + ids.length).map((next: Json) => next.tool_call_id);
    if (ids.some((id: string) => !answered.includes(id))) return "'tool_calls' must be followed by tool messages.";
  }
  const format = body.response_format?.json_schema;
  return format?.strict ? strictSchemaFault(format.schema) : undefined;
}

function messages(body: Json) {
  if (!(body.max_tokens >= 1)) return 'max_tokens: Field required';
  if (['any', 'tool'].includes(body.tool_choice?.type)) return 'tool_choice: forced tool use is not supported';
  if (body.thinking) return 'thinking: not supported for this model';
  if (body.messages.at(-1).role !== 'user') return 'This model does not support assistant message prefill.';
  for (const [index, { role, content }] of body.messages.entries()) {
    if (role === 'system') return 'messages: Unexpected role "system"';
    if (content.length === 0) return 'messages: all messages must have non-empty content';
    for (const block of Array.isArray(content) ? content : []) {
      if (block.type === 'thinking' && block.signature !== conversationSignature(body, index)) {
        return 'The block is bound to a different conversation.';
      }
      const next = [body.messages[index + 1]?.content].flat();
      if (block.type === 'tool_use' && !next.some((result) => result?.tool_use_id === block.id)) {
        return '`tool_use` ids were found without `tool_result` blocks immediately after';
      }
    }
  }
  const schema = body.output_config?.format?.schema;
  if (!schema) return undefined;
  const nodes = nodesOf(schema);
  const bounds = ['minimum', 'maximum', 'minLength', 'maxLength', 'maxItems'];
  if (nodes.some((node) => bounds.some((bound) => bound in node))) return 'Invalid schema: bounds are not supported';
  if (nodes.filter((node) => node.anyOf || Array.isArray(node.type)).length > 16) return 'Invalid schema: too complex';
  return strictSchemaFault(schema);
}

function embeddings(body: Json) {
  const inputs: string[] = [body.input].flat();
  if (inputs.length === 0 || inputs.length > 2048 || inputs.includes('')) return "'$.input' is invalid.";
  if (inputs.some((input) => input.length / 4 > 8192)) return "This model's maximum context length is 8192 tokens.";
  return inputs.join('').length / 4 > 300_000 ? 'Requested too many tokens, max 300000 per request.' : undefined;
}

function nodesOf(schema: Json): Json[] {
  const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items];
  return [schema, ...children.filter(Boolean).flatMap(nodesOf)];
}

function strictSchemaFault(schema: Json) {
  if (schema.type !== 'object' || schema.anyOf) return 'Invalid schema: the root must be an object.';
  for (const node of nodesOf(schema)) {
    if (!node.type && !node.anyOf) return "Invalid schema: every schema must have a 'type'.";
    if ('default' in node) return "Invalid schema: 'default' is not permitted.";
    if (node.type !== 'object') continue;
    if (node.additionalProperties !== false) return "Invalid schema: 'additionalProperties' must be false.";
    const missing = Object.keys(node.properties).find((key) => !node.required?.includes(key));
    if (missing) return `Invalid schema: 'required' is missing '${missing}'.`;
  }
  return undefined;
}
