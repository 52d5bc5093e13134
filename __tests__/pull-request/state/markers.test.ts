import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { digest } from '../../../src/core/text.js';
import { wordingSignature } from '../../../src/core/wording.js';
import { fitState, MAX_STATE_LENGTH } from '../../../src/pull-request/state/fit.js';
import { decodeMarker, encodeMarker, hasMarker, withMarker } from '../../../src/pull-request/state/markers.js';
import { readReleasedText } from '../../../src/pull-request/state/texts.js';
import { emptyState } from '../../../src/review/state.js';

const seeded = { seed: 7, numRuns: 200 };
const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('-->', '<!-- ai-review:summary v1 ', '\n', '`'));

const record = (index, fields = {}) => ({
  id: digest(index, 6),
  status: 'open',
  rule: 'no-eval',
  source: 'rule',
  severity: 'major',
  title: 'Code is built from a value and run',
  path: `src/module-${index % 40}/file-${index}.ts`,
  line: (index * 37) % 900,
  endLine: (index * 37) % 900,
  side: 'RIGHT',
  anchor: digest(['anchor', index], 8),
  scope: digest(['scope', index], 4),
  openedIn: 'abcdef12',
  ...fields,
});

const prose = (index, words) =>
  Array.from({ length: words }, (_, word) => digest((index * 7 + word * word * 13) % 3000, 6)).join(' ');
const modelRecord = (index, fields = {}) =>
  record(index, {
    source: 'model',
    rule: 'bug',
    title: prose(index, 10),
    body: prose(index + 1e6, 60),
    wording: wordingSignature(prose(index, 60)),
    ...fields,
  });

const stateOf = (files, findings) => ({
  ...emptyState(),
  findings,
  verdicts: [
    { patches: Array.from({ length: files }, (_, index) => digest(['patch', index], 10)), doubted: false, basis: 'b' },
  ],
});

describe('the codec', () => {
  test('gives back any state, from inside one HTML comment', () => {
    fc.assert(
      fc.property(text, text, fc.string(), (title, visible, instance) => {
        const state = stateOf(2, [record(1, { title, path: title, dismissal: { by: title, note: title } })]);
        expect(encodeMarker('summary', instance, state)).toMatch(/^<!-- [^<>\n]+ -->$/);
        const body = withMarker('summary', instance, visible, state);
        expect(decodeMarker('summary', instance, body)).toEqual(state);
        expect(decodeMarker('summary', instance, `${body.replaceAll('\n', '\r\n')}\r\n`)).toEqual(state);
        expect(hasMarker('summary', `${instance}x`, body)).toBe(false);
      }),
      seeded,
    );
  });

  test('reads a marker that was cut anywhere as no state', () => {
    const body = withMarker('summary', '', 'Text', stateOf(3, [record(1)]));
    const dataStart = body.lastIndexOf('v1 ') + 3;
    for (let end = dataStart; end < body.length - 8; end++) {
      expect(decodeMarker('summary', '', `${body.slice(0, end)} -->`)).toBeUndefined();
    }
  });

  test('opens the markers of format 1 whole', () => {
    const stored = JSON.parse(readFileSync(new URL('fixtures/format-1.json', import.meta.url), 'utf8'));
    expect(stored.map(({ kind }) => kind)).toEqual(['summary', 'finding', 'review', 'reply']);
    for (const { kind, body, payload } of stored) expect(decodeMarker(kind, '', body)).toEqual(payload);
  });
});

describe('fitting', () => {
  const range = (length, make) => Array.from({ length }, (_, index) => make(index));
  const lengthOf = (state) => encodeMarker('summary', '', state).length;

  test('1,000 files and 500 findings fit whole', () => {
    const state = stateOf(1000, range(500, record));
    expect(fitState(state)).toBe(state);
  });

  test("with 500 of a model's findings, each keeps its identity and title", () => {
    const fitted = fitState(stateOf(1000, range(500, modelRecord)));
    expect(lengthOf(fitted)).toBeLessThanOrEqual(MAX_STATE_LENGTH);
    expect(fitted.findings.map(({ title }) => title)).toEqual(range(500, (index) => prose(index, 10)));
  });

  test('the cache goes before any finding', () => {
    const fitted = fitState(
      stateOf(
        20_000,
        range(50, (index) => record(index, { status: 'fixed' })),
      ),
    );
    expect(fitted.verdicts).toEqual([]);
    expect(fitted.findings).toHaveLength(50);
  });

  test('blockers and dismissals outlast everything else', () => {
    const kinds = [
      {},
      { status: 'dismissed', severity: 'minor', dismissal: { by: 'a', note: 'fine' } },
      { severity: 'minor' },
      { status: 'fixed' },
    ];
    const findings = range(2000, (index) => modelRecord(index, kinds[index % 4]));
    const fitted = fitState(stateOf(1000, findings));
    expect(lengthOf(fitted)).toBeLessThanOrEqual(MAX_STATE_LENGTH);
    const idsOf = (kind) => findings.filter((_, index) => index % 4 === kind).map(({ id }) => id);
    const kept = new Set(fitted.findings.map(({ id }) => id));
    expect([...idsOf(0), ...idsOf(1)].filter((id) => !kept.has(id))).toEqual([]);
    // What room is left goes to open findings before fixed ones. How much that is depends on the build of zlib.
    const others = [...idsOf(2), ...idsOf(3)];
    const keptOthers = others.filter((id) => kept.has(id));
    expect(keptOthers).toEqual(others.slice(0, keptOthers.length));
    expect(keptOthers.length).toBeGreaterThan(0);
    expect(keptOthers.length).toBeLessThan(others.length);
  });

  test.each(['minor', 'major'])("3,000 %s findings of a rule displace neither the cache nor a model's", (severity) => {
    const noise = range(3000, (index) => record(index, { severity, path: 'src/noisy.ts' }));
    const others = [modelRecord(3000, { severity: 'minor' }), record(3001)];
    const state = stateOf(10, [...noise, ...others]);
    const fitted = fitState(state);
    expect(lengthOf(fitted)).toBeLessThanOrEqual(MAX_STATE_LENGTH);
    expect(fitted.findings.length).toBeLessThan(3000);
    expect([fitted.verdicts, fitted.findings.slice(-2)]).toEqual([state.verdicts, others]);
  });
});

test.each([
  ['**Proposed fix:**\n\n```\nreturn 0;\n```', undefined],
  ['```suggestion\nreturn 0;\n```', true],
])('the text of a comment by version 1.0.0 is read into its parts', (fix, committable) => {
  const explanation = `It is NaN.\n\nReturn 0.\n\n**Failure:** average([]) fails.\n\n${fix}`;
  expect(readReleasedText(`x\n<!-- ai-review:explanation -->\n\n${explanation}\n\n<!-- ai-review:end -->\ny`)).toEqual({
    body: 'It is NaN.\n\nReturn 0.',
    failure: 'average([]) fails.',
    fix: 'return 0;',
    committable,
  });
});
