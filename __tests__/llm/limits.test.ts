import { describe, expect, test } from '@jest/globals';
import { limitsIn } from '../../src/llm/limits.js';
import { inTurn, type Json, type Script } from '../support/model-server.js';
import { CLEAN, FOUND, fileOf, httpError, makeCodeContext, PROVIDERS, useModel } from './harness.js';

const model = useModel();
const allowances = () => model.server.requests.map((request) => request.maxTokens);
const tool = (text: string) => ({
  name: 'look',
  description: 'Looks.',
  parameters: { type: 'object' },
  run: async () => ({ text, isError: false }),
});
const deep = (text = 'Nothing.') =>
  makeCodeContext({ mode: { asked: 'deep', used: 'deep', reason: null }, tools: [tool(text)] });
const LOOK = { toolCalls: [{ name: 'look', input: {} }] };

describe.each(PROVIDERS)('%s', (provider) => {
  test('`effort` and `maxOutputTokens` are sent, and an effort that is refused is dropped', async () => {
    const effortIn = (body: Json) =>
      (body.reasoning ?? body.output_config ?? body.outputConfig)?.effort ??
      body.reasoning_effort ??
      body.generationConfig?.thinkingConfig?.thinkingLevel.toLowerCase();
    model.server.script = inTurn(
      { status: 400, body: { message: 'This model does not support that level of thinking effort.' } },
      FOUND,
    );
    expect(
      (await model.review({ provider, review: { effort: 'high', maxOutputTokens: 50_000 } })).covered,
    ).toHaveLength(1);
    expect(model.server.requests.map(({ body }) => effortIn(body))).toEqual(['high', undefined]);
    expect(allowances()).toEqual([50_000, 50_000]);
  });

  test('an answer that is cut off is asked for again with more room', async () => {
    model.server.script = inTurn({ stop: 'cut-off' }, FOUND);
    expect((await model.review({ provider })).covered).toHaveLength(1);
    expect(allowances()).toEqual([32_000, 64_000]);
    expect(model.server.requests[1].prompt).toBe(model.server.requests[0].prompt);
  });
});

test.each(['openai', 'anthropic', 'openai-compatible', 'bedrock'])(
  '%s: a write to the cache costs a quarter more',
  async (provider) => {
    model.server.script = () => ({ ...CLEAN, usage: { input: 1000, output: 100, cacheWrites: 400 } });
    const { usage } = await model.review({ provider, budget: { priceIn: 1000, priceOut: 0 } });
    expect(usage).toMatchObject({ inputTokens: 1000, dollars: expect.closeTo(1.1, 6) });
  },
);

describe('an answer that cannot have more room', () => {
  const files = ['a.js', 'b.js', 'c.js', 'd.js'].map((path) => fileOf(path, 5000));
  const settings = { review: { maxOutputTokens: 2000 } };

  test('is asked for with less input', async () => {
    model.server.script = ({ prompt }) =>
      prompt.includes("'a.js'") && prompt.includes("'d.js'") ? { stop: 'cut-off' } : CLEAN;
    expect((await model.review(settings, { files })).readings.map(({ paths }) => paths.length)).toEqual([2, 2]);
    expect(allowances()).toEqual([2000, 2000, 2000]);
  });

  test('is not split for ever', async () => {
    model.server.script = () => ({ stop: 'cut-off' });
    expect((await model.review(settings, { files })).uncovered).toMatchObject(
      files.map(() => ({ reason: 'the answer was cut off' })),
    );
    expect(model.server.requests.length).toBeLessThan(25);
  });
});

test.each([
  ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', { output: 8192 }],
  ['<400> InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 16384]', { output: 16_384 }],
  ['max_tokens is too large: 32000. This model supports at most 16384 completion tokens', { output: 16_384 }],
  ['`max_tokens` must be less than or equal to `8192`', { output: 8192 }],
  ['The maximum tokens you requested exceeds the model limit of 10000.', { output: 10_000 }],
  [
    'a maxOutputTokens value of 32000 but the supported range is from 1 (inclusive) to 8193 (exclusive)',
    { output: 8192 },
  ],
  ["This model's maximum context length is 32,768 tokens. However, you requested 40000 tokens", { window: 32_768 }],
  ['request (9000 tokens) exceeds the available context size (8192 tokens)', { window: 8192 }],
  ['input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000', { window: 200_000 }],
  ['Request too large for model on tokens per minute (TPM): Limit 12000, Requested 34000', { window: 12_000 }],
])('%j states %j', (message, limits) => {
  expect(limitsIn(message.toLowerCase())).toMatchObject(limits);
});

