import { describe, expect, test } from '@jest/globals';
import { previewRequests } from '../../src/analyzers/model/preview.js';
import { addedFile, makeFile } from '../support/builders.js';
import { inTurn, type Script } from '../support/model-server.js';
import { CLEAN, cart, FOUND, fileOf, httpError, makeBrief, makeCodeContext, PROVIDERS, useModel } from './harness.js';

const model = useModel();
const filesOf = (count: number, bytes: number) => Array.from({ length: count }, (_, n) => fileOf(`m${n}/a.js`, bytes));
const isTriage = ({ prompt }) => prompt.includes('triage its files');
const tokens = ({ usage }) => usage.inputTokens + usage.outputTokens;

/** Bills dense code, and uses every token of the allowance. */
const costliest =
  (step: object): Script =>
  (request) => ({ ...step, usage: { input: Math.floor(request.bytes / 2.5), output: request.maxTokens } });

describe('batches', () => {
  test('a large change goes out in parallel, riskiest first, with related files together', async () => {
    let release = () => {};
    const allArrived = new Promise<void>((resolve) => (release = resolve));
    model.server.script = async () => {
      if (model.server.requests.length === 2) release();
      await allArrived;
      return CLEAN;
    };
    const paths = [
      'auth/login.js',
      'ui/page.js',
      'ui/menu.js',
      'auth/token.js',
      'test/login.test.js',
      'test/test_page.py',
    ];
    const pass = await model.review({}, { files: paths.map((path) => fileOf(path, 30_000)) });
    expect(pass.readings.map((reading) => reading.paths)).toEqual([
      ['auth/login.js', 'auth/token.js', 'test/login.test.js'],
      ['ui/page.js', 'ui/menu.js', 'test/test_page.py'],
    ]);
    expect(model.server.requests.some(isTriage)).toBe(false);
  });

  test('a large file is split at hunks, and one failed part leaves it uncovered', async () => {
    const hunks = ['one', 'two', 'three'].flatMap((name) => fileOf(name, 60_000).hunks);
    model.server.script = ({ prompt }) => (prompt.includes("'two'") ? { text: 'junk' } : FOUND);
    const pass = await model.review({}, { files: [{ ...cart, hunks }] });
    expect(pass.covered).toEqual(['src/cart.js', 'src/cart.js']);
    expect(pass.uncovered).toEqual([{ path: 'src/cart.js', reason: 'the answer was not readable', cause: 'failure' }]);
    for (const { prompt } of model.server.requests) expect(prompt.match(/compute\(/g)).toHaveLength(600);
  });

  test('a 140,000-character line is sent whole', async () => {
    const line = 'x = 1; '.repeat(20_000);
    await model.review({}, { files: [addedFile('a.js', line)] });
    expect(model.server.requests.map(({ prompt }) => prompt.includes(line))).toEqual([true]);
  });

  test.each([
    ['openai', httpError(400, { code: 'context_length_exceeded', message: 'Your input is too large.' })],
    [
      'openai',
      httpError(429, { code: 'rate_limit_exceeded', message: 'Request too large for main on tokens per min' }),
    ],
    ['anthropic', httpError(400, { message: 'prompt is too long: 9 tokens > 8 maximum' })],
    ['anthropic', httpError(413, { type: 'request_too_large' })],
    ['openai-compatible', httpError(400, { code: 400, type: 'exceed_context_size_error', n_ctx: 4096 })],
  ])('%s: a prompt that is too long is split until every line is read once (%#)', async (provider, tooLong) => {
    model.server.script = ({ bytes }) => (bytes > 16_000 ? tooLong : CLEAN);
    const pass = await model.review({ provider }, { files: [fileOf('big.js', 40_000), ...filesOf(4, 5000)] });
    expect(pass.uncovered).toEqual([]);
    const read = model.server.requests.filter(({ bytes }) => bytes <= 16_000);
    const lines = read.flatMap(({ prompt }) => prompt.match(/^\d+\+export.*/gm));
    expect([lines.length, new Set(lines).size]).toEqual([600, 600]);
  });

  test('a context too small for anything ends after a few requests, and a fallback gets whole batches', async () => {
    model.server.script = (request) => (request.model === 'main' ? httpError(413) : CLEAN);
    const files = filesOf(3, 30_000);
    expect((await model.review({}, { files })).uncovered).toMatchObject(
      files.map(() => ({ reason: "too long for the model's context" })),
    );
    expect(model.server.requests.length).toBeLessThan(20);

    const pass = await model.review({ fallbackModels: ['spare'] }, { files });
    expect(pass.uncovered).toEqual([]);
    expect(pass.readings.length).toBeLessThan(20);
  });
});

describe('caps', () => {
  test.each([0, 500, 2000])('a cap of %i sends nothing', async (maxTokensPerPr) => {
    expect(await model.review({ budget: { maxTokensPerPr } })).toMatchObject({
      uncovered: [{ path: 'src/cart.js', reason: 'the token cap was reached', cause: 'cap' }],
      advice: [expect.stringContaining('budget.maxTokensPerPr')],
      usage: { calls: 0 },
    });
  });

  test("earlier runs count, and the answer's allowance shrinks to what is left", async () => {
    model.server.script = costliest(CLEAN);
    const pass = await model.review({}, {}, { spent: { tokens: 396_000, dollars: 0 } });
    expect(pass.covered).toEqual(['src/cart.js']);
    expect(tokens(pass)).toBeGreaterThan(3990);
    expect(tokens(pass)).toBeLessThanOrEqual(4000);
  });

  test('a small cap takes the riskiest files that fit, passing over one that is too large', async () => {
    const files = [fileOf('first.js', 3000), fileOf('huge.js', 50_000), ...filesOf(6, 3000)];
    const pass = await model.review({ budget: { maxTokensPerPr: 7400 } }, { files });
    expect(pass.covered).toEqual(['first.js', 'm0/a.js', 'm1/a.js']);
    expect(pass.uncovered.map((file) => file.path)).toEqual(['huge.js', 'm2/a.js', 'm3/a.js', 'm4/a.js', 'm5/a.js']);
  });

  describe.each(['openai', 'anthropic', 'openai-compatible'])('%s', (provider) => {
    test.each([
      [30_000, CLEAN],
      [100_000, CLEAN],
      [150_000, { text: 'junk' }],
    ])(
      'a cap of %i tokens holds across triage, parallel batches, repairs and fallbacks',
      async (maxTokensPerPr, step) => {
        model.server.script = costliest(step);
        const pass = await model.review(
          { provider, fallbackModels: ['spare'], budget: { maxTokensPerPr } },
          { files: filesOf(10, 55_000) },
        );
        expect(tokens(pass)).toBeLessThanOrEqual(maxTokensPerPr);
        expect(tokens(pass)).toBeGreaterThan(maxTokensPerPr / 2);
        expect(pass.covered.length + pass.uncovered.length).toBe(10);
      },
    );
  });

  test.each([15, 0])('the dollar cap holds with answers at $%i', async (priceOut) => {
    model.server.script = costliest(CLEAN);
    const budget = { maxDollarsPerPr: 1, priceIn: 3, priceOut };
    const pass = await model.review({ budget }, { files: filesOf(12, 55_000) }, { spent: { tokens: 0, dollars: 0.5 } });
    expect(pass.usage.dollars).toBeLessThanOrEqual(0.5);
    expect(pass.covered[0]).toBe('m0/a.js');
    expect(pass.uncovered.at(-1)).toEqual({ path: 'm11/a.js', reason: 'the dollar cap was reached', cause: 'cap' });
  });

  test('an answer that the cap cut off counts as the cap, and is not asked for again', async () => {
    model.server.script = () => ({ text: '{"findings": [', stop: 'cut-off' });
    expect(await model.review({ budget: { maxTokensPerPr: 8000 } })).toMatchObject({
      uncovered: [{ cause: 'cap' }],
      usage: { calls: 1 },
    });
  });

  test('junk stays a failure when no repair can be paid for', async () => {
    model.server.script = () => ({ text: 'junk' });
    expect(await model.review({ budget: { maxTokensPerPr: 3700 } })).toMatchObject({
      uncovered: [{ cause: 'failure' }],
      usage: { calls: 1 },
    });
  });

  test('thousands of files do not inflate what each call is expected to cost', async () => {
    const files = Array.from({ length: 3000 }, (_, n) => makeFile(`f${n}.js`, ['+a();']));
    const pass = await model.review({ budget: { maxTokensPerPr: 5000 } }, { files });
    expect(pass.covered.length).toBeGreaterThan(50);
  });

  test('files come before excerpts', async () => {
    const codeContext = makeCodeContext({
      mode: { asked: 'context', used: 'context', reason: null },
      excerptsFor: async () => [{ path: 'b.js', why: 'calls total', startLine: 1, text: 'call();\n'.repeat(2000) }],
    });
    const pass = await model.review({ budget: { maxTokensPerPr: 4000 } }, { codeContext });
    expect(pass).toMatchObject({
      uncovered: [],
      mode: { used: 'diff', reason: 'the budget left no room for context' },
    });
  });
});

describe('triage', () => {
  const review = () => model.review({ budget: { maxTokensPerPr: 24_000 } }, { files: filesOf(5, 20_000) });

  test("the model's order decides what is read", async () => {
    model.server.script = inTurn({ answer: { order: [4, '4', 99, 0, 'x', 2] } }, CLEAN);
    expect((await review()).covered).toEqual(['m3/a.js', 'm1/a.js']);
    expect(model.server.requests.map(isTriage)).toEqual([true, false]);
  });

  test.each([CLEAN, { text: 'junk' }, { stop: 'refusal' as const }, httpError(400), httpError(500)])(
    'after %j the static order stands',
    async (step) => {
      model.server.script = (request) => (isTriage(request) ? step : CLEAN);
      expect((await review()).covered).toEqual(['m0/a.js', 'm1/a.js']);
    },
  );
});

// Bedrock takes the schema as a string, whose escapes are bytes but not tokens.
describe.each(PROVIDERS.filter((name) => name !== 'bedrock'))('the size of a request to %s', (provider) => {
  test.each([
    ['one line', ['+const a = 1;']],
    [
      'ordinary code',
      Array.from({ length: 400 }, (_, n) => [
        `+function step${n}(order, "options") {`,
        '+  return order.items.map((item) => item.price);',
        '+}',
        '+',
      ]).flat(),
    ],
    ['very short lines', Array.from({ length: 6000 }, (_, n) => `+x${n} = 1`)],
  ])('for %s is at most 1.15 times the diff plus 2,000 tokens', async (_, patch) => {
    await model.review({ provider }, { files: [makeFile('a.js', patch)] });
    expect(model.server.requests).toHaveLength(1);
    expect(model.server.requests[0].bytes / 4).toBeLessThanOrEqual((1.15 * patch.join('\n').length) / 4 + 2000);
  });

  test('is what the preview says, and so is its text', async () => {
    const session = model.open({ provider, instructions: 'Mind the cents.' });
    const preview = await previewRequests(session, makeBrief());
    expect(model.server.requests).toEqual([]);
    await model.review({ provider, instructions: 'Mind the cents.' });
    const [{ bytes, prompt }] = model.server.requests;
    const withoutIds = (text: string) => text.replace(/data-[0-9a-f]{16}/g, '');
    expect(preview).toContain(`Total: 1 request, ${bytes.toLocaleString('en-US')} bytes`);
    expect(withoutIds(preview.replace('\n----- user -----\n', ''))).toContain(withoutIds(prompt));
  });
});

test('the preview needs no provider, and lists what a cap leaves out', async () => {
  const session = model.open({ provider: 'none', budget: { maxTokensPerPr: 5000 } }, { apiKey: undefined });
  const preview = await previewRequests(session, makeBrief({ files: [cart, fileOf('huge.js', 50_000)] }));
  expect(preview).toMatch(/11\+ {2}return items\[0\].*Not covered:\s+huge\.js/s);
});
