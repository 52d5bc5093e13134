import { afterEach, expect, test } from '@jest/globals';
import { runCli } from '../../support/run.js';
import { closeScenarios, EVAL, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

async function setUp(options = {}) {
  const story = await scenario({ head: { 'src/run.js': EVAL }, ...options });
  const { github, pull, maintainerToken } = story;
  const cli = (args, token = maintainerToken) =>
    runCli([...args, '--repo', `${github.owner}/${github.repo}`], { env: { ...github.env, GH_TOKEN: token } });
  return { ...story, cli, number: String(pull.number) };
}

test('review-pr writes only with --post, and reads a public repository without a token', async () => {
  const { cli, number, github, pull } = await setUp();
  for (const token of [undefined, '']) {
    expect(await cli(['review-pr', number], token)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('no-eval'),
    });
  }
  expect(github.writes()).toEqual([]);
  expect((await cli(['review-pr', number, '--post'], '')).code).toBe(2);
  await cli(['review-pr', number, '--post']);
  await cli(['review-pr', number, '--post']);
  expect(pull.reviews).toMatchObject([{ author: 'maintainer', state: 'CHANGES_REQUESTED' }]);
  expect(pull.comments).toHaveLength(1);
});

test('review-pr --post with a token that may not write names the permission', async () => {
  const { cli, number, github } = await setUp();
  const result = await cli(
    ['review-pr', number, '--post'],
    github.token({ contents: 'read', 'pull-requests': 'read' }),
  );
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/^.*`pull-requests: write`.*\n$/) });
});

test("a person lists, dismisses and delegates the bot's findings", async () => {
  const { cli, number, run, github, command } = await setUp();
  expect((await cli(['findings', number])).code).toBe(2);
  const [{ id }] = (await run()).report.findings;
  expect((await cli(['findings', number])).stdout).toMatch(new RegExp(`^${id} +open +major +src/run.js:2`));

  expect(await cli(['dismiss', number, id])).toMatchObject({ code: 2, stderr: expect.stringContaining('--note') });
  expect((await cli(['dismiss', number, '00000a', '--note', 'x'])).code).toBe(2);
  const reader = github.addPerson('reader', 'read');
  expect(await cli(['dismiss', number, id, '--note', 'x'], reader)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('write access'),
  });

  await cli(['autofix', number, id, '--assign', 'author']);
  await cli(['autofix', number, id]);
  await command('maintainer', `/ai-review autofix ${id}`);
  expect(github.issues).toMatchObject([{ author: 'maintainer', assignees: ['author'] }]);

  expect((await cli(['dismiss', number, id, '--note', 'our own input'])).code).toBe(0);
  expect((await cli(['findings', number, '--status', 'dismissed'])).stdout).toContain('our own input');
  expect((await cli(['findings', number, '--status', 'open'])).stdout).toBe('No findings.\n');
  expect((await run()).code).toBe(0);
});

test('team memory is listed, exported and deleted', async () => {
  const { cli, command, run, pull } = await setUp({ config: 'memory: {enabled: true}' });
  await run();
  await command('maintainer', '/ai-review learn Prices are in cents.');
  await command('maintainer', '/ai-review accept', { thread: pull.threads[0] });
  expect((await cli(['memory', 'list'])).stdout).toMatch(/learned.*Prices are in cents.\n.*accepted +no-eval/);
  expect((await cli(['memory', 'delete'])).code).toBe(2);
  expect((await cli(['memory', 'delete', 'no-eval'])).stdout).toBe('Deleted 1 entry.\n');
  expect(JSON.parse((await cli(['memory', 'export'])).stdout).entries).toMatchObject([{ kind: 'learned' }]);
  await cli(['memory', 'delete', '--all']);
  expect((await cli(['memory', 'list'])).stdout).toContain('empty');
});