describe('a window of 8,000 tokens', () => {
  const servers: Record<string, (input: number, output: number) => object | false> = {
    Qwen: (input, output) =>
      (output > 2048 && httpError(400, { message: '<400> Range of max_tokens should be [1, 2048]' })) ||
      (input > 8000 && httpError(400, { message: '<400> Range of input length should be [1, 8000]' })),
    vLLM: (input, output) =>
      (output > 8000 &&
        httpError(400, {
          message: `max_tokens=${output} cannot be greater than max_model_len=max_total_tokens=8000.`,
        })) ||
      (input + output > 8000 &&
        httpError(400, {
          message: `This model's maximum context length is 8000 tokens. However, your request has ${input} input tokens.`,
        })),
    'Workers AI': (input, output) =>
      input + output > 8000 && {
        status: 413,
        body: {
          errors: [
            {
              code: 5021,
              message: `The estimated number of input and maximum output tokens (${input + output}) exceeded this model context window limit (8000).`,
            },
          ],
        },
      },
    'LM Studio': (input) =>
      input > 8000 && { status: 400, body: { error: `Cannot truncate prompt with n_keep (${input}) >= n_ctx (8000)` } },
  };

  test.each(Object.keys(servers).flatMap((name) => [2, 4].map((bytesPerToken) => [name, bytesPerToken] as const)))(
    'on %s, at %i bytes a token, has every line read once',
    async (name, bytesPerToken) => {
      const read: string[] = [];
      model.server.script = ({ bytes, maxTokens, prompt }) => {
        const refusal = servers[name](Math.ceil(bytes / bytesPerToken), maxTokens);
        if (!refusal) read.push(...(prompt.match(/^\d+\+export.*/gm) ?? []));
        return refusal || CLEAN;
      };
      const pass = await model.review({}, { files: [fileOf('a.js', 30_000), fileOf('b.js', 10_000)] });
      expect(pass.uncovered).toEqual([]);
      expect([read.length, new Set(read).size]).toEqual([400, 400]);
      expect(model.server.requests.length - pass.readings.length).toBeLessThan(10);
    },
  );
});

describe('a server that drops the front of a conversation', () => {
  const tokensIn = (messages: Json[]) => Math.ceil(JSON.stringify(messages).length / 4);
  /** Calls a tool twice, and then finds the bug only if it can still see the diff. */
  const dropping =
    (extra: object): Script =>
    ({ body: { messages, tools } }) => {
      const kept = [...messages];
      while (tokensIn(kept) > 4000 && kept.length > 2) kept.splice(1, 1);
      const rounds = messages.filter(({ role }) => role === 'tool').length;
      const answer = JSON.stringify(kept).includes("'big.js'") ? FOUND : CLEAN;
      return { ...(tools && rounds < 2 ? LOOK : answer), extra, usage: { input: tokensIn(kept), output: 9 } };
    };

  test.each([
    ['Ollama', { system_fingerprint: 'fp_ollama' }],
    ['a gateway before it', {}],
  ])('%s never calls clean what it did not see', async (_, extra) => {
    model.server.script = dropping(extra);
    const pass = await model.review({}, { files: [fileOf('big.js', 7000)], codeContext: deep('word '.repeat(800)) });
    expect(pass.readings.map(({ answer }) => answer.findings.length)).toEqual([1]);
  });

  test('Ollama is given the diff where it keeps it', async () => {
    model.server.script = inTurn({ ...LOOK, extra: { system_fingerprint: 'fp_ollama' } }, FOUND);
    await model.review({}, { codeContext: deep() });
    expect(model.server.requests[1].body.messages[0]).toEqual({
      role: 'system',
      content: expect.stringContaining('items[0].price'),
    });
  });

  test.each([
    ['missing usage is no cut', undefined, 'deep'],
    ['a cached prefix is no cut', { prompt_tokens: 40, prompt_tokens_details: { cached_tokens: 2000 } }, 'deep'],
    ['a count that falls is a cut', { prompt_tokens: 1200 }, 'context'],
  ])('%s', async (_, usage, used) => {
    model.server.script = inTurn({ ...LOOK, usage: { input: 2000, output: 9 } }, { ...FOUND, extra: { usage } }, FOUND);
    expect((await model.review({}, { codeContext: deep() })).mode.used).toBe(used);
  });
});

test('OpenRouter gets the tools in every request of a loop', async () => {
  model.server.script = inTurn(LOOK, { text: 'junk' }, FOUND);
  const pass = await model.review({ model: 'vendor/main', deep: { maxSteps: 1 } }, { codeContext: deep() });
  expect(pass.covered).toHaveLength(1);
  expect(model.server.requests.map(({ body }) => [body.tools.length, body.tool_choice])).toEqual([
    [1, undefined],
    [1, 'none'],
    [1, 'none'],
  ]);
});
