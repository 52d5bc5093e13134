import { describe, expect, test } from '@jest/globals';
import { Ledger, MODEL_CHECK } from '../../../src/core/ledger.js';
import { historyOf } from '../../../src/review/history.js';
import { ChangeMap } from '../../../src/review/track/code-map.js';
import { earlierFindings } from '../../../src/review/track/earlier.js';
import { track } from '../../../src/review/track/track.js';
import { addedFile, makeFile, makeFinding } from '../../support/builders.js';

const PATH = 'src/app.js';
const CODE = ['function mean(items) {', '  const total = sum(items);', '  return total / items.length;', '}'];
const MENDED = CODE.with(2, '  return items.length && total / items.length;');

const nan = (fields = {}) =>
  makeFinding({
    line: 3,
    title: 'The mean of an empty list is NaN',
    body: 'Dividing by items.length gives NaN when the list is empty.',
    ...fields,
  });
const reworded = (fields = {}) =>
  nan({
    title: 'Empty items divide by zero',
    body: 'With an empty list, items.length is 0 and the mean becomes NaN.',
    ...fields,
  });
const rounding = (fields = {}) =>
  nan({
    title: 'Cents are not rounded',
    body: 'The invoice shows fractions of a cent. Round half to even.',
    ...fields,
  });
const evalAt = (line, fields = {}) =>
  makeFinding({ source: 'rule', rule: 'no-eval', title: 'Code is run from a value', line, ...fields });

/** One run over files that the change adds. By default every check has run on them all. */
function run(records, lines, findings, { files: given, missed = {}, resolved = [], evidence = [], isMuted } = {}) {
  const contents = Object.entries(Array.isArray(lines) ? { [PATH]: lines } : lines);
  const files = given ?? contents.map(([path, content]) => addedFile(path, content.join('\n')));
  const diff = new ChangeMap(files);
  const rows = files.flatMap(({ path }) =>
    [MODEL_CHECK, 'no-eval', 'semgrep'].map((check) => ({ path, check, result: missed[check] ? 'missed' : 'ran' })),
  );
  const history = historyOf({ findings: records });
  return track(earlierFindings([history], diff, {}), {
    diff,
    judged: [{ kept: findings, silenced: [] }],
    history,
    ledger: new Ledger(rows),
    model: { resolved: new Map(resolved), evidence: new Map(evidence) },
    memory: isMuted && { isMuted },
  }).records;
}
const dismissed = (records) => records.map((record) => ({ ...record, status: 'dismissed' }));
const statuses = (records) => records.map(({ status }) => status);
const outage = () => ({ missed: { [MODEL_CHECK]: true } });

