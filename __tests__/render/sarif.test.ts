import { createRequire } from 'node:module';
import { expect, test } from '@jest/globals';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { importSarif } from '../../src/analyzers/sarif/import.js';
import { renderSarif } from '../../src/render/sarif.js';
import { addedFile, makeFinding } from '../support/builders.js';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
// The schema has a pattern that is not valid as a Unicode regular expression.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

const finding = (id, fields = {}) => ({ ...makeFinding(), id, status: 'open', blocking: true, ...fields });

function render(findings, fields = {}) {
  const text = renderSarif({ decision: 'COMMENT', coverage: 'complete', gaps: [], findings, ...fields });
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  return { text, ...log.runs[0] };
}

test('open findings are results, each pointing at its rule', () => {
  const { results, tool } = render([
    finding('a1', { rule: 'eslint/eqeqeq', severity: 'minor' }),
    finding('b2', { rule: 'secret/github', severity: 'critical' }),
    finding('c3', { rule: 'unresolved-todo', severity: 'info' }),
    finding('d4', { status: 'fixed' }),
    finding('e5', { status: 'dismissed' }),
  ]);
  expect(results.map(({ level, ruleIndex }) => [level, tool.driver.rules[ruleIndex].id])).toEqual([
    ['error', 'secret/github'],
    ['warning', 'eslint/eqeqeq'],
    ['note', 'unresolved-todo'],
  ]);
  expect(tool.driver.rules[0].help.text).toContain('Revoke');
  for (const { fullDescription, help } of tool.driver.rules)
    expect([fullDescription.text, help.text].every(Boolean)).toBe(true);
});

test('the fingerprint is the id, wherever the finding moves and however it is worded', () => {
  const { results } = render([
    finding('a1'),
    finding('a1', { line: 40, endLine: 41, title: 'Reworded' }),
    finding('b2'),
  ]);
  expect(results.map((result) => result.partialFingerprints['aiReviewId/v1'])).toEqual(['a1', 'a1', 'b2']);
  const [first, moved, other] = results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  expect([first, moved === first, other === first]).toEqual([expect.stringMatching(/^[0-9a-f]{16}:1$/), true, false]);
});

test('a clean review differs from one that failed', () => {
  expect(render([])).toMatchObject({ results: [], invocations: [{ executionSuccessful: true }] });
  expect(render([], { coverage: 'failed', gaps: ['No key.'] }).invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{ message: { text: 'No key.' } }] },
  ]);
});

test('a finding on a removed line does not point at the line that now has its number', () => {
  const [result] = render([finding('a1', { side: 'LEFT', line: 30, endLine: 30 })]).results;
  expect(result.locations[0].physicalLocation.region).toEqual({ startLine: 1 });
  expect(result.message.text).toContain('line 30 before the change');
});

test('a message holds no link and no control sequence', () => {
  const [result] = render([finding('a1', { title: '\x1b[31mSee [this](https://example.com)', body: '' })]).results;
  expect(result.message.text).toBe('See [this] (https://example.com)');
});

test('any path is a valid URI that reads back as itself', async () => {
  const path = 'my app/a:b #1 100% café [id].js';
  const bytes = Buffer.from(render([finding('a1', { path })]).text);
  const options = { files: [addedFile(path, 'x')], knownSecrets: [], root: process.env.TEST_FOLDER };
  expect((await importSarif([{ name: 'own.sarif', bytes }], options)).findings).toMatchObject([{ path, line: 1 }]);
});
