import { expect, test } from '@jest/globals';
import { checkResultOf } from '../../src/core/check-result.js';
import { Ledger, MODEL_CHECK } from '../../src/core/ledger.js';
import { decide } from '../../src/review/decide.js';
import { reasonsForPeople } from '../../src/review/for-people.js';
import { outdatedPaths } from '../../src/review/model/plan.js';
import { makeChange, makeConfig, makeFile } from '../support/builders.js';

const assessment = (fields = {}) => ({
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

const GAPS = { partial: 'limit', failed: 'failed' };

async function rule({
  config: given = {},
  files = touching('src/a.js').files,
  coverage,
  assessments = [assessment()],
  ...facts
}) {
  const { unseen = [], reviewed = files, addsIgnoreComment } = facts;
  const config = makeConfig({ autoApprove: { enabled: true }, ...given });
  const settings = { config, paths: ['.ai-review.yml', 'ci/review.yml'] };
  const forPeople = await reasonsForPeople(
    { settings, change: makeChange(files) },
    { files, reviewed, unseen },
    { addsIgnoreComment },
  );
  const ledger = new Ledger(
    coverage ? [{ path: 'a', check: MODEL_CHECK, result: 'missed', gap: { cause: GAPS[coverage] } }] : [],
  );
  return decide({
    config,
    files,
    forPeople,
    ledger,
    records: [],
    model: { assessments },
    ...pullRequest({}),
    ...facts,
  });
}

test.each(['critical', 'major'])('an open %s finding requests changes, whatever the model says', async (severity) => {
  expect(await rule({ records: [record({ severity })], coverage: 'failed' })).toMatchObject({
    decision: 'REQUEST_CHANGES',
    lane: 'block',
  });
});

test.each([
  ['nothing in the way', {}],
  ['the minimum score', { assessments: [assessment({ score: 7 })] }],
  ['no score', { assessments: [assessment({ score: undefined })] }],
  ['minor findings', { records: [record({ severity: 'minor' })] }],
  ['a fixed blocker', { records: [record({ status: 'fixed' })] }],
  ["a colleague's dismissal", dismissedBy('maintainer')],
])('approves with %s', async (_, facts) => {
  expect(await rule(facts)).toMatchObject({ decision: 'APPROVE', withheld: [] });
});

test('without auto-approval it comments and gives no reason', async () => {
  expect(await rule({ config: { autoApprove: {} } })).toMatchObject({ decision: 'COMMENT', withheld: [] });
});

test.each([
  ['Model recommendation: `comment`', { assessments: [assessment(), assessment({ recommendation: 'comment' })] }],
  ['Model recommendation: `request_changes`', { assessments: [assessment({ recommendation: 'request_changes' })] }],
  ['Model recommendation: none given', { assessments: [assessment(), assessment({ recommendation: undefined })] }],
  ['Score 5 is below minimum 7', { assessments: [assessment(), assessment({ score: 5 })] }],
  ['Score 0 is below minimum 7', { assessments: [assessment({ score: 0 })] }],
  ['dropped or demoted', { assessments: [assessment({ doubted: true })] }],
  ['Coverage is partial', { coverage: 'partial' }],
  ['Coverage is failed', { coverage: 'failed' }],
  ['No model', { assessments: [] }],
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
  ['Every file was skipped', { reviewed: [] }],
  ['override', { history: { override: { by: 'maintainer' } } }],
  ['same login', { history: { otherBlockStands: true } }],
])('withholds approval: %s', async (reason, facts) => {
  expect(await rule(facts)).toMatchObject({ decision: 'COMMENT', withheld: [expect.stringContaining(reason)] });
});

test('a file is read again only for an objection that was made of an earlier change', () => {
  const keys = new Map([
    ['a.js', 'p'],
    ['b.js', 'q'],
  ]);
  const made = [assessment(), assessment({ patches: ['q'], score: 2 })];
  expect(outdatedPaths(keys, made, 'later', makeConfig())).toEqual(['b.js']);
  expect(outdatedPaths(keys, made, 'b', makeConfig())).toEqual([]);
});

test.each([
  ['auto', 'docs alone', {}],
  ['auto', 'docs and no model', { assessments: [] }],
  ['review', 'docs and code', touching('docs/a.txt', 'src/a.js')],
  ['review', 'code moved into docs', { files: [{ ...makeFile('docs/a.js', []), oldPath: 'src/a.js' }] }],
  ['review', 'a policy file', touching('AGENTS.md')],
  ['review', 'too many lines', { config: { lanes: { maxAutoLines: 1 } } }],
  ['review', 'a finding', { records: [record({ severity: 'info' })] }],
  ['review', 'partial coverage', { coverage: 'partial' }],
  ['review', 'an objecting model', { assessments: [assessment({ recommendation: 'request_changes' })] }],
])('the lane is %s for %s', async (lane, _, facts) => {
  expect((await rule({ ...touching('docs/a.txt', 'README.md'), ...facts })).lane).toBe(lane);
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
  expect(checkResultOf({ findings: [], coverage, override }, { failOnCoverage })).toBe(outcome);
});
