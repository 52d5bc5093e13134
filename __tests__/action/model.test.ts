import { afterEach, describe, expect, test } from '@jest/globals';
import { fakeTokens } from '../support/credentials.js';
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
} from '../support/scenario.js';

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
    expect(second.calls).toHaveLength(2);
    expect(second.report.withheld).toEqual(['Model recommendation: `comment`']);
    expect((await run()).calls).toEqual([]);

    model.script = () => answer();
    push({ 'src/more.js': SAFE });
    expect((await run()).outputs.decision).toBe('APPROVE');
  });
});

describe('over several pushes', () => {
  test('a re-run, an amend and a rebase cost nothing and write nothing', async () => {
    const { run, repository } = await scenario({ head: { ...buggy, 'src/run.js': EVAL }, script: carefulModel });
    const { report } = await run();
    const same = {
      code: 1,
      calls: [],
      writes: [],
      report: { findings: report.findings.map(({ id, line }) => ({ id, line })) },
    };
    expect(await run()).toMatchObject(same);
    repository.git('commit', '--quiet', '--amend', '--message', 'reworded');
    expect(await run()).toMatchObject(same);
    repository.git('checkout', '--quiet', 'main');
    repository.commit({ 'src/else.js': SAFE });
    repository.git('rebase', '--quiet', 'main', 'feature');
    expect(await run()).toMatchObject(same);
  });

  test('only a changed patch is sent, with the open blockers, and findings move with their code', async () => {
    const filler = Array.from({ length: 12 }, (_, index) => `// line ${index}\n`).join('');
    const { run, push, repository } = await scenario({
      base: { 'src/average.js': filler },
      head: { 'src/average.js': filler + BUGGY },
      script: carefulModel,
    });
    const [{ id, line }] = (await run()).report.findings;
    expect(line).toBe(15);
    repository.git('checkout', '--quiet', 'main');
    repository.commit({ 'src/average.js': `// one\n// two\n${filler}` });
    repository.git('rebase', '--quiet', 'main', 'feature');
    push({ 'src/run.js': SAFE });
    const { calls, report } = await run();
    expect(calls).toHaveLength(1);
    expect(calls[0].prompt).toContain(id);
    expect(calls[0].prompt).not.toContain('sum(items)');
    expect(report.findings).toMatchObject([
      { id, line: 17, status: 'open', body: expect.stringContaining('Return 0') },
    ]);
  });

  test('changed instructions have the files read again', async () => {
    const { run, repository } = await scenario({ head: buggy, script: carefulModel });
    await run();
    repository.git('checkout', '--quiet', 'main');
    repository.commit({ '.ai-review.yml': 'instructions: Mind rounding.' });
    expect((await run()).calls).toHaveLength(1);
  });

  test('a relapse reopens the old thread and blocks again', async () => {
    const { run, push, pull } = await scenario({ head: buggy, script: carefulModel });
    const go = () => run({ permissions: ALL_PERMISSIONS });
    await go();
    push({ 'src/average.js': MENDED });
    await go();
    expect(pull.threads).toMatchObject([{ resolvedBy: 'github-actions[bot]' }]);
    push(buggy);
    expect((await go()).code).toBe(1);
    expect(pull.threads).toMatchObject([{ resolvedBy: null }]);
    expect(pull.threads[0].comments[0].body).toMatch(/blocks the merge/);
    expect(pull.threads[0].comments[0].body).toContain('invoice shows NaN');
    expect(pull.verdict()).toBe('CHANGES_REQUESTED');
  });

  test('a fix in another file counts when the model says so, until that fix is reverted', async () => {
    const { run, push, model } = await scenario({ head: buggy, script: carefulModel });
    const [{ id }] = (await run()).report.findings;
    model.script = () => answer([], { resolved: [{ id, reason: 'The caller now checks for an empty list.' }] });
    push({ 'src/caller.js': 'export const safe = (items) => (items.length ? average(items) : 0);\n' });
    expect((await run()).report.findings).toMatchObject([{ id, status: 'fixed' }]);
    push({ 'src/caller.js': 'export const safe = (list) => (list.length ? average(list) : 0);\n' });
    await run();
    expect(await run()).toMatchObject({ calls: [], writes: [] });
    model.script = carefulModel;
    push({ 'src/caller.js': null });
    expect((await run()).report.findings).toMatchObject([{ id, status: 'open' }]);
  });

  test('a failed rubric blocks until it passes, and its check run is posted once', async () => {
    const config = 'checkRun: true\nrubrics: [{id: documented, question: Is each export documented?, raiseTo: block}]';
    const verdict = (pass) => () =>
      answer([], {
        rubrics: [{ id: 'documented', pass, reason: 'It has no comment.', quote: 'export function average(items) {' }],
      });
    const { run, push, model } = await scenario({ config, head: buggy, script: verdict(false) });
    expect((await run({ permissions: ALL_PERMISSIONS })).outputs).toMatchObject({ blocking: '1', lane: 'block' });
    expect((await run({ permissions: ALL_PERMISSIONS })).writes).toEqual([]);
    model.script = verdict(true);
    push({ 'src/average.js': `/** The mean. */\n${BUGGY}` });
    expect((await run()).outputs.blocking).toBe('0');
  });

  test('an outage leaves a blocker on changed code open, and the file is tried again', async () => {
    const { run, push, model } = await scenario({ head: buggy, script: carefulModel });
    await run();
    model.script = outage;
    push({ 'src/average.js': MENDED });
    expect((await run()).outputs).toMatchObject({ coverage: 'failed', blocking: '1' });
    model.script = carefulModel;
    expect((await run()).outputs).toMatchObject({ coverage: 'complete', blocking: '0' });
  });

  test('a broken caller blocks without a model, and mending it fixes the finding', async () => {
    const user = (name) => `import { ${name} } from './money.js';\nexport const price = ${name}(3);\n`;
    const { run, push, pull } = await scenario({
      config: 'review: {mode: context}',
      base: {
        'src/money.js': 'export function cents(amount) {\n  return amount * 100;\n}\n',
        'src/price.js': user('cents'),
      },
      head: { 'src/money.js': 'export function toCents(amount) {\n  return amount * 100;\n}\n' },
    });
    expect((await run()).report.findings).toMatchObject([
      { rule: 'broken-import', path: 'src/money.js', blocking: true },
    ]);
    expect(pull.threads[0].comments[0].body).toContain(`/blob/${pull.head}/src/price.js#L1`);
    push({ 'src/price.js': user('toCents') });
    expect(await run()).toMatchObject({ code: 0, report: { findings: [{ status: 'fixed' }] } });
  });
});
