import { expect, test } from '@jest/globals';
import { applyIgnoreComments } from '../../../src/review/policy/ignore.js';
import { adding, analysesOf, parser } from '../../analyzers/rules/review.js';
import { makeChange, makeFile, makeFinding } from '../../support/builders.js';

async function ignoring(change, { trustsAuthor = true, findings = undefined } = {}) {
  const found = findings ?? (await analysesOf(change)).flatMap((analysis) => analysis.findings);
  const result = await applyIgnoreComments(found, change, { trustsAuthor, parser });
  return { ...result, silenced: result.silenced.map(({ use }) => use) };
}

const COMMENT = 'ai-review-ignore no-eval: our own formula';

test.each([
  ['a.js', `eval(a); // ${COMMENT}`],
  ['a.js', `// ${COMMENT}\neval(a);`],
  ['a.js', `/* ${COMMENT} */\n// eslint-disable-next-line no-eval\neval(a);`],
  ['a.js', `/**\n * ${COMMENT}\n */\neval(a);`],
  ['a.js', `// ${COMMENT}\nconst total = round(\n  eval(a),\n);`],
  ['a.js', '// ai-review-ignore debug-output, No-Eval: our own formula\neval(a);'],
  ['a.tsx', `const a = <p>\n  {/* ${COMMENT} */}\n  {eval(a)}\n</p>;`],
  ['a.tsx', `const a = <p>\n  {/* ${COMMENT} */}\n  <b\n    id={eval(a)}\n  />\n</p>;`],
  ['a.py', `total = round(\n    eval(a),\n)  # ${COMMENT}`],
  ['a.py', `def f(a):\n    # ${COMMENT}\n    return eval(a)`],
  ['A.java', `class A {\n  // ${COMMENT}\n  Object a = engine.eval(b);\n}`],
])('silences in %s: %s', async (path, code) => {
  expect(await ignoring(adding(path, code))).toMatchObject({
    kept: [],
    silenced: [{ path, rule: 'no-eval', reason: 'our own formula', isNew: true }],
    addsIgnoreComment: true,
  });
});

test.each([
  ['no reason', '// ai-review-ignore no-eval\neval(a);'],
  ['an empty reason', '/* ai-review-ignore no-eval: */\neval(a);'],
  ['another rule', '// ai-review-ignore sql-concat: fine\neval(a);'],
  ['a string', `const note = '// ${COMMENT}'; eval(a);`],
  ['a template', `const note = \`\n// ${COMMENT}\n\${eval(a)}\`;`],
  ['a comment after the code above', `save(); // ${COMMENT}\neval(a);`],
  ['a comment after the whole function', `function f(a) {\n  eval(a);\n} // ${COMMENT}`],
  ['a comment two statements up', `// ${COMMENT}\nsave();\neval(a);`],
  ['a comment above the whole function', `// ${COMMENT}\nfunction f(a) {\n  eval(a);\n}`],
])('%s silences nothing', async (_, code) => {
  expect(await ignoring(adding('a.js', code))).toMatchObject({ kept: [{ rule: 'no-eval' }], silenced: [] });
});

test('a new comment that is not trusted lifts no blocker, but lesser findings', async () => {
  const change = adding('a.js', '// ai-review-ignore no-eval, debug-output: fine\nconsole.log(eval(a));');
  expect(await ignoring(change, { trustsAuthor: false })).toMatchObject({
    kept: [{ rule: 'no-eval' }],
    silenced: [{ rule: 'debug-output' }],
  });
});

test('a comment that was already there covers rewritten code only for a trusted author', async () => {
  const change = makeChange([makeFile('a.js', [` // ${COMMENT}`, '-eval(a);', '+eval(b);'], 40)]);
  expect((await ignoring(change, { trustsAuthor: false })).kept).toMatchObject([{ rule: 'no-eval' }]);
  expect(await ignoring(change)).toMatchObject({
    silenced: [{ line: 41, isNew: false }],
    addsIgnoreComment: false,
  });
});

test.each([
  ['a.sh', 'run # ai-review-ignore bug: known', true],
  ['a.sql', '-- ai-review-ignore bug: known', true],
  ['a.md', '<!-- ai-review-ignore bug: known -->', true],
  ['a.sh', 'echo "see # ai-review-ignore bug: known"', false],
  ['a.md', '# ai-review-ignore bug: known', false],
])('without a grammar, in %s, %s is a comment: %s', async (path, code, isComment) => {
  expect((await ignoring(adding(path, code))).addsIgnoreComment).toBe(isComment);
});

test('findings of any source can be named, but not those on deleted lines', async () => {
  const at = { path: 'a.js', line: 1 };
  const findings = [
    makeFinding({ ...at, rule: 'bug' }),
    makeFinding({ ...at, rule: 'secret/github', source: 'rule' }),
    makeFinding({ ...at, rule: 'eslint/no-undef', source: 'sarif' }),
    makeFinding({ ...at, rule: 'bug', side: 'LEFT' }),
  ];
  const { kept } = await ignoring(adding('a.js', 'a(); // ai-review-ignore bug, secret, no-undef: known'), {
    findings,
  });
  expect(kept).toEqual([findings[3]]);
});

test.each([
  [
    'a.yml',
    ['steps:', '  # IGNORE', '  - run: |', '      one', '', '      two', '    name: x', '  - run: y'],
    [3, 4, 5, 6],
  ],
  [
    'a.yml',
    ['# IGNORE', 'key: >-', ...Array(60).fill('  text'), 'other: 1'],
    Array.from({ length: 61 }, (_, n) => n + 2),
  ],
  ['a.yml', ['# IGNORE', 'job:', '  key: 1'], [2]],
  ['Dockerfile', ['# IGNORE', 'RUN one \\', '  # why', '  && two', 'RUN three'], [2, 3, 4]],
])('in %s a comment covers the block below it, and no more', async (path, lines, covered) => {
  const code = lines.join('\n').replace('IGNORE', 'ai-review-ignore bug: known');
  const findings = lines.flatMap((text, index) =>
    text.includes('IGNORE') ? [] : makeFinding({ path, line: index + 1 }),
  );
  expect((await ignoring(adding(path, code), { findings })).silenced.map(({ line }) => line)).toEqual(covered);
});
