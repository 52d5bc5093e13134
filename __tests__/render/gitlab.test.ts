import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { codeQualityReport } from '../../src/render/gitlab.js';
import { makeFinding } from '../support/builders.js';
import { cleanEnv, createRepository, temporaryFolder } from '../support/repository.js';
import { projectRoot, runCli } from '../support/run.js';
import { EVAL } from '../support/scenario.js';

test("the pipeline recipe's commands write a Code Quality report, and fail on a blocker", async () => {
  const origin = createRepository({ 'README.md': '# Shop\n' });
  origin.git('switch', '--quiet', '--create', 'feature');
  origin.commit({ 'src/run.js': EVAL });
  const cwd = temporaryFolder();
  const sh = (line: string) =>
    execFileSync('sh', ['-c', line], { cwd, env: { ...cleanEnv, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' } });
  sh(`git clone --quiet --single-branch '${origin.dir}' . && git checkout --quiet --detach`);

  const [, fetch, review] = load(readFileSync(join(projectRoot, 'examples/gitlab-ci.yml'), 'utf8'))['ai-review'].script;
  sh(fetch);
  const { code, stdout } = await runCli(/cli\.js (.*) >/.exec(review)[1].split(' '), { cwd });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toEqual([
    {
      type: 'issue',
      check_name: 'no-eval',
      description: expect.stringMatching(/^[^\n]{40,}$/),
      fingerprint: expect.stringMatching(/^[0-9a-f]{32}$/),
      severity: 'major',
      location: { path: 'src/run.js', lines: { begin: 2, end: 2 } },
    },
  ]);
});

test('a fingerprint survives a move, closed findings are left out, and a gap is never an empty list', () => {
  const finding = (id, fields = {}) => ({ ...makeFinding(), id, status: 'open', ...fields });
  const report = (findings, gaps = []) =>
    codeQualityReport({ findings, gaps, files: [{ path: 'a.js', uncovered: true }] });
  const [first, other] = report([
    finding('a1'),
    finding('b2', { side: 'LEFT', line: 9 }),
    finding('c3', { status: 'fixed' }),
  ]);
  expect(report([finding('a1', { line: 40, title: 'Reworded' })])[0].fingerprint).toBe(first.fingerprint);
  expect([other.fingerprint === first.fingerprint, other.location.lines]).toEqual([false, { begin: 1 }]);
  expect(report([finding('c3', { status: 'fixed' })])).toEqual([]);
  expect(report([], ['No key.'])).toMatchObject([
    { description: 'This change was not fully reviewed. No key.', location: { path: 'a.js' } },
  ]);
});