describe("a model's finding", () => {
  const first = run([], CODE, [nan()]);
  const [{ id }] = first;

  test.each([
    ['reworded', CODE, reworded()],
    ['put in another category', CODE, reworded({ rule: 'security' })],
    ['given a wider range', CODE, reworded({ line: 2, endLine: 3 })],
    ['restated in other words and named', CODE, rounding({ sameAs: id })],
    ['moved', ['', '', ...CODE], reworded({ line: 5 })],
    ['edited and still wrong', CODE.with(2, '  return Number(total / items.length);'), reworded()],
    ['renamed', { 'src/mean.js': CODE }, reworded({ path: 'src/mean.js' })],
  ])('keeps its id when %s', (_, lines, finding) => {
    expect(run(first, lines, [finding])).toMatchObject([
      { id, status: 'open', path: finding.path, line: finding.line },
    ]);
  });

  test.each([
    ['another problem on its line', CODE, rounding()],
    ['another problem under the same explanation', CODE, nan({ rule: 'security', title: 'Prices leak to guests' })],
    ['the same problem in other code', [...CODE, 'const share = paid / items.length;'], nan({ line: 5 })],
    ['a finding elsewhere that merely names it', CODE, rounding({ line: 2, sameAs: id })],
  ])('does not swallow %s, even when dismissed', (_, lines, finding) => {
    expect(statuses(run(dismissed(first), lines, [finding]))).toEqual(['dismissed', 'open']);
  });

  test('two problems on one line stay two', () => {
    const two = run([], CODE, [nan(), rounding()]);
    expect(run(two, CODE, [rounding(), reworded()]).map((record) => record.id)).toEqual([two[1].id, two[0].id]);
  });

  test('when minor and dismissed, it cannot swallow a blocker', () => {
    const minor = dismissed(run([], CODE, [nan({ severity: 'minor' })]));
    expect(statuses(run(minor, CODE, [nan({ sameAs: minor[0].id })]))).toEqual(['dismissed', 'open']);
  });

  test('is not lowered by a milder word on the same code', () => {
    expect(run(first, CODE, [reworded({ severity: 'minor' })])).toMatchObject([{ id, severity: 'major' }]);
  });

  const resolved = { resolved: new Map([[id, ['patch']]]) };
  test.each([
    ['open', 'silence about unchanged code', [...CODE, 'more();'], {}],
    ['fixed', 'a proven fix elsewhere', [...CODE, 'more();'], resolved],
    ['fixed', 'silence about changed code', MENDED, {}],
    ['open', 'an outage over changed code', MENDED, outage()],
    ['fixed', 'its line being deleted, even in an outage', CODE.toSpliced(2, 1), outage()],
    ['fixed', 'its file leaving the diff', {}, {}],
    ['open', 'a rename and an edit in an outage', { 'src/mean.js': MENDED }, outage()],
    ['open', 'silence about reindented JavaScript', CODE.with(2, CODE[2].trim()), {}],
    ['open', 'an outage over reindented code', CODE.with(2, CODE[2].trim()), outage()],
    ['open', 'its code moving to a new file', { [PATH]: ['more();'], 'src/mean.js': CODE }, {}],
  ])('is %s after %s', (status, _, lines, seen) => {
    expect(run(first, lines, [], seen)).toMatchObject([{ id, status }]);
  });

  test('is not fixed by a blank line that splits it during an outage', () => {
    const ranged = run([], CODE, [nan({ line: 2, endLine: 3 })]);
    expect(statuses(run(ranged, CODE.toSpliced(2, 0, ''), [], outage()))).toEqual(['open']);
  });

  test('follows its code into a file that was there before', () => {
    const files = [addedFile(PATH, 'more();'), makeFile('src/old.js', [' other();', `+${CODE[2]}`])];
    expect(run(first, CODE, [], { files, ...outage() })).toMatchObject([{ id, status: 'open', path: 'src/old.js' }]);
  });

  test('about a removed line is fixed when the line is put back', () => {
    const patched = (...lines) => ({ files: [makeFile(PATH, [' a();', ...lines, '+b();'])] });
    const removal = run([], CODE, [nan({ side: 'LEFT', line: 2 })], patched('-requireAdmin();'));
    expect(statuses(run(removal, CODE, [], patched('-requireAdmin();')))).toEqual(['open']);
    expect(statuses(run(removal, CODE, [], patched(' requireAdmin();')))).toEqual(['fixed']);
  });

  test('reopens when its fix is reverted, although the model is silent', () => {
    expect(run(run(first, MENDED, []), CODE, [])).toMatchObject([{ id, status: 'open' }]);
  });

  test.each([
    ['Division by zero', 'Divides by zero when empty', 1],
    ['Missing await', 'Promise is not awaited', 1],
    ['Missing null guard', 'Missing rounding', 2],
  ])('tersely titled "%s" and then "%s" makes %i', (before, after, amount) => {
    const terse = (title) => [nan({ title, body: '' })];
    expect(run(run([], CODE, terse(before)), CODE, terse(after))).toHaveLength(amount);
  });

  test('is fixed although an identical line remains elsewhere', () => {
    const twin = ['if (items.length) {', CODE[2], '} // checked'];
    expect(statuses(run(run([], [...CODE, ...twin], [nan()]), [...MENDED, ...twin], []))).toEqual(['fixed']);
  });

  test('is fixed when the code that it cites has changed and the model no longer reports it', () => {
    const caller = (text) => ({ evidence: new Map([['src/caller.js', text]]) });
    const cited = run([], CODE, [nan({ evidence: [{ path: 'src/caller.js', line: 1 }] })], caller('mean([]);'));
    expect(statuses(run(cited, CODE, [], caller('\nmean([]);')))).toEqual(['open']);
    expect(statuses(run(cited, CODE, [], caller('mean([1]);')))).toEqual(['fixed']);
  });

  test('is remembered without source text', () => {
    const quoting = nan({
      title: 'return total / items.length is NaN',
      body: 'See `const total = sum(items);`\n```js\nfunction mean(items) {\n```',
    });
    const stored = JSON.stringify(run([], CODE, [quoting]));
    for (const line of ['total / items.length', 'sum(items)', 'function mean']) expect(stored).not.toContain(line);
  });
});

describe("a rule's finding", () => {
  const lines = ['before();', "eval(input + 'x');", 'after();'];
  const first = run([], lines, [evalAt(2)]);
  const [{ id }] = first;

  test.each([
    ['reformatted', ['before();', 'eval(', '  input + "x",', ')', 'after();'], evalAt(2, { endLine: 4 })],
    ['edited so that it still fires', lines.with(1, 'eval(input.trim());'), evalAt(2)],
    ['moved to another file', { 'src/other.js': lines }, evalAt(2, { path: 'src/other.js' })],
  ])('keeps its id when %s', (_, changed, finding) => {
    expect(run(first, changed, [finding])).toMatchObject([{ id, status: 'open' }]);
  });

  test('has the same id in a run that knows no earlier one', () => {
    expect(run([], ['', '', ...lines], [evalAt(4)])[0].id).toBe(id);
  });

  test('a dismissal stays with its own line when an identical one is added above', () => {
    const records = run(dismissed(first), ['other();', lines[1], 'more();', ...lines], [evalAt(2), evalAt(5)]);
    expect(records).toMatchObject([
      { line: 2, status: 'open' },
      { id, line: 5, status: 'dismissed' },
    ]);
  });

  test('a dismissal does not cover edited code', () => {
    expect(statuses(run(dismissed(first), lines.with(1, 'eval(request.body);'), [evalAt(2)]))).toEqual([
      'dismissed',
      'open',
    ]);
  });

  test('once fixed, does not reopen for the same line in another file', () => {
    const files = { [PATH]: ['safe();'], 'src/other.js': lines };
    const fixed = run(first, ['safe();'], []);
    expect(statuses(run(fixed, files, [evalAt(2, { path: 'src/other.js' })]))).toEqual(['fixed', 'open']);
  });

  test('stays open while its file cannot be checked', () => {
    expect(statuses(run(first, lines, [], { missed: { 'no-eval': true } }))).toEqual(['open']);
  });

  test('is not called fixed because its rule was muted since', () => {
    expect(statuses(run(first, lines, [evalAt(2)], { isMuted: () => true }))).toEqual(['open']);
  });
});
