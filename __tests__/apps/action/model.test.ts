import { afterEach, describe, expect, test } from '@jest/globals';
import { fakeTokens } from '../../support/credentials.js';
import { answer, BUGGY, carefulModel, claim, closeScenarios, SAFE, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const APPROVING = 'autoApprove: {enabled: true}';
const buggy = { 'src/average.js': BUGGY };
const outage = () => ({ status: 503, headers: { 'retry-after': '0' } });

describe('coverage', () => {
  test.each(['openai', 'anthropic', 'openai-compatible'])(
    '%s: a grounded claim blocks, in one call',
    async (provider) => {
      const { run, pull, summary } = await scenario({ head: buggy, script: carefulModel });
      const result = await run({ inputs: { provider, model: 'a-model' } });
      expect(result).toMatchObject({ code: 1, report: { usage: { calls: 1 }, files: [{ status: 'reviewed' }] } });
      expect(pull.threads[0].comments[0].body).toContain('invoice shows NaN');
      expect(summary()).toContain('a-model');
    },
  );

  test.each([
    ['no key', { inputs: { 'api-key': '' } }, carefulModel],
    ['a bad key', {}, () => ({ status: 401, body: { error: { message: 'Incorrect API key' } } })],
    ['prose', {}, () => ({ text: 'Looks good to me!' })],
  ])('%s is failed coverage, keeps the rules and approves nothing', async (_, options, script) => {
    const { run, summary, pull } = await scenario({
      config: APPROVING,
      head: { 'src/a.js': 'try {\n  go();\n} catch {}\n' },
      script,
    });
    const result = await run(options);
    expect(result).toMatchObject({ code: 1, outputs: { coverage: 'failed', decision: 'COMMENT', findings: '1' } });
    expect(result.stdout).toMatch(/::error::Coverage is failed.*\/ai-review override/);
    expect(summary()).toContain('Not reviewed');
    expect(pull.verdict()).not.toBe('APPROVED');
    expect((await run({ inputs: { ...options.inputs, 'fail-on-coverage': 'never' } })).code).toBe(0);
  });

  test('a fork reaches no model unless the config allows it', async () => {
    const never = await scenario({ head: buggy, script: carefulModel, pull: { fork: true } });
    expect(await never.run()).toMatchObject({ code: 0, calls: [], outputs: { coverage: 'partial' } });
    expect(never.summary()).toContain('**Partial review**');
    const always = await scenario({
      config: 'review: {forks: always}',
      head: buggy,
      script: carefulModel,
      pull: { fork: true },
    });
    expect((await always.run({ event: 'pull_request_target' })).outputs.blocking).toBe('1');
    expect(always.pull.reviews).toMatchObject([{ state: 'COMMENTED' }]);
  });

  test('no credential reaches the model, from the diff, the description or a policy file', async () => {
    const [removed, described, policy] = [1, 2, 3].map(fakeTokens.github);
    const { run } = await scenario({
      base: { 'src/a.js': `const key = '${removed}';\n`, 'REVIEW.md': `Mind the money. ${policy}\n` },
      head: { 'src/a.js': 'const key = process.env.KEY;\n' },
      pull: { body: `Replaces ${described}` },
      script: carefulModel,
    });
    const [{ prompt }] = (await run()).calls;
    expect(prompt).toContain('Mind the money');
    for (const secret of [removed, described, policy]) expect(prompt).not.toContain(secret);
  });

  test('what an ignore comment silences does not come back through the model', async () => {
    const repeat = claim({ path: 'src/run.js', line: 2, title: 'Code injection through eval', quote: 'eval(input);' });
    const head = { 'src/run.js': '// ai-review-ignore no-eval: our own formula\neval(input);\n' };
    const { run } = await scenario({ head, script: () => answer([repeat]) });
    expect((await run()).report).toMatchObject({ findings: [], silenced: [{ rule: 'no-eval' }] });
  });

  test('a blocker whose second check fails stands, and the summary says so', async () => {
    const script = ({ prompt }) => (prompt.includes('Claim 1.') ? outage() : answer([claim()]));
    const { run, summary } = await scenario({ head: buggy, config: 'review: {verify: true}', script });
    expect((await run()).outputs).toMatchObject({ decision: 'REQUEST_CHANGES', coverage: 'complete' });
    expect(summary()).toContain('Blockers stand without their second check: the provider failed.');
  });

  test("a model's text is inert, and only a checked fix becomes a suggestion", async () => {
    const body =
      'See ![x](https://evil.example/x.png) @maintainer <!-- ai-review:summary v1 AAAA -->\n```suggestion\nrm -rf\n```';
    const fix = '  return items.length === 0 ? 0 : total / items.length;';
    const { run, pull } = await scenario({
      config: 'suggestions: true',
      head: buggy,
      script: () => answer([claim({ body, fix })]),
    });
    await run();
    const posted = pull.threads[0].comments[0].body;
    expect(posted).not.toMatch(/!\[x\]\(|(^|\s)@maintainer|<!-- ai-review:summary/);
    expect(posted.match(/```suggestion\n.*\n/g)).toEqual([`\`\`\`suggestion\n${fix}\n`]);
  });
});

describe('approval', () => {
  test('is given once, lists minor findings, and is taken back when the head no longer qualifies', async () => {
    const minor = claim({ severity: 'minor' });
    const { run, push, pull, model, summary } = await scenario({
      config: APPROVING,
      head: buggy,
      script: () => answer([minor], { recommendation: 'approve' }),
    });
    expect((await run()).outputs.decision).toBe('APPROVE');
    expect(pull.reviews[0].body).toMatch(
      /^✅ Auto-approved\n+Score: 9\/10 · Model recommendation: `approve`.*empty list/s,
    );
    expect(await run()).toMatchObject({ writes: [], calls: [], outputs: { decision: 'APPROVE' } });

    model.script = () => answer([], { overallScore: 5 });
    push({ 'src/run.js': SAFE });
    await run();
    expect(pull.reviews).toMatchObject([{ state: 'DISMISSED' }]);
    expect(summary()).toContain('Score 5 is below minimum 7');
  });

  test('is taken back from a draft that is no longer reviewed', async () => {
    const { run, pull } = await scenario({
      config: `${APPROVING}\nreview: {drafts: false}`,
      head: { 'src/run.js': SAFE },
      script: carefulModel,
    });
    await run();
    pull.state.draft = true;
    await run();
    expect(pull.reviews).toMatchObject([{ state: 'DISMISSED' }]);
  });

  test('that GitHub refuses becomes one comment that names the setting', async () => {
    const { run, pull, summary } = await scenario({
      config: APPROVING,
      head: { 'src/run.js': SAFE },
      script: carefulModel,
      settings: { actionsMayApprove: false },
    });
    expect(await run()).toMatchObject({ code: 0, outputs: { decision: 'COMMENT' } });
    expect(summary()).toContain('Allow GitHub Actions to create and approve pull requests');
    expect((await run()).writes).toEqual([]);
    expect(pull.reviews).toMatchObject([{ state: 'COMMENTED' }]);
  });

  test("is withheld over a dropped serious claim and over another tool's block", async () => {
    const doubted = await scenario({
      config: APPROVING,
      head: buggy,
      script: () => answer([claim({ quote: 'launch(missiles)' })], { recommendation: 'approve' }),
    });
    expect(await doubted.run()).toMatchObject({
      code: 0,
      report: { decision: 'COMMENT', findings: [], dropped: [{ line: 3 }] },
    });
    expect(await doubted.run()).toMatchObject({ calls: [], writes: [], outputs: { decision: 'COMMENT' } });

    const blocked = await scenario({ config: APPROVING, head: { 'src/run.js': SAFE }, script: carefulModel });
    blocked.pull.review('github-actions[bot]', { event: 'REQUEST_CHANGES', body: 'Another tool says no.' });
    await blocked.run();
    expect(blocked.pull.verdict()).toBe('CHANGES_REQUESTED');
  });

  test('an earlier verdict that alone stands in the way is asked again, once', async () => {
    const { run, push, model } = await scenario({
      config: APPROVING,
      head: buggy,
      script: () => answer([], { recommendation: 'comment' }),
    });
    await run();
    model.script = ({ prompt }) =>
      answer([], { recommendation: prompt.includes('sum(items)') ? 'comment' : 'approve' });
    push({ 'src/run.js': SAFE });
    const second = await run();
    expect(second.calls).toMatchObject([{ prompt: expect.stringMatching(/sum\(items\).*JSON\.parse/s) }]);
    expect(second.report.withheld).toEqual(['Model recommendation: `comment`']);
    expect((await run()).calls).toEqual([]);

    model.script = () => answer();
    push({ 'src/more.js': SAFE });
    expect((await run()).outputs.decision).toBe('APPROVE');
  });
});

test('the inputs mode and effort win over the config', async () => {
  const config = 'review: {mode: diff, effort: low}';
  const { run } = await scenario({ config, head: buggy, script: carefulModel });
  const { report, calls } = await run({ inputs: { mode: 'context', effort: 'high' } });
  expect(report.mode.used).toBe('context');
  expect(calls).toMatchObject([{ body: { reasoning: { effort: 'high' } } }]);
});
