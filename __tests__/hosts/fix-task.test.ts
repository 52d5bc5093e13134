import { expect, test } from '@jest/globals';
import { ensureFixTask } from '../../src/hosts/fix-task.js';
import { ACTIONS_BOT } from '../support/github/index.js';
import { LOST_ANSWER, openScene } from './github/scene.js';

async function openTasks(settings = {}) {
  const { hub, hostWith } = await openScene(settings);
  const task = { key: '1/a1b2', title: 'Fix the total', body: 'It is wrong.', viewer: ACTIONS_BOT };
  const ask = async (fields = {}, token = hub.token({ issues: 'write' })) =>
    ensureFixTask(await hostWith(token), { ...task, ...fields });
  return { hub, ask };
}

test('asking again gives the same issue, also once it is closed and unlabelled', async () => {
  const { hub, ask } = await openTasks();
  const first = await ask();
  expect(first).toEqual({ number: 2, url: `${hub.url}/acme/shop/issues/2`, created: true });
  Object.assign(hub.issues[0], { state: 'closed', labels: [] });
  expect(await ask()).toEqual({ ...first, created: false });
  expect(hub.writes()).toHaveLength(1);
  expect(await ask({ key: '1/c3d4' })).toMatchObject({ number: 3, created: true });
});

test('a 502 after the write opens no second one', async () => {
  const { hub, ask } = await openTasks();
  hub.fail('issues/create', LOST_ANSWER);
  expect(await ask()).toMatchObject({ number: 2, created: true });
  expect(hub.issues).toHaveLength(1);
});

test('of two opened at once, the older stays', async () => {
  const { hub, ask } = await openTasks({ latency: 50 });
  expect((await Promise.all([ask(), ask()])).map(({ number }) => number)).toEqual([2, 2]);
  expect(hub.issues.filter(({ state }) => state === 'open')).toHaveLength(1);
});

test("people and the bot find each other's tasks, but not a stranger's copy", async () => {
  const { hub, ask } = await openTasks();
  const alice = hub.addPerson('alice');
  const byAlice = await ask({ viewer: 'alice' }, alice);
  expect((await ask()).number).toBe(byAlice.number);

  hub.issues[0].author = 'stranger';
  const byBot = await ask();
  expect(byBot.created).toBe(true);
  expect((await ask({ viewer: 'alice' }, alice)).number).toBe(byBot.number);
});

test('an assignee is added, now or later, and one without access costs only a warning', async () => {
  const { hub, ask } = await openTasks();
  hub.addPerson('alice');
  hub.addPerson('fixer[bot]');
  expect(await ask({ assignee: 'nobody' })).toMatchObject({
    created: true,
    warning: expect.stringContaining('nobody'),
  });
  expect((await ask({ assignee: '@alice' })).warning).toBeUndefined();
  await ask({ key: 'other', assignee: 'fixer[bot]' });
  expect(hub.issues.map(({ assignees }) => assignees)).toEqual([['alice'], ['fixer[bot]']]);
});

test('long text is cut, and refusals name their way out', async () => {
  const { hub, ask } = await openTasks();
  await expect(ask({}, hub.token())).rejects.toThrow('`issues: write`');
  expect(await ask({ title: 'x'.repeat(300), body: 'x'.repeat(70_000) })).toMatchObject({ created: true });
  hub.settings.hasIssues = false;
  await expect(ask()).rejects.toThrow('Turn on Issues');
});
