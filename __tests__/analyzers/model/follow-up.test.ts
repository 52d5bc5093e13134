import { describe, expect, test } from '@jest/globals';
import { answerQuestion } from '../../../src/analyzers/model/ask.js';
import { verifyBlockers } from '../../../src/analyzers/model/verify.js';
import { cart, FOUND, fileOf, httpError, PROVIDERS, TOKEN, useModel } from '../../llm/harness.js';
import { makeFinding, makeTree } from '../../support/builders.js';

const model = useModel();
const blocker = makeFinding({
  path: cart.path,
  line: 11,
  failure: 'An empty cart throws.',
  evidence: [
    { path: 'pay.js', line: 1 },
    { path: '.env', line: 1 },
  ],
});
const after = makeTree({
  [cart.path]: `${'\n'.repeat(7)}guard(items); // ${TOKEN}\n\nfunction total(items) {\n  return items[0].price;\n}\n`,
  'pay.js': 'total([]);\n',
  '.env': 'PRIVATE_SETTING=1\n',
});
const code = { files: [cart], after };

describe('verify', () => {
  const second = makeFinding({ path: cart.path, line: 10, title: 'Second' });
  const others = [
    makeFinding({ severity: 'minor' }),
    makeFinding({ source: 'rule' }),
    makeFinding({ rule: 'rubric/a' }),
  ];

  test.each(PROVIDERS)('%s drops a refuted blocker with the reason, in one call', async (provider) => {
    const verdicts = [
      { id: '1', refuted: true, reason: `guard() rejects it ${TOKEN}` },
      { id: 2, refuted: false, reason: 'Real.' },
    ];
    model.server.script = () => ({ answer: { verdicts } });
    const result = await verifyBlockers(model.open({ provider }), [blocker, ...others, second], code);
    expect(result.findings).toEqual([...others, second]);
    expect(result.dropped).toMatchObject([
      { line: 11, severity: 'major', reason: 'refuted on a second check: guard() rejects it [REDACTED]' },
    ]);
    expect(model.server.requests).toHaveLength(1);
    const [{ prompt }] = model.server.requests;
    for (const shown of [
      '11+  return items[0]',
      '8 guard(items); // [REDACTED]',
      '1 total([]);',
      'An empty cart throws.',
    ]) {
      expect(prompt).toContain(shown);
    }
    expect(prompt).not.toContain('PRIVATE_SETTING');
  });

  test.each([
    httpError(500),
    FOUND,
    { text: 'Refuted!' },
    { answer: { verdicts: [{ id: 1, refuted: true }] } },
    { answer: { verdicts: [{ id: 2, refuted: true, reason: 'Another claim.' }] } },
    { answer: { verdicts: [0, 1].map((id) => ({ id, refuted: id === 1, reason: 'Counted from 0.' })) } },
    { answer: { verdicts: [true, false].map((refuted) => ({ id: 1, refuted, reason: 'Both.' })) } },
  ])('after %j the blocker stands', async (step) => {
    model.server.script = () => step;
    expect(await verifyBlockers(model.open(), [blocker], code)).toMatchObject({ findings: [blocker], dropped: [] });
  });

  test('a blocker that gets no verdict is said to be unchecked', async () => {
    model.server.script = () => ({ answer: { verdicts: [{ id: 1, refuted: false, reason: 'Real.' }] } });
    const { notes } = await verifyBlockers(model.open(), [blocker, second], code);
    expect(notes).toEqual([expect.stringContaining('no verdict')]);
  });

  test('it sees the description, removed lines and all the evidence, and no line twice', async () => {
    const uses = Array.from({ length: 6 }, (_, index) => `use${index}(total);`);
    const tree = makeTree({ 'pay.js': uses.join('\n'.repeat(15)) });
    const evidence = uses.map((_, index) => ({ path: 'pay.js', line: 1 + 15 * index }));
    const about = { files: [cart], after: tree, description: 'Carts hold one item now.' };
    await verifyBlockers(
      model.open(),
      [
        { ...blocker, evidence },
        { ...second, evidence },
      ],
      about,
    );
    const [{ prompt }] = model.server.requests;
    expect(prompt.match(/use\d/g)).toEqual(uses.map((use) => use.slice(0, 4)));
    expect(prompt.match(/Carts hold one|return sum|return items/g)).toEqual([
      'Carts hold one',
      'return sum',
      'return items',
    ]);
  });

  test('it settles severity, with what its tools show', async () => {
    const run = async () => ({ text: 'only an admin script calls total', isError: false });
    const parameters = { type: 'object', properties: {}, required: [], additionalProperties: false };
    const openTools = async () => [{ name: 'look', description: 'Looks.', parameters, run }];
    const verdicts = [
      { id: 1, refuted: false, severity: 'minor', reason: 'Rare.' },
      { id: 2, refuted: false, severity: 'critical', reason: 'Loses orders.' },
    ];
    model.server.script = ({ prompt }) =>
      prompt.includes('admin script') ? { answer: { verdicts } } : { toolCalls: [{ name: 'look', input: {} }] };
    expect(await verifyBlockers(model.open(), [blocker, second], { ...code, openTools })).toMatchObject({
      findings: [{ severity: 'minor' }, { severity: 'critical' }],
      demoted: [{ severity: 'major', reason: 'rated minor on a second check: Rare.' }],
      notes: [],
    });
  });

  test('a check that had to do without its tools says so', async () => {
    model.server.script = () => ({ answer: { verdicts: [{ id: 1, refuted: false, reason: 'It stands.' }] } });
    expect(await verifyBlockers(model.open(), [blocker], { ...code, openTools: async () => [] })).toMatchObject({
      findings: [blocker],
      notes: [expect.stringContaining('could not look anything up')],
    });
  });

  test('at the cap the blocker stands, and that is noted', async () => {
    const result = await verifyBlockers(model.open({ budget: { maxTokensPerPr: 10 } }), [blocker], code);
    expect(result).toMatchObject({ findings: [blocker], notes: [expect.stringContaining('token cap')] });
  });

  test('without a blocker of the model there is no call', async () => {
    const openTools = () => Promise.reject(new Error('An index would be built for nothing.'));
    expect((await verifyBlockers(model.open(), others, { ...code, openTools })).findings).toEqual(others);
    expect(model.server.requests).toEqual([]);
  });
});

