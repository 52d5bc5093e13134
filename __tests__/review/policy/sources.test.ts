// One policy holds for the findings of rules, imported tools and the model.
import { describe, expect, test } from '@jest/globals';
import { changeBetween } from '../../support/change.js';
import { answer, BUGGY, claim, EVAL } from '../../support/scenario.js';
import { adding, openPushes, scannerLog } from '../pushes.js';

const filler = (name) => Array.from({ length: 12 }, (_, n) => `${name}${n} = ${n}\n`).join('');

/** The severities that a model's and a scanner's blocker end up with, both on the line that holds `quote`. */
async function severities(base, head, quote, fields = {}, options = {}) {
  const [path, text] = Object.entries(head).find(([, content]) => content?.includes(quote));
  const line = text.slice(0, text.indexOf(quote)).split('\n').length;
  const pushes = await openPushes({ script: () => answer([claim({ path, line, quote, ...fields })]), ...options });
  const report = await pushes.review(await changeBetween(base, head), { sarif: [scannerLog([[path, line]])] });
  await pushes.close();
  return ['model', 'sarif'].map((source) => report.findings.find((each) => each.source === source)?.severity);
}

const DIVISION = 'total / items.length';
const PYTHON = 'def save(user, order):\n    if user.admin:\n        check(order)\n        store(order)\n';
const moved = (extension, code, now = code) => [
  { [`a.${extension}`]: filler('a') + code, [`b.${extension}`]: filler('b') },
  { [`a.${extension}`]: filler('a'), [`b.${extension}`]: filler('b') + now },
];
const edited = (path, before, after) => [{ [path]: before }, { [path]: after }];

describe('a blocker inside a whole declaration', () => {
  const wrapped =
    'export function average(\n  items,\n) {\n    const total = sum(items)\n    return (\n      total / items.length\n    )\n}\n';

  test.each([
    ['moved', moved('js', BUGGY), DIVISION],
    ['moved and exported', moved('js', BUGGY.replace('export ', ''), BUGGY), DIVISION],
    ['reformatted', edited('a.js', BUGGY, wrapped), DIVISION],
    ['moved, in Python', moved('py', PYTHON), 'store(order)'],
    [
      'moved, in a language without a grammar',
      moved('lua', 'function mean(items)\n  return total / items.length\nend\n'),
      DIVISION,
    ],
  ])('that was %s does not block', async (_, [base, head], quote) => {
    expect(await severities(base, head, quote)).toEqual(['minor', 'minor']);
  });

  test.each([
    ['moved and edited', moved('js', BUGGY, BUGGY.replace('sum(items)', 'sum(items) + 1')), DIVISION],
    ['copied', [{ 'a.js': `${BUGGY}old();\n` }, { 'b.js': `${filler('b')}${BUGGY}`, 'a.js': BUGGY }], DIVISION],
    [
      'moved out of a test',
      [{ 'test/a.js': filler('a') + BUGGY }, { 'test/a.js': filler('a'), 'b.js': BUGGY }],
      DIVISION,
    ],
    [
      'moved out of prose',
      [{ 'a.txt': filler('a') + PYTHON }, { 'a.txt': filler('a'), 'b.nim': PYTHON }],
      'store(order)',
    ],
    ['re-nested', moved('py', PYTHON, PYTHON.replace('        store', '    store')), 'store(order)'],
    ['reordered', moved('py', PYTHON, PYTHON.replace(/( +check.*\n)( +store.*\n)/, '$2$1')), 'store(order)'],
    ['moved without its decorator', moved('py', `@login_required\n${PYTHON}`, PYTHON), 'store(order)'],
    [
      'regrouped',
      edited('a.js', BUGGY.replace(DIVISION, '(a + total) / b'), BUGGY.replace(DIVISION, 'a + total / b')),
      'a + total / b',
    ],
  ])('that was %s blocks', async (_, [base, head], quote) => {
    expect(await severities(base, head, quote)).toEqual(['major', 'major']);
  });

  test('blocks when it is about the move', async () => {
    const fields = { title: 'sum is not imported here', failure: 'average([1]) throws a ReferenceError for sum.' };
    expect(await severities(...moved('js', BUGGY), 'sum(items)', fields)).toEqual(['major', 'minor']);
  });
});

