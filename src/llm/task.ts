import type { Tool } from '../core/surroundings.js';
import type { Format, Request } from './wire/protocol.js';

/** Reasoning counts against it. Older models take no more, and Anthropic wants longer answers streamed. */
const FULL_ANSWER = 16_000;

export interface Prompt {
  /** Trusted instructions, the most stable first, so that providers can cache them. */
  system: string;
  user: string;
}

/** Something to ask of a model. */
export interface Task<Value> extends Prompt {
  format?: Format;
  /** Undefined when the text is not an answer. */
  read(text: string): Value | undefined;
  tools?: readonly Tool[];
  maxTokens?: number;
  /** The caller can ask for less, so a prompt that is too long goes back to it and not on to a fallback. */
  canShrink?: boolean;
  /** The caller can do without an answer, so a bad one is not worth a repair. */
  isOptional?: boolean;
}

const TOOL_ADVICE =
  'You can read the repository at the head of this change with tools, up to four calls a round. Use them to settle ' +
  'a specific doubt: who else uses what changed, and what called code really does. Answer as soon as you know enough.';

export function openingRequest(task: Task<unknown>, tools: readonly Tool[] = []): Request {
  const hasTools = tools.length > 0;
  return {
    system: task.system,
    turns: [{ role: 'user', text: hasTools ? `${task.user}\n\n${TOOL_ADVICE}` : task.user }],
    format: task.format,
    tools: [...tools],
    mayCallTools: hasTools,
    maxTokens: task.maxTokens ?? FULL_ANSWER,
  };
}
