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
  test.each(SAME_LINE)('four wordings of two problems become two findings: $code', ({ problems }) => {
    const claims = problems.flat().map(([title, body]) => makeFinding({ title, body }));
    const { findings, dropped } = gateFindings(claims, []);
    expect(findings).toEqual([claims[0], claims[2]]);
    expect(dropped.map(({ reason }) => reason)).toEqual(Array(2).fill('it duplicates another finding on line 1'));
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
