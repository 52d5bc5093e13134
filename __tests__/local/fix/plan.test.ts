import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { decodeText, digest } from '../../../src/core/text.js';
import { SyntaxParser } from '../../../src/languages/parser.js';
import { planFile } from '../../../src/local/fix/plan.js';
import { codeDigest } from '../../../src/review/track/code-map.js';
import { makeConfig, makeFinding } from '../../support/builders.js';

const settings = { config: makeConfig(), paths: ['.ai-review.yml'] };
const grounds = { settings, parser: new SyntaxParser(), knownSecrets: [] };

/** Plans the findings of a review of `reviewed` for the file as it is `now`. */
async function plan(path, reviewed, findings, now = reviewed) {
  const text = decodeText(Buffer.from(reviewed));
  const targets = findings.map((fields, index) => {
    const finding = { ...makeFinding({ path, ...fields }), id: `id${index}` };
    const { line, endLine, source } = finding;
    const quoted = text.split(/\r?\n/).slice(line - 1, endLine);
    const verbatim = source === 'model' ? digest(quoted, 4) : undefined;
    return { finding, quote: { line, endLine, anchor: codeDigest(quoted.join('')), verbatim } };
  });
  const { bytes, refusals } = await planFile({ path, bytes: Buffer.from(now), reviewed: text }, targets, grounds);
  return { bytes, text: bytes.toString(), refusals: Object.fromEntries(refusals) };
}

const plain = (text) => Buffer.from(text);
const wide = (text) => Buffer.from(text, 'utf16le');
const legacy = (hex) => ({ mark: '', encode: plain, word: Buffer.from(hex, 'hex') });
const ENCODINGS = [
  { mark: '', encode: plain, word: plain('é中😀') },
  { mark: 'efbbbf', encode: plain, word: plain('é中😀') },
  { mark: 'fffe', encode: wide, word: wide('é\u0a0d😀') },
  { mark: 'feff', encode: (text) => wide(text).swap16(), word: wide('é\u0a0d😀').swap16() },
  // Latin-1, GBK and Shift JIS. The last two end in a byte that is also a letter of ASCII.
  legacy('636166e9'),
  legacy('d6d0cec48141'),
  legacy('93fa967b8341'),
];

const files = fc.record({
  encoding: fc.constantFrom(...ENCODINGS),
  indent: fc.constantFrom('\t', '  ', '    '),
  endsWithBreak: fc.boolean(),
  lines: fc.array(
    fc.record({
      ending: fc.constantFrom('\n', '\r\n'),
      trailing: fc.constantFrom('', ' ', '\t'),
      hasWord: fc.boolean(),
      fix: fc.constantFrom(undefined, undefined, 'replace', 'grow'),
      fixIndent: fc.constantFrom('\t', '  ', '    ', ''),
    }),
    { minLength: 1, maxLength: 8 },
  ),
});

test('a fix changes no byte outside its lines, and keeps the endings, encoding and indentation of its own', async () => {
  const property = fc.asyncProperty(files, async ({ encoding, indent, endsWithBreak, lines }) => {
    const { encode, word, mark } = encoding;
    const call = (name, index, { hasWord }) =>
      Buffer.concat([encode(`${name}${index}('`), hasWord ? word : encode('a'), encode(" ');")]);
    const [before, after] = [[Buffer.from(mark, 'hex')], [Buffer.from(mark, 'hex')]];
    for (const [index, line] of lines.entries()) {
      const ending = index === lines.length - 1 && !endsWithBreak ? '' : line.ending;
      const old = [encode(indent), call('old', index, line), encode(line.trailing + ending)];
      const inner = ending || lines[index - 1]?.ending || '\n';
      const grown = line.fix === 'grow' ? `${inner}${indent}more${index}();` : '';
      before.push(...old);
      after.push(...(line.fix ? [encode(indent), call('fresh', index, line), encode(grown + ending)] : old));
    }
    const bytes = Buffer.concat(before);
    // A model writes its fix from the text that it was shown.
    const shown = decodeText(bytes).split(/\r?\n/);
    const findings = lines.flatMap(({ fix, fixIndent }, index) => {
      const first = fixIndent + shown[index].trim().replace('old', 'fresh');
      return fix ? { line: index + 1, fix: fix === 'grow' ? `${first}\n${fixIndent}more${index}();` : first } : [];
    });
    const result = await plan('src/a.js', bytes, findings);
    expect(result.refusals).toEqual({});
    expect(result.bytes.toString('hex')).toBe(Buffer.concat(after).toString('hex'));
  });
  await fc.assert(property, { numRuns: 150 });
});