describe('ask', () => {
  test.each(PROVIDERS)('%s answers with the finding, its code and the thread in view', async (provider) => {
    model.server.script = () => ({ text: `<think>Hm.</think> Because of ${TOKEN}.` });
    const question = { ...code, question: `Why ${TOKEN}?`, finding: blocker, replies: ['It cannot be empty.'] };
    expect(await answerQuestion(model.open({ provider }), question)).toEqual({ text: 'Because of [REDACTED].' });
    const [{ prompt, body }] = model.server.requests;
    expect(prompt).toMatch(/guard\(items\).*items\[0\].*empty cart throws.*cannot be empty.*Why \[REDACTED\]\?\n/s);
    expect(JSON.stringify(body)).not.toContain('json_schema');
  });

  test('a question about the whole change sees what the budget allows, the file that it names first', async () => {
    model.server.script = () => ({ text: 'Yes.' });
    const files = [fileOf('a.js', 15_000), fileOf('src/b.js', 15_000)];
    await answerQuestion(model.open({ budget: { maxTokensPerPr: 9000 } }), {
      question: 'Is b.js safe?',
      files,
      replies: [],
    });
    expect(model.server.requests[0].prompt.match(/^### .*|^Not shown.*/gm)).toEqual([
      '### src/b.js (added)',
      'Not shown: 1 file.',
    ]);
  });

  test.each([
    [{ budget: { maxTokensPerPr: 10 } }, /token cap/],
    [{ provider: 'none' }, /No provider/],
    [{}, /key was rejected/],
  ])('with %j it says why there is no answer', async (settings, why) => {
    model.server.script = () => httpError(401);
    const answer = await answerQuestion(model.open(settings), { ...code, question: 'Why?', replies: [] });
    expect(answer).toEqual({ failure: expect.stringMatching(why) });
  });
});
