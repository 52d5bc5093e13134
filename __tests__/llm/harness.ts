import { afterEach, beforeEach } from '@jest/globals';
import { type Brief, readChange } from '../../src/analyzers/model/pass.js';
import type { ChangedFile } from '../../src/core/change.js';
import { openModelSession, type SessionOptions } from '../../src/llm/open-session.js';
import { loadProviders, PROVIDER_NAMES } from '../../src/providers/registry.js';
import { addedFile, makeConfig, makeFile } from '../support/builders.js';
import { CLOUDS } from '../support/model-credentials.js';
import { type ModelServer, type Scripted, startModelServer } from '../support/model-server.js';

export const PROVIDERS = ['openai', 'anthropic', 'openai-compatible', 'gemini', 'bedrock', 'vertex'];
const providers = await loadProviders(PROVIDER_NAMES);
export const KEY = ['primary', 'key', '0123456789'].join('-');
export const TOKEN = `${'ghp'}_${'Zx81Qw7LmN'.repeat(3)}aB3dE9`;

export const cart = makeFile(
  'src/cart.js',
  [' function total(items) {', '-  return sum(items);', '+  return items[0].price;', ' }'],
  10,
);

export const claim = { path: 'src/cart.js', line: 11, severity: 'major', title: 'An empty cart throws' };
export const FOUND: Scripted = { answer: { findings: [claim] } };
export const CLEAN: Scripted = { answer: { findings: [] } };

/** An error response that asks for no wait, so that tests do not sit through the backoff. */
export const httpError = (status: number, error: object = { message: 'It went wrong.' }): Scripted => ({
  status,
  body: { error },
  headers: { 'retry-after': '0' },
});

/** An added file of about this size, each line of which names it. */
export function fileOf(path: string, bytes: number): ChangedFile {
  const line = (index: number) => `export const value${index} = compute('${path}');`.padEnd(94, ' /');
  return addedFile(path, Array.from({ length: Math.ceil(bytes / 100) }, (_, index) => line(index)).join('\n'));
}

export const makeBrief = (fields: Partial<Brief> = {}): Brief => ({
  files: [cart],
  otherPaths: [],
  title: 'Simplify the total',
  description: '',
  guidelines: [],
  codeContext: makeCodeContext(),
  guidance: [],
  earlier: [],
  ...fields,
});

export const makeCodeContext = (fields: Partial<Brief['codeContext']> = {}): Brief['codeContext'] => ({
  mode: { asked: 'diff', used: 'diff', reason: null },
  breakage: [],
  excerptsFor: async () => [],
  tools: [],
  ...fields,
});

/** A fresh server for each test, and sessions that talk to it. */
export function useModel() {
  const model = {
    server: {} as ModelServer,
    open: (settings: object = {}, options: Partial<SessionOptions> = {}) =>
      openModelSession({
        config: makeConfig({ provider: 'openai-compatible', model: 'main', ...settings }),
        providers,
        apiKey: KEY,
        baseUrl: model.server.url,
        spent: { tokens: 0, dollars: 0 },
        knownSecrets: [],
        ...options,
        env: { ...CLOUDS, ...options.env },
      }),
    async review(settings: object = {}, brief: Partial<Brief> = {}, options: Partial<SessionOptions> = {}) {
      const session = model.open(settings, options);
      const pass = await readChange(session, makeBrief(brief));
      return {
        ...pass,
        usage: session.usage,
        covered: pass.readings.flatMap((reading) => reading.paths),
        uncovered: pass.missed.map(({ path, gap }) => ({
          path,
          reason: gap.reason,
          cause: gap.cause === 'failed' ? 'failure' : 'cap',
        })),
        advice: [...new Set(pass.missed.map(({ gap }) => gap.advice))],
      };
    },
  };
  beforeEach(async () => {
    model.server = await startModelServer();
  });
  afterEach(async () => {
    await model.server.close();
    const refusal = model.server.requests.find((request) => request.refused)?.refused;
    if (refusal) throw new Error(`The real service would refuse a request: ${refusal}`);
  });
  return model;
}
