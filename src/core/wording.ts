import { createHash } from 'node:crypto';

export const SAME_WORDING = 0.3;

export function wordingSignature(text: string): string {
  const words = new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu));
  return [...words]
    .slice(0, 50)
    .map((word) => createHash('sha256').update(word).digest('base64url').slice(0, 2))
    .join('');
}

export function wordingSimilarity(a: string, b: string): number {
  const [first, second] = [new Set(a.match(/../g)), new Set(b.match(/../g))];
  const shared = [...first].filter((term) => second.has(term)).length;
  return shared && shared / Math.sqrt(first.size * second.size);
}