test('outside UTF-8, a fix may neither bring new letters nor drop those that the model could not read', async () => {
  const bytes = Buffer.from("a('caf\xe9');\nb();\n", 'latin1');
  const result = await plan('a.js', bytes, [
    { line: 1, fix: "a('cafe');" },
    { line: 2, fix: "b('é');" },
  ]);
  expect(Object.values(result.refusals)).toEqual([expect.stringContaining('UTF-8'), expect.stringContaining('UTF-8')]);
  expect(result.bytes).toEqual(bytes);
});

const TWINS = 'a();\nsave();\nb();\nsave();\nc();\n';
test.each([
  ['moved down', `x();\n${TWINS}`, 'x();\na();\nsave();\nb();\nsave(1);\nc();\n'],
  ['with new neighbours', 'a();\nsave();\nx();\nsave();\ny();\n', 'a();\nsave();\nx();\nsave(1);\ny();\n'],
  ['after its twin went', 'b();\nsave();\nc();\n', 'b();\nsave(1);\nc();\n'],
  ['edited by hand, with its twin now on its line', 'x();\ny();\na();\nsave();\nb();\nsave(2);\nc();\n'],
  ['reformatted', 'a();\nb();\nsave( );\nc();\n'],
])('the quoted code %s', async (_case, now, expected = undefined) => {
  const { text, refusals } = await plan('a.js', TWINS, [{ line: 4, fix: 'save(1);' }], now);
  expect(text).toBe(expected ?? now);
  expect(refusals).toEqual(expected ? {} : { id0: 'the code is no longer what the finding quotes' });
});

test('of the fixes to one file, those that overlap, break it or add a blocker are left out', async () => {
  const { text, refusals } = await plan('a.js', 'a();\nb();\nc();\nd();\neval(e);\n', [
    { line: 1, endLine: 2, fix: 'ab();' },
    { line: 2, fix: 'b(1);' },
    { line: 3, fix: 'c(;' },
    { line: 5, fix: 'JSON.parse(e);' },
    { line: 4, fix: 'eval(d);' },
  ]);
  expect(text).toBe('ab();\nc();\nd();\nJSON.parse(e);\n');
  expect(refusals).toEqual({
    id1: 'it overlaps the fix for id0',
    id2: 'the file would no longer parse',
    id4: 'the fix would add a blocker (no-eval)',
  });
});

test.each([
  ['a.test.js', "it.only('a.only', () => {});\n", 1, "it('a.only', () => {});\n"],
  ['a.test.ts', 'test.concurrent.only.each([1])(name, run);\n', 1, 'test.concurrent.each([1])(name, run);\n'],
  ['a.spec.js', "  fdescribe('fit', () => {});\n", 1, "  describe('fit', () => {});\n"],
  ['a_spec.rb', "it 'works', focus: true do\nend\n", 1, "it 'works' do\nend\n"],
  ['a_spec.rb', "fit 'works' do\nend\n", 1, "it 'works' do\nend\n"],
  ['a.js', 'function f() {\n  debugger;\n}\n', 2, 'function f() {\n}\n'],
  ['a.js', 'if (a) {\n  debugger\n}\n', 2, 'if (a) {\n}\n'],
  ['a.js', 'switch (a) {\n  case 1:\n    debugger;\n    b();\n}\n', 3, 'switch (a) {\n  case 1:\n    b();\n}\n'],
  ['a.vue', '<script>\na();\ndebugger;\n</script>\n', 3, '<script>\na();\n</script>\n'],
  ['a.py', 'def f():\n    breakpoint()\n    return 1\n', 2, 'def f():\n    return 1\n'],
  ['a.js', 'if (a)\n  debugger;\nb();\n', 2],
  ['a.js', 'a = b\ndebugger;\n[1].map(c)\n', 2],
  ['a.js', 'debugger; a();\n', 1],
  ['a.js', "console.log('a');\n", 1],
  ['a.py', 'def f():\n    # wait\n    breakpoint()\n', 3],
])("a rule's own fix in %s: %j", async (path, code, line, expected = undefined) => {
  const rule = /test|spec/.test(path) ? 'focused-test' : 'debug-output';
  const { text, refusals } = await plan(path, code, [{ source: 'rule', rule, line }]);
  expect(text).toBe(expected ?? code);
  expect(refusals).toEqual(expected ? {} : { id0: 'it comes with no fix' });
});
