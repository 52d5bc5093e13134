import { describe, expect, test } from '@jest/globals';
import { publishCheckRun } from '../../../src/hosts/github/check-run.js';
import { alignRequiredCheck } from '../../../src/hosts/github/rerun.js';
import { LOST_ANSWER, openScene } from './scene.js';

async function openChecks() {
  const scene = await openScene();
  const github = await scene.connect(scene.hub.token({ checks: 'write', actions: 'write' }));
  return { ...scene, github, head: scene.pull.head };
}

describe('a check run', () => {
  const annotations = Array.from({ length: 120 }, (_, index) => ({
    path: 'app.js',
    line: index + 1,
    endLine: index + 1,
    level: 'warning' as const,
    title: 'Title',
    message: 'Message',
  }));
  const check = (head: string) => ({
    name: 'ai-review',
    head,
    conclusion: 'failure' as const,
    title: 'Blocked',
    summary: 'Why',
    annotations,
  });
  const complete = { conclusion: 'failure', annotations: annotations.map(({ line }) => ({ start_line: line })) };

  test('holds every annotation, and is written again only when it differs', async () => {
    const { github, hub, head } = await openChecks();
    await publishCheckRun(github, check(head));
    await publishCheckRun(github, check(head));
    expect(hub.checkRuns).toMatchObject([complete]);
    expect(hub.writes()).toHaveLength(3);

    await publishCheckRun(github, { ...check(head), conclusion: 'success', annotations: [] });
    await publishCheckRun(github, check(head));
    expect(hub.checkRuns.map(({ conclusion }) => conclusion)).toEqual(['failure', 'success', 'failure']);
  });

  test.each([LOST_ANSWER, { status: 502 }])('has each annotation once after %j', async (fault) => {
    const { github, hub, head } = await openChecks();
    hub.fail('checks/create', fault);
    hub.fail('checks/update', fault, 2);
    await publishCheckRun(github, check(head));
    expect(hub.checkRuns).toMatchObject([complete]);
  });

  test('is continued by the next run', async () => {
    const { github, hub, head } = await openChecks();
    const recover = hub.fail('checks/update', { status: 500 }, Infinity);
    await expect(publishCheckRun(github, check(head))).rejects.toMatchObject({ kind: 'unavailable' });
    expect(hub.checkRuns).toMatchObject([{ status: 'completed' }]);
    recover();
    await publishCheckRun(github, check(head));
    expect(hub.checkRuns).toMatchObject([complete]);
  });

  test('is cut to the limits', async () => {
    const { github, hub, head } = await openChecks();
    const long = '😀'.repeat(40_000);
    const annotation = { ...annotations[0], title: long, message: long };
    await publishCheckRun(github, { ...check(head), summary: long, annotations: [annotation] });
    expect(hub.checkRuns[0].summary).toMatch(/^😀{16000,}…$/u);
  });

  test('says which token it needs', async () => {
    const { hub, head, connect } = await openChecks();
    await expect(publishCheckRun(await connect(hub.token()), check(head))).rejects.toThrow('`checks: write`');
    await expect(publishCheckRun(await connect(hub.addPerson('alice')), check(head))).rejects.toThrow('not a personal');
  });
});

describe('the required check', () => {
  test.each([
    ['failure', true, 'restarted'],
    ['cancelled', true, 'restarted'],
    ['success', false, 'restarted'],
    ['success', true, 'agrees'],
    ['failure', false, 'agrees'],
    ['skipped', true, 'not-found'],
    [null, true, 'running'],
  ])('%s, when it should pass is %s: %s', async (conclusion, shouldPass, expected) => {
    const { github, hub, head } = await openChecks();
    hub.addWorkflowRun({ head, conclusion });
    expect(await alignRequiredCheck(github, { head, shouldPass })).toBe(expected);
    expect(hub.reruns).toHaveLength(expected === 'restarted' ? 1 : 0);
  });

  test.each([
    ['the hint', 'CI', { name: 'bot (linux)' }, { workflow: 'CI', name: 'bot' }],
    ['its name', 'CI', { name: 'checks / ai-review' }, undefined],
    ['a step', 'CI', { name: 'Second opinion', steps: ['Run acme/ai-review@v1'] }, { workflow: 'CI', name: 'bot' }],
    ['its workflow', 'AI Code Review', { name: 'review' }, undefined],
  ])('is told from other jobs by %s', async (_, workflow, ours, job) => {
    const { github, hub, head } = await openChecks();
    const failed = { head, conclusion: 'failure' };
    hub.addWorkflowRun({ ...failed, workflow, jobs: [ours] });
    const newest = hub.addWorkflowRun({ ...failed, workflow, jobs: [{ name: 'test' }, ours] });
    hub.addWorkflowRun({ ...failed, workflow: 'Dependency review', jobs: [{ name: 'review' }] });
    expect(await alignRequiredCheck(github, { head, shouldPass: true, job })).toBe('restarted');
    expect(hub.reruns).toMatchObject([{ runId: newest.id, job: ours.name }]);
  });

  test('is never a command, the present run, another head or another tool', async () => {
    const { github, hub, head, repository } = await openChecks();
    const failed = { head, conclusion: 'failure' };
    hub.addWorkflowRun({ ...failed, event: 'pull_request_review_comment' });
    hub.addWorkflowRun({ ...failed, workflow: 'AI Code Review commands' });
    hub.addWorkflowRun({ ...failed, head: repository.git('rev-parse', 'main') });
    hub.addWorkflowRun({ ...failed, workflow: 'CI', jobs: [{ name: 'openai-review' }] });
    const ownRunId = String(hub.addWorkflowRun(failed).id);
    expect(await alignRequiredCheck(github, { head, shouldPass: true, ownRunId })).toBe('not-found');
  });

  test('is left to a newer run that is queued', async () => {
    const { github, hub, head } = await openChecks();
    hub.addWorkflowRun({ head, conclusion: 'failure' });
    hub.addWorkflowRun({ head, jobs: [] });
    expect([await alignRequiredCheck(github, { head, shouldPass: true }), hub.reruns]).toEqual(['running', []]);
  });

  test('is waited for while it runs, and restarted once despite a 502', async () => {
    const { github, hub, head } = await openChecks();
    const run = hub.addWorkflowRun({ head, event: 'pull_request_target' });
    hub.intercept(() => {
      if (hub.requests.length === 5) run.jobs[0].conclusion = 'failure';
      return undefined;
    });
    hub.fail('actions/re-run-job-for-workflow-run', LOST_ANSWER);
    expect(await alignRequiredCheck(github, { head, shouldPass: true })).toBe('restarted');
    expect(hub.writes()).toHaveLength(1);
  });

  test('needs actions: write', async () => {
    const { hub, head, connect } = await openChecks();
    hub.addWorkflowRun({ head, conclusion: 'failure' });
    expect(await alignRequiredCheck(await connect(hub.token()), { head, shouldPass: true })).toBe('forbidden');
  });
});
