import { describe, expect, test } from '@jest/globals';
import { inTurn } from '../support/model-server.js';
import { awsFrame, sseFrame } from '../support/model-streams.js';
import { CLEAN, claim, FOUND, httpError, makeCodeContext, PROVIDERS, useModel } from './harness.js';

const model = useModel();
const found = { readings: [{ answer: { findings: [claim] } }], uncovered: [] };
const streamsAsked = () => model.server.requests.map((request) => request.streams);

describe.each(PROVIDERS)('%s', (provider) => {
  test('plain JSON in answer to a request for a stream is read', async () => {
    model.server.script = () => ({ ...FOUND, streams: false });
    expect(await model.review({ provider })).toMatchObject({ ...found, usage: { calls: 1 } });
  });

  test('a server that refuses to stream is asked without', async () => {
    model.server.script = ({ streams }) =>
      streams ? { status: 400, body: { message: 'Streaming is not supported.' } } : FOUND;
    expect(await model.review({ provider })).toMatchObject(found);
    expect(streamsAsked()).toEqual([true, false]);
  });

  test('a stream that stops before its end is no answer, and is paid for', async () => {
    const kept = { openai: -1, 'openai-compatible': -3, anthropic: -2, bedrock: -2 }[provider] ?? -1;
    const usage = { input: 10, output: 10 };
    model.server.script = inTurn({ ...CLEAN, frames: (frames) => frames.slice(0, kept) }, { ...FOUND, usage });
    const pass = await model.review({ provider });
    expect(pass).toMatchObject({ ...found, usage: { calls: 2 } });
    expect(pass.usage.inputTokens).toBeGreaterThan(500);
  });

  test('an error inside a stream is told by its kind', async () => {
    const message = 'Your credit balance is too low';
    const frame = {
      openai: sseFrame({ type: 'response.failed', response: { error: { message } } }),
      bedrock: awsFrame({ validationException: { message } }),
    }[provider];
    model.server.script = () => ({
      ...CLEAN,
      frames: ([first]) => [first, frame ?? sseFrame({ type: 'error', error: { message } })],
    });
    expect((await model.review({ provider })).uncovered).toMatchObject([{ reason: 'the quota is used up' }]);
  });
});

test('the limit is on silence, not on the whole answer', async () => {
  const frames = (all) => [...Array(25).fill(': still thinking\n\n'), ...all];
  model.server.script = () => ({ ...FOUND, frames, pauseMs: 80 });
  expect(await model.review({}, {}, { env: { AI_REVIEW_TIMEOUT_SECONDS: '2' } })).toMatchObject(found);
});

test("a run ends well within the example workflows' 20 minutes, unless a longer wait is asked for", () => {
  const minutes = (env) => (model.open({}, { env }).deadline - Date.now()) / 60_000;
  expect(minutes({})).toBeLessThanOrEqual(15);
  expect(minutes({ AI_REVIEW_TIMEOUT_SECONDS: '900' })).toBeGreaterThan(50);
});

test('a server that refuses `stream_options` still streams', async () => {
  const refusal = {
    status: 422,
    body: { detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' }] },
  };
  model.server.script = ({ body }) => (body.stream_options ? refusal : FOUND);
  expect(await model.review()).toMatchObject(found);
  expect(streamsAsked()).toEqual([true, true]);
});

test('a gateway may stream unasked, and call it JSON', async () => {
  const unasked = { ...FOUND, streams: true, headers: { 'content-type': 'application/json' } };
  model.server.script = inTurn(httpError(400, { param: 'stream', message: 'Not allowed.' }), unasked);
  expect(await model.review()).toMatchObject(found);
});

const chunks = (...deltas: object[]) => ({
  frames: () => [...deltas.map((delta) => sseFrame({ choices: [{ delta }] })), sseFrame('[DONE]')],
});

test.each(['reasoning_content', 'reasoning'])('an answer that is left in `%s` is read', async (key) => {
  const json = JSON.stringify(FOUND.answer);
  model.server.script = () => chunks({ [key]: 'Not {"findings": []}, but ' }, { [key]: json, content: '' });
  expect(await model.review()).toMatchObject({ ...found, usage: { calls: 1 } });
});

test('streamed calls without an index stay apart, and reasoning goes back whole', async () => {
  const call = (id: string) => ({ tool_calls: [{ id, function: { name: 'look', arguments: '{}' } }] });
  const thought = (fields: object) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
  model.server.script = inTurn(
    chunks(thought({ text: 'Hm' }), thought({ text: 'm.', signature: 'sealed' }), call('a'), call('b')),
    FOUND,
  );
  const tools = [
    { name: 'look', description: 'Looks.', parameters: {}, run: async () => ({ text: 'Nothing.', isError: false }) },
  ];
  await model.review({}, { codeContext: makeCodeContext({ tools }) });
  expect(model.server.requests[1].body.messages[2]).toMatchObject({
    tool_calls: [{ id: 'a' }, { id: 'b' }],
    reasoning_details: [{ text: 'Hmm.', signature: 'sealed' }],
  });
});

test.each([
  ['a raw newline', 'one\ntwo', 'one\ntwo'],
  ['a stray backslash', String.raw`/\d+\./ in C:\users`, String.raw`/\d+\./ in C:\users`],
])('JSON with %s costs no second call', async (_, written, read) => {
  model.server.script = () => ({ text: JSON.stringify({ findings: [{ ...claim, body: '@' }] }).replace('@', written) });
  expect(await model.review()).toMatchObject({
    readings: [{ answer: { findings: [{ body: read }] } }],
    usage: { calls: 1 },
  });
});

test.each(['{"findings": [...]}', '{"findings": [/* as above */]}', '{"summary": "a\nb", "findings": [}'])(
  '%j is not mended into a clean review',
  async (text) => {
    model.server.script = () => ({ text });
    expect((await model.review()).readings).toEqual([]);
  },
);
