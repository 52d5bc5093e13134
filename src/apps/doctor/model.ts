import { randomInt } from 'node:crypto';
import { readReview, reviewFormat } from '../../analyzers/model/answer/review.js';
import { count } from '../../core/text.js';
import { callModel, type PaidReply } from '../../llm/call.js';
import { asFailure, type FailureKind, ModelFailure } from '../../llm/failure.js';
import type { Model } from '../../llm/models.js';
import type { ModelSession } from '../../llm/session.js';
import type { Request } from '../../providers/wire/protocol.js';
import { type Checkup, checkup } from './check.js';

/** Enough for a thinking model to get as far as its answer. */
const WHOLE_ANSWER = 4000;
/** Where only the fact of a reply matters. */
const SHORT = { maxTokens: 256 };
/** Each is a token for every model, and four bytes with its space. */
const WORDS = ['cat', 'dog', 'sun', 'red', 'box', 'car', 'day', 'man', 'sea', 'top'];
/** With room for an answer, a prompt this long needs the smallest window that a review can be split to fit. */
const LONG_PROMPT_TOKENS = 6000;

const LARGER_WINDOW =
  'A review needs a window of 8,000 tokens, and does better with 32,000. With Ollama, raise OLLAMA_CONTEXT_LENGTH; with llama.cpp, raise -c.';
const ABOUT_THE_KEY: FailureKind[] = ['key', 'sign-in', 'workspace', 'quota'];

const READ_FILE = {
  name: 'read_file',
  description: 'Reads a file of the repository.',
  parameters: {
    type: 'object',
    properties: { path: { type: 'string' } },
    required: ['path'],
    additionalProperties: false,
  },
};

type Ask = (text: string, request?: Partial<Request>) => Promise<PaidReply | ModelFailure>;

/** Four small requests, made as a review makes them. None holds anything from the repository. */
export async function* checkModel(session: ModelSession, model: Model): AsyncGenerator<Checkup> {
  const { effort, maxOutputTokens = WHOLE_ANSWER, mode } = session.config.review;
  const ask: Ask = (text, settings) => {
    const request: Request = {
      system: 'You are being tested. Do exactly as you are asked, and be brief.',
      turns: [{ role: 'user', text }],
      tools: [],
      mayCallTools: false,
      effort,
      maxTokens: maxOutputTokens,
      ...settings,
    };
    return callModel(session, model, request, { used: 0 }).catch(asFailure);
  };

  const first = model.dead ?? (await ask('Say OK.', SHORT));
  if (first instanceof ModelFailure) {
    const name = first.kind === 'not-found' ? 'model' : ABOUT_THE_KEY.includes(first.kind) ? 'key' : 'provider';
    yield checkup(name, 'fail', first.advice);
    return;
  }
  yield checkup(
    'key',
    'ok',
    model.endpoint.apiKey ? 'The key was accepted.' : 'The request was accepted without an API key.',
  );
  yield checkup('model', 'ok', `The server answered for ${model.name}.`);
  if (model.quirks.has('no-effort')) {
    yield checkup(
      'effort',
      'warn',
      `The effort ${effort} was refused, so the model's own holds. Choose another \`review.effort\`, or none.`,
    );
  }
  yield await checkFormat(ask, model);
  yield await checkTools(ask, mode === 'deep');
  yield await checkWindow(ask, model, first.usage.input ?? 0);
}

async function checkFormat(ask: Ask, model: Model): Promise<Checkup> {
  const name = 'structured output';
  const question = 'There is no code to review. Answer with one JSON object whose key "findings" is an empty list.';
  const reply = await ask(question, {
    format: reviewFormat(),
    maxTokens: WHOLE_ANSWER,
  });
  if (reply instanceof ModelFailure) return checkup(name, 'fail', reply.advice);
  if (reply.fault || !readReview(reply.text)) {
    return checkup(name, 'fail', new ModelFailure(reply.fault ?? 'unreadable', model.name).advice);
  }
  return model.quirks.has('no-format')
    ? checkup(
        name,
        'warn',
        'The server refuses a schema, but the model wrote a readable review without one. Use another if answers turn out unreadable.',
      )
    : checkup(name, 'ok', "The review's schema was accepted, and the answer was readable.");
}

async function checkTools(ask: Ask, areNeeded: boolean): Promise<Checkup> {
  const request = { tools: [READ_FILE], mayCallTools: true };
  const reply = await ask('Call the tool read_file for the path README.md.', request);
  if (reply instanceof ModelFailure && reply.kind !== 'no-tools') return checkup('tools', 'fail', reply.advice);
  const isRefused = reply instanceof ModelFailure;
  if (!isRefused && reply.toolCalls.some((call) => call.name === READ_FILE.name)) {
    return checkup('tools', 'ok', 'The model called a tool.');
  }
  const ending = !isRefused && reply.fault === 'cut-off' ? ' before its answer was cut off' : '';
  const what = isRefused ? 'The server refuses tools' : `The model did not call the tool${ending}`;
  const remedy =
    'For deep mode, use a model that calls tools; llama.cpp also needs --jinja. The other modes work without.';
  return checkup('tools', areNeeded ? 'fail' : 'warn', `${what}. ${remedy}`);
}

async function checkWindow(ask: Ask, model: Model, shortCount: number): Promise<Checkup> {
  // Random, so that no cache has seen it and the server counts all of it.
  const filler = Array.from({ length: LONG_PROMPT_TOKENS }, () => WORDS[randomInt(WORDS.length)]).join(' ');
  const number = String(randomInt(10_000, 100_000));
  const reply = await ask(
    `The number is ${number}.\n\n${filler}\n\nWhat is the number? Answer with the number alone.`,
    SHORT,
  );
  const probe = `a prompt of about ${count(LONG_PROMPT_TOKENS, 'token')}`;
  if (reply instanceof ModelFailure) {
    if (reply.kind !== 'too-long') return checkup('window', 'fail', reply.advice);
    const what =
      model.window < Infinity ? `The window is ${count(model.window, 'token')}` : `The server refused or cut ${probe}`;
    return checkup('window', 'fail', `${what}. ${LARGER_WINDOW}`);
  }
  const counted = reply.usage.input ?? 0;
  if (counted >= LONG_PROMPT_TOKENS || reply.text.includes(number)) {
    const size =
      model.window < Infinity ? ` The window is ${count(model.window, 'token')}.` : ' A longer one is split to fit.';
    return checkup('window', 'ok', `The model was given the whole of ${probe}.${size}`);
  }
  // A count that did not grow with the prompt is no count at all.
  return counted > shortCount + 1000
    ? checkup('window', 'fail', `The server kept ${count(counted, 'token')} of ${probe}. ${LARGER_WINDOW}`)
    : checkup(
        'window',
        'warn',
        `The server gave no usable count for ${probe}, and the model did not recall its start. ${LARGER_WINDOW}`,
      );
}
