import { afterEach, describe, expect, test } from '@jest/globals';
import { decodeMarker } from '../../../src/pull-request/state/markers.js';
import { ACTIONS_BOT } from '../../support/github/index.js';
import { answer, BUGGY, carefulModel, claim, closeScenarios, EVAL, SAFE, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const buggy = { 'src/average.js': BUGGY };
const both = { ...buggy, 'src/run.js': EVAL };
const tokensOf = ({ report }) => report.usage.inputTokens + report.usage.outputTokens;

describe('a second run on the same commit', () => {
  const rich = claim({
    body: 'With *no* items, `return total / items.length` gives NaN, as @invoice <b>shows</b>:\n\n```js\naverage([]) === NaN\n```',
    failure: 'average([]) reaches return total / items.length and the invoice shows NaN.',
    fix: '  return items.length === 0 ? 0 : total / items.length;',
  });

  test.each([
    ['in a thread', 'suggestions: true', rich],
    ['without a thread', 'maxInlineComments: 0', { ...rich, body: rich.body.split('\n')[0] }],
  ])('gives the same finding %s, and no marker holds its code', async (_, config, finding) => {
    const story = await scenario({ config, head: buggy, script: () => answer([finding]) });
    const { report } = await story.run();
    expect(report.findings).toMatchObject([{ body: finding.body, failure: finding.failure, fix: finding.fix }]);
    const again = await story.run();
    expect(again).toMatchObject({ calls: [], writes: [] });
    expect(again.report.findings).toEqual(report.findings);

    const stored = [
      decodeMarker('summary', '', story.summary()),
      ...story.pull.threads.map(({ comments }) => decodeMarker('finding', '', comments[0].body)),
    ];
    expect(JSON.stringify(stored)).not.toMatch(/return total|=== NaN/);
  });

  test('gives the wording and the fix of the run before it, once the model has changed its mind', async () => {
    const story = await scenario({ head: buggy, script: () => answer([rich]) });
    await story.run();
    for (const changed of [{ body: 'An empty list gives NaN.' }, { fix: '  return total / (items.length || 1);' }]) {
      story.model.script = () => answer([{ ...rich, ...changed }]);
      story.push({ 'src/average.js': `${BUGGY}// ${Object.keys(changed)}\n` });
      const { report } = await story.run();
      expect(report.findings).toMatchObject([changed]);
      expect((await story.run()).report.findings).toEqual(report.findings);
    }
    expect(story.pull.threads).toHaveLength(1);
  });

  test('posts nothing more and pays nothing for findings that the state has no room for', async () => {
    const noisy = Array.from({ length: 3000 }, (_, index) => `console.log(error${index});\n`).join('');
    const config = 'rules: {debug-output: minor}';
    const { run } = await scenario({ config, head: { ...buggy, 'src/noisy.js': noisy }, script: carefulModel });
    const { report } = await run();
    expect(report.findings).toHaveLength(3001);
    const again = await run();
    expect([again.calls.length, again.writes]).toEqual([0, []]);
    expect(again.report.findings.map(({ id }) => id)).toEqual(report.findings.map(({ id }) => id));
  });

  test.each([
    ['answers 502', { status: 502 }],
    ['is not there', { status: 404 }],
  ])('pays nothing when GraphQL %s, and says so', async (_, fault) => {
    const story = await scenario({ head: buggy, script: carefulModel });
    await story.run();
    story.push({ 'src/more.js': SAFE });
    await story.run();
    story.github.fail('graphql', fault, Infinity);
    const result = await story.run();
    expect(result).toMatchObject({ code: 1, calls: [], writes: [] });
    expect(result.stdout).toMatch(/::warning::GitHub's GraphQL API did not answer/);

    story.github.edit('author', story.summaries()[0], story.summary().replace('Changes requested', 'All is well'));
    const distrustful = await story.run();
    expect(distrustful.calls).toHaveLength(1);
    expect(distrustful.stdout).toMatch(/::warning::Somebody edited the summary/);
  });
});

describe('what a run leaves behind is healed by the next:', () => {
  test('two first runs at once', async () => {
    const story = await scenario({ head: both, script: carefulModel });
    const { promise: bothRead, resolve } = withResolvers();
    let waiting = 0;
    const stop = story.github.intercept(async ({ operation }) => {
      if (operation === 'pulls/create-review' && ++waiting === 2) resolve();
      if (operation === 'pulls/create-review') await bothRead;
      return undefined;
    });
    const [one, other] = await Promise.all([story.begin().result, story.begin().result]);
    stop();
    expect([story.pull.threads.length, story.summaries().length]).toEqual([4, 2]);
    const answered = story.pull.threads[3];
    story.pull.reply('author', answered, 'I will look into it.');

    expect((await story.run()).calls).toEqual([]);
    expect(story.pull.threads.map(({ path }) => path).sort()).toEqual(Object.keys(both));
    expect(story.pull.threads).toContain(answered);
    expect(story.summaries()).toHaveLength(1);
    expect(decodeMarker('summary', '', story.summary()).spent.tokens).toBe(tokensOf(one) + tokensOf(other));
    expect((await story.run()).writes).toEqual([]);
  });

  test('a 504 whose write lands late', async () => {
    const { github, run, pull } = await scenario({ head: both, script: carefulModel });
    github.fail('pulls/create-review', { status: 504 });
    await run();
    pull.review(ACTIONS_BOT, github.requests.find(({ status }) => status === 504).body);
    expect(pull.threads).toHaveLength(4);
    await run();
    expect(pull.threads).toHaveLength(2);
  });

  test('a reply that was posted twice', async () => {
    const { run, pull, replies } = await scenario({ head: { 'src/run.js': EVAL } });
    await run();
    const [thread] = pull.threads;
    pull.comment('maintainer', '/ai-review help');
    pull.reply('maintainer', thread, '/ai-review dismiss');
    await run();
    pull.comment(ACTIONS_BOT, replies()[0]);
    pull.reply(ACTIONS_BOT, thread, thread.comments[2].body);
    await run();
    expect([replies().length, thread.comments.length]).toEqual([1, 3]);
  });

  test.each([
    [
      'a pending review',
      ({ pull }) => pull.review(ACTIONS_BOT, {}),
      ({ pull }) => pull.reviews.pop(),
      /pending review/,
    ],
    [
      'an outage of reviews',
      ({ github }) => github.fail('pulls/create-review', { status: 500 }, 3),
      () => {},
      /is back/,
    ],
  ])('%s, which still leaves the summary', async (_, obstruct, clear, advice) => {
    const story = await scenario({ head: both, script: carefulModel });
    obstruct(story);
    const result = await story.run();
    expect(result).toMatchObject({ code: 1, writes: ['issues/create-comment'] });
    expect(result.stdout).toMatch(advice);
    expect(story.summary()).toMatch(advice);
    expect(story.summary()).toContain('invoice shows NaN');

    clear(story);
    expect((await story.run()).calls).toEqual([]);
    expect(story.pull.threads.map(({ comments }) => comments[0].body).join()).toContain('invoice shows NaN');
    expect([story.pull.threads.length, story.pull.verdict()]).toEqual([2, 'CHANGES_REQUESTED']);
  });
});

describe('tokens', () => {
  test('of runs that a push overtakes count against the cap, though their results are not posted', async () => {
    const story = await scenario({ config: 'autoApprove: {enabled: true}', head: buggy, script: carefulModel });
    let spent = 0;
    for (const round of [1, 2]) {
      story.model.script = () => {
        story.push({ 'src/run.js': `${EVAL}// ${round}\n` });
        return answer();
      };
      spent += tokensOf(await story.run());
      expect(decodeMarker('summary', '', story.summary())).toMatchObject({ spent: { tokens: spent }, verdicts: [] });
    }
    expect([story.pull.reviews, story.summary()]).toEqual([[], expect.stringContaining('Not reviewed yet')]);

    story.repository.git('checkout', '--quiet', 'main');
    story.repository.commit({ '.ai-review.yml': `budget: {maxTokensPerPr: ${spent}}` });
    expect(await story.run()).toMatchObject({ calls: [], outputs: { coverage: 'partial' } });
    expect(story.summaries()).toHaveLength(1);
  });

  test('of the whole pull request stand in the footer after a command, also past a fresh budget', async () => {
    const story = await scenario({ head: buggy, script: carefulModel });
    const first = await story.run();
    const total = (tokens) => `${tokens.toLocaleString('en')} tokens in all on this pull request`;
    await story.command('maintainer', `/ai-review accept ${first.report.findings[0].id}`);
    expect(story.summary()).toContain(total(tokensOf(first)));
    const second = await story.command('maintainer', '/ai-review review');
    expect(story.summary()).toContain(total(tokensOf(first) + tokensOf(second)));
  });
});

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