test.each([
  ['an ignore comment', '  // ai-review-ignore bug, scanner: never empty\n', {}, [undefined, undefined]],
  [
    "a fork's ignore comment",
    '  // ai-review-ignore bug, scanner: never empty\n',
    { isFork: true },
    ['major', 'major'],
  ],
  [
    'an override',
    '',
    { config: { overrides: [{ paths: ['a.js'], rules: { bug: 'info', scanner: 'off' } }] } },
    ['info', undefined],
  ],
])('%s holds for the model and for imports', async (_, comment, options, expected) => {
  const head = { 'a.js': BUGGY.replace('  return', `${comment}  return`) };
  expect(await severities({}, head, DIVISION, {}, options)).toEqual(expected);
});

test('no setting makes a claim block that was not checked as a blocker', async () => {
  const options = { config: { rules: { bug: 'critical' } } };
  expect(await severities({}, { 'a.js': BUGGY }, DIVISION, { severity: 'minor' }, options)).toEqual(['minor', 'minor']);
});

test('a claim of unsafe code does not block in a test, and a bug does', async () => {
  const inTest = { 'test/a.js': BUGGY };
  expect((await severities({}, inTest, DIVISION, { category: 'security' }))[0]).toBe('minor');
  expect((await severities({}, inTest, DIVISION))[0]).toBe('major');
});

describe("a rule's blocker", () => {
  const reviewed = async (base, head, options) => (await openPushes(options)).review(await changeBetween(base, head));

  test.each([
    ['test/a.js', 'major'],
    ['vendor/a.js', 'major'],
    ['scripts/a.js', 'major'],
    ['examples/a.js', 'major'],
    ['src/a.js', 'info'],
  ])('deleted from %s and added to a handler is %s', async (path, severity) => {
    const base = { [path]: filler('a') + EVAL, 'src/handler.js': filler('b') };
    const { findings } = await reviewed(base, { [path]: filler('a'), 'src/handler.js': filler('b') + EVAL });
    expect(findings).toMatchObject([{ rule: 'no-eval', severity }]);
  });

  test.each([
    ['src/a.js', 'src/a.vue', 'info'],
    ['src/a.txt', 'src/a.vue', 'major'],
    ['test/a.js', 'src/a.vue', 'major'],
    ['vendor/a.js', 'src/a.vue', 'major'],
  ])('in %s, renamed to %s, is %s', async (from, to, severity) => {
    const text = filler('a') + EVAL;
    const { findings } = await reviewed({ [from]: text }, { [from]: null, [to]: `<script>\n${text}</script>\n` });
    expect(findings).toMatchObject([{ rule: 'no-eval', severity }]);
  });

  const ignored = (value) => ({ 'src/a.js': `// ai-review-ignore no-eval: ours\nexport const a = eval(${value});\n` });
  test.each([
    ['rewrites the line under an old ignore comment', ignored('formula'), ignored('req.body.code')],
    [
      'renames a generated file and appends to it',
      { 'src/schema.js': `// @generated\n${filler('a')}` },
      { 'src/schema.js': null, 'src/auth.js': `// @generated\n${filler('a')}${EVAL}` },
    ],
  ])('blocks when a fork %s', async (_, base, head) => {
    expect((await reviewed(base, head, { isFork: true })).decision).toBe('REQUEST_CHANGES');
  });
});

test("a file's checks are those that can read it", async () => {
  const pushes = await openPushes();
  const change = adding({ 'a.js': 'a();\n', 'a.lua': 'a()\n', 'a.rb': 'a\n', 'vendor/b.js': 'b();\n' });
  const { files, checks } = await pushes.review(change);
  const checksOn = (path) => files.find((file) => file.path === path).checks;
  expect(checksOn('a.js')).toEqual(expect.arrayContaining(['secret', 'no-eval', 'no-inner-html']));
  expect(checksOn('a.lua')).toEqual(expect.arrayContaining(['secret', 'conflict-marker']));
  expect(checksOn('a.lua')).not.toContain('no-eval');
  for (const check of ['no-inner-html', 'workflow-injection', 'invalid-config'])
    expect(checksOn('a.rb')).not.toContain(check);
  expect(checksOn('vendor/b.js')).toEqual(['secret']);
  expect(checks.toSorted()).toEqual([...new Set(files.flatMap((file) => file.checks))].sort());
});
