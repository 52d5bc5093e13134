import { createHash } from 'node:crypto';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The WHATWG decode: UTF-8, or what a byte order mark names. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** A hexadecimal digest of JSON-like values. */
export function digest(value: unknown, length = 12): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, length);
}

/** Code with its layout removed, so that reindenting or rewrapping it does not make it different code. */
export function withoutLayout(code: string): string {
  return code.replace(/\s+/g, '');
}

/** A digest of code without what formatters change: layout, quote style, and optional brackets and separators. */
export function fingerprintOf(code: string): string {
  return digest(code.replace(/[\s'"`\\(),;]+/g, ''), 8);
}

export function truncate(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Without `toLocaleString`, whose first call spends 20 ms on loading locale data. */
export function withThousands(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${withThousands(amount)} ${amount === 1 ? noun : plural}`;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The start of a text within a size, in whole characters. */
export function firstBytes(text: string, maxBytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
