import { conversationSignature } from './model-replies.js';
import type { Json, ModelRequest } from './model-server.js';

/** The message with which the real service would answer 400, if it would. */
export function refusalOf({ protocol, model, body, headers, url }: ModelRequest): string | undefined {
  if (!model) return 'model: Field required';
  if (body.stream_options && !body.stream) return "'stream_options' is only allowed when 'stream' is enabled.";
  if (/(?<!\\)\\ud[89a-f]/.test(JSON.stringify(body))) return 'The request body is not valid JSON: lone surrogate';
  const sampling = ['temperature', 'top_p', 'top_k', 'n', 'stop'].find((name) => name in body);
  if (sampling) return `Unsupported parameter: '${sampling}' is not supported with this model.`;
  if (body.tool_choice && !body.tools?.length) return "'tool_choice' is only allowed when 'tools' are specified.";
  if (protocol === 'messages' && url.includes('/projects/')) {
    if (body.model) return 'model: Extra inputs are not permitted';
    if (!body.anthropic_version) return 'anthropic_version: Field required';
  } else if (protocol === 'messages' && !headers['anthropic-version']) return 'anthropic-version: header is required';
  return { responses, chat, messages, generate, converse, embeddings }[protocol](body);
}

function responses(body: Json) {
  if (body.max_output_tokens < 16) return "Invalid 'max_output_tokens': integer below minimum value.";
  if (body.tools?.some((tool: Json) => !tool.name)) return "Missing required parameter: 'tools[0].name'.";
  const items: Json[] = Array.isArray(body.input) ? body.input : [];
  const answered = items.filter((item) => item.type === 'function_call_output').map((item) => item.call_id);
  for (const [index, item] of items.entries()) {
    if (item.type === 'reasoning' && !item.encrypted_content && body.store === false)
      return `Item with id '${item.id}' not found.`;
    if (item.type !== 'function_call') continue;
    if (!answered.includes(item.call_id)) return `No tool output found for function call ${item.call_id}.`;
    if (!['reasoning', 'function_call'].includes(items[index - 1]?.type))
      return 'A required reasoning item is missing.';
  }
  const strict = [body.text?.format, ...(body.tools ?? [])].filter((entry) => entry?.strict);
  return strict.map((entry) => strictSchemaFault(entry.schema ?? entry.parameters)).find(Boolean);
}

function chat(body: Json) {
  const isLoop = body.messages.some((message: Json) => message.role === 'tool');
  if (isLoop && !body.tools && body.model.includes('/')) return 'OpenRouter needs `tools` in every request of a loop.';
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
  if (!['low', 'medium', 'high', 'xhigh', 'max', undefined].includes(body.output_config?.effort))
    return 'output_config.effort: Invalid';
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

function unknownField(value: Json, known: string) {
  const name = Object.keys(value ?? {}).find((key) => !known.split(' ').includes(key));
  return name && `Invalid JSON payload received. Unknown name "${name}".`;
}

function generate(body: Json) {
  const { contents, generationConfig: config } = body;
  for (const [index, { role, parts }] of contents.entries()) {
    if (role !== 'user' && role !== 'model') return 'Please use a valid role: user, model.';
    if (parts.length === 0 || parts.some((part: Json) => part.text === '' && !part.thoughtSignature))
      return 'A part must not be empty.';
    const calls = parts.flatMap((part: Json) => part.functionCall?.name ?? []);
    if (calls.length === 0) continue;
    if (!parts.find((part: Json) => part.functionCall).thoughtSignature)
      return 'Function call is missing a thought_signature.';
    const answered = contents[index + 1]?.parts.map((part: Json) => part.functionResponse?.name);
    if (String(answered) !== String(calls)) return 'The function response parts must match the function call parts.';
  }
  if (config.responseJsonSchema && config.responseMimeType !== 'application/json')
    return 'A schema needs response_mime_type.';
  if (!['MINIMAL', 'LOW', 'MEDIUM', 'HIGH', undefined].includes(config.thinkingConfig?.thinkingLevel))
    return 'Invalid thinking_level.';
  return (
    unknownField(body, 'contents systemInstruction generationConfig tools toolConfig') ??
    unknownField(config, 'maxOutputTokens thinkingConfig responseMimeType responseJsonSchema') ??
    unknownField(body.tools?.[0].functionDeclarations[0], 'name description parametersJsonSchema')
  );
}

function converse(body: Json) {
  const blocks: Json[] = [...(body.system ?? []), ...body.messages.flatMap((message: Json) => message.content)];
  if (blocks.some((block) => block.text?.trim() === '')) return 'The text field in the ContentBlock object is blank.';
  if (blocks.some((block) => block.toolUse) && !body.toolConfig)
    return 'The toolConfig field must be defined when using toolUse blocks.';
  if (blocks.filter((block) => block.cachePoint).length > 4) return 'A maximum of 4 cache points may be provided.';
  for (const [index, { role, content }] of body.messages.entries()) {
    if (role !== (index % 2 === 0 ? 'user' : 'assistant'))
      return 'A conversation must alternate between user and assistant.';
    const answered = body.messages[index + 1]?.content.map((block: Json) => block.toolResult?.toolUseId);
    for (const { toolUse, reasoningContent } of content) {
      if (toolUse && !answered?.includes(toolUse.toolUseId)) return 'Expected toolResult blocks.';
      if (reasoningContent && reasoningContent.reasoningText.signature !== conversationSignature(body, index)) {
        return 'The block is bound to a different conversation.';
      }
    }
  }
  const schema = body.outputConfig?.textFormat?.structure.jsonSchema.schema;
  return schema && strictSchemaFault(JSON.parse(schema));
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
