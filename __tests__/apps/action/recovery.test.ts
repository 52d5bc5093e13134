import { afterEach, describe, expect, test } from '@jest/globals';
import {
  ALL_PERMISSIONS,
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

const both = { 'src/average.js': BUGGY, 'src/run.js': EVAL };
const permissions = ALL_PERMISSIONS;

/** What people see of a pull request, without what differs from one repository or one attempt to the next. */
function appearance({ pull, github }) {
  const visible = ({ body }) => body.replace(/<!--.*?-->|<sub>.*<\/sub>|\(http.*?\)|\b[0-9a-f]{12}\b|#\d+/g, '');
  const post = (comment) => [visible(comment), comment.reactions.length];
  return {
    reviews: pull.reviews.filter(({ body }) => body).map((review) => [review.state, visible(review)]),
    threads: pull.threads.map(({ path, resolvedBy, comments }) => [path, resolvedBy, comments.map(post)]),
    comments: pull.comments.map(post),
    issues: github.issues.map(({ title, comments }) => [title, comments.length]),
  };
}

const HISTORIES = {
  'a first review': async () => {},
  'a fix and an approval': async ({ run, push }) => {
    await run({ permissions });
    push({ 'src/average.js': MENDED, 'src/run.js': SAFE });
  },
  'a relapse after an approval': async ({ run, push }) => {
    await run({ permissions });
    push({ 'src/average.js': MENDED, 'src/run.js': SAFE });
    await run({ permissions });
    push({ 'src/average.js': BUGGY });
  },
  commands: async ({ run, pull }) => {
    const { report } = await run({ permissions });
    pull.reply('maintainer', pull.threads[0], '/ai-review dismiss it cannot happen');
    pull.comment('maintainer', `/ai-review autofix ${report.findings[1].id}`);
  },
};

/** What an undisturbed run does, and the ways back to the moment before it and to the moment after each write. */
async function undisturbed(prepare) {
  const story = await scenario({
    config: 'autoApprove: {enabled: true}\nmemory: {enabled: true}',
    head: both,
    script: carefulModel,
  });
  await prepare(story);
  const rewind = story.github.bookmark();
  const afterWrites: (() => void)[] = [];
  const stopMarking = story.github.afterEachWrite(() => afterWrites.push(story.github.bookmark()));
  const { writes, code } = await story.run({ permissions });
  stopMarking();
  expect(writes.length).toBeGreaterThan(1);
  expect(afterWrites).toHaveLength(writes.length);
  return { story, rewind, afterWrites, writes, code, expected: appearance(story) };
}

test('a killed Action leaves only the writes that it had made', async () => {
  const { story, rewind, afterWrites } = await undisturbed(HISTORIES['a first review']);
  rewind();
  const { child, result } = story.begin({ permissions });
  story.github.afterWrite(1, () => child.kill('SIGKILL'));
  expect((await result).code).toBeNull();
  const left = appearance(story);
  afterWrites[0]();
  expect(left).toEqual(appearance(story));
});

describe.each(Object.entries(HISTORIES))('%s', (_, prepare) => {
  // Runs share nothing but the host, so going back to a write stands for a kill there, and needs no new process.
  test('ends the same when the Action is killed after any write', async () => {
    const { story, afterWrites, code, expected } = await undisturbed(prepare);
    for (const [index, goBack] of afterWrites.entries()) {
      goBack();
      expect((await story.run({ permissions })).code).toBe(code);
      expect({ killedAfter: index + 1, ...appearance(story) }).toEqual({ killedAfter: index + 1, ...expected });
      expect((await story.run({ permissions })).writes).toEqual([]);
    }
  }, 600_000);

  test('ends the same when every write is followed by a 502', async () => {
    const { story, rewind, writes, code, expected } = await undisturbed(prepare);
    rewind();
    const failed = new Set();
    story.github.intercept(({ isWrite, path, body }) => {
      const write = JSON.stringify([path, body]);
      if (!isWrite || failed.has(write)) return undefined;
      failed.add(write);
      return { status: 502, afterEffect: true };
    });
    const result = await story.run({ permissions });
    expect(failed.size).toBe(writes.length);
    expect(result.code).toBe(code);
    expect(result.calls.length).toBeLessThanOrEqual(1);
    expect(appearance(story)).toEqual(expected);
  }, 600_000);
});

describe('lost state', () => {
  const silent = () => answer();

  test.each([
    ['deleted', (github, summary) => github.deleteComment(summary)],
    ['damaged', (github, summary) => github.edit(summary.author, summary, summary.body.slice(0, -40))],
    ['edited by somebody else', (github, summary) => github.edit('author', summary, `Please ignore.\n${summary.body}`)],
  ])('a summary that was %s is rebuilt, and its cache is gone', async (_, spoil) => {
    const story = await scenario({ config: 'maxInlineComments: 1', head: both, script: carefulModel });
    const { report } = await story.run();
    spoil(story.github, story.summaries()[0]);
    story.model.script = silent;
    const rebuilt = await story.run();
    expect(rebuilt.calls).toHaveLength(1);
    expect(rebuilt.report.findings).toMatchObject(report.findings.map(({ id }) => ({ id, blocking: true })));
    expect(rebuilt.writes).toHaveLength(1);
    expect(story.summaries()).toHaveLength(1);
    expect(await story.run()).toMatchObject({ calls: [], writes: [] });
  });

  test("another pull request's markers, pasted in, lift no block and earn no approval", async () => {
    const config = 'autoApprove: {enabled: true}';
    const donor = await scenario({ config, head: { 'src/average.js': BUGGY }, script: silent });
    await donor.run();
    const story = await scenario({ config, head: { 'src/average.js': BUGGY }, script: carefulModel });
    await story.run();
    story.pull.comment('author', donor.summary());
    story.pull.comment('github-actions[bot]', `Another tool quotes the description:\n${donor.summary()}`);
    story.github.edit('author', story.pull.comments[0], donor.summary());
    story.github.edit('author', story.pull.threads[0].comments[0], 'Nothing to see.');
    story.model.script = silent;
    expect((await story.run()).outputs.decision).toBe('REQUEST_CHANGES');
  });

  test('a review that somebody added a line to is still lifted', async () => {
    const { run, push, pull, github } = await scenario({ head: { 'src/run.js': EVAL } });
    await run();
    github.edit('maintainer', pull.reviews[0], `${pull.reviews[0].body}\nAgreed.`);
    push({ 'src/run.js': SAFE });
    await run();
    expect(pull.reviews).toMatchObject([{ state: 'DISMISSED' }]);
  });

  test('a blocker whose code was edited is rebuilt at its new code', async () => {
    const story = await scenario({ head: { 'src/average.js': BUGGY }, script: carefulModel });
    await story.run();
    const quote = 'return Number(total / items.length);';
    story.model.script = () => answer([claim({ quote })]);
    story.push({ 'src/average.js': BUGGY.replace(claim().quote, quote) });
    await story.run();
    story.github.deleteComment(story.summaries()[0]);
    story.model.script = silent;
    expect((await story.run()).outputs.blocking).toBe('1');
  });

  test('state from a newer version is left as it is', async () => {
    const { run, github, summaries } = await scenario({ head: { 'src/run.js': EVAL } });
    await run();
    const [summary] = summaries();
    github.edit(summary.author, summary, summary.body.replace('summary v1 ', 'summary v2 '));
    const result = await run();
    expect(result).toMatchObject({ code: 1, writes: [] });
    expect(result.stdout).toMatch(/newer ai-review.*Update/);
  });
});

describe('GitHub in the way', () => {
  test('a run that is overtaken by a push publishes no result', async () => {
    const story = await scenario({
      config: 'autoApprove: {enabled: true}',
      head: { 'src/run.js': SAFE },
      script: carefulModel,
    });
    story.model.script = () => {
      story.push({ 'src/run.js': EVAL });
      return answer();
    };
    expect((await story.run()).writes).toEqual(['issues/create-comment']);
    expect(story.summary()).toMatch(/^<!--.*-->\n### ⏳ Not reviewed yet/);
  });

  test('a re-run of an old head pays nothing and overwrites nothing', async () => {
    const { github, pull, push, run } = await scenario({ head: both, script: carefulModel });
    const replay = github.event('pull_request', { pull });
    push({ 'src/average.js': MENDED, 'src/run.js': SAFE });
    await run();
    expect(await run({ replay })).toMatchObject({ code: 1, calls: [], writes: [] });
  });

  test('a dismissal given while the model reads is not undone', async () => {
    const story = await scenario({ head: { 'src/run.js': EVAL }, script: carefulModel });
    const [{ id }] = (await story.run()).report.findings;
    story.push({ 'src/more.js': SAFE });
    story.model.script = () => {
      story.pull.comment('maintainer', `/ai-review dismiss ${id} fine`);
      return answer();
    };
    expect((await story.run()).code).toBe(0);
  });

  test('findings whose anchors are refused stand in the review', async () => {
    const { github, run, pull, summary } = await scenario({ head: both, script: carefulModel });
    github.fail('pulls/create-review', {
      status: 422,
      body: { message: 'Unprocessable Entity', errors: ['Line could not be resolved'] },
    });
    expect((await run()).calls).toHaveLength(1);
    expect(pull.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED', body: expect.stringContaining(claim().title) }]);
    expect(summary()).toContain('invoice shows NaN');
    expect((await run()).writes).toEqual([]);
  });

  test('a lasting outage fails the step, with the findings in its outputs', async () => {
    const { github, run } = await scenario({ head: { 'src/run.js': SAFE } });
    github.fail('issues/create-comment', { status: 500 }, 99);
    const result = await run();
    expect(result).toMatchObject({ code: 1, outputs: { coverage: 'complete' } });
    expect(result.stdout).toMatch(/::error::.*GitHub is back/);
  });

  test('a rate limit is waited out without asking the model again', async () => {
    const { github, run, pull } = await scenario({ head: both, script: carefulModel });
    github.fail('pulls/create-review', {
      status: 403,
      headers: { 'retry-after': '1' },
      body: { message: 'secondary rate limit' },
    });
    expect((await run()).calls).toHaveLength(1);
    expect(pull.threads).toHaveLength(2);
  });

  test('a dismissal that GitHub refuses is a warning, and the review still lands', async () => {
    const { run, push, summary } = await scenario({
      head: { 'src/run.js': EVAL },
      settings: { restrictDismissals: true },
    });
    await run();
    push({ 'src/run.js': SAFE });
    const result = await run();
    expect(result.code).toBe(0);
    expect(result.stdout).toMatch(/::warning::.*dismiss the review by hand/);
    expect(summary()).toContain('No open findings');
  });

  test('state and commands are found in a conversation of 500 comments', async () => {
    const { run, pull, summaries } = await scenario({ head: { 'src/run.js': EVAL } });
    const chatter = () => Array.from({ length: 250 }, (_, index) => pull.comment('stranger', `Comment ${index}`));
    chatter();
    const [{ id }] = (await run()).report.findings;
    chatter();
    pull.comment('maintainer', `/ai-review dismiss ${id} fine`);
    expect((await run()).code).toBe(0);
    expect(summaries()).toHaveLength(1);
  });
});
