import { expect, test } from '@jest/globals';
import { outcomeOf } from '../../src/core/check-result.js';
import { decide } from '../../src/review/decide.js';
import { makeConfig, makeFile } from '../support/builders.js';

const verdict = (fields = {}) => ({
  patches: ['p'],
  recommendation: 'approve',
  score: 9,
  doubted: false,
  basis: 'b',
  ...fields,
});
const record = (fields = {}) => ({ id: '3fa91c', status: 'open', severity: 'major', ...fields });
const touching = (...paths) => ({ files: paths.map((path) => makeFile(path, ['+x'])) });
const pullRequest = (fields) => ({ pullRequest: { author: 'author', ...fields } });
const dismissedBy = (by) => ({ records: [record({ status: 'dismissed', dismissal: { by, note: 'fine' } })] });

const rule = ({ config = {}, ...facts }) =>
  decide({
    config: makeConfig({ autoApprove: { enabled: true }, ...config }),
    configPath: 'ci/review.yml',
    records: [],
    coverage: 'complete',
    verdicts: [verdict()],
    unseen: [],
    ...touching('src/a.js'),
    ...pullRequest({}),
    ...facts,
  });

test.each(['critical', 'major'])('an open %s finding requests changes, whatever the model says', (severity) => {
  expect(rule({ records: [record({ severity })], coverage: 'failed' })).toMatchObject({
    decision: 'REQUEST_CHANGES',
    lane: 'block',
  });
});

test.each([
  ['nothing in the way', {}],
  ['the minimum score', { verdicts: [verdict({ score: 7 })] }],
  ['no score', { verdicts: [verdict({ score: undefined })] }],
  ['minor findings', { records: [record({ severity: 'minor' })] }],
  ['a fixed blocker', { records: [record({ status: 'fixed' })] }],
  ["a colleague's dismissal", dismissedBy('maintainer')],
])('approves with %s', (_, facts) => {
  expect(rule(facts)).toMatchObject({ decision: 'APPROVE', withheld: [] });
});

test('without auto-approval it comments and gives no reason', () => {
  expect(rule({ config: { autoApprove: {} } })).toMatchObject({ decision: 'COMMENT', withheld: [] });
});

test.each([
  ['Model recommendation: `comment`', { verdicts: [verdict(), verdict({ recommendation: 'comment' })] }],
  ['Model recommendation: `request_changes`', { verdicts: [verdict({ recommendation: 'request_changes' })] }],
  ['Model recommendation: none given', { verdicts: [verdict(), verdict({ recommendation: undefined })] }],
  ['Score 5 is below minimum 7', { verdicts: [verdict(), verdict({ score: 5 })] }],
  ['Score 0 is below minimum 7', { verdicts: [verdict({ score: 0 })] }],
  ['dropped or demoted', { verdicts: [verdict({ doubted: true })] }],
  ['Coverage is partial', { coverage: 'partial' }],
  ['Coverage is failed', { coverage: 'failed' }],
  ['No model', { verdicts: [] }],
  ['draft', pullRequest({ isDraft: true })],
  ['fork', pullRequest({ isFork: true })],
  ['a workflow', touching('.github/workflows/ci.yml')],
  ['a workflow', { files: [{ ...makeFile('ci.yml', []), oldPath: '.github/workflows/ci.yml' }] }],
  ['the review config', touching('.ai-review.yml')],
  ['the review config', touching('ci/review.yml')],
  ['a policy file', touching('packages/web/AGENTS.md')],
  ['git attributes', touching('src/.gitattributes')],
  ['a protected path', { ...touching('billing/a.js'), config: { lanes: { protected: ['billing/'] } } }],
  ['ai-review-ignore', { addsIgnoreComment: true }],
  ['generated', { unseen: ['The change newly declares `src/a.js` generated'] }],
  ['The author dismissed', dismissedBy('author')],
  ['Every file was skipped', { everyFileSkipped: true }],
  ['override', { overridden: true }],
  ['same login', { otherBlockStands: true }],
])('withholds approval: %s', (reason, facts) => {
  expect(rule(facts)).toMatchObject({ decision: 'COMMENT', withheld: [expect.stringContaining(reason)] });
});

test('a verdict is the sole obstacle only when nothing else stands in the way', () => {
  const verdicts = [verdict(), verdict({ score: 2 })];
  expect(rule({ verdicts }).soleObstacles).toEqual([verdicts[1]]);
  expect(rule({ verdicts, coverage: 'partial' }).soleObstacles).toEqual([]);
});

test.each([
  ['auto', 'docs alone', {}],
  ['auto', 'docs and no model', { verdicts: [] }],
  ['review', 'docs and code', touching('docs/a.txt', 'src/a.js')],
  ['review', 'code moved into docs', { files: [{ ...makeFile('docs/a.js', []), oldPath: 'src/a.js' }] }],
  ['review', 'a policy file', touching('AGENTS.md')],
  ['review', 'too many lines', { config: { lanes: { maxAutoLines: 1 } } }],
  ['review', 'a finding', { records: [record({ severity: 'info' })] }],
  ['review', 'partial coverage', { coverage: 'partial' }],
  ['review', 'an objecting model', { verdicts: [verdict({ recommendation: 'request_changes' })] }],
])('the lane is %s for %s', (lane, _, facts) => {
  expect(rule({ ...touching('docs/a.txt', 'README.md'), ...facts }).lane).toBe(lane);
});

test.each([
  ['failed', 'failed', null, 'uncovered'],
  ['failed', 'partial', null, 'pass'],
  ['partial', 'partial', null, 'uncovered'],
  ['partial', 'failed', null, 'uncovered'],
  ['partial', 'complete', null, 'pass'],
  ['never', 'failed', null, 'pass'],
  ['partial', 'failed', { by: 'maintainer' }, 'pass'],
])('failOnCoverage %s with %s coverage and override %j is %s', (failOnCoverage, coverage, override, outcome) => {
  expect(outcomeOf({ findings: [], coverage, override }, { failOnCoverage })).toBe(outcome);
});
