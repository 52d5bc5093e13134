// Nothing is called fixed or dismissed without a reason.
import { afterEach, describe, expect, test } from '@jest/globals';
import { answer, BUGGY, carefulModel, claim, EVAL, MENDED, SAFE } from '../support/scenario.js';
import { adding, openPushes, scannerLog } from './pushes.js';

const opened = [];
afterEach(() => Promise.all(opened.splice(0).map((pushes) => pushes.close())));

async function begin(files, options = {}, run = {}) {
  const pushes = await openPushes(options);
  opened.push(pushes);
  const { findings } = await pushes.review(adding(files), run);
  expect(findings).toMatchObject([{ blocking: true }]);
  const push = async (next, more) => (await pushes.review(adding(next), more)).findings;
  return { ...pushes, push, id: findings[0].id };
}

describe("a rule's blocker", () => {
  test.each([
    ['a generated header', { 'src/a.js': `// @generated\n${EVAL}` }],
    ['a name like a minified file', { 'src/a-min.js': EVAL }],
    ['the name of a minified file', { 'src/a.min.js': EVAL }],
    ['a move into vendor/', { 'vendor/a.js': EVAL }],
    ['a move into vendor/ that leaves a file behind', { 'src/a.js': SAFE, 'vendor/a.js': EVAL }],
    ['a move to a path that the config skips', { 'legacy/a.js': EVAL }],
    ['a name that no rule can read', { 'src/a.txt': EVAL }],
  ])('stays open after %s', async (_, files) => {
    const { push, id } = await begin({ 'src/a.js': EVAL }, { config: { skip: ['legacy/'] } });
    expect(await push(files)).toMatchObject([{ id, blocking: true }]);
    expect(await push({ 'src/a.js': SAFE })).toMatchObject([{ id, status: 'fixed' }]);
  });

  test.each([
    ['not-reported', { 'src/a.js': SAFE }],
    ['code-gone', { 'src/other.js': SAFE }],
    ['silenced', { 'src/a.js': EVAL.replace('  return', '  // ai-review-ignore no-eval: ours\n  return') }],
  ])('is closed as %s, and returns', async (closedBecause, files) => {
    const { push, id } = await begin({ 'src/a.js': EVAL });
    expect(await push(files)).toMatchObject([{ id, status: 'fixed', closedBecause }]);
    expect(await push({ 'src/a.js': EVAL })).toMatchObject([{ id, blocking: true, closedBecause: undefined }]);
  });

  test.each([{ rules: { 'no-eval': 'off' } }, { skip: ['src/'] }])('is not called fixed under %j', async (config) => {
    const files = { 'src/a.js': EVAL };
    const { push, id } = await begin(files);
    expect(await push(files, { config })).toMatchObject([{ id, status: 'dismissed', closedBecause: 'settings' }]);
    expect(await push(files)).toMatchObject([{ id, blocking: true, dismissal: undefined }]);
  });

  test('is dismissed for its own code only, also where the change is on another line of the call', async () => {
    const call = (argument) => ({ 'src/a.js': `export const run = (req) => eval(\n  ${argument},\n);\n` });
    const { push, dismiss, id } = await begin(call('loadTemplate()'));
    dismiss(id);
    expect(await push(call('loadTemplate()'))).toMatchObject([{ id, status: 'dismissed' }]);
    expect(await push(call('req.body.code'))).toMatchObject([{ blocking: true }, { id, status: 'dismissed' }]);

    const withoutState = await begin(call('req.body.code'));
    expect(withoutState.id).not.toBe(id);
  });

  test.each([
    ['a request comes to feed its value', 'const code = load(a);\neval(code);\n', 'req.body.code'],
    ['a second call on its line changes', 'eval(a); eval(\n  load(a),\n);\n', 'load(b)'],
  ])('is no longer dismissed when %s', async (_, text, value) => {
    const { push, dismiss, id } = await begin({ 'src/a.js': text });
    dismiss(id);
    const findings = await push({ 'src/a.js': text.replace('load(a)', value) });
    expect(findings).toMatchObject([{ blocking: true }, { id, status: 'dismissed' }]);
  });

  test('gets no advice to rotate it for being named like a secret', async () => {
    const rule = { id: 'secrets-manager', pattern: 'getSecretValue', message: 'Use the wrapper', severity: 'major' };
    const { push } = await begin({ 'src/a.js': 'client.getSecretValue(id);\n' }, { config: { customRules: [rule] } });
    expect(await push({ 'src/a.js': SAFE })).toMatchObject([
      { status: 'fixed', body: expect.not.stringMatching(/rotate/i) },
    ]);
  });
});

