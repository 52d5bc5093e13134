import { expect, test } from '@jest/globals';
import { applyIgnoreComments } from '../../../src/analyzers/rules/ignore.js';
import { makeChange, makeFile, makeFinding } from '../../support/builders.js';
import { adding, parser, rulesOn } from './review.js';

async function ignoring(change, { trustNew = true, findings = undefined } = {}) {
  return applyIgnoreComments(findings ?? (await rulesOn(change)).findings, change, { trustNew, parser });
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
  expect(await ignoring(change, { trustNew: false })).toMatchObject({
    kept: [{ rule: 'no-eval' }],
    silenced: [{ rule: 'debug-output' }],
  });
});

test('a comment that was already there is always trusted', async () => {
  const change = makeChange([makeFile('a.js', [` // ${COMMENT}`, '-eval(a);', '+eval(b);'], 40)]);
  expect(await ignoring(change, { trustNew: false })).toMatchObject({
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
