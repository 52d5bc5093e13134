import { afterEach, describe, expect, test } from '@jest/globals';
import {
  ALL_PERMISSIONS,
  answer,
  BUGGY,
  carefulModel,
  closeScenarios,
  EVAL,
  MENDED,
  SAFE,
  scenario,
} from '../../support/scenario.js';

afterEach(closeScenarios);

const buggy = { 'src/average.js': BUGGY };
const outage = () => ({ status: 503, headers: { 'retry-after': '0' } });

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
    // The blocker's code is shown as context, but its file's patch is not sent again.
    expect(calls[0].prompt).not.toMatch(/\+.*sum\(items\)/);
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
    model.script = ({ prompt }) => {
      const quote = /export const safe = .*/.exec(prompt)?.[0];
      return answer([], {
        resolved: [{ id, reason: 'The caller now checks for an empty list.', path: 'src/caller.js', quote }],
      });
    };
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
