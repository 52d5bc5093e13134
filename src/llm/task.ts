import type { Tool } from '../core/context.js';
import { count, paragraphs } from '../core/text.js';
import type { AnswerFormat, Request } from '../providers/wire/protocol.js';
import { fence } from './prompt-text.js';
import { redactPrompt } from './redaction.js';
import type { ModelSession } from './session.js';

/** Thinking counts against it. A model that takes less says so, and is then asked for less. */
const FULL_ANSWER = 32_000;
export const CALLS_PER_ROUND = 4;

/** Something to ask of a model. */
export interface Task<Value> {
  /** Trusted instructions, the most stable first, so that providers can cache them. */
  system: string;
  user: string;
  /** The parts of `user` that were made from redacted text, such as numbered code. All the rest is masked here. */
  redacted?: readonly string[];
  format?: AnswerFormat;
  /** Plain data, or undefined when the text is not an answer. */
  read(text: string): Value | undefined;
  tools?: readonly Tool[];
  /** What the tools are for. It is sent only when they are on offer. */
  toolAdvice?: string;
  /** The rounds of tool calls, where that is fewer than `deep.maxSteps`. */
  maxSteps?: number;
  /** The prompt to send instead when the tools cannot be used. */
  withoutTools?(): Promise<Pick<Task<Value>, 'user' | 'redacted'>>;
  maxTokens?: number;
  /** The caller can ask for less, so a prompt or an answer that is too long goes back to it and not on to a fallback. */
  canShrink?: boolean;
  /** The caller can do without an answer, so a bad one is not worth a repair. */
  isOptional?: boolean;
}

/** The request that opens a conversation, with its secrets masked. */
export async function redactedRequest(
  session: ModelSession,
  asked: Task<unknown>,
  hasTools: boolean,
): Promise<Request> {
  const task = hasTools || !asked.tools?.length ? asked : { ...asked, ...(await asked.withoutTools?.()) };
  const system = await session.redact(task.system);
  const user = await redactPrompt(session, task.user, [fence(session.delimiter, ''), ...(task.redacted ?? [])]);
  return openingRequest(session, { ...task, system, user }, hasTools ? task.tools : []);
}

export function roundsFor({ config }: ModelSession, { maxSteps = Infinity }: Task<unknown>): number {
  return Math.min(config.deep.maxSteps, maxSteps);
}

/** Not masked, so it is for measuring only. */
export function openingRequest(session: ModelSession, task: Task<unknown>, tools: readonly Tool[] = []): Request {
  const hasTools = tools.length > 0;
  const limit = `You have at most ${count(roundsFor(session, task), 'round')} of tool calls, with up to ${CALLS_PER_ROUND} calls in a round.`;
  // The date is not among the instructions, which providers cache from one day to the next.
  const text = paragraphs(task.user, hasTools && task.toolAdvice, hasTools && limit, `Today is ${session.today}.`);
  const { effort, maxOutputTokens } = session.config.review;
  return {
    system: task.system,
    turns: [{ role: 'user', text }],
    format: task.format,
    tools: [...tools],
    mayCallTools: hasTools,
    effort,
    maxTokens: Math.min(task.maxTokens ?? Infinity, maxOutputTokens ?? FULL_ANSWER),
    maxTokensOnRetry: (task.maxTokens ?? maxOutputTokens) ? undefined : 2 * FULL_ANSWER,
  };
}
