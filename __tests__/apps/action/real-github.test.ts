// What the real service does, and a first team would meet.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { projectRoot } from '../../support/run.js';
import { answer, BUGGY, carefulModel, closeScenarios, EVAL, SAFE, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

describe('an approval', () => {
  const approved = async () => {
    const config = 'autoApprove: {enabled: true}';
    const story = await scenario({ config, head: { 'src/run.js': SAFE }, script: () => answer() });
    await story.run();
    expect(story.pull.verdict()).toBe('APPROVED');
    return story;
  };
  const cutGit = ({ github }) => void github.fail('git', { status: 500 }, Infinity);
  const breakConfig = ({ repository }) => {
    repository.git('checkout', '--quiet', 'main');
    repository.commit({ '.ai-review.yml': 'autoAprove: [' });
  };

  test.each([
    ['the code cannot be fetched', cutGit],
    ['the config is broken', breakConfig],
    ['a SARIF file is missing', () => ({ inputs: { sarif: 'missing.sarif' } })],
  ])('is withdrawn after a push when %s', async (_, spoil) => {
    const story = await approved();
    story.push({ 'src/run.js': EVAL });
    expect((await story.run(spoil(story))).code).toBe(1);
    expect(story.pull.verdict()).toBeNull();
  });

  test("of the present head outlives a failed log-only run, and a command's", async () => {
    const story = await approved();
    cutGit(story);
    expect(await story.run({ inputs: { 'log-only': 'true' } })).toMatchObject({ code: 1, writes: [] });
    expect(await story.command('maintainer', '/ai-review ask why?')).toMatchObject({ code: 1, writes: [] });
  });
});

describe("when the API's head lags behind the event's", () => {
  const pushed = async (amend: boolean) => {
    const story = await scenario({ head: { 'src/run.js': SAFE }, script: carefulModel });
    const before = story.pull.head;
    if (amend) story.repository.git('reset', '--quiet', '--soft', 'main');
    story.push({ 'src/average.js': BUGGY });
    story.pull.state.staleHeadSha = before;
    return { ...story, before };
  };

  test.each([false, true])('the push is reviewed and published (forced: %s)', async (amend) => {
    const { run, pull } = await pushed(amend);
    expect(await run()).toMatchObject({ code: 1, outputs: { coverage: 'complete', blocking: '1' } });
    expect(pull.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED', commit: pull.head }]);
  });

  test("and git's does too, the run waits for it", async () => {
    const { run, pull, github, repository, before } = await pushed(false);
    const replay = github.event('pull_request', { pull });
    repository.git('update-ref', 'refs/pull/1/head', before);
    let reads = 0;
    github.intercept(({ operation }) => {
      if (operation === 'graphql' && ++reads === 2) pull.state.staleHeadSha = undefined;
      return undefined;
    });
    expect((await run({ replay })).outputs).toMatchObject({ coverage: 'complete', blocking: '1' });
    expect(pull.verdict()).toBe('CHANGES_REQUESTED');
  });

  test('and both stay behind, the check still gives the true result, and says that nothing was posted', async () => {
    const { run, pull, github, repository, before } = await pushed(false);
    const replay = github.event('pull_request', { pull });
    repository.git('update-ref', 'refs/pull/1/head', before);
    const result = await run({ replay });
    expect(result).toMatchObject({ code: 1, outputs: { coverage: 'complete', blocking: '1' } });
    expect([pull.reviews, result.stdout]).toEqual([[], expect.stringContaining('does not show this commit')]);
  });
});

test('a file whose diff is too large costs only its own inline comment', async () => {
  const filler = Array.from({ length: 200 }, (_, index) => `export const value${index} = ${index};\n`).join('');
  const head = { 'src/large.js': filler + EVAL, 'src/run.js': EVAL };
  const { run, pull } = await scenario({ head, settings: { maxDiffLines: 100 } });
  await run();
  expect(pull.threads.map(({ path }) => path)).toEqual(['src/run.js']);
  expect(pull.reviews).toMatchObject([
    { state: 'CHANGES_REQUESTED', body: expect.stringContaining('src/large.js:202') },
  ]);
  expect((await run()).writes).toEqual([]);
});

test('a step gives at most ten annotations of a type, spreads them over the files, and says where the rest are', async () => {
  const repeated = Array.from({ length: 15 }, (_, index) => EVAL.replace('run', `run${index}`)).join('');
  const { run } = await scenario({ head: { 'src/auth.js': repeated, 'src/zoo.js': EVAL } });
  const { stdout } = await run();
  const errors = stdout.match(/^::error.*/gm);
  expect(errors).toHaveLength(10);
  expect(errors.join()).toContain('file=src/zoo.js');
  expect(errors.at(-1)).toContain('16 blocking findings');
  expect(stdout).toMatch(/^::notice::7 more findings .* job summary/m);
});

test.each([
  ['may list the collaborators', false],
  ['may not', true],
])("strangers' commands cost few requests and bury no maintainer's, when the token %s", async (_, isRefused) => {
  const { run, pull, github } = await scenario({ head: { 'src/run.js': EVAL } });
  const [{ id }] = (await run()).report.findings;
  if (isRefused) github.fail('repos/list-collaborators', { status: 403 }, Infinity);
  pull.comment('maintainer', `/ai-review dismiss ${id} the input is ours`);
  for (let index = 0; index < 300; index++) pull.comment(`stranger${index}`, `/ai-review dismiss ${id} please`);
  const { code, requests, report } = await run();
  expect([code, report.findings[0].dismissal.by]).toEqual([0, 'maintainer']);
  expect(requests.length).toBeLessThan(isRefused ? 45 : 20);
});

test('no example cancels a running review, or uses a deprecated input', () => {
  const folder = join(projectRoot, 'examples/workflows');
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), 'utf8');
    const { concurrency, jobs } = load(text);
    const groups = [concurrency, ...Object.values(jobs).map((job) => job.concurrency)];
    expect([name, groups.filter((group) => group?.['cancel-in-progress'])]).toEqual([name, []]);
    expect(text).not.toMatch(/\bapp-id:/);
  }
});
