import { expect, test } from '@jest/globals';
import { compareWithEarlier, wordingOf } from '../../../src/analyzers/model/same-problem.js';
import { wordingSignature, wordingSimilarity } from '../../../src/core/wording.js';
import { SAME_LINE } from './gate/same-line.js';

const similarity = (a: string, b: string) => wordingSimilarity(wordingSignature(a), wordingSignature(b));
const remembered = (title: string, body = '') => ({ rule: 'bug', title, wording: wordingOf({ title, body }) });
const isSame = (a, b) => compareWithEarlier(a, b, { isOnSameCode: true, isDismissed: true }).isSame;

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
  expect(isSame(remembered(a), remembered(b))).toBe(true);
});

test.each(SAME_LINE)('titles alone do not merge two problems: $code', ({ problems: [first, second] }) => {
  expect(first.flatMap(([a]) => second.filter(([b]) => isSame(remembered(a), remembered(b))))).toEqual([]);
});

test.each(SAME_LINE)('a later run is recognised in other words, and only that: $code', ({ problems }) => {
  const [[a, rewordedA], [b, rewordedB]] = problems.map((wordings) => wordings.map((text) => remembered(...text)));
  const verdicts = [isSame(a, rewordedA), isSame(b, rewordedB), isSame(a, rewordedB), isSame(b, rewordedA)];
  expect(verdicts).toEqual([true, true, false, false]);
});
