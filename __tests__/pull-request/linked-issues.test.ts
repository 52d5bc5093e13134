import { afterEach, expect, test } from '@jest/globals';
import { closedIssueNumbers } from '../../src/pull-request/linked-issues.js';
import { TOKEN } from '../llm/harness.js';
import { answer, closeScenarios, SAFE, scenario } from '../support/scenario.js';

afterEach(closeScenarios);

test.each([
  ['Fixes #1, closes: #2 and resolved GH-3', [1, 2, 3]],
  ['fix Shop/App#4\r\nFixes https://github.com/shop/app/issues/5. Fixes #4', [4, 5]],
  ['Fixes other/app#1, fixes https://github.com/other/app/issues/2', []],
  ['See #1, prefixes #2, <!-- Fixes #3 --> `Fixes #4`', []],
  ['Fixes #1 fixes #2 fixes #3 fixes #4', [1, 2, 3]],
])('%j closes %j', (description, numbers) => {
  expect(closedIssueNumbers(description, 'shop/app')).toEqual(numbers);
});

test.each([true, false])('with linkedIssues %s', async (isOn) => {
  const config = `review: {linkedIssues: ${isOn}}`;
  const { run, github, pull } = await scenario({ config, head: { 'src/run.js': SAFE }, script: () => answer() });
  const issue = github.openIssue('stranger', { title: 'Parse YAML too', body: `Try it with ${TOKEN}` });
  pull.state.body = `Fixes #${issue.number}, fixes #${pull.state.number} and fixes #999`;

  const { calls, code, stdout } = await run();
  const shown = /## Linked issues\n(.*?)\n\n/s.exec(calls[0].prompt)?.[1];
  expect(shown).toBe(isOn ? `#${issue.number}: Parse YAML too\nTry it with [REDACTED]` : undefined);
  expect([code, stdout.includes('Issue #999 was not shown')]).toEqual([0, isOn]);
  expect((await run()).requests.map(({ operation }) => operation)).not.toContain('issues/get');
});
