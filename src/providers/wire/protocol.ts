import type { Tool } from '../../core/context.js';

/** Something that a server has rejected or mishandled, and that later requests do without. */
export type Quirk =
  | 'no-stream'
  | 'no-stream-options'
  | 'no-effort'
  | 'no-tools'
  | 'no-tool-choice'
  | 'no-format'
  | 'no-store'
  | 'no-include'
  | 'no-cache-control'
  | 'no-system-role'
  | 'no-max-tokens'
  /** When a conversation outgrows its window, it silently drops the oldest messages but for the system's. */
  | 'drops-history';

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined when the arguments were not JSON. */
  input: unknown;
}

export interface ToolResult {
  id: string;
  name: string;
  text: string;
  isError: boolean;
}

export type Turn =
  | { role: 'user' | 'assistant'; text: string }
  /** A reply that called tools, exactly as it came, and what they returned. */
  | { role: 'tools'; replay: unknown[]; results: ToolResult[] };

/** A request for structured output. */
export interface AnswerFormat {
  name: string;
  schema: Record<string, unknown>;
}

export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Request {
  system: string;
  turns: Turn[];
  format?: AnswerFormat;
  /** They stay listed once the model has to answer, because some providers refuse a changed history. */
  tools: Omit<Tool, 'run'>[];
  mayCallTools: boolean;
  effort?: Effort;
  /** The answer's allowance, thinking included. */
  maxTokens: number;
  /** The allowance for a second try, should the first answer be cut off. */
  maxTokensOnRetry?: number;
  /** The input tokens that the server counted for this conversation's previous request. */
  previousInput?: number;
}

/** In tokens. */
export interface Cost {
  input: number;
  output: number;
  /** The part of the input that went into the provider's cache. Until that is known, all of it may. */
  cacheWrites?: number;
}

export interface Reply {
  text: string;
  toolCalls: ToolCall[];
  /** The reply in the protocol's own form, reasoning included. */
  replay: unknown[];
  /** Why the reply, though it arrived, must not be used. */
  fault?: 'cut-off' | 'refused' | 'too-long' | 'unreadable';
  usage: Partial<Cost>;
  /** What the reply shows of the server. */
  quirks?: Quirk[];
}

/** One API's wire format. Pure: sending is apart, so a request can be measured without loading an SDK. */
export interface Protocol<Body = object> {
  write(request: Request, model: string, quirks: ReadonlySet<Quirk>): Body;
  /** The body that a stream's events add up to. Undefined when the stream stopped before its end. */
  assemble(events: readonly unknown[]): unknown;
  /** Undefined when the body is not a reply in this protocol. */
  read(body: unknown, request: Request): Reply | undefined;
}

/** For an API whose levels start at `low`. */
export function atLeastLow(effort: Effort): Exclude<Effort, 'none' | 'minimal'> {
  return effort === 'none' || effort === 'minimal' ? 'low' : effort;
}
