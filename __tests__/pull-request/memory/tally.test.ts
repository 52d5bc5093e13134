import { expect, test } from '@jest/globals';
import type { MemoryEntry } from '../../../src/pull-request/memory/entry.js';
import { tallyMemory } from '../../../src/pull-request/memory/tally.js';
import { makeConfig, makeFinding } from '../../support/builders.js';
import { entry } from './entries.js';

const tally = (entries: MemoryEntry[], memory = {}) => tallyMemory(entries, makeConfig({ memory }));
const on = (pullRequests: number[], fields = {}) => pullRequests.map((number) => entry(number, fields));
const accepted = { kind: 'accepted' };
const minor = makeFinding({ rule: 'empty-catch', source: 'rule', severity: 'minor' });

test.each([
  ['on three pull requests', on([1, 2, 3]), true],
  ['on two', on([1, 2]), false],
  ['often on one', on([1, 1, 1, 1]), false],
  ['as often as accepted', [...on([1, 2, 3]), ...on([4, 4, 5], accepted)], false],
  ['more often than accepted', [...on([1, 2, 3]), ...on([4, 5], accepted)], true],
  ['as a category of the same name', on([1, 2, 3], { source: 'model' }), false],
])('a rule dismissed %s is muted: %#', (_, entries, muted) => {
  expect(tally(entries).isMuted(minor)).toBe(muted);
});

test("blockers, other rules and the model's findings are never muted", () => {
  const { isMuted } = tally(on([1]), { muteAfter: 1 });
  const others = [{ severity: 'major' }, { severity: 'critical' }, { rule: 'no-eval' }, { source: 'model' }] as const;
  expect(isMuted(minor)).toBe(true);
  expect(others.filter((fields) => isMuted({ ...minor, ...fields }))).toEqual([]);
});

test('rules that keep being accepted are favoured, the most accepted first', () => {
  const entries = [
    ...on([1, 2], { ...accepted, rule: 'twice' }),
    ...on([1, 2, 3], { ...accepted, rule: 'thrice' }),
    ...on([1, 1], { ...accepted, rule: 'one-change' }),
    ...on([1, 2], accepted),
    ...on([3, 4]),
  ];
  expect(tally(entries).favoured).toEqual(['thrice', 'twice']);
});

test('guidance puts lessons before dismissal notes, newest first, each once', () => {
  const lesson = (note: string) => entry(1, { kind: 'learned', rule: undefined, note });
  const entries = [lesson('Old'), ...on([1, 2], { note: 'On purpose' }), entry(3), lesson('New')];
  expect(tally(entries).guidance).toEqual(['New', 'Old', 'A finding (empty-catch) was dismissed: On purpose']);
});

test('guidance is bounded, in any script', () => {
  const entries = Array.from({ length: 200 }, (_, n) =>
    entry(n, { kind: 'learned', note: `${n} ${'語'.repeat(900)}` }),
  );
  const { guidance } = tally(entries);
  expect(guidance[0]).toMatch(/^199 /);
  expect(Buffer.byteLength(guidance.join(''))).toBeLessThanOrEqual(2000);
});
