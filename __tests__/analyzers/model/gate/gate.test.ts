import { describe, expect, test } from '@jest/globals';
import { gateFindings } from '../../../../src/analyzers/model/gate/gate.js';
import { makeFinding } from '../../../support/builders.js';
import { SAME_LINE } from './same-line.js';

const minor = (title, fields = {}) => makeFinding({ severity: 'minor', title, body: '', ...fields });

describe('noise', () => {
  test.each([
    ['Great job on this refactor!', 'it is praise'],
    ['The new parser looks good to me.', 'it is praise'],
    ['No issues found', 'it is praise'],
    ['Consider adding error handling', 'it is generic advice'],
    ['Make sure to follow best practices', 'it is generic advice'],
    ['Missing unit tests for parseDate', 'it only asks for tests'],
    ['Add JSDoc comments to parseDate', 'it only asks for documentation'],
    ['The ternary in parseDate hurts readability', 'it is a matter of taste'],
  ])('%j is dropped: %s', (title, reason) => {
    expect(gateFindings([minor(title)], [])).toMatchObject({ findings: [], dropped: [{ title, reason }] });
  });

  test.each([
    ['Every endpoint needs a test.', 'Missing test for the new endpoint', 1],
    ['Flag untested handlers.', 'Consider adding a test', 1],
    ['Cada ruta necesita una prueba.', 'No test for the route', 1],
    ['Public functions must have a docstring.', 'Missing docstring on parse', 1],
    ['Public functions must have a docstring.', 'Missing test for parse', 0],
    ['Run npm test before pushing.', 'Missing test for parse', 0],
    ['Do not ask for tests.', 'Missing test for parse', 0],
  ])('where the team says %j, %j leaves %d', (teamText, title, kept) => {
    expect(gateFindings([minor(title)], [], () => teamText).findings).toHaveLength(kept);
  });

  test('praise does not block, whatever severity it is given', () => {
    const praise = minor('Great job on this refactor!', { severity: 'major', failure: 'Nothing goes wrong here.' });
    expect(gateFindings([praise], [])).toMatchObject({ findings: [], dropped: [{ reason: 'it is praise' }] });
  });

  test.each([
    minor('Consider awaiting `save` before the redirect'),
    minor('Ensure the lock is released when the write fails'),
    minor('Good use of a cache, but it has no limit'),
    minor('No issues are listed when the filter is empty'),
    minor('The last page is skipped', { body: 'The bound is exclusive. Also add tests for it.' }),
    minor('Missing tests hide that an empty list throws'),
    minor('La última página se omite'),
    minor('最後のページが表示されません'),
    makeFinding({ title: 'Consider adding error handling', failure: 'A timeout loses the order' }),
    makeFinding({ title: 'Add tests for the retry path', failure: 'A timeout loses the order' }),
    makeFinding({ rule: 'rubric/tests', severity: 'info', title: 'Rubric failed: Does it add tests?' }),
  ])('$title stays', (finding) => {
    expect(gateFindings([finding], [])).toEqual({ findings: [finding], dropped: [], demoted: [] });
  });
});

test.each(['critical', 'major', 'minor'])('%s style becomes info', (severity) => {
  expect(gateFindings([makeFinding({ rule: 'style', severity })], [])).toMatchObject({
    findings: [{ severity: 'info' }],
    demoted: [{ severity, reason: 'style never blocks and is never inline' }],
  });
});

