import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { BUG, FIXED, fixingModel } from '../../local/support.js';
import { createRepository, temporaryFolder } from '../../support/repository.js';
import { runCli } from '../../support/run.js';
import { closeScenarios, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const FOCUSED = "it.only('adds', () => {});\n";
const unfocused = (text) => text.replaceAll('.only', '');

function branchWith(files) {
  const repository = createRepository({ 'old.test.js': FOCUSED });
  repository.git('checkout', '--quiet', '-b', 'feature');
  repository.commit(files);
  const read = (path) => readFileSync(join(repository.dir, path), 'utf8');
  return { ...repository, read, cli: (...args) => runCli(args, { cwd: repository.dir }) };
}

test('a dry run prints a patch with the effect of a real run, which stages nothing', async () => {
  const token = ['ghp', 'Zx81Kq0LmN4vB7cT2yHs9WdE5fRj3UaG6oPi'].join('_');
  const files = {
    'a é.test.js': `\ufeff${FOCUSED.replace('\n', '\r\n')}`,
    'b.test.js': `const token = '${token}';\n\n${FOCUSED.trim()}`,
  };
  const { cli, git, read } = branchWith(files);
  const contents = () => Object.keys(files).map(read);
  const dry = await cli('fix', '--dry-run');
  expect(dry.stdout + dry.stderr).not.toContain(token);
  expect(git('status', '--porcelain')).toBe('');
  const patch = join(temporaryFolder(), 'fix.patch');
  writeFileSync(patch, dry.stdout);
  git('apply', patch);
  expect(contents()).toEqual(Object.values(files).map(unfocused));

  git('checkout', '--', '.');
  const real = await cli('fix');
  expect(real).toMatchObject({ code: 1, stdout: expect.stringContaining('Fixed 2 findings in 2 files; 1 left.') });
  expect(contents()).toEqual(Object.values(files).map(unfocused));
  expect(read('old.test.js')).toBe(FOCUSED);
  expect(git('diff', '--cached', '--name-only')).toBe('');
});

test('only the named findings are fixed, and never through a symlink', async () => {
  const { cli, read, dir } = branchWith({ 'a.test.js': FOCUSED, 'b.test.js': FOCUSED, 'c/c.test.js': FOCUSED });
  const [a] = JSON.parse((await cli('review', '--format', 'json')).stdout).findings;
  expect(await cli('fix', a.id, '00000a')).toMatchObject({ code: 2, stderr: expect.stringContaining('"00000a"') });
  expect(read(a.path)).toBe(FOCUSED);
  await cli('fix', a.id.toUpperCase());
  expect(['a.test.js', 'b.test.js'].map(read)).toEqual([unfocused(FOCUSED), FOCUSED]);

  const outside = temporaryFolder();
  writeFileSync(join(outside, 'c.test.js'), FOCUSED);
  for (const [link, target] of Object.entries({ 'b.test.js': join(outside, 'c.test.js'), c: outside })) {
    rmSync(join(dir, link), { recursive: true });
    symlinkSync(target, join(dir, link));
  }
  expect((await cli('fix', '--base', 'main')).stdout.match(/symlink/g)).toHaveLength(2);
  expect(readFileSync(join(outside, 'c.test.js'), 'utf8')).toBe(FOCUSED);
});

test("a pull request's findings carry a prompt for an agent, and --pr fixes them without a model", async () => {
  const tests = ['a', 'b', 'c'].map((name) => FOCUSED.replace('adds', name)).join('');
  const head = { 'src/a.js': BUG, 'a.test.js': tests };
  const story = await scenario({ head, script: fixingModel, config: 'suggestions: true\n' });
  const { repository, github, pull, model } = story;
  const { report } = await story.run();
  const { id } = report.findings.find(({ source }) => source === 'model');
  const bodies = pull.threads.map(({ comments }) => comments[0].body).join('\n');
  expect(bodies).toContain("```suggestion\nit('a', () => {});\n```");
  const prompt = new RegExp(
    `<details><summary>Prompt for a coding agent[^<]*</summary>[^<]*Finding ${id} at src/a.js:2`,
  );
  expect(bodies).toMatch(prompt);

  const env = { ...github.env, GH_TOKEN: story.maintainerToken };
  const cli = (...args) => runCli([...args, '--repo', `${github.owner}/${github.repo}`], { cwd: repository.dir, env });
  await cli('autofix', String(pull.number), id);
  expect(github.issues[0].body).toMatch(prompt);

  repository.write({ 'src/a.js': `// Moved down.\n${BUG}` });
  const calls = model.requests.length;
  expect(await cli('fix', '--pr', String(pull.number))).toMatchObject({ code: 0 });
  expect(readFileSync(join(repository.dir, 'src/a.js'), 'utf8')).toBe(`// Moved down.\n${FIXED}`);
  expect(readFileSync(join(repository.dir, 'a.test.js'), 'utf8')).toBe(unfocused(tests));
  expect(model.requests).toHaveLength(calls);
});
