import { describe, expect, test } from '@jest/globals';
import type { Tool } from '../../src/core/context.js';
import { inTurn, type Script } from '../support/model-server.js';
import { FOUND, httpError, makeCodeContext, PROVIDERS, TOKEN, useModel } from './harness.js';

const model = useModel();
const mode = { asked: 'deep', used: 'deep', reason: null } as const;
const read = (path: string) => ({ name: 'read_file', input: { path } });
const insatiable: Script = ({ mayCallTools }) => (mayCallTools ? { toolCalls: [read('a.js')] } : FOUND);
const offers = () => model.server.requests.map((request) => request.mayCallTools);

const readFile = (run: Tool['run']): Tool => ({
  name: 'read_file',
  description: 'Reads a file.',
  parameters: {
    type: 'object',
    properties: { path: { type: 'string' } },
    required: ['path'],
    additionalProperties: false,
  },
  run,
});

describe.each(PROVIDERS)('deep mode on %s', (provider) => {
  const echo: Tool['run'] = async (input) => ({
    text: `contents of ${(input as { path: string }).path}`,
    isError: false,
  });
  const review = (settings = {}, run = echo) =>
    model.review({ provider, ...settings }, { codeContext: makeCodeContext({ mode, tools: [readFile(run)] }) });

  test('tool results go back fenced, and history is only added to', async () => {
    model.server.script = inTurn({ toolCalls: [read('a.js'), read('b.js')] }, { toolCalls: [read('c.js')] }, FOUND);
    const pass = await review();
    expect(pass).toMatchObject({ mode, uncovered: [], usage: { calls: 3, toolCalls: 3 } });
    expect(pass.usage.toolTokens).toBeGreaterThan(0);
    const [, second, third] = model.server.requests.map(({ body }) => body.input ?? body.messages ?? body.contents);
    expect(third.slice(0, second.length)).toEqual(second);
    expect(model.server.requests[2].prompt.match(/<data-\w{16}>\ncontents of .\.js\n<\/data-/g)).toHaveLength(3);
  });

  test('after maxSteps rounds comes one answer without tools', async () => {
    model.server.script = insatiable;
    expect((await review({ deep: { maxSteps: 2 } })).readings).toHaveLength(1);
    expect(offers()).toEqual([true, true, false]);
    const told = model.server.requests[2].prompt.match(/at most \d (more )?rounds?|no more tool calls/g);
    expect(told).toEqual(['at most 2 rounds', 'at most 1 more round', 'no more tool calls']);
  });

  test('a model that never stops calling tools fails after one repair', async () => {
    model.server.script = () => ({ toolCalls: [read('a.js')] });
    expect(await review({ deep: { maxSteps: 1 } })).toMatchObject({ readings: [], usage: { calls: 3, toolCalls: 1 } });
  });

  test('at the token limit the model answers with what it has', async () => {
    model.server.script = (request) => ({ ...insatiable(request), usage: { input: 2000, output: 100 } });
    expect((await review({ deep: { maxTokens: 5000 } })).readings).toHaveLength(1);
    expect(offers()).toEqual([true, true, false]);
  });

  test("near the pull request's cap the answer is still paid for", async () => {
    model.server.script = insatiable;
    const pass = await review({ budget: { maxTokensPerPr: 25_000 } }, async () => ({
      text: 'word '.repeat(1200),
      isError: false,
    }));
    expect(pass.readings).toHaveLength(1);
    expect(pass.usage.toolCalls).toBeGreaterThan(0);
    expect(pass.usage.inputTokens + pass.usage.outputTokens).toBeLessThanOrEqual(25_000);
  });

  test('bad calls, and those past four, get error results', async () => {
    const toolCalls = [
      { name: 'shell', input: {} },
      { name: 'read_file', input: '{"path' },
      ...['a', 'b', 'c'].map(read),
    ];
    model.server.script = inTurn({ toolCalls }, FOUND);
    const pass = await review({}, async (input) =>
      (input as { path?: string }).path === 'a' ? echo(input) : Promise.reject(new Error('no such file')),
    );
    expect(pass.usage.toolCalls).toBe(4);
    expect(model.server.requests[1].prompt.match(/^Error:/gm)).toHaveLength(4);
  });

  test('output is redacted and then capped', async () => {
    model.server.script = inTurn({ toolCalls: [read('a.js')] }, FOUND);
    await review({ deep: { maxToolOutputBytes: 100 } }, async () => ({
      text: `${'.'.repeat(79)} ${TOKEN} ${'😀'.repeat(99)}`,
      isError: false,
    }));
    expect(model.server.requests[1].prompt).toMatch(/\n\.{79} \[REDACTED\] 😀😀\n<\/data-\w+>\nThe output was cut/u);
  });

  test.each([
    httpError(400, { message: 'registry.example/main does not support tools' }),
    httpError(400, {
      param: 'reasoning_effort',
      message: 'Function tools with reasoning_effort are not supported for main',
    }),
    httpError(400, { message: '"auto" tool choice requires --enable-auto-tool-choice' }),
    httpError(404, { message: 'No endpoints found that support tool use.' }),
    httpError(500, { message: 'tools param requires --jinja flag' }),
  ])('without tools it falls back to context (%#)', async (refusal) => {
    model.server.script = ({ body }) => (body.tools || body.toolConfig ? refusal : FOUND);
    const pass = await review();
    expect(pass).toMatchObject({
      uncovered: [],
      mode: { asked: 'deep', used: 'context', reason: 'main cannot call tools' },
    });
    expect(offers()).toEqual([true, false]);
    expect(model.server.requests[1].prompt).not.toContain('tools');
  });

  test('an unreadable answer after tools is repaired in the same conversation', async () => {
    model.server.script = inTurn({ toolCalls: [read('a.js')] }, { text: 'It breaks.' }, FOUND);
    expect((await review()).readings).toHaveLength(1);
    expect(offers()).toEqual([true, true, false]);
  });
});