describe('repeats among claims', () => {
  test.each(SAME_LINE)('two problems stay two, and one said twice becomes one: $code', ({ problems }) => {
    const [first, second] = problems.map((wordings) => wordings.map(([title, body]) => makeFinding({ title, body })));
    for (const pair of first.flatMap((a) => second.map((b) => [a, b]))) {
      expect(gateFindings(pair, []).findings).toEqual(pair);
    }
    const again = { ...first[0], title: first[1].title, body: `${first[0].body} ${first[1].body}` };
    expect(gateFindings([first[0], again], [])).toMatchObject({
      findings: [first[0]],
      dropped: [{ reason: 'it duplicates another finding on line 1' }],
    });
  });

  test('naming the same variables does not make two bugs one', () => {
    const names = '`retryCount`, `maxRetries`, `backoffMs`, `lastError` and `jobQueue.push`';
    const claims = [
      makeFinding({ title: 'retryCount passes maxRetries', body: `${names}: one attempt too many.` }),
      makeFinding({ title: 'retryCount, maxRetries are shared', body: `${names}: concurrent workers race.` }),
    ];
    expect(gateFindings(claims, []).findings).toEqual(claims);
  });

  test('the more severe one stays, and inherits the link to an earlier finding', () => {
    const claims = [makeFinding({ severity: 'minor', sameAs: 'a1b2' }), makeFinding({ severity: 'critical' })];
    expect(gateFindings(claims, [])).toMatchObject({
      findings: [{ severity: 'critical', sameAs: 'a1b2' }],
      dropped: [{ severity: 'minor' }],
    });
  });

  test.each([
    { line: 2 },
    { path: 'src/other.js' },
    { side: 'LEFT' },
    { rule: 'rubric/totals' },
    { title: 'The discount is applied twice' },
  ])('%j makes it another problem', (fields) => {
    expect(gateFindings([makeFinding(), makeFinding(fields)], []).findings).toHaveLength(2);
  });
});

describe('repeats of a rule', () => {
  const ruleFinding = (rule, fields = {}) =>
    makeFinding({ source: 'rule', rule, title: 'SQL built from a value', body: 'Bind the value.', ...fields });

  test.each([
    ['sql-concat', 'SQL injection through userId'],
    ['sql-concat', 'Inyección SQL en la consulta'],
    ['sql-concat', 'SQLインジェクションの脆弱性'],
    ['no-eval', 'eval of the request body allows code execution'],
    ['shell-injection', 'Command injection through the file name'],
    ['tls-verification-off', 'Certificates are no longer validated'],
    ['secret/github', 'Hard-coded GitHub token'],
  ])('%s absorbs %j', (rule, title) => {
    expect(gateFindings([makeFinding({ title })], [ruleFinding(rule)])).toMatchObject({
      findings: [],
      dropped: [{ reason: `it duplicates the ${rule} finding on line 1` }],
    });
  });

  test('an imported finding absorbs a claim in its words', () => {
    const imported = ruleFinding('eslint/no-undef', { source: 'sarif', title: "'totl' is not defined", body: '' });
    expect(gateFindings([minor('totl is not defined anywhere')], [imported]).findings).toEqual([]);
  });

  test('a blocking rule absorbs a critical claim', () => {
    const claim = makeFinding({ title: 'SQL injection', severity: 'critical' });
    expect(gateFindings([claim], [ruleFinding('sql-concat')])).toMatchObject({
      findings: [],
      dropped: [{ severity: 'critical' }],
    });
  });

  test('a minor rule finding hides no blocker', () => {
    const claim = makeFinding({ title: 'SQL injection' });
    expect(gateFindings([claim], [ruleFinding('sql-concat', { severity: 'minor' })]).findings).toEqual([claim]);
  });

  test.each(['The SQL query is not awaited', 'The SQL has no LIMIT'])('%j is another problem on that line', (title) => {
    expect(gateFindings([makeFinding({ title })], [ruleFinding('sql-concat')]).findings).toHaveLength(1);
  });
});

test.each([
  [(name) => `\`${name}\` may be nil`, 'total', 'items'],
  [(state) => `Panics when ${state}`, 'items is empty', 'count is zero'],
])('one sentence filled in for two bugs stays two findings: %#', (titleFor, ...fillings) => {
  const claims = fillings
    .map(titleFor)
    .map((title) =>
      makeFinding({ title, body: `${title}, since nothing checks it before the division.`, failure: `${title}.` }),
    );
  expect(gateFindings(claims, []).findings).toEqual(claims);
});
