import { describe, expect, test } from '@jest/globals';
import { inTurn } from '../support/model-server.js';
import { CLEAN, claim, FOUND, fileOf, httpError, KEY, PROVIDERS, TOKEN, useModel } from './harness.js';

const FORMAT = /"json_schema"|"responseJsonSchema"/;
const model = useModel();
const modelsCalled = () => model.server.requests.map((request) => request.model);
const largeFiles = (count: number) => Array.from({ length: count }, (_, n) => fileOf(`part${n}/a.js`, 60_000));

describe.each(PROVIDERS)('%s', (provider) => {
  const review = (settings = {}, brief = {}, options = {}) => model.review({ provider, ...settings }, brief, options);

  test('a change that fits is one call, with structured output and the key', async () => {
    model.server.script = () => ({ ...FOUND, usage: { input: 1200, output: 80 } });
    const pass = await review({ budget: { priceIn: 2, priceOut: 10 } });
    expect(pass).toMatchObject({
      readings: [{ paths: ['src/cart.js'], model: 'main', answer: { findings: [claim] } }],
      uncovered: [],
      usage: { calls: 1, inputTokens: 1200, outputTokens: 80, dollars: expect.closeTo(0.0032, 6) },
    });
    const [request] = model.server.requests;
    expect(request.headers.authorization ?? request.headers['x-goog-api-key']).toBe(
      provider === 'gemini' ? KEY : `Bearer ${KEY}`,
    );
    expect(request.streams).toBe(true);
    expect(JSON.stringify(request.body)).toMatch(FORMAT);
    expect(request.body.store).toBe(provider === 'openai' ? false : undefined);
  });

  test('usage is estimated when the server gives none', async () => {
    model.server.script = () => ({ ...FOUND, usage: null });
    const { usage } = await review();
    expect(usage.inputTokens).toBe(Math.ceil(model.server.requests[0].bytes / 4));
    expect(usage.outputTokens).toBeGreaterThan(10);
    expect(usage.dollars).toBeNull();
  });

  test.each([
    ['a 500', httpError(500), 3, 'the provider failed'],
    ['a 529', httpError(529, { type: 'overloaded_error', message: 'Overloaded' }), 3, 'the provider failed'],
    [
      'a 429',
      httpError(429, { code: 'rate_limit_exceeded', message: 'See billing' }),
      3,
      'the provider is rate limiting',
    ],
    [
      'a 429 that asks for an hour',
      { ...httpError(429), headers: { 'retry-after': '3600' } },
      1,
      'the provider is rate limiting',
    ],
    [
      'a 500 not to be retried',
      { ...httpError(500), headers: { 'x-should-retry': 'false' } },
      1,
      'the provider failed',
    ],
    ['a bad key', httpError(401), 1, 'the key was rejected'],
    ['an empty quota', httpError(429, { type: 'insufficient_quota', code: null }), 1, 'the quota is used up'],
    ['no credit', httpError(400, { message: 'Your credit balance is too low' }), 1, 'the quota is used up'],
    ['a 402', httpError(402, { code: 402 }), 1, 'the quota is used up'],
    ['an unknown model', httpError(404), 1, 'the model or endpoint was not found'],
    ['a plain 400', httpError(400), 1, 'the request was rejected'],
    ['a filtered prompt', httpError(400, { code: 'content_filter' }), 1, 'the model refused'],
    ['moderation', httpError(403, { code: 403, message: 'Your input was flagged' }), 1, 'the model refused'],
    ['a 200 with an error body', httpError(200, { code: 502, message: 'Down' }), 3, 'the provider failed'],
    ['a 200 that says no credit', httpError(200, { code: 402, message: 'Pay' }), 1, 'the quota is used up'],
    ['a 200 with a web page', { body: '<html>Sign in</html>' }, 1, 'the response was not a model reply'],
    ['a 200 with an empty object', { body: {} }, 1, 'the response was not a model reply'],
    ['a refusal', { ...CLEAN, stop: 'refusal' }, 1, 'the model refused'],
    ['a cut-off answer, though it parses', { ...CLEAN, stop: 'cut-off' }, 3, 'the answer was cut off'],
    ['an empty answer', { text: '' }, 2, 'the answer was not readable'],
    ['prose', { text: 'Looks good to me!' }, 2, 'the answer was not readable'],
    [
      'a tool call that was not on offer',
      { ...CLEAN, toolCalls: [{ name: 'x', input: {} }] },
      2,
      'the answer was not readable',
    ],
  ])('%s is a failure, and then the fallback answers', async (_, step, requests, reason) => {
    model.server.script = (request) => (request.model === 'spare' ? FOUND : step);
    expect(await review()).toMatchObject({
      readings: [],
      uncovered: [{ path: 'src/cart.js', reason, cause: 'failure' }],
      advice: [expect.stringContaining('main')],
    });
    expect(modelsCalled()).toHaveLength(requests);

    const pass = await review({ fallbackModels: ['spare'] });
    expect(pass).toMatchObject({ readings: [{ model: 'spare' }], uncovered: [], advice: [] });
    expect(pass.notes).toEqual([expect.stringContaining('The fallback spare answered.')]);
  });

  test('a repair call shows the model its answer, and is paid for', async () => {
    model.server.script = inTurn({ text: `I think ${TOKEN} is fine` }, FOUND);
    const pass = await review();
    expect(pass.readings[0].answer.findings).toHaveLength(1);
    const [first, repair] = model.server.requests;
    expect(repair.prompt).toContain(`${first.prompt}\nI think [REDACTED] is fine`);
    expect(pass.usage.inputTokens).toBeGreaterThan((first.bytes + repair.bytes) / 4 - 1);
  });

  test('transport retries and the repair add up, and do not multiply', async () => {
    model.server.script = inTurn(httpError(500), httpError(500), { text: 'junk' }, httpError(500));
    expect((await review()).readings).toEqual([]);
    expect(modelsCalled()).toHaveLength(4);
  });

  test('a dropped connection is retried', async () => {
    model.server.script = inTurn({ fault: 'reset' }, FOUND);
    expect((await review()).readings).toHaveLength(1);
  });

  test.each(['hang', 'hang-in-body'] as const)(
    'a server that does %s times out, and is not asked again',
    async (fault) => {
      model.server.script = () => ({ fault });
      const pass = await review({}, {}, { env: { AI_REVIEW_TIMEOUT_SECONDS: '0.4' } });
      expect(pass.uncovered).toEqual([{ path: 'src/cart.js', reason: 'the model timed out', cause: 'failure' }]);
      expect(pass.usage.calls).toBe(1);
      expect(pass.usage.inputTokens).toBeGreaterThan(0);
    },
  );

  test('a rejected format is dropped once for the whole run', async () => {
    const hasFormat = (request) => FORMAT.test(JSON.stringify(request.body));
    const message =
      provider === 'anthropic' ? 'output_config: Extra inputs are not permitted' : 'json_schema is not supported';
    model.server.script = (request) => (hasFormat(request) ? httpError(400, { message }) : CLEAN);
    const pass = await review({}, { files: largeFiles(6) });
    expect(pass.covered).toHaveLength(6);
    expect(model.server.requests.filter(hasFormat).length).toBeLessThanOrEqual(4);
  });

  test('an allowance above what the model can give is lowered', async () => {
    const message = 'max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens';
    model.server.script = (request) => (request.maxTokens > 8192 ? httpError(400, { message }) : FOUND);
    expect((await review()).readings).toHaveLength(1);
    expect(model.server.requests.map((request) => request.maxTokens)).toEqual([32_000, 8192]);
  });

  test.each([400, 401, 200])('the text of a %i never holds a key or a credential', async (status) => {
    model.server.script = () => httpError(status, { code: 400, message: `Bad ${KEY} and ${TOKEN}\n::error::x` });
    const said = JSON.stringify(await review());
    expect(said).toContain(`HTTP ${status}`);
    for (const hidden of [KEY, TOKEN, '\\n']) expect(said).not.toContain(hidden);
  });
});

