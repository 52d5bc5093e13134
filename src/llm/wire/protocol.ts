import type { ProviderName } from '../../config/schema.js';
import type { Tool } from '../../core/surroundings.js';
import type { Cost } from '../budget.js';

export type Provider = Exclude<ProviderName, 'none'>;

export interface Endpoint {
  provider: Provider;
  baseUrl: string;
  /** Empty for a server that needs none. */
  apiKey: string;
}

/** Something that a server has rejected, and that later requests do without. */
export type Quirk =
  | 'no-tools'
  | 'no-tool-choice'
  | 'no-format'
  | 'no-store'
  | 'no-cache-control'
  | 'no-system-role'
  | 'no-max-tokens'
  | 'short-answers'
  | 'shortest-answers';

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined when the arguments were not JSON. */
  input: unknown;
}

export interface ToolResult {
  id: string;
  text: string;
  isError: boolean;
}

export type Turn =
  | { role: 'user' | 'assistant'; text: string }
  /** A reply that called tools, exactly as it came, and what they returned. */
  | { role: 'tools'; replay: unknown[]; results: ToolResult[] };

/** A request for structured output. */
export interface Format {
  name: string;
  schema: Record<string, unknown>;
}

export interface Request {
  system: string;
  turns: Turn[];
  format?: Format;
  /** They stay listed once the model has to answer, because some providers refuse a changed history. */
  tools: Omit<Tool, 'run'>[];
  mayCallTools: boolean;
  maxTokens: number;
}

export interface Reply {
  text: string;
  toolCalls: ToolCall[];
  /** The reply in the protocol's own form, reasoning included. */
  replay: unknown[];
  /** Why the reply, though it arrived, must not be used. */
  fault?: 'cut-off' | 'refused' | 'too-long' | 'unreadable';
  usage: Partial<Cost>;
}

/** One API's wire format. Pure: sending is apart, so a request can be measured without loading an SDK. */
export interface Protocol<Body = object> {
  write(request: Request, model: string, quirks: ReadonlySet<Quirk>): Body;
  /** Undefined when the body is not a reply in this protocol. */
  read(body: unknown, request: Request): Reply | undefined;
}
