import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { fakeTokens, randomText } from '../../support/credentials.js';
import { startModelServer } from '../../support/model-server.js';
import { createRepository, temporaryFolder } from '../../support/repository.js';
import { projectRoot, runCli } from '../../support/run.js';
import { BUGGY, carefulModel, EVAL, SAFE } from '../../support/scenario.js';

const EXAMPLE = join(projectRoot, 'examples/change.diff');

function onBranch(files, base = {}) {
  const repository = createRepository({ 'README.md': '# Shop\n', ...base });
  repository.git('checkout', '--quiet', '-b', 'feature');
  repository.commit(files);
  const cli = (args, env = {}) => runCli(args, { cwd: repository.dir, env });
  const report = async (...args) => JSON.parse((await cli(['review', '--format', 'json', ...args])).stdout);
  return { ...repository, cli, report };
}

describe('what is reviewed', () => {
  test.each([
    [[], ['committed.js', 'staged.js', 'untracked.js']],
    [['--base', 'main'], ['committed.js']],
    [['--base', 'main', '--head', 'main'], []],
    [['--staged'], ['staged.js']],
    [['--working-tree'], ['staged.js', 'untracked.js']],
  ])('%j', async (args, paths) => {
    const { write, git, report } = onBranch({ 'committed.js': EVAL });
    write({ 'staged.js': EVAL, 'untracked.js': EVAL });
    git('add', 'staged.js');
    expect((await report(...args)).findings.map(({ path }) => path).sort()).toEqual(paths);
  });

  test('a diff on standard input gives what the file gives', async () => {
    const fromFile = await runCli(['review', '--diff', EXAMPLE]);
    expect(fromFile).toMatchObject({ code: 1, stderr: '', stdout: expect.stringContaining('sql-concat') });
    expect((await runCli(['review', '--diff', '-'], { input: readFileSync(EXAMPLE, 'utf8') })).stdout).toBe(
      fromFile.stdout,
    );
  });

  test('one unreadable file makes coverage partial and stops nothing', async () => {
    const { report, cli } = onBranch({
      'data.js': `export default [\n${'  "0123456789abcdef",\n'.repeat(120_000)}];\n`,
      'nested.js': `eval(${'['.repeat(50_000)}x${']'.repeat(50_000)});\n`,
      'latin.js': Buffer.from(`// café\n${EVAL}`, 'latin1'),
      'hidden.js': `// \0\n${EVAL}`,
    });
    const { coverage, findings, files } = await report('--base', 'main');
    expect(coverage).toBe('partial');
    expect(files.find(({ path }) => path === 'data.js')).toMatchObject({
      uncovered: true,
      reason: expect.stringContaining('2 MB'),
    });
    expect(findings.map(({ path }) => path)).toEqual(expect.arrayContaining(['latin.js', 'hidden.js']));
    expect((await cli(['review', '--base', 'main', '--format', 'markdown'])).stdout).toContain('**Partial review**');
  });
});

