import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { type ModelServer, startModelServer } from '../../support/model-server.js';
import { temporaryFolder } from '../../support/repository.js';
import { evalIn, historyWithFixes } from './support.js';

const isUndone = (request) => !request.prompt.includes('Fix GIVEAWAY');
const moduleOf = (request) => Number(/src\/share(\d)\.js/.exec(request.prompt)[1]);

function claim(request, line, quote, severity = 'major') {
  const failure = 'With people set to 0 the division gives Infinity, which is then charged.';
  return { path: `src/share${moduleOf(request)}.js`, line, quote, severity, failure, title: 'Division by zero' };
}

/** Each model's findings, whose recall and false blocks are known. */
const MODELS = {
  sharp: (request) => (isUndone(request) ? [claim(request, 2, 'return total / people;')] : []),
  half: (request) => (moduleOf(request) % 2 === 0 ? MODELS.sharp(request) : []),
  // It blocks every good change, and on a bug it points two lines away.
  noisy: (request) => [
    isUndone(request) ? claim(request, 3, '}', 'minor') : claim(request, 3, 'if (people === 0) return 0;'),
  ],
};
const byModel = (request) => ({
  answer: { findings: MODELS[request.model](request) },
  usage: { input: 900, output: 100 },
});

let server: ModelServer;
let repository: ReturnType<typeof historyWithFixes>;
const at = (models) => ['--provider', 'openai-compatible', '--base-url', server.url, '--model', models];

beforeAll(async () => {
  server = await startModelServer();
  repository = historyWithFixes(4);
});
beforeEach(() => {
  server.requests.length = 0;
  server.script = byModel;
});
afterAll(() => server.close());

test('models of known recall get their known scores, side by side', async () => {
  const run = evalIn(repository.dir);
  const args = ['--history', '4', ...at('sharp,half,noisy,none'), '--price', 'half=2/10'];
  const { code, results, spent } = await run.json(...args);
  expect(code).toBe(0);
  expect(
    results.map((score) => [score.model, score.caught.rate, score.goodChangesBlocked.rate, score.commentsPerChange]),
  ).toEqual([
    ['openai-compatible:sharp', 1, 0, 0.5],
    ['openai-compatible:half', 0.5, 0, 0.25],
    ['openai-compatible:noisy', 0, 1, 1],
    ['none', 0, 0, 0],
  ]);
  expect(results.map((score) => score.dollars)).toEqual([null, 0.0224, null, 0]);
  expect(spent.tokens).toBe(24_000);

  const { stdout } = await run.text(...args);
  expect(stdout).toMatch(/^Bugs caught +100% \(4 of 4\) +50% \(2 of 4\) +0% \(0 of 4\) +0% \(0 of 4\)$/m);
  expect(stdout).toMatch(/^ {2}95% interval +51% to 100% +15% to 85% +0% to 49% +0% to 49%$/m);
  expect(stdout).toContain('This run spent 0 tokens.');
  expect(server.requests).toHaveLength(24);
});

test("no mode sees the fix's message, comments, tests or changelog", async () => {
  const { results } = await evalIn(historyWithFixes(1).dir).json(
    '--history',
    '1',
    ...at('sharp'),
    '--mode',
    'diff,context,deep',
  );
  expect(results.map(({ mode, fellBack, caught }) => [mode, fellBack, caught.count])).toEqual([
    ['diff', 0, 1],
    ['context', 0, 1],
    ['deep', 0, 1],
  ]);
  const undone = server.requests.slice(0, 3);
  for (const { prompt } of undone) {
    expect(prompt).toContain('if (people === 0) return 0;');
    expect(prompt).not.toMatch(/GIVEAWAY|share0\.test/);
  }
});

test.each([
  [['--max-tokens', '6000'], 'tokens', 6000],
  [['--max-dollars', '0.006', '--price', 'sharp=1/1'], 'dollars', 0.006],
])('%j holds, and the next run pays only for the rest', async (cap, unit, most) => {
  const run = evalIn(repository.dir);
  const capped = await run.json('--history', '4', ...at('sharp'), ...cap);
  expect(capped.code).toBe(2);
  expect(capped.spent[unit]).toBeGreaterThan(0);
  expect(capped.spent[unit]).toBeLessThanOrEqual(most);
  expect(capped.results[0].reasons).toEqual([expect.stringContaining('spending cap was reached')]);
  expect(capped.results[0].caught.rate).toBe(1);

  server.requests.length = 0;
  const resumed = await run.json('--history', '4', ...at('sharp'));
  expect([resumed.code, resumed.results[0].reviewed]).toEqual([0, 8]);
  expect(server.requests).toHaveLength(8 - capped.results[0].reviewed);
});

test('a model that fails has missed nothing, is given up, and is tried again next time', async () => {
  const run = evalIn(repository.dir);
  server.script = () => ({ status: 401, body: { error: { message: 'Incorrect API key' } } });
  const failed = await run.json('--history', '4', ...at('sharp'));
  expect(failed.code).toBe(2);
  expect(failed.results[0]).toMatchObject({
    notReviewed: 8,
    caught: { rate: null },
    goodChangesBlocked: { rate: null },
  });
  expect(server.requests).toHaveLength(3);

  server.script = byModel;
  expect((await run.json('--history', '4', ...at('sharp'))).results[0].caught.count).toBe(4);
});

test('results survive a killed run, and are not reused for other settings or with --fresh', async () => {
  const run = evalIn(repository.dir);
  const [file, config] = ['results.jsonl', 'other.yml'].map((name) => join(temporaryFolder(), name));
  const callsFor = async (...args) => {
    server.requests.length = 0;
    await run.json(...at('sharp'), '--results', file, ...args);
    return server.requests.length;
  };
  expect(await callsFor('--history', '1')).toBe(2);
  appendFileSync(file, readFileSync(file, 'utf8').slice(0, 40));
  expect(await callsFor('--history', '2')).toBe(2);
  expect(await callsFor('--history', '2')).toBe(0);
  expect(await callsFor('--history', '1', '--fresh')).toBe(2);
  appendFileSync(config, 'instructions: Look for division.');
  expect(await callsFor('--history', '1', '--config', config)).toBe(2);
});

test('among several providers, each gets only its own URL and key', async () => {
  const other = await startModelServer(byModel);
  const run = evalIn(repository.dir, { ANTHROPIC_BASE_URL: other.url, ANTHROPIC_API_KEY: 'second' });
  await run.json('--history', '1', ...at('sharp,anthropic:half')).finally(other.close);
  expect(server.requests.map(({ model }) => model)).toEqual(['sharp', 'sharp']);
  expect(other.requests.map(({ model }) => model)).toEqual(['half', 'half']);
});

test.each([
  [['--max-dollars', '1'], 'Add --price openai-compatible:sharp=IN/OUT'],
  [['--price', 'shrap=1/2'], 'not being evaluated'],
  [['--price', '3'], 'MODEL=IN/OUT'],
  [['--model', 'anthropic'], 'No API key for anthropic'],
  [['--mode', 'depe'], 'did you mean "deep"?'],
  [['--results', 'CHANGELOG.md'], 'holds something other than results'],
])('%j is refused before anything is spent', async (args, message) => {
  const { code, stderr } = await evalIn(repository.dir).text('--history', '1', ...at('sharp'), ...args);
  expect([code, server.requests.length]).toEqual([2, 0]);
  expect(stderr).toContain(message);
});
