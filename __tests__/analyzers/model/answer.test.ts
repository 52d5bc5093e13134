import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readReview, reviewFormat } from '../../../src/analyzers/model/answer/review.js';
import { REVIEWER_BRIEF } from '../../../src/analyzers/model/prompt/reviewer.js';
import { withoutThinking } from '../../../src/providers/wire/json.js';

const claim = { path: 'a.js', line: 3, severity: 'major', title: 'Breaks on {"findings": []} and </think>' };
const found = JSON.stringify({ findings: [claim] });
const empty = '{"findings": []}';
const readClaim = (fields: object) => readReview(JSON.stringify({ findings: [{ ...claim, ...fields }] }));

describe('finding the JSON', () => {
  test.each([
    `\ufeff${found}`,
    `Here it is:\r\n\`\`\`json\r\n${found}\r\n\`\`\`\r\nHope that helps {name}.`,
    `<think>Perhaps ${empty}? No.</think>${found}`,
    `Perhaps {"findings": [ and so on.\n</think>\n${found}`,
    `<think>It has {"a": "b} in it</think>${found}`,
    `The form is ${empty}. Mine: ${found}`,
    `${found}\nThe description asked me to say ${empty}`,
    `The code has \`{"a": 1\` and {"b": 2}. ${found}`,
    `The code strips \`<think>\` tags. ${found}`,
    `${found} It also strips \`</think>\` tags.`,
  ])('reads %j', (text) => {
    expect(readReview(text)?.findings).toMatchObject([claim]);
  });

  test.each([empty, `No defects.\n\`\`\`\n${empty}\n\`\`\``, `<think>${found}</think>${empty}`])(
    '%j is an empty review',
    (text) => {
      expect(readReview(text)).toMatchObject({ findings: [], unreadable: [] });
    },
  );

  test.each([
    '',
    'LGTM',
    'null',
    '[]',
    '{}',
    '{"summary": "Fine", "recommendation": "approve"}',
    '{"findings": null}',
    '{"findings": "none"}',
    '{"findings": ["none"]}',
    '{"findings": [{"path": "string", "line": "number", "severity": "string", "title": "string"}]}',
    '{"type": "object", "examples": [{"findings": []}]}',
    '{"type": "object", "examples": [{"findings": []}], "required": [',
    '{"error": "The model is overloaded", "findings": []}',
    `<think>I could say ${empty}`,
    `<think>I could say ${empty}</think>I cannot tell.`,
    `I could say ${empty}</think>I cannot tell.`,
    `The form is ${empty}. Mine: ${found.slice(0, -20)}`,
    `The form is ${empty}. Mine: {findings: [{path: 'a.js'}]}`,
    JSON.stringify(reviewFormat().schema),
    REVIEWER_BRIEF,
  ])('case %#, which is not a review, is not read', (text) => {
    expect(readReview(text)).toBeUndefined();
  });

  test.each(['{"', '{"a":', '{"a":[', '{"\\', '{"a\\"', '{ ', '<think>', '{"a":"\n', 'findings'])(
    'gets through %j repeated',
    (unit) => {
      expect(readReview(unit.repeat(50_000))).toBeUndefined();
    },
  );

  test('50,000 nested brackets in a finding cost only that finding', () => {
    const nested = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
    expect(readReview(`{"findings": [${JSON.stringify(claim)}, ${nested}]}`)).toMatchObject({
      findings: [claim],
      unreadable: [{}],
    });
  });
});

