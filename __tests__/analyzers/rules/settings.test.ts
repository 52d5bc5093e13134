import { expect, test } from '@jest/globals';
import { addedFile, makeChange, makeFile } from '../../support/builders.js';
import { adding, rulesOn, summarise } from './review.js';

const token = ['ghp', 'Zq8Lw3Nv7Rt2Xc5Bm9Kd4Hs6Fj1Gp0YeUi3a'].join('_');
const custom = (fields) => ({ customRules: [{ id: 'mine', message: 'Not this', ...fields }] });

test('overrides set a rule by path, over `rules`', async () => {
  const change = makeChange(['src/a.js', 'legacy/a.js', 'test/a.js'].map((path) => addedFile(path, 'eval(a)')));
  const settings = {
    rules: { 'no-eval': 'critical' },
    overrides: [{ paths: ['legacy/'], rules: { 'no-eval': 'off' } }],
  };
  expect(await summarise(change, settings)).toEqual(['no-eval critical src/a.js:1', 'no-eval critical test/a.js:1']);
});

test('a rule that is off is not among the checks', async () => {
  const { checks } = await rulesOn(adding('a.js', 'a()'), { rules: { 'no-eval': 'off' }, ...custom({ pattern: 'x' }) });
  expect(checks).toEqual(expect.arrayContaining(['secret', 'sql-concat', 'mine']));
  expect(checks).not.toContain('no-eval');
});

test('a skipped file gets the secret scan and nothing else', async () => {
  const change = adding('vendor/a.js', `eval(a);\nconst key = '${token}';`);
  const { findings } = await rulesOn(change, {}, change.files);
  expect(findings.map((finding) => finding.rule)).toEqual(['secret/github']);
});

test('a custom rule matches added lines in its paths, in any language', async () => {
  const files = ['app/a.rb', 'lib/a.rb'].map((path) => makeFile(path, [' sleep 1', '-sleep 2', '+SLEEP 3'], 10));
  const { findings } = await rulesOn(makeChange(files), custom({ pattern: '(?i)^sleep \\d$', paths: ['app/'] }));
  expect(findings).toMatchObject([{ rule: 'mine', severity: 'minor', path: 'app/a.rb', line: 11, title: 'Not this' }]);
});

test.each([
  ['NFD', 'NFC'],
  ['NFC', 'NFD'],
])('a custom rule saved as %s matches code and paths in %s', async (ofRule, ofCode) => {
  const path = 'café/a.txt'.normalize(ofCode);
  const rule = custom({ pattern: 'résumé$'.normalize(ofRule), paths: ['café/'.normalize(ofRule)] });
  expect(await summarise(adding(path, 'resume\nrésumé'.normalize(ofCode)), rule)).toEqual([`mine minor ${path}:2`]);
});

test('a custom rule can look for a combining accent', async () => {
  const change = adding('a.txt', 'caf\u00e9\ncafe\u0301');
  expect(await summarise(change, custom({ pattern: '\\p{Mn}' }))).toEqual(['mine minor a.txt:2']);
});

test('a pattern that would make a backtracking engine hang just does not match', async () => {
  expect(await summarise(adding('a.txt', `${'a'.repeat(100_000)}!`), custom({ pattern: '^(a+)+$' }))).toEqual([]);
});

test('other languages get the rules that need no tree', async () => {
  const change = adding('a.lua', 'eval(text)\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic');
  expect(await summarise(change)).toEqual(['conflict-marker major a.lua:2']);
});

test('no finding quotes the code', async () => {
  const code = 'eval(zebra);\ndb.query("SELECT * FROM zebra WHERE a = " + zebra); // TODO zebra';
  const { findings } = await rulesOn(adding('a.js', code), custom({ pattern: 'zebra' }));
  expect(findings).toHaveLength(5);
  expect(JSON.stringify(findings)).not.toContain('zebra');
});

test('a config fault is named, without a credential that was typed into the file', async () => {
  const { findings } = await rulesOn(adding('.ai-review.yml', `minSeverity: ${token}`));
  const fault = findings.find((finding) => finding.rule === 'invalid-config');
  expect(fault.body).toContain('minSeverity');
  expect(fault.body).not.toContain(token.slice(4, 20));
});

test.each([
  ['nested brackets', `eval(${'('.repeat(50_000)}a${')'.repeat(50_000)});`],
  ['a long sum', `eval(${'"a" + '.repeat(20_000)}b);`],
  [
    'a long chain of variables',
    `let v0 = a;${Array.from({ length: 3000 }, (_, n) => `let v${n + 1} = v${n};`).join('')}eval(v3000);`,
  ],
  ['variables that feed each other', 'var a = b + c, b = a + c; function f() { eval(a); }'],
])('%s still give an answer', async (_, code) => {
  expect((await summarise(adding('a.js', code))).join()).toMatch(/^no-eval m\w+ a\.js:1$/);
});
