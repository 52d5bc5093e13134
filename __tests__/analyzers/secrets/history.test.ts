import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, test } from '@jest/globals';
import { scanEarlierCommits } from '../../../src/analyzers/secrets/history.js';
import { UserError } from '../../../src/core/errors.js';
import { FORMATS } from '../../../src/core/report.js';
import { openChange, review, reviewChange } from '../../../src/index.js';
import { makeChange, makeFile } from '../../support/builders.js';
import { fakeTokens, randomText } from '../../support/credentials.js';
import { cleanEnv, createRepository } from '../../support/repository.js';
import { runCli } from '../../support/run.js';
import { answer, closeScenarios, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const token = fakeTokens.github();
const LEAKY = `export const token = '${token}';\n`;
const CLEAN = 'export const token = process.env.TOKEN;\n';
const APPROVING = { config: 'autoApprove: {enabled: true}', script: () => answer() };

function branch(base = {}) {
  const repository = createRepository({ 'README.md': '# Shop\n', ...base });
  repository.git('checkout', '--quiet', '-b', 'feature');
  return repository;
}

async function findingsIn({ dir: cwd }, options = { base: 'main' }) {
  const change = await openChange({ cwd, env: cleanEnv, ...options });
  const { report } = await reviewChange(change, { cwd, access: { env: cleanEnv }, config: { overrides: {} } }).finally(
    change.close,
  );
  expect(report.coverage).toBe('complete');
  return report.findings.map(({ rule, severity, path }) => `${rule} ${severity} ${path}`);
}

describe('a local branch', () => {
  test('a secret is reported once: as a blocker while it is there, and as minor after that', async () => {
    const repository = branch();
    repository.commit({ 'a.js': LEAKY });
    repository.commit({ 'a.js': null, 'b.js': `start();\n${LEAKY}` });
    expect(await findingsIn(repository)).toEqual(['secret/github critical b.js']);
    repository.write({ 'b.js': CLEAN });
    expect(await findingsIn(repository, {})).toEqual(['secret/in-history minor a.js']);
    repository.commit();
    expect(await findingsIn(repository)).toEqual(['secret/in-history minor a.js']);
  });

  test('a file in UTF-16 is searched too, and binary data leaves no gap', async () => {
    const repository = branch();
    repository.commit({ 'a.ps1': Buffer.from(`\ufeff$t = "${token}"\r\n`, 'utf16le'), 'b.js': Buffer.alloc(500) });
    repository.commit({ 'a.ps1': null, 'b.js': CLEAN });
    expect(await findingsIn(repository)).toEqual(['secret/in-history minor a.ps1']);
  });

  test('an earlier line that is too long to search is a gap', async () => {
    const repository = branch();
    repository.commit({ 'a.txt': `${'word '.repeat(500_000)}\n` });
    repository.commit({ 'a.txt': null, 'b.js': CLEAN });
    const { stdout } = await runCli(['review', '--base', 'main', '--format', 'json'], { cwd: repository.dir });
    expect(JSON.parse(stdout).coverage).toBe('partial');
  });

  test('a change that is empty in the end still says so', async () => {
    const repository = branch({ '.ai-review.yml': 'rules: {secret: critical}' });
    const commit = repository.commit({ '.env': `TOKEN=${token}\n` });
    repository.commit({ '.env': null });
    const { code, stdout } = await runCli(['review', '--base', 'main'], { cwd: repository.dir });
    expect(code).toBe(0);
    expect(stdout).toContain('GitHub token in an earlier commit: rotate it');
    expect(stdout).toContain(`Commit ${commit.slice(0, 7)}`);
    expect(stdout).not.toMatch(new RegExp(`${token}|change is empty`));
  });

  test("the base branch's secrets are not the change's, and what a merge itself adds is", async () => {
    const repository = branch({ 'old.js': LEAKY, 'both.js': 'one();\n' });
    const { git, commit } = repository;
    commit({ 'old.js': null, 'moved.js': `start();\nagain();\n${LEAKY}`, 'both.js': 'mine();\n' });
    git('checkout', '--quiet', 'main');
    const theirs = `use('${fakeTokens.npm()}');\n`;
    commit({ 'both.js': theirs, 'main.js': `use('${fakeTokens.gitlab()}');\n` });
    git('checkout', '--quiet', 'feature');
    git('merge', '--quiet', '--no-commit', '--strategy-option=ours', 'main');
    commit({ 'both.js': `mine();\n${theirs}`, 'merged [1].js': `use('${fakeTokens.stripe()}');\n` });
    commit({ 'moved.js': null, 'merged [1].js': null });
    expect(await findingsIn(repository)).toEqual(['secret/in-history minor merged [1].js']);
  });
});

test('commits that cannot be had leave a gap', async () => {
  const earlierCommits = async function* () {
    yield { id: 'abcdef012', files: [makeFile('a.js', [`+${token}`])] };
    throw new UserError('Cannot fetch.');
  };
  expect(await scanEarlierCommits(makeChange([makeFile('a.js', ['+a'])], { earlierCommits }), [])).toMatchObject({
    findings: [{ rule: 'secret/in-history' }],
    rows: [{ result: 'missed', gap: { advice: expect.stringContaining('Cannot fetch.') } }],
  });
});

describe('a pull request', () => {
  test('a removed secret withholds approval, keeps its id, and is settled by a dismissal', async () => {
    const { run, push, pull, summary, command } = await scenario({ ...APPROVING, head: { 'a.js': LEAKY } });
    for (let number = 0; number < 17; number++) push({ 'a.js': CLEAN, 'count.js': `count(${number});\n` });
    const first = await run();
    expect(first.report).toMatchObject({ decision: 'COMMENT', coverage: 'complete' });
    expect(first.report.findings).toMatchObject([{ rule: 'secret/in-history', status: 'open', blocking: false }]);
    expect(summary()).toMatch(/rotate it/);
    expect(pull.threads).toEqual([]);
    expect(JSON.stringify([first.report, first.calls, first.stdout, summary()])).not.toContain(token);

    const [{ id }] = first.report.findings;
    push({ 'a.js': `start();\n${CLEAN}` });
    expect((await run()).report.findings).toMatchObject([{ id, status: 'open' }]);
    await command('maintainer', `/ai-review dismiss ${id} rotated`);
    push({ 'a.js': null });
    expect((await run()).report).toMatchObject({ decision: 'APPROVE', findings: [{ id, status: 'dismissed' }] });
  });

  test("no secret reaches the model from a file's name, or from above a hunk", async () => {
    const value = randomText(32);
    const pod = (mode) => `env:\n- name: DB_PASSWORD\n  value: ${value}\n- name: A\n  value: b\n- name: ${mode}\n`;
    const head = { 'pod.yaml': pod('NEW'), [`keys/${token}.js`]: 'start();\n', [`${token}.lock`]: 'a\n' };
    const { calls, report } = await (await scenario({ ...APPROVING, base: { 'pod.yaml': pod('OLD') }, head })).run();
    expect(report.decision).toBe('REQUEST_CHANGES');
    expect(JSON.stringify(calls)).toContain('start();');
    expect(JSON.stringify(calls)).not.toMatch(new RegExp(`${token}|${value}`));
  });

  test("no output shows a token in a file's name", async () => {
    const head = { [`keys/${token}.js`]: 'debugger;\neval(a);\n', [`${token}.lock`]: 'a\n' };
    const { run, summary, repository, github, pull, maintainerToken } = await scenario({ head });
    const action = await run();
    expect(action.report.findings.map(({ path }) => path)).toContain('keys/[REDACTED].js');
    const sarif = readFileSync(action.outputs['sarif-path'], 'utf8');
    const outputs = [action.stdout, action.jobSummary, JSON.stringify(action.report), sarif, summary()];

    const options = {
      cwd: repository.dir,
      env: { ...github.event('pull_request', { pull }).env, GITHUB_TOKEN: maintainerToken },
    };
    const commands = [
      ...FORMATS.map((format) => ['review', '--base', 'main', '--format', format]),
      ['findings', String(pull.number)],
      ['fix', '--base', 'main'],
    ];
    for (const command of commands) outputs.push((await runCli(command, options)).stdout);
    outputs.push(JSON.stringify(await review({ cwd: repository.dir, env: cleanEnv, base: 'main' })));
    for (const output of outputs) {
      expect(output).toContain('REDACTED');
      expect(output).not.toContain(token.slice(4));
    }
  });

  test('code that the mask hides is not approved', async () => {
    const head = { 'tests/a.test.js': 'const password = "grantAdmin2";\n', 'src/login.js': 'grantAdmin2(user);\n' };
    const { run, summary } = await scenario({ ...APPROVING, head });
    expect((await run()).report.decision).toBe('COMMENT');
    expect(summary()).toContain('did not see all the code of `src/login.js`');
  });
});
