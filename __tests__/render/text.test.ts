import { describe, expect, test } from '@jest/globals';
import { renderText } from '../../src/render/text.js';
import { addedFile, makeFile, makeFinding } from '../support/builders.js';

const file = (path, fields = {}) => ({ path, status: 'rules-only', reason: null, uncovered: false, ...fields });
const finding = (fields = {}) => ({ ...makeFinding(fields), id: 'a1b2', status: 'open', blocking: true, ...fields });
const noUsage = { calls: 0, inputTokens: 0, outputTokens: 0, toolCalls: 0, toolTokens: 0, dollars: null };

function render(fields = {}, files = [], colour = false) {
  const lists = {
    findings: [],
    dropped: [],
    demoted: [],
    questions: [],
    unplaced: [],
    changes: [],
    silenced: [],
    muted: [],
    gaps: [],
    withheld: [],
    notes: [],
  };
  const report = {
    ...lists,
    decision: 'COMMENT',
    coverage: 'complete',
    files: [file('src/app.js')],
    mode: { asked: 'diff', used: 'diff', reason: null },
    usage: noUsage,
    model: null,
    override: null,
    ...fields,
  };
  return renderText(report, files, { colour });
}

test('a clean change takes two lines', () => {
  expect(render()).toBe('✔ No findings\n1 file checked · rules only, no model is configured\n');
});

test('a review shows the verdict, each finding in its code, what was skipped and what was spent', () => {
  const report = {
    findings: [
      finding({ id: 'c3d4', severity: 'minor', blocking: false, side: 'LEFT', line: 9, title: 'Check gone', body: '' }),
      finding({ line: 9, endLine: 10, failure: 'An empty cart gives NaN.', evidence: [{ path: 'b.js', line: 4 }] }),
      finding({ id: 'e5f6', status: 'dismissed', blocking: false, dismissal: { by: 'octocat', note: 'intended' } }),
    ],
    files: [file('src/app.js'), file('yarn.lock', { status: 'skipped', reason: 'lockfile' })],
    model: { names: ['m1'], summary: 'Averages the cart.' },
    usage: { ...noUsage, calls: 1, inputTokens: 1500, outputTokens: 100, dollars: 0.0123 },
    dropped: [{}],
  };
  const files = [
    makeFile('src/app.js', [' function mean() {', '-\tcheck();', '+\tconst n = size;', '+\treturn sum / n;', ' }'], 8),
  ];
  expect(render(report, files)).toBe(`✖ Changes requested: 2 findings (1 major, 1 minor)
Averages the cart.

major  src/app.js:9  bug [a1b2]
  The total is wrong for an empty cart
     8 | function mean() {
  >  9 |     const n = size;
  > 10 |     return sum / n;
    11 | }
  Return early when the cart has no items.
  Failure: An empty cart gives NaN.
  See b.js:4

minor  src/app.js:9 (removed code)  bug [c3d4]
  Check gone
     8 | function mean() {
  >  9 |     check();
    10 | }

Closed
  src/app.js:1 The total is wrong for an empty cart [e5f6], dismissed by octocat: intended

Skipped
  lockfile: yarn.lock

1 file checked · m1 · diff mode · 1 call, 1,600 tokens · $0.0123 · 1 claim dropped
`);
});

describe('what was not reviewed never reads as clean', () => {
  const missed = Array.from({ length: 30 }, (_, n) => file(`f${n}.js`, { uncovered: true, reason: 'token cap' }));

  test.each([
    [{ coverage: 'failed', gaps: ['No key. Set api-key.'] }, '! Not reviewed by the model', 'No key. Set api-key.'],
    [{ coverage: 'partial', files: missed }, '! Partial review', 'f28.js, f29.js'],
    [{ coverage: 'partial', findings: [finding()] }, '✖ Changes requested', 'Partial review'],
    [{ files: [file('a.png', { status: 'skipped', reason: 'binary' })] }, 'Nothing reviewed', 'binary: a.png'],
    [{ files: [] }, 'Nothing to review', 'empty'],
  ])('%#', (report, verdict, detail) => {
    const text = render(report);
    expect(text.slice(0, verdict.length)).toBe(verdict);
    expect(text).toContain(detail);
    expect(text).not.toMatch(/✔|No findings/);
  });
});

test("a secret's line is in no frame, not even a neighbour's", () => {
  const findings = [
    finding({ rule: 'secret/aws', source: 'rule', line: 2 }),
    finding({ line: 1 }),
    finding({ line: 2 }),
  ];
  const text = render({ findings }, [addedFile('src/app.js', 'first\nthe-key\nthird')]);
  expect(text).toContain('1 | first');
  expect(text).not.toContain('the-key');
});

test('no text from a change steers the terminal or the log', () => {
  const hostile = '::error::x\x1b[2J\u202e\n::stop-commands::y ##[error]z';
  const fields = { path: hostile, rule: hostile, title: hostile, body: hostile, failure: hostile, fix: hostile };
  const report = { findings: [finding(fields)], notes: [hostile], model: { names: [hostile], summary: hostile } };
  const text = render(report, [addedFile(hostile, hostile)]);
  for (const signal of ['\x1b', '\u202e', '##[']) expect(text).not.toContain(signal);
  expect(text).not.toMatch(/^\s*::/m);
});

test('a very long line is cut', () => {
  expect(render({ findings: [finding()] }, [addedFile('src/app.js', 'x'.repeat(140_000))]).length).toBeLessThan(600);
});

test('colour is used only when asked for', () => {
  expect(render({ findings: [finding()] }, [], true)).toContain('\x1b[31mmajor');
});
