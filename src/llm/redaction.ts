import { truncate } from '../core/text.js';
import { redactor } from '../secrets/redact.js';

/** Longer than any secret, so that one which begins before a cut is still seen whole. */
const MARGIN = 20_000;

/**
 * A session masks all that it sends and all that it returns. These two are for text that is reshaped on its way into
 * a prompt, after which a secret in it could no longer be recognised.
 */
export interface Redactor {
  /** For a file's text, before it is numbered or a window is taken from it. It keeps the number of lines. */
  redact(text: string, path?: string): Promise<string>;
  /** `truncate` that cannot leave half a secret. */
  clip(text: string, maxLength: number): Promise<string>;
}

export function createRedactor(knownSecrets: readonly string[]): Redactor {
  const mask = redactor(knownSecrets);
  return {
    redact: mask,
    async clip(text, maxLength) {
      // A long text is read only as far as is needed. Masks are shorter than secrets, so that may take a second look.
      for (let end = maxLength + 2 * MARGIN; ; end *= 4) {
        const masked = await mask(text.slice(0, end));
        if (end >= text.length || masked.length >= maxLength + MARGIN) return truncate(masked, maxLength);
      }
    },
  };
}

/**
 * Masks a prompt, except for the lines of `finished`. Scanning those again would take line numbers for parts of keys,
 * and would let a "password" in a description hide the same text in the code.
 */
export async function redactPrompt(session: Redactor, prompt: string, finished: readonly string[]): Promise<string> {
  const kept = new Set(finished.flatMap((part) => part.split('\n')));
  const lines = prompt.split('\n');
  const masked = (await session.redact(lines.map((line) => (kept.has(line) ? '' : line)).join('\n'))).split('\n');
  return lines.map((line, index) => (kept.has(line) ? line : masked[index])).join('\n');
}

/** Masks every string in a parsed answer. In the answer's JSON, escapes would hide some secrets. */
export async function redactValue<Value>(session: Redactor, value: Value): Promise<Value> {
  if (typeof value === 'string') return (await session.redact(value)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = Array.isArray(value) ? [] : {};
  for (const [key, item] of Object.entries(value)) Reflect.set(copy, key, await redactValue(session, item));
  return copy as Value;
}
