import { afterEach, describe, expect, test } from '@jest/globals';
import { checkModel } from '../../../src/apps/doctor/model.js';
import { checkWorkflows } from '../../../src/apps/doctor/workflow.js';
import { reviewWorkflow } from '../../../src/apps/init/templates.js';
import { CLEAN, httpError, KEY, PROVIDERS, useModel } from '../../llm/harness.js';
import { makeConfig } from '../../support/builders.js';
import type { Script } from '../../support/model-server.js';
import { runCli } from '../../support/run.js';
import { closeScenarios, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);
const model = useModel();
const workflow = reviewWorkflow({ action: 'acme/ai-review@v1', logOnly: false });
const healthy: Script = ({ mayCallTools }) =>
  mayCallTools ? { toolCalls: [{ name: 'read_file', input: { path: 'README.md' } }] } : CLEAN;

describe('the model', () => {
  async function check(settings = {}) {
    const session = model.open(settings);
    const lines: string[] = [];
    for await (const { status, name, text } of checkModel(session, session.models[0]))
      lines.push(`${status} ${name}: ${text}`);
    return lines;
  }

  test.each(PROVIDERS)('on %s passes in four requests', async (provider) => {
    model.server.script = healthy;
    const names = (await check({ provider })).map((line) => line.split(':')[0]);
    expect(names).toEqual(['ok key', 'ok model', 'ok structured output', 'ok tools', 'ok window']);
    expect(model.server.requests).toHaveLength(4);
  });

  const long =
    (step: object) =>
    ({ bytes }) =>
      bytes > 20_000 && step;
  test.each([
    [/^fail key: .*api-key/, {}, () => httpError(401)],
    [/^fail model: .*Check `model`/, {}, () => httpError(404)],
    [/^fail structured output: .*more capable/, {}, ({ body }) => body.response_format && { text: 'Fine!' }],
    [/^warn structured output/, {}, ({ body }) => body.response_format && httpError(400, { param: 'response_format' })],
    [/^warn tools: .*--jinja/, {}, ({ body }) => body.tools && httpError(400, { message: 'tools are not supported' })],
    [/^fail tools: The model did not call/, { review: { mode: 'deep' } }, () => CLEAN],
    [
      /^warn effort/,
      { review: { effort: 'max' } },
      ({ body }) => body.reasoning_effort && httpError(400, { param: 'reasoning_effort' }),
    ],
    [
      /^fail window: The window is 4,096 tokens.*-c/,
      {},
      long(httpError(400, { type: 'exceed_context_size_error', n_ctx: 4096 })),
    ],
    [
      /^fail window: The server kept 3,000 tokens.*OLLAMA_CONTEXT_LENGTH/,
      {},
      long({ usage: { input: 3000, output: 1 } }),
    ],
    [/^warn window: .*no usable count/, {}, long({ usage: null })],
  ])('has the one fault %s', async (fault, settings, misbehave) => {
    model.server.script = (request) => misbehave(request) || healthy(request);
    expect((await check(settings)).filter((line) => !line.startsWith('ok'))).toEqual([expect.stringMatching(fault)]);
  });
});

test.each([
  [workflow, {}, /^ok/],
  [workflow.replace('pull-requests: write', 'pull-requests: read'), {}, /^fail .*Add `pull-requests: write`/],
  [workflow, { checkRun: true }, /^fail .*`checks: write`/],
  [workflow.replace('  pull_request:\n', '  pull_request:\n    paths: [src]\n'), {}, /^warn .*path filter/],
  [workflow.replace(/cancel-in-progress: .*/, 'cancel-in-progress: true'), {}, /^warn .*cancel/],
  [
    workflow.replace('timeout-minutes: 20', 'timeout-minutes: 5'),
    { provider: 'openai' },
    /^warn .*timeout-minutes: 20/,
  ],
  ['on: pull_request\njobs: {review: {steps: [{uses: acme/ai-review@v1}]}}', {}, /^warn .*default permissions/],
  [`${workflow}\n\t[`, {}, /^fail .*not a valid workflow/],
])('workflow %# is judged', (text, settings, verdict) => {
  const results = checkWorkflows([{ path: 'review.yml', text }], makeConfig(settings));
  expect(results.map(({ status, text }) => `${status} ${text}`)).toEqual([expect.stringMatching(verdict)]);
});

test('the command exits 0 when all is well, and 2 with a remedy and no key when it is not', async () => {
  const { github, maintainerToken } = await scenario({
    base: { '.github/workflows/review.yml': workflow },
    head: { 'a.js': 'a();\n' },
  });
  const flags = ['--provider', 'openai', '--base-url', model.server.url, '--repo', `${github.owner}/${github.repo}`];
  const doctor = (token: string) =>
    runCli(['doctor', ...flags], { env: { ...github.env, GH_TOKEN: token, OPENAI_API_KEY: KEY } });

  model.server.script = healthy;
  const well = await doctor(maintainerToken);
  expect(well).toMatchObject({ code: 0, stdout: expect.stringMatching(/ok +permissions.*\nok +workflow/) });

  model.server.script = () => httpError(403, { message: `${KEY} may not.` });
  const unwell = await doctor(github.addPerson('reader', 'read'));
  expect(unwell).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/fail +key.*\nfail +permissions.*write access/),
  });
  expect(unwell.stdout + unwell.stderr).not.toContain(KEY);
  expect(github.writes()).toEqual([]);
});

test('a bad setting is a failed check', async () => {
  expect(await runCli(['doctor', '--effort', 'hard'])).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/fail +config: effort must be one of/),
  });
});