describe('results', () => {
  test('the JSON report has the documented shape', async () => {
    const { report, git } = onBranch({ 'src/run.js': EVAL, 'yarn.lock': 'x\n' });
    expect(await report('--base', 'main')).toMatchObject({
      version: 1,
      base: git('rev-parse', 'main'),
      head: git('rev-parse', 'feature'),
      decision: 'REQUEST_CHANGES',
      lane: 'block',
      coverage: 'complete',
      findings: [
        {
          rule: 'no-eval',
          source: 'rule',
          severity: 'major',
          path: 'src/run.js',
          line: 2,
          endLine: 2,
          side: 'RIGHT',
          status: 'open',
          blocking: true,
        },
      ],
      dropped: [],
      files: [
        { path: 'src/run.js', status: 'rules-only' },
        { path: 'yarn.lock', status: 'skipped', reason: 'lockfile' },
      ],
      mode: { asked: 'diff', used: 'diff', reason: null },
      usage: { calls: 0, inputTokens: 0, outputTokens: 0, toolCalls: 0 },
    });
  });

  test.each(['text', 'json', 'markdown', 'sarif'])(
    '%s holds no secret, control sequence or workflow command',
    async (format) => {
      const [token, password] = [fakeTokens.stripe(), `${randomText(20)}9x`];
      const { cli } = onBranch({
        'src/keys.js': `const key = '${token}';\nconst password = '${password}';\n`,
        'src/##[error]\x1b[31m\x9b.js': `login('${password}'); eval(input); // \x1b[2J ##[error]forged\n`,
      });
      const { code, stdout } = await cli(['review', '--format', format]);
      expect(code).toBe(1);
      expect(stdout).toContain('no-eval');
      for (const unsafe of [token, password, '\x1b', '\x9b', '##[']) expect(stdout).not.toContain(unsafe);
    },
  );

  test('exit codes tell a clean change from one that was not reviewed', async () => {
    const { cli } = onBranch({ 'src/run.js': SAFE });
    expect((await cli(['review'])).code).toBe(0);
    expect(await cli(['review', '--provider', 'anthropic'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
    });
    expect((await cli(['review', '--provider', 'anthropic', '--fail-on-coverage', 'never'])).code).toBe(0);
  });

  test('a key alone calls no model, and `context` prints what a review then sends', async () => {
    const model = await startModelServer(carefulModel);
    const { cli } = onBranch({ 'src/average.js': BUGGY });
    const env = { OPENAI_API_KEY: 'a-key-for-the-tests', OPENAI_BASE_URL: model.url };
    try {
      expect((await cli(['review'], env)).code).toBe(0);
      const preview = await cli(['context', '--provider', 'openai'], env);
      expect(model.requests).toEqual([]);
      expect((await cli(['review', '--provider', 'openai'], env)).code).toBe(1);
      const undelimited = (text) => text.replace(/data-[0-9a-f]+/g, '');
      for (const line of undelimited(model.requests[0].prompt).split('\n'))
        expect(undelimited(preview.stdout)).toContain(line);
    } finally {
      await model.close();
    }
  });
});

describe('bad input', () => {
  test.each([
    [['review', '--base', 'nowhere'], /nowhere/],
    [['review', '--diff', 'README.md'], /README.md is not a (unified )?diff/],
    [['review', '--diff', 'missing.diff'], /missing.diff: there is no such file/],
    [['review', '--config', 'missing.yml'], /missing.yml/],
    [['review', '--staged', '--diff', '-'], /cannot be used with/],
    [['review', '--format', 'xml'], /text, json, markdown, sarif/],
    [['review', '--mode', 'deeep'], /deep/],
    [['review-pr', 'abc'], /number/],
    [['review-pr', '1'], /--repo OWNER\/NAME/],
    [['rules', 'no-evil'], /no-eval/],
  ])('%j', async (args, message) => {
    const { code, stdout, stderr } = await onBranch({}).cli(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
  });

  test('outside a repository', async () => {
    expect(await runCli(['review'], { cwd: temporaryFolder() })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^ai-review: .*repository.*\n$/),
    });
  });
});

test("every command's help has an example", async () => {
  const commandsOf = async (...parent) => {
    const { stdout, code } = await runCli([...parent, '--help']);
    expect({ parent, code, stdout }).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Examples?:\n {2}ai-review /),
    });
    const names = [...(stdout.split('Commands:')[1] ?? '').split('\n\n')[0].matchAll(/^ {2}([a-z-]+)/gm)].map(
      ([, name]) => name,
    );
    const commands = [];
    for (const name of names.filter((name) => name !== 'help'))
      commands.push(name, ...(await commandsOf(...parent, name)));
    return commands;
  };
  expect((await commandsOf()).sort().join(' ')).toBe(
    'autofix config context delete dismiss doctor eval export findings fix index init list mcp memory review review-pr rules',
  );
});