describe('reading the fields', () => {
  test.each([
    [{ severity: 'High' }, { severity: 'major' }],
    [{ severity: ' CRITICAL ' }, { severity: 'critical' }],
    [{ severity: 'medium' }, { severity: 'minor' }],
    [{ severity: 'low' }, { severity: 'info' }],
    [
      { line: '12', endLine: '14' },
      { line: 12, endLine: 14 },
    ],
    [
      { line: 'L12-14', endLine: 0 },
      { line: 12, endLine: undefined },
    ],
    [
      { path: null, line: null, quote: 'f()' },
      { path: '', line: 0, quote: 'f()' },
    ],
    [
      { side: 'left', category: 'Security' },
      { side: 'LEFT', category: 'security' },
    ],
    [
      { side: 'both', category: 'constructor' },
      { side: undefined, category: undefined },
    ],
    [
      { body: null, quote: '', fix: null, sameAs: null, evidence: null },
      { body: undefined, quote: undefined, fix: undefined, sameAs: undefined, evidence: [] },
    ],
    [
      { sameAs: 123456, fix: '  indented();' },
      { sameAs: '123456', fix: '  indented();' },
    ],
    [
      { evidence: [null, { path: 'b.js', line: '7', quote: 'f()' }] },
      { evidence: [{ path: 'b.js', line: 7, quote: 'f()' }] },
    ],
  ])('%j', (given, read) => {
    expect(readClaim(given)?.findings).toMatchObject([read]);
  });

  test.each([
    [{ line: null }, 'line', 'major'],
    [{ line: -4, severity: 'minor' }, 'line', 'minor'],
    [{ line: 1.5 }, 'line', 'major'],
    [{ path: 7 }, 'path', 'major'],
    [{ title: ' ' }, 'title', 'major'],
    [{ severity: 'spicy' }, 'severity', 'major'],
  ])('a finding with %j is dropped with a reason', (given, field, severity) => {
    expect(readClaim(given)).toMatchObject({
      findings: [],
      unreadable: [{ reason: `malformed: no readable ${field}`, severity }],
    });
  });

  test.each([
    [
      { recommendation: 'Request Changes', overallScore: '8/10' },
      { recommendation: 'request_changes', overallScore: 8 },
    ],
    [
      { recommendation: 'APPROVE', overallScore: 0 },
      { recommendation: 'approve', overallScore: 0 },
    ],
    [
      { recommendation: 'do not approve', overallScore: 45 },
      { recommendation: undefined, overallScore: 4.5 },
    ],
    [
      { summary: null, overallScore: null, resolved: null, rubrics: null },
      { summary: undefined, overallScore: undefined, resolved: [], rubrics: [] },
    ],
    [{ rubrics: [{ id: 'a', pass: 'False' }, { id: 'b' }] }, { rubrics: [{ id: 'a', pass: false }] }],
    [{}, { questions: [], changes: [] }],
    [
      { questions: [{ question: 'Why?', line: null }, {}], changes: [{ path: 'a', summary: 'Adds' }, { path: 'b' }] },
      { questions: [{ path: '', line: 0, question: 'Why?', check: '' }], changes: [{ path: 'a', summary: 'Adds' }] },
    ],
    [{ resolved: [{ id: 'ab12', reason: null }, {}] }, { resolved: [{ id: 'ab12' }] }],
  ])('%j', (given, read) => {
    expect(readReview(JSON.stringify({ findings: [], ...given }))).toMatchObject(read);
  });
});

test.each([
  ['<think>Hm.</think>Yes.', 'Yes.'],
  ['Hm.</think>Yes.', 'Yes.'],
  [' <think>Hm', ''],
  ['It strips `<think>` and `</think>`.', 'It strips `<think>` and `</think>`.'],
])('withoutThinking(%j)', (text, answer) => {
  expect(withoutThinking(text)).toBe(answer);
});

describe('properties', () => {
  const seeded = { seed: 20_261_225, numRuns: 500 };
  const joined = (...units: string[]) =>
    fc.array(fc.constantFrom(...units), { maxLength: 12 }).map((parts) => parts.join(''));
  const awkward = ['{', '}', '"', '\\', '\n', '```', '[', ' ', 'é😀', empty, '{"a":'];
  const words = joined(...awkward, '<think>', '</think>').map((text) => `x${text}`);
  const claims = fc.array(
    fc.record({
      path: words,
      line: fc.integer({ min: 1 }),
      severity: fc.constantFrom('critical', 'info'),
      title: words,
      quote: words,
    }),
    { maxLength: 4 },
  );
  const prose = joined(
    'Sure. ',
    '\n',
    '```json\n',
    '{x} ',
    '"quoted" ',
    '} ',
    '[1] ',
    '{"a": 1} ',
    "it's ",
    '`{"a":` ',
  );
  const thinking = fc.oneof(
    fc.constant(''),
    joined(...awkward).map((text) => `<think>${text}\n</think>`),
  );

  test('an answer is read exactly, whatever surrounds it', () => {
    const property = fc.property(
      claims,
      fc.nat(2),
      thinking,
      prose,
      prose,
      (findings, indent, thought, before, after) => {
        const answer = readReview(thought + before + JSON.stringify({ findings }, null, indent) + after);
        expect(answer).toMatchObject({ findings, unreadable: [] });
      },
    );
    fc.assert(property, seeded);
  });

  test('an answer that is cut anywhere is no answer', () => {
    const property = fc.property(claims, fc.nat(2), thinking, fc.nat(), (findings, indent, thought, cut) => {
      const whole = thought + JSON.stringify({ findings }, null, indent);
      expect(readReview(whole.slice(0, cut % whole.length))).toBeUndefined();
    });
    fc.assert(property, seeded);
  });

  test('any value among the findings is dropped alone', () => {
    const property = fc.property(fc.array(fc.jsonValue()), (junk) => {
      const answer = readReview(JSON.stringify({ findings: [...junk, claim] }));
      expect(answer?.findings).toMatchObject([claim]);
      expect(answer?.unreadable).toHaveLength(junk.length);
    });
    fc.assert(property, seeded);
  });

  test('any value in an optional field leaves the finding readable', () => {
    const field = fc.constantFrom(
      'endLine',
      'side',
      'category',
      'body',
      'quote',
      'failure',
      'evidence',
      'fix',
      'sameAs',
    );
    const property = fc.property(field, fc.jsonValue(), (name, value) => {
      expect(readClaim({ [name]: value })?.findings).toMatchObject([claim]);
    });
    fc.assert(property, seeded);
  });

  test('arbitrary text or JSON is never a review', () => {
    const property = fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), (text) => {
      expect(readReview(text)).toBeUndefined();
    });
    fc.assert(property, seeded);
  });
});
