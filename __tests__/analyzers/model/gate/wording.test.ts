import { expect, test } from '@jest/globals';
import { SAME_WORDING, wordingSignature, wordingSimilarity } from '../../../../src/core/wording.js';
import { SAME_LINE } from './same-line.js';

const similarity = (a: string, b: string) => wordingSimilarity(wordingSignature(a), wordingSignature(b));

test('a signature is short and holds no words', () => {
  const signature = wordingSignature(Array.from({ length: 5000 }, (_, index) => `password_${index} 日本語`).join(' '));
  expect(signature).toMatch(/^[\w-]{100}$/);
  expect(signature).not.toMatch(/passw/i);
});

test('similarity runs from 0 to 1', () => {
  expect(similarity('Off by one', 'off by ONE!')).toBeCloseTo(1);
  expect(similarity('Off by one', 'Leaked handle')).toBe(0);
  expect(similarity('', '')).toBe(0);
});

test.each([
  ['Missing null check', 'Null check is missing'],
  ['SQL injection', 'Possible SQL injection'],
  ['ゼロ除算の可能性', 'ゼロ除算になります'],
])('the short texts %j and %j are one problem', (a, b) => {
  expect(similarity(a, b)).toBeGreaterThanOrEqual(SAME_WORDING);
});

test.each(SAME_LINE)('titles alone do not merge two problems: $code', ({ problems: [first, second] }) => {
  const scores = first.flatMap(([a]) => second.map(([b]) => similarity(a, b)));
  expect(Math.max(...scores)).toBeLessThan(SAME_WORDING);
});
