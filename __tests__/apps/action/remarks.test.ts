import { afterEach, expect, test } from '@jest/globals';
import { startModelServer } from '../../support/model-server.js';
import { createRepository } from '../../support/repository.js';
import { runCli } from '../../support/run.js';
import { answer, BUGGY, claim, closeScenarios, MENDED, SAFE, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const AVERAGE = 'src/average.js';
const question = { path: AVERAGE, line: 3, question: 'Can @everyone pass no items?', check: 'Read the callers.' };
const pathsIn = (prompt: string) => [...prompt.matchAll(/^### (\S+) \((?:added|modified)/gm)].map(([, path]) => path);

test('the summary, walkthrough and questions follow the pushes, with no call of their own', async () => {
  let round = 0;
  const script = ({ prompt }) => {
    round++;
    const changes = pathsIn(prompt).map((path) => ({ path, summary: `Read in round ${round}` }));
    return answer([], { summary: `Summary ${round}.`, changes, questions: round === 1 ? [question] : [] });
  };
  const { run, push, summary, pull } = await scenario({ head: { [AVERAGE]: BUGGY, 'src/run.js': SAFE }, script });
  const first = await run();
  expect(first).toMatchObject({ code: 0, report: { questions: [question], findings: [] } });
  expect(summary()).toMatch(/Open questions.*`@everyone`.*Read the callers.*<summary>Walkthrough.*round 1/s);
  expect(pull.threads).toEqual([]);
  const { questions, changes, model } = first.report;
  expect(await run()).toMatchObject({ calls: [], report: { questions, changes, model } });

  push({ 'src/run.js': `${SAFE}run('1');\n` });
  const second = await run();
  expect(second.calls).toMatchObject([{ prompt: expect.stringMatching(/Summary 1.*average.js: Read in round 1/s) }]);
  expect(second.report).toMatchObject({ questions: [question], model: { summary: 'Summary 2.' } });
  expect(Object.fromEntries(second.report.changes.map(({ path, summary }) => [path, summary]))).toEqual({
    [AVERAGE]: 'Read in round 1',
    'src/run.js': 'Read in round 2',
  });

  push({ [AVERAGE]: null });
  const remaining = { questions: [], changes: [{ path: 'src/run.js' }], model: { summary: null } };
  expect(await run()).toMatchObject({ calls: [], report: remaining });
});

test('a serious claim with no place is named for as long as its patch stands, and is never approved', async () => {
  const script = () => answer([claim({ line: null, quote: null })], { recommendation: 'approve' });
  const { run, summary } = await scenario({
    config: 'autoApprove: {enabled: true}',
    head: { [AVERAGE]: BUGGY },
    script,
  });
  for (const calls of [1, 0]) {
    expect(await run()).toMatchObject({ code: 0, report: { decision: 'COMMENT', usage: { calls } } });
    expect(summary()).toMatch(/could not be placed.*The average of an empty list is NaN/s);
    expect(summary()).not.toContain('No findings');
  }
});

test('a reply resolves nothing, and a fix in another file does', async () => {
  const { run, push, model, pull } = await scenario({ head: { [AVERAGE]: BUGGY }, script: () => answer([claim()]) });
  const [{ id }] = (await run()).report.findings;

  pull.reply('author', pull.threads[0], 'Lists are never empty.');
  push({ 'src/run.js': SAFE });
  model.script = () => answer([], { resolved: [{ id, reason: 'The author says so.' }] });
  const replied = await run();
  expect(replied.calls[0].prompt).toMatch(
    /^1 export function average.*return total \/ items.length.*invoice shows NaN.*never empty/ms,
  );
  expect(replied).toMatchObject({ code: 1, report: { findings: [{ status: 'open' }] } });

  push({ 'src/invoice.js': MENDED });
  model.script = () => answer([], { resolved: [{ id, path: 'src/invoice.js', quote: 'items.length === 0 ? 0' }] });
  expect(await run()).toMatchObject({ code: 0, report: { findings: [{ status: 'fixed' }] } });
});

test('the terminal shows questions, and a file is not said to be covered by a rule that cannot read it', async () => {
  const repository = createRepository({ 'README.md': 'A shop\n' });
  repository.commit({ 'run.ex': 'Code.eval_string(params["code"])\n' });
  const server = await startModelServer(() => answer([], { questions: [{ ...question, path: 'run.ex', line: 1 }] }));
  const args = [
    'review',
    '--base',
    'HEAD~1',
    '--provider',
    'openai-compatible',
    '--model',
    'm',
    '--base-url',
    server.url,
  ];
  const { code, stdout } = await runCli(args, { cwd: repository.dir });
  await server.close();
  expect(code).toBe(0);
  expect(stdout).toContain(
    'Open questions\n  run.ex:1 Can @everyone pass no items?\n    To settle it: Read the callers.',
  );
  expect(server.requests[0].prompt).toMatch(/^- in these files: committed secrets(?!.*eval)/m);
});

test('a question follows its code through a rebase and a rename', async () => {
  const text = Array.from({ length: 30 }, (_, index) => `v${index} = ${index}\n`).join('');
  const { run, push, repository } = await scenario({
    base: { 'a.py': text },
    head: { 'a.py': text.replace('= 20', '= 0') },
    script: () => answer([], { questions: [{ ...question, path: 'a.py', line: 21 }, 'Is zero allowed?'] }),
  });
  await run();
  repository.git('checkout', '--quiet', 'main');
  push({ 'a.py': `import os\nimport re\n${text}` });
  repository.git('rebase', 'main', 'feature');
  repository.git('mv', 'a.py', 'b.py');
  push({});
  const questions = [{ path: 'b.py', line: 23 }, { question: 'Is zero allowed?' }];
  expect(await run()).toMatchObject({ calls: [], report: { questions } });
  expect(await run()).toMatchObject({ writes: [], report: { questions } });
});

test('the second check sees the linked issue, and cited lines that a large change removes elsewhere', async () => {
  const guard = `reject_empty(cart)\n${'another_step(cart)\n'.repeat(300)}`;
  const evidence = [{ path: 'guard.rb', line: 1, quote: 'reject_empty(cart)' }];
  const verdicts = [{ id: 'Claim 1', refuted: true, reason: 'It is guarded.' }];
  const { run, github, pull } = await scenario({
    config: 'review: {verify: true, linkedIssues: true}',
    base: { 'guard.rb': guard },
    head: { 'guard.rb': null, [AVERAGE]: BUGGY },
    script: ({ prompt }) => (prompt.includes('## Claims') ? { answer: { verdicts } } : answer([claim({ evidence })])),
  });
  pull.state.body = `Fixes #${github.openIssue('author', { body: 'Allow empty carts.' }).number}`;
  const { code, calls } = await run();
  expect(calls[1].prompt).toMatch(/Allow empty carts.*-reject_empty.*## Claims/s);
  expect(code).toBe(0);
});

test('a rewritten file that git takes for a new, generated one is read before its blocker is closed', async () => {
  const { run, push } = await scenario({
    base: { [AVERAGE]: 'export const average = null;\n' },
    head: { [AVERAGE]: BUGGY },
    script: ({ prompt }) => answer(prompt.includes('mean.js') ? [] : [claim()]),
  });
  await run();
  push({ [AVERAGE]: null, 'src/mean.js': `// @generated\n${MENDED}` });
  const { calls, report } = await run();
  expect(calls[0].prompt).toContain('items.length === 0');
  expect(report.findings).toMatchObject([{ status: 'fixed' }]);
});