test('at the time limit the model answers with what it has', async () => {
  model.server.script = insatiable;
  const slow = readFile(() => new Promise((resolve) => setTimeout(resolve, 1010, { text: '', isError: false })));
  await model.review({ deep: { maxSeconds: 1 } }, { codeContext: makeCodeContext({ mode, tools: [slow] }) });
  expect(offers()).toEqual([true, false]);
});

test('a budget with room for one call spends it on the answer', async () => {
  model.server.script = insatiable;
  const codeContext = makeCodeContext({ mode, tools: [readFile(async () => ({ text: '', isError: false }))] });
  const pass = await model.review({ budget: { maxTokensPerPr: 4000 } }, { codeContext });
  expect(pass).toMatchObject({
    uncovered: [],
    mode: { used: 'context', reason: 'the budget left no room for tool calls' },
  });
});

describe('embeddings', () => {
  const index = { embeddingModel: 'embedder' };

  test('texts are redacted, bounded and batched, and the vectors come back in order', async () => {
    const session = model.open({ provider: 'openai', index });
    const vectors = await session.embed([
      ...Array.from({ length: 70 }, (_, n) => 'a'.repeat(n)),
      TOKEN,
      'b '.repeat(50_000),
    ]);
    expect(vectors.slice(0, 70).map(([as]) => as)).toEqual(Array.from({ length: 70 }, (_, n) => n));
    expect(model.server.requests.map((request) => request.model)).toEqual(['embedder', 'embedder']);
    expect(model.server.requests[1].prompt).not.toContain(TOKEN);
    expect(session.usage.inputTokens).toBeGreaterThan(2000);
  });

  test.each([
    [{ index, budget: { maxTokensPerPr: 5 } }, /token cap/],
    [{ index, provider: 'anthropic' }, /need `index.embeddingModel` and an openai/],
    [{ index, provider: 'none' }, /need/],
    [{}, /need/],
  ])('with %j nothing is sent', async (settings, why) => {
    await expect(model.open(settings).embed(['some text to embed'])).rejects.toThrow(why);
    expect(model.server.requests).toEqual([]);
  });

  test.each([httpError(404), { vectors: [] }])('%j rejects, and leaves the reviewing model alive', async (step) => {
    model.server.script = () => step;
    const session = model.open({ index });
    await expect(session.embed(['text'])).rejects.toThrow(/embedder/);
    expect(session.models[0].dead).toBeUndefined();
  });
});

test('a long read gets the bytes that the later calls of its round leave, and keeps its place', async () => {
  const long = { ...readFile(async () => ({ text: `${'.'.repeat(190)} last line`, isError: false })), usesRoom: true };
  const short = { ...readFile(async () => ({ text: 'one hit', isError: false })), name: 'find' };
  const find = { ...read('a.js'), name: 'find' };
  model.server.script = inTurn({ toolCalls: [read('a.js'), find, find, find] }, FOUND);
  const codeContext = makeCodeContext({ mode, tools: [long, short] });
  await model.review({ deep: { maxToolOutputBytes: 100 } }, { codeContext });
  expect(model.server.requests[1].prompt.match(/last line|one hit/g)).toEqual([
    'last line',
    ...Array(3).fill('one hit'),
  ]);
});