describe('an imported blocker', () => {
  const code = (line) => ({ 'src/a.js': `start();\n${line}finish();\n` });
  const crashed = { sarif: [scannerLog([], { crashed: true })] };

  test.each([
    ['open', 'a crash of its scanner', 'risky(input);\n', crashed],
    ['open', 'a run without its scanner', 'risky(input);\n', {}],
    ['open', 'an edit and a crash', 'risky(input.trim());\n', crashed],
    ['fixed', 'a deletion and a crash', '', crashed],
    ['fixed', 'a clean run of its scanner', 'risky(input);\n', { sarif: [scannerLog([])] }],
  ])('is %s after %s', async (status, _, line, run) => {
    const { push, id } = await begin(code('risky(input);\n'), {}, { sarif: [scannerLog([['src/a.js', 2]])] });
    expect(await push(code(line), run)).toMatchObject([{ id, status }]);
  });
});

describe("a model's blocker", () => {
  const buggy = { 'src/average.js': BUGGY };
  const GUARD = 'export const safe = (items) => (items.length ? average(items) : 0);';
  const silent = () => answer();

  test.each([
    ['open', 'nothing', {}],
    ['open', 'its own code', { path: 'src/average.js', quote: 'return total / items.length;' }],
    ['open', 'a line that was there when it was reported', { path: 'src/caller.js', quote: 'const LIMIT = 10;' }],
    ['open', 'code that is nowhere', { path: 'src/caller.js', quote: 'assertNotEmpty(items);' }],
    ['fixed', 'new code', { path: 'src/caller.js', quote: GUARD }],
  ])('is %s when the model calls it resolved and quotes %s', async (status, _, quoted) => {
    const { push, model, history, id } = await begin(
      { ...buggy, 'src/caller.js': 'const LIMIT = 10;\n' },
      { script: carefulModel },
    );
    history.replies.set(id, ['author: carts are never empty']);
    model.script = () => answer([], { resolved: [{ id, reason: 'Carts are never empty.', ...quoted }] });
    expect(await push({ ...buggy, 'src/caller.js': `const LIMIT = 10;\n${GUARD}\n` })).toMatchObject([{ id, status }]);
  });

  test('reopens when the code that fixed it goes, beside another edit and with a silent model', async () => {
    const { push, model, id } = await begin(buggy, { script: carefulModel });
    model.script = () => answer([], { resolved: [{ id, reason: 'Guarded.', path: 'src/caller.js', quote: GUARD }] });
    expect(await push({ ...buggy, 'src/caller.js': GUARD })).toMatchObject([{ closedBecause: 'fixed-elsewhere' }]);
    model.script = silent;
    expect(await push({ ...buggy, 'src/caller.js': `${GUARD}\nmore();` })).toMatchObject([{ status: 'fixed' }]);
    expect(await push({ ...buggy, 'src/caller.js': 'more();' })).toMatchObject([{ id, blocking: true }]);
  });

  test('reopens when its file is deleted and then restored beside another edit', async () => {
    const { push, model, id } = await begin(buggy, { script: carefulModel });
    model.script = silent;
    expect(await push({ 'src/run.js': SAFE })).toMatchObject([{ id, status: 'fixed', closedBecause: 'code-gone' }]);
    expect(await push({ ...buggy, 'src/run.js': `${SAFE}more();\n` })).toMatchObject([{ id, blocking: true }]);
  });

  test('that cites the same bug in a second file is judged with both in view', async () => {
    const second = { 'src/share.js': 'export const share = (paid, people) => paid / people.length;\n' };
    const quote = 'paid / people.length';
    const script = () => answer([claim({ evidence: [{ path: 'src/share.js', line: 1, quote }] })]);
    const { push, model, id } = await begin({ ...buggy, ...second }, { script });
    model.script = () => ({ status: 401, body: {} });
    expect(await push(second)).toMatchObject([{ id, blocking: true }]);

    model.script = () => answer([claim({ path: 'src/share.js', line: 1, quote, sameAs: id })]);
    expect(await push({ 'src/average.js': MENDED, ...second })).toMatchObject([
      { id, blocking: true, path: 'src/share.js' },
    ]);
    for (const seen of [quote, claim().failure]) expect(model.requests.at(-1).prompt).toContain(seen);
  });

  test('is dismissed for its own code only', async () => {
    const { push, model, dismiss, id } = await begin(buggy, { script: carefulModel });
    dismiss(id);
    const quote = 'return total / (items.length - 1);';
    model.script = () => answer([claim({ quote, sameAs: id })]);
    const edited = { 'src/average.js': BUGGY.replace(claim().quote, quote) };
    expect(await push(edited)).toMatchObject([{ blocking: true }, { id, status: 'dismissed' }]);
  });
});