describe('retries', () => {
  test('retry-after is honoured', async () => {
    const times: number[] = [];
    model.server.script = () => {
      times.push(Date.now());
      return times.length > 1 ? FOUND : { ...httpError(429), headers: { 'retry-after': '1' } };
    };
    await model.review();
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test.each([
    [401, 4],
    [503, 6],
  ])('a model found dead by a %i is not tried for every batch', async (status, most) => {
    const failure = { ...httpError(status), headers: { 'retry-after-ms': '150' } };
    model.server.script = (request) => (request.model === 'main' ? failure : CLEAN);
    const pass = await model.review({ fallbackModels: ['spare'] }, { files: largeFiles(9) });
    expect(pass.covered).toHaveLength(9);
    expect(modelsCalled().filter((name) => name === 'main').length).toBeLessThanOrEqual(most);
  });

  test('one batch that keeps failing does not take the others with it', async () => {
    model.server.script = async ({ prompt }) => {
      if (prompt.includes('part0/')) return httpError(500);
      await new Promise((resolve) => setTimeout(resolve, 100));
      return CLEAN;
    };
    const pass = await model.review({}, { files: largeFiles(7) });
    expect(pass.uncovered.map((file) => file.path)).toEqual(['part0/a.js']);
  });

  test('parallel batches that are all rate limited once all recover', async () => {
    model.server.script = inTurn(httpError(429), httpError(429), httpError(429), httpError(429), CLEAN);
    expect((await model.review({}, { files: largeFiles(4) })).covered).toHaveLength(4);
  });

  test('a closed port names the cause', async () => {
    await model.server.close();
    const { advice } = await model.review();
    expect(advice).toEqual([expect.stringMatching(/could not be reached.*ECONNREFUSED.*base-url/)]);
  });
});

describe('adapting', () => {
  test.each([
    [
      'openai-compatible',
      '"max_tokens":',
      {
        param: 'max_tokens',
        message:
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      },
    ],
    ['openai-compatible', '"max_tokens":', { param: 'max_tokens', code: 'unsupported_parameter' }],
    ['openai-compatible', '"response_format":', { param: 'response_format', message: 'Invalid value.' }],
    ['openai-compatible', '"response_format":', { message: "JSON Mode couldn't be met" }],
    ['openai-compatible', '"role":"system"', { message: 'System role not supported' }],
    ['openai', '"store":', { param: 'store', message: 'Unknown parameter.' }],
    ['openai', '"format":', { param: 'text.format', message: 'Not supported.' }],
    ['anthropic', '"cache_control":', { message: 'system.0.cache_control: Extra inputs are not permitted' }],
  ])('%s does without %s', async (provider, mark, error) => {
    model.server.script = ({ body }) => (JSON.stringify(body).includes(mark) ? httpError(400, error) : FOUND);
    expect((await model.review({ provider })).readings).toHaveLength(1);
    expect(model.server.requests.map((request) => request.maxTokens)).toEqual([32_000, 32_000]);
  });

  test.each(
    [
      { object: 'error', message: 'response_format is unknown' },
      { errors: [{ code: 5006, message: 'response_format is unknown' }] },
      { detail: [{ loc: ['body', 'response_format'], msg: 'extra' }] },
      [{ error: { message: 'response_format is unknown' } }],
      { error: 'response_format is unknown' },
      { error: { message: 'Provider returned error', metadata: { raw: 'response_format is unknown' } } },
      'response_format is unknown',
    ].map((body) => [body]),
  )('an error shaped like %j is understood', async (body) => {
    model.server.script = inTurn({ status: 400, body }, FOUND);
    expect((await model.review()).readings).toHaveLength(1);
  });

  test('an error that only mentions `store` does not make the request stored', async () => {
    model.server.script = () => httpError(400, { message: 'Items are not persisted when `store` is set to false.' });
    await model.review({ provider: 'openai' });
    expect(model.server.requests.map(({ body }) => body.store)).toEqual([false]);
  });

  test('a complaint that adapting does not cure ends', async () => {
    model.server.script = () => httpError(400, { message: 'response_format is unknown' });
    expect((await model.review()).readings).toEqual([]);
    expect(modelsCalled()).toHaveLength(2);
  });

  test('an allowance that counts against a small context is lowered, and the prompt kept whole', async () => {
    const message =
      "This model's maximum context length is 8192 tokens. However, you requested 18000 tokens (2000 in the messages, 16000 in the completion).";
    model.server.script = (request) => (request.maxTokens > 6192 ? httpError(400, { message }) : FOUND);
    expect((await model.review()).readings).toHaveLength(1);
  });
});

describe('replies of particular servers', () => {
  const chat = (choice: object, rest = {}) => ({ body: { choices: [choice], ...rest } });
  const clean = JSON.stringify(CLEAN.answer);

  test.each([
    ['an object', FOUND.answer],
    [
      'parts',
      [
        { type: 'thinking', thinking: clean },
        { type: 'text', text: JSON.stringify(FOUND.answer) },
      ],
    ],
  ])('content as %s is read', async (_, content) => {
    model.server.script = () => chat({ message: { content } }, { error: null });
    expect((await model.review()).readings[0].answer.findings).toHaveLength(1);
  });

  test.each([
    ['openai-compatible', chat({ message: { content: null, reasoning_content: `Perhaps ${clean}, but first` } })],
    ['openai-compatible', chat({ message: { content: null, reasoning_content: clean }, finish_reason: 'length' })],
    ['openai-compatible', chat({ message: { content: clean }, finish_reason: 'content_filter' })],
    ['openai-compatible', chat({ message: { content: clean }, finish_reason: 'error', error: { code: 400 } })],
    ['openai', { body: { object: 'response', status: 'failed', error: { code: 'invalid_prompt' }, output: [] } }],
    ['anthropic', { body: { content: [{ type: 'text', text: clean }], stop_reason: 'schema_enforcement_failed' } }],
    ['anthropic', { body: { content: [{ type: 'text', text: clean }], stop_reason: 'model_context_window_exceeded' } }],
  ])('%s: %j is not a review', async (provider, step) => {
    model.server.script = () => step;
    expect((await model.review({ provider })).readings).toEqual([]);
  });

  test.each([
    [4096, undefined, false],
    [2050, 'fp_ollama', false],
    [900, 'fp_ollama', false],
    [9000, 'fp_ollama', true],
    [100, undefined, true],
    [1000, undefined, true],
    [5000, undefined, true],
  ])('a 40 kB prompt counted as %i tokens by %s is whole: %s', async (prompt_tokens, system_fingerprint, isWhole) => {
    model.server.script = inTurn(
      chat({ message: { content: clean } }, { system_fingerprint, usage: { prompt_tokens } }),
      CLEAN,
    );
    const pass = await model.review({}, { files: [fileOf('a.js', 20_000), fileOf('b.js', 20_000)] });
    expect(pass.readings.map((reading) => reading.paths)).toEqual(isWhole ? [['a.js', 'b.js']] : [['a.js'], ['b.js']]);
  });
});
