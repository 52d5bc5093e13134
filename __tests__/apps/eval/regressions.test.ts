import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { namedCauses, pullRequestOf } from '../../../src/apps/eval/named-causes.js';
import { createRepository, temporaryFolder } from '../../support/repository.js';
import { evalIn } from './support.js';

const UNSAFE = 'export const read = (text) => eval(text);\n';
const SAFE = 'export const read = (text) => JSON.parse(text);\n';
const PADDING = Array.from({ length: 10 }, (_, n) => `step(${n});\n`).join('');

describe('a message that names a cause', () => {
  test.each([
    ['Fixes: 1a2b3c4d5e6f ("net: share the buffer")', { commit: '1a2b3c4d5e6f' }],
    ['Fixes: https://example.com/a/b/commit/1A2B3C4D', { commit: '1a2b3c4d' }],
    ['A regression from #12.', { pullRequest: 12 }],
    ['This was introduced\r\nin commit `1a2b3c4`.', { commit: '1a2b3c4' }],
    ['Regressed in https://example.com/a/b/pull/7', { pullRequest: 7 }],
    ['Regressed-by: !31', { pullRequest: 31 }],
    ['broken since PR #9, fixes #10', { pullRequest: 9 }],
  ])('%s', (message, cause) => expect(namedCauses(message)).toEqual([cause]));

  test.each([
    'Fixes #12',
    'Fixes: #12',
    'Follow-up to #12',
    'Broken since 20240101',
    'Introduced in v1.2',
    'See 1a2b3c4',
  ])('is not "%s"', (message) => expect(namedCauses(message)).toEqual([]));

  test.each([
    ['Add a cache (#12)', '', 12],
    ['Merge pull request #13 from a/b', '', 13],
    ["Merge pull request 'Add a cache' (#14) from a/b into main", '', 14],
    ["Merge branch 'b' into 'main'", 'Add a cache\n\nSee merge request a/b!15\n', 15],
    ['Work around #16', '', undefined],
  ])('can mean the commit "%s"', (subject, body, number) => expect(pullRequestOf({ subject, body })).toBe(number));
});

describe('--regressions', () => {
  const rows = ({ results }) => results[0].cases.map(({ name, caught }) => [name.slice(11), caught]);
  const by = (fix) => `(fixed by ${fix.slice(0, 10)})`;

  test('reviews named and blamed commits as they were made, and their fixes as good changes', async () => {
    const repository = createRepository({ 'README.md': 'Hello\n' });
    const named = repository.commit({ 'src/"réad".js': UNSAFE }, 'Read settings');
    repository.git('mv', 'src/"réad".js', 'src/settings.js');
    repository.commit({}, 'Rename the reader');
    repository.commit({ 'src/settings.js': PADDING + UNSAFE }, 'Take some steps');
    const first = repository.commit(
      { 'src/settings.js': PADDING + SAFE },
      `Parse them\n\nFixes: ${named.slice(0, 12)}`,
    );
    repository.commit({ 'src/b.js': `${UNSAFE}${PADDING}wait(1);\n` }, 'Wait a little');
    const second = repository.commit({ 'src/b.js': `${UNSAFE}${PADDING}wait(1000);\n` }, 'Fix the unit');

    const run = await evalIn(join(repository.dir, 'src')).json('--regressions', '5');
    expect(rows(run)).toEqual([
      [`Read settings ${by(first)}`, 1],
      ['Parse them', 0],
      // Its finding is not on the line that was mended.
      [`Wait a little ${by(second)}`, 0],
      ['Fix the unit', 0],
    ]);
    expect(run.source).toBe('2 regressions, 1 named by a fix and 1 found by blame (all that this history has)');
  });

  test('takes a merged pull request whole, also when the fix is in another file or the clone is partial', async () => {
    const origin = createRepository({ 'caller.js': 'read(input);\n' });
    origin.git('checkout', '--quiet', '-b', 'topic');
    origin.commit({ 'read.js': UNSAFE });
    origin.commit({ 'other.js': 'other();\n' });
    origin.git('checkout', '--quiet', 'main');
    origin.git('merge', '--no-ff', '-m', 'Merge pull request #7 from a/topic', 'topic');
    const fix = origin.commit({ 'caller.js': 'read(quote(input));\n' }, 'Quote the input\n\nRegression from #7.');
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = temporaryFolder();
    origin.git('clone', '--quiet', '--filter=blob:none', `file://${origin.dir}`, clone);

    const [cause] = rows(await evalIn(clone).json('--regressions', '1'));
    expect(cause).toEqual([`Merge pull request #7 from a/topic ${by(fix)}`, 1]);
  });

  test('does not guess among several authors, or trust an id that is not in the history', async () => {
    const repository = createRepository({ 'README.md': 'Hello\n' });
    repository.commit({ 'a.js': 'one(1);\n' }, 'Add one');
    repository.commit({ 'a.js': 'one(1);\ntwo(1);\n' }, 'Add two');
    repository.commit({ 'a.js': 'one(2);\ntwo(2);\n' }, 'Fix both\n\nFixes: 1a2b3c4d');
    const run = evalIn(repository.dir);
    expect(await run.text('--regressions', '5')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No commit'),
    });
    expect((await run.text('--regressions', '5', '--history', '5')).stderr).toContain('cannot be used with');
  });
});
