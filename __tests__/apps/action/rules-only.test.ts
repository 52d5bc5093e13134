import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { fakeTokens } from '../../support/credentials.js';
import { cleanEnv, temporaryFolder } from '../../support/repository.js';
import { ALL_PERMISSIONS, closeScenarios, EVAL, SAFE, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const emptyCatch = (name) => `try {\n  ${name}();\n} catch (error) {}\n`;
const manyFiles = (amount, content) =>
  Object.fromEntries(Array.from({ length: amount }, (_, index) => [`src/file-${index}.js`, content(index)]));

describe('publishing', () => {
  test('a blocker is posted once, fails the step, and is lifted by its fix', async () => {
    const { run, push, pull, summary, summaries } = await scenario({
      head: { 'src/run.js': EVAL },
      settings: { private: true },
    });
    const first = await run();
    const [{ id }] = first.report.findings;
    expect(first.code).toBe(1);
    expect(first.outputs).toMatchObject({
      decision: 'REQUEST_CHANGES',
      lane: 'block',
      coverage: 'complete',
      findings: '1',
      blocking: '1',
    });
    expect(first.writes).toEqual(['pulls/create-review', 'issues/create-comment']);
    expect(first.requests).toHaveLength(5);
    expect(pull.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED', commit: pull.head }]);
    expect(pull.reviews[0].body).toContain('regardless of score and recommendation');
    expect(pull.threads).toMatchObject([{ path: 'src/run.js', line: 2, side: 'RIGHT' }]);
    expect(pull.threads[0].comments[0].body).toContain(`/ai-review dismiss ${id}`);
    expect(first.stdout).toMatch(new RegExp(`::error .*file=src/run.js,line=2.*/ai-review dismiss ${id}`));
    expect(summary()).toContain('no model is configured');
    expect(first.jobSummary).toContain('Changes requested');
    expect(JSON.parse(readFileSync(first.outputs['sarif-path'], 'utf8')).runs[0].results).toHaveLength(1);

    expect(await run()).toMatchObject({ code: 1, writes: [] });

    push({ 'src/run.js': SAFE });
    expect(await run()).toMatchObject({ code: 0, report: { findings: [{ id, status: 'fixed', blocking: false }] } });
    expect(pull.reviews).toMatchObject([{ state: 'DISMISSED' }]);
    expect(pull.threads[0].comments[0].body).toContain('Fixed');
    expect(summaries()).toHaveLength(1);
    expect((await run()).writes).toEqual([]);
  });

  test('a clean change gets a short summary and no review', async () => {
    const { run, pull, summary } = await scenario({ head: { 'src/run.js': SAFE, 'package-lock.json': '{}\n' } });
    expect((await run()).code).toBe(0);
    expect(pull.reviews).toEqual([]);
    expect(summary()).toContain('No findings');
    expect(summary()).toContain('package-lock.json');
    expect(summary().replace(/<details>.*<\/details>|<!--.*?-->/gs, '').length).toBeLessThan(200);
  });

  test('what exceeds maxInlineComments stays in the summary, also on a re-run', async () => {
    const { run, pull, summary } = await scenario({
      config: 'maxInlineComments: 2',
      head: manyFiles(5, () => emptyCatch('save')),
    });
    const { report } = await run();
    expect(pull.threads).toHaveLength(2);
    for (const { id } of report.findings) expect(summary()).toContain(id);
    expect((await run()).writes).toEqual([]);
  });

  test('one rule firing many times in a file is one comment, which closes with its last finding', async () => {
    const lines = ['a', 'b', 'c', 'd'].map((name) => `export const ${name} = (input) => eval(input.${name});\n`);
    const { run, push, pull } = await scenario({ head: { 'src/run.js': lines.join('') } });
    expect((await run()).outputs.blocking).toBe('4');
    expect(pull.threads).toHaveLength(1);
    push({ 'src/run.js': lines.slice(1).join('') });
    expect((await run({ permissions: ALL_PERMISSIONS })).outputs.blocking).toBe('3');
    expect(pull.threads).toMatchObject([{ resolvedBy: null }]);
    push({ 'src/run.js': SAFE });
    await run({ permissions: ALL_PERMISSIONS });
    expect(pull.threads).toMatchObject([{ resolvedBy: 'github-actions[bot]' }]);
  });

  test('1,000 findings fit in every body, and a re-run writes nothing', async () => {
    const { run, summary, pull } = await scenario({
      head: manyFiles(1000, (index) => `export default (input) => eval(input[${index}]);\n`),
    });
    expect((await run()).outputs.blocking).toBe('1000');
    expect(summary()).toContain('1,000 blocking findings');
    expect(pull.threads).toHaveLength(20);
    expect((await run()).writes).toEqual([]);
  });

  test('a secret and the token appear in nothing that the run writes', async () => {
    const secret = fakeTokens.github();
    const { run, github, push, pull, summary } = await scenario({
      head: { 'src/a.js': `const key = "${secret}"; eval(key + x);\n` },
    });
    const result = await run();
    expect(result.report.findings[0]).toMatchObject({ rule: 'secret/github', severity: 'critical' });
    const leftBehind = [result.env.RUNNER_TEMP, result.home].flatMap((folder) =>
      readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1')),
    );
    const written = [
      result.stdout,
      result.stderr,
      result.jobSummary,
      JSON.stringify(github.writes()),
      ...leftBehind,
    ].join('\n');
    expect(written).not.toContain(secret);
    expect(written).not.toContain(result.token);

    push({ 'src/a.js': SAFE });
    await run();
    expect(summary()).toContain('rotate it');
    expect(pull.threads.map(({ comments }) => comments[0].body).join()).toContain('rotate it');
  });

  test('a file name cannot bring markup, a mention or a workflow command', async () => {
    const { run, summary } = await scenario({ head: { 'src/`<img src=x>@maintainer\n::error::forged.js': EVAL } });
    const { stdout } = await run();
    expect(stdout).not.toMatch(/^\s*::error::forged/m);
    expect(summary().replace(/(`+).*?\1(?!`)/g, '')).not.toMatch(/<img|@maintainer/);
  });

  test('the check run carries every annotation, once', async () => {
    const { run, github } = await scenario({ config: 'checkRun: true', head: manyFiles(60, () => EVAL) });
    await run({ permissions: ALL_PERMISSIONS });
    expect(github.checkRuns).toMatchObject([{ conclusion: 'failure' }]);
    expect(github.checkRuns[0].annotations).toHaveLength(60);
    expect((await run({ permissions: ALL_PERMISSIONS })).writes).toEqual([]);
  });

  test('a refused verdict falls back to one comment and still fails', async () => {
    const { run, pull } = await scenario({ head: { 'src/run.js': EVAL }, pull: { author: 'github-actions[bot]' } });
    expect((await run()).code).toBe(1);
    expect(await run()).toMatchObject({ code: 1, writes: [] });
    expect(pull.reviews).toMatchObject([{ state: 'COMMENTED' }]);
    expect(pull.threads).toHaveLength(1);
  });

  test('reviews by people, another tool and another id are left alone', async () => {
    const { run, push, pull, summaries } = await scenario({ head: { 'src/run.js': EVAL } });
    pull.review('maintainer', { event: 'REQUEST_CHANGES', body: 'No.' });
    pull.review('github-actions[bot]', { event: 'REQUEST_CHANGES', body: 'Another tool says no.' });
    await run({ inputs: { id: 'security' } });
    await run();
    push({ 'src/run.js': SAFE });
    await run();
    expect(pull.reviews.map(({ state }) => state)).toEqual([
      'CHANGES_REQUESTED',
      'CHANGES_REQUESTED',
      'CHANGES_REQUESTED',
      'DISMISSED',
    ]);
    expect(summaries()).toHaveLength(2);
  });
});

describe('without posting', () => {
  test.each([
    ['log-only', { inputs: { 'log-only': 'true' } }, 0],
    ['a read-only token', { permissions: { contents: 'read', 'pull-requests': 'read' } }, 1],
    ['an empty token', { inputs: { 'github-token': '' } }, 1],
  ])('%s', async (_, options, code) => {
    const { run } = await scenario({ head: { 'src/run.js': EVAL } });
    const result = await run(options);
    expect(result).toMatchObject({ code, writes: [], outputs: { decision: 'REQUEST_CHANGES' } });
    expect(result.stdout).toContain('file=src/run.js');
    expect(result.stdout).toContain('nothing was posted');
    expect(result.jobSummary).toContain('src/run.js');
  });

  test('the merge queue passes without a request, and not as clean', async () => {
    const { run } = await scenario({ head: { 'src/run.js': EVAL } });
    expect(await run({ event: 'merge_group' })).toMatchObject({
      code: 0,
      requests: [],
      outputs: { coverage: 'partial' },
    });
  });

  test('a draft is passed over when the config says so', async () => {
    const { run } = await scenario({
      config: 'review: {drafts: false}\nfailOnCoverage: partial',
      head: { 'src/run.js': EVAL },
      pull: { draft: true },
    });
    expect(await run()).toMatchObject({ code: 0, writes: [], outputs: { coverage: 'partial' } });
  });

  test('a push to the default branch refreshes the index', async () => {
    const { run } = await scenario({ base: { 'src/run.js': SAFE } });
    const cache = temporaryFolder();
    expect(await run({ event: 'push', env: { AI_REVIEW_CACHE_DIR: cache } })).toMatchObject({ code: 0, writes: [] });
    expect(readdirSync(cache, { recursive: true }).length).toBeGreaterThan(1);
  });
});

describe('what is reviewed', () => {
  test("config comes from the base's current tip, and the base's own changes are not the pull request's", async () => {
    const { run, repository } = await scenario({
      head: { 'src/run.js': EVAL, '.ai-review.yml': 'rules: {no-eval: off}' },
    });
    repository.git('checkout', '--quiet', 'main');
    repository.commit({ '.ai-review.yml': 'rules: {no-eval: minor}', 'src/other.js': EVAL });
    const { report } = await run();
    expect(report.findings).toMatchObject([{ path: 'src/run.js', severity: 'minor' }]);
  });

  test('a shallow checkout is left as it was', async () => {
    const { run, repository, push } = await scenario({ head: { 'src/run.js': EVAL } });
    push({ 'src/other.js': SAFE });
    const workspace = temporaryFolder();
    execFileSync('git', ['clone', '--quiet', '--depth=1', `file://${repository.dir}`, workspace], { env: cleanEnv });
    const before = readdirSync(workspace, { recursive: true });
    expect((await run({ env: { GITHUB_WORKSPACE: workspace } })).outputs.blocking).toBe('1');
    expect(readdirSync(workspace, { recursive: true })).toEqual(before);
  });

  test('pr-number names the pull request of an event that has none', async () => {
    const { run, pull } = await scenario({ head: { 'src/run.js': EVAL } });
    await run({ event: 'workflow_dispatch', pull: undefined, inputs: { 'pr-number': String(pull.number) } });
    expect(pull.verdict()).toBe('CHANGES_REQUESTED');
  });

  test('an invalid base config fails with its cause, except for the repair', async () => {
    const { run, push } = await scenario({ config: 'minSeverty: major', head: { 'src/run.js': SAFE } });
    const broken = await run();
    expect(broken).toMatchObject({ code: 1, writes: [] });
    expect(broken.stdout).toMatch(/::error::.*1:1.*minSeverity/);
    push({ '.ai-review.yml': 'minSeverity: major' });
    expect(await run()).toMatchObject({ code: 0, outputs: { coverage: 'partial' } });
  });

  test("a fork's new ignore comment and generated header silence no blocker", async () => {
    const head = {
      'src/a.js': '// ai-review-ignore no-eval: trust me\neval(input);\n',
      'src/b.js': `// Code generated by x. DO NOT EDIT.\n${EVAL}`,
    };
    expect((await (await scenario({ head, pull: { fork: true } })).run()).outputs.blocking).toBe('2');
    const own = await scenario({ head });
    expect((await own.run()).outputs.blocking).toBe('0');
    expect(own.summary()).toContain('trust me');
  });

  test('an imported finding stays open through a run without its tool', async () => {
    const { run, pull } = await scenario({ config: 'rules: {lint/x1: major}', head: { 'src/run.js': SAFE } });
    const path = join(temporaryFolder(), 'lint.sarif');
    const location = { physicalLocation: { artifactLocation: { uri: 'src/run.js' }, region: { startLine: 2 } } };
    const write = (results) =>
      writeFileSync(
        path,
        JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'lint' } }, results }] }),
      );
    write([{ ruleId: 'x1', message: { text: 'Unchecked parse' }, locations: [location] }]);
    expect((await run({ inputs: { sarif: path } })).report.findings).toMatchObject([
      { source: 'sarif', blocking: true },
    ]);
    expect((await run()).outputs.blocking).toBe('1');
    write([]);
    expect((await run({ inputs: { sarif: path } })).outputs.blocking).toBe('0');
    expect(pull.threads).toHaveLength(1);
  });
});

test.each([
  ['no pull request', { event: 'schedule', pull: undefined }, /no pull request.*pr-number/],
  ['an unknown pull request', { inputs: { 'pr-number': '999' } }, /999/],
  ['a pr-number that is none', { inputs: { 'pr-number': 'abc' } }, /pr-number must be/],
  ['a wrong token', { inputs: { 'github-token': 'not-a-real-token' } }, /Replace the token/],
  ['an unknown provider', { inputs: { provider: 'opnai' } }, /openai/],
  ['a missing SARIF file', { inputs: { sarif: 'nowhere.sarif' } }, /nowhere.sarif.*no such file/],
])('%s gets one line and nothing is posted', async (_, options, message) => {
  const { run } = await scenario({ head: { 'src/run.js': EVAL } });
  const result = await run(options);
  expect(result).toMatchObject({ code: 1, writes: [], stderr: '' });
  expect(result.stdout.trim().split('\n')).toEqual([expect.stringMatching(message)]);
});