test.each([
  ['src/a.js', 'log("a b", n / 0);', '    log( "a b",n/0 );  ', 'open'],
  ['src/a.js', 'log("a b", n / 0);', 'log("ab", n / 0);', 'fixed'],
  ['src/a.py', 'log("a b", n / 0)', 'log("a b",n/0) ', 'open'],
  ['src/a.py', 'log("a b", n / 0)', '    log("a b", n / 0)', 'fixed'],
  ['src/a.sh', 'total = $((n / 0))', 'total=$((n / 0))', 'fixed'],
])('when the model is silent, in %s a blocker on %j that becomes %j is %s', async (path, quote, edited, status) => {
  const script = () => answer([claim({ path, line: 1, endLine: 1, quote, fix: undefined })]);
  const { push, model, id } = await begin({ [path]: `${quote}\n` }, { script });
  model.script = () => answer([]);
  expect(await push({ [path]: `${edited}\n` })).toMatchObject([{ id, status }]);
});

describe('a push that renames and edits the file of a blocker and calls it generated', () => {
  const HEADER = '// Code generated by hand. DO NOT EDIT.\n';
  const client = { 'src/client.js': `${HEADER}eval(schema);\n` };

  test("leaves a rule's blocker open, and an older generated file skipped", async () => {
    const { review } = await begin({ 'src/a.js': EVAL, ...client });
    const moved = { 'lib/b.ts': HEADER + EVAL.replace('eval(input)', 'eval(input.trim())') };
    for (let run = 0; run < 2; run++) {
      const { findings, files } = await review(adding({ ...moved, ...client }));
      expect(findings.filter(({ blocking }) => blocking)).toMatchObject([{ path: 'lib/b.ts' }]);
      expect(files).toContainEqual(expect.objectContaining({ path: 'src/client.js', status: 'skipped' }));
    }
  });

  test("closes a model's blocker only once the model has read the file", async () => {
    const { push, model, id } = await begin({ 'src/average.js': BUGGY }, { script: carefulModel });
    const moved = { 'src/mean.js': HEADER + MENDED };
    model.script = () => ({ status: 401, body: {} });
    expect(await push(moved)).toMatchObject([{ id, blocking: true }]);
    model.script = () => answer();
    expect(await push(moved)).toMatchObject([{ id, status: 'fixed' }]);
    expect(model.requests.at(-1).prompt).toContain('items.length === 0');
  });
});
