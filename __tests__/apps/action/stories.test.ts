import { afterEach, expect, test } from '@jest/globals';
import {
  answer,
  BUGGY,
  carefulModel,
  claim,
  closeScenarios,
  EVAL,
  MENDED,
  SAFE,
  scenario,
} from '../../support/scenario.js';

afterEach(closeScenarios);

const READ_ONLY = { contents: 'read', 'pull-requests': 'read' };
const buggy = { 'src/average.js': BUGGY };

/** Runs the pull request's own job and records it, as GitHub does. */
async function check({ run, github, pull }, options = {}) {
  const result = await run(options);
  github.addWorkflowRun({ head: pull.head, conclusion: result.code === 0 ? 'success' : 'failure' });
  return result;
}

function expectMergeable({ pull }, lastCheck) {
  expect(lastCheck.code).toBe(0);
  expect(pull.verdict()).not.toBe('CHANGES_REQUESTED');
}

test('block, fix, approve', async () => {
  const story = await scenario({ config: 'autoApprove: {enabled: true}', head: buggy, script: carefulModel });
  expect((await check(story)).code).toBe(1);
  story.push({ 'src/average.js': MENDED });
  expectMergeable(story, await check(story));
  expect(story.pull.verdict()).toBe('APPROVED');
});

test('a false blocker is dismissed, and the check turns green without a push', async () => {
  const story = await scenario({ config: 'autoApprove: {enabled: true}', head: buggy, script: carefulModel });
  const [{ id }] = (await check(story)).report.findings;
  story.model.script = () => answer();
  await story.command('maintainer', `/ai-review dismiss ${id} a cart is never empty`);
  expect(story.github.reruns).toHaveLength(1);
  const rerun = await story.run();
  expectMergeable(story, rerun);
  expect(rerun).toMatchObject({ calls: [], writes: [], outputs: { decision: 'APPROVE' } });
});

test('a fix made after the cap was spent', async () => {
  const script = () => ({ ...answer([claim()]), usage: { input: 19_000, output: 900 } });
  const story = await scenario({ config: 'budget: {maxTokensPerPr: 20000}', head: buggy, script });
  await check(story);
  story.model.script = carefulModel;
  story.push({ 'src/average.js': MENDED });
  expect(await check(story)).toMatchObject({ code: 1, calls: [], outputs: { coverage: 'partial', blocking: '1' } });
  expect(story.summary()).toMatch(/\*\*Partial review\*\*.*src\/average.js.*\/ai-review review/s);
  await story.command('maintainer', '/ai-review review');
  expect(story.github.reruns).toHaveLength(1);
  expectMergeable(story, await story.run());
});

test('a provider outage', async () => {
  const story = await scenario({
    head: { 'src/run.js': SAFE },
    script: () => ({ status: 500, headers: { 'retry-after': '0' } }),
  });
  const failed = await check(story);
  expect(failed.code).toBe(1);
  const [wayOut] = /\/ai-review override \w+/.exec(failed.stdout);
  await story.command('maintainer', `${wayOut} the provider is down`);
  expect(story.github.reruns).toHaveLength(1);
  expectMergeable(story, await story.run());
});

test('a fork with a blocker', async () => {
  const story = await scenario({
    head: { 'src/run.js': EVAL },
    script: carefulModel,
    pull: { fork: true, author: 'stranger' },
  });
  const forkRun = { permissions: READ_ONLY, inputs: { 'api-key': '' } };
  const failed = await check(story, forkRun);
  expect(failed).toMatchObject({ code: 1, writes: [] });
  const [wayOut] = /\/ai-review dismiss \w+/.exec(failed.stdout);
  await story.command('maintainer', `${wayOut} it only runs in the REPL`);
  expect(story.github.reruns).toHaveLength(1);
  expectMergeable(story, await story.run(forkRun));
  expect(story.model.requests).toEqual([]);
});

test.each([
  ['a lockfile', { 'package-lock.json': '{"v": 2}\n' }, 'complete'],
  ['a lockfile and its manifest', { 'package-lock.json': '{"v": 2}\n', 'package.json': '{"v": 2}\n' }, 'partial'],
])('Dependabot changes %s', async (_, head, coverage) => {
  const story = await scenario({
    config: 'autoApprove: {enabled: true}',
    head,
    script: carefulModel,
    pull: { author: 'dependabot[bot]' },
  });
  const result = await check(story, { permissions: READ_ONLY, inputs: { 'api-key': '' } });
  expectMergeable(story, result);
  expect(result.outputs).toMatchObject({ coverage, decision: 'COMMENT' });
});
