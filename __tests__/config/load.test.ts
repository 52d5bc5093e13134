import { describe, expect, test } from '@jest/globals';
import { loadConfig } from '../../src/config/load.js';
import { ruleSettings } from '../../src/config/rule-settings.js';
import { addedFile, makeChange, makeConfig, makeFile, makeTree } from '../support/builders.js';

const load = (files, request = {}) => loadConfig({ trusted: makeTree(files), ruleIds: [], overrides: {}, ...request });

describe('finding the file', () => {
  test('no file means defaults', async () => {
    expect(await load({})).toMatchObject({ config: makeConfig(), paths: expect.arrayContaining(['.ai-review.yml']) });
  });

  test('.yaml is read too', async () => {
    const loaded = await load({ '.ai-review.yaml': 'logOnly: true' });
    expect(loaded).toMatchObject({
      config: makeConfig({ logOnly: true }),
      paths: expect.arrayContaining(['.ai-review.yaml']),
    });
  });

  test('a named path must exist', async () => {
    expect((await load({ 'ci/r.yml': 'logOnly: true' }, { path: './ci/r.yml' })).config.logOnly).toBe(true);
    await expect(load({}, { path: 'ci/r.yml' })).rejects.toThrow('ci/r.yml is not on the base branch');
  });

  test('a named path that the change adds is not yet trusted', async () => {
    const change = makeChange([addedFile('ci/r.yml', 'logOnly: true')]);
    expect(await load({}, { path: 'ci/r.yml', change })).toMatchObject({
      config: makeConfig(),
      paths: expect.arrayContaining(['ci/r.yml']),
    });
  });

  test("an explicit file, here in UTF-16, replaces the repository's", async () => {
    const file = { name: 'mine.yml', bytes: Buffer.from('\ufefflanguage: ja', 'utf16le') };
    expect((await load({ '.ai-review.yml': 'broken' }, { file })).config.language).toBe('ja');
  });
});

describe('an invalid config on the base', () => {
  const base = { '.ai-review.yml': 'logOnyl: true' };
  const edit = (text, fields = {}) =>
    makeChange([{ ...makeFile('.ai-review.yml', []), ...fields }], {
      after: makeTree(fields.status ? {} : { '.ai-review.yml': text }),
    });

  test('fails other changes', async () => {
    await expect(load(base, { change: makeChange([addedFile('a.js', '1')]) })).rejects.toThrow('.ai-review.yml:1:1');
  });

  test.each([
    ['repairs', {}],
    ['deletes', { status: 'deleted' }],
    ['moves away', { status: 'renamed', oldPath: '.ai-review.yml', path: 'old.yml' }],
  ])('gives defaults to a change that %s it', async (_, fields) => {
    const loaded = await load(base, { change: edit('logOnly: true', fields) });
    expect(loaded.config).toEqual(makeConfig());
    expect(loaded.repairing.why).toContain('logOnyl');
  });

  test('fails a failed repair with the fault that remains', async () => {
    await expect(load(base, { change: edit('logOnly: maybe') })).rejects.toThrow('must be true or false');
  });
});

describe('inputs and flags', () => {
  const file = {
    '.ai-review.yml': `{provider: openai, model: gpt, logOnly: true, index: {embeddingModel: e},
      fallbackModels: [mini, {provider: anthropic, model: haiku}]}`,
  };

  test('win over the file, and empty ones do not', async () => {
    const { config } = await load(file, { overrides: { provider: '', logOnly: 'False', mode: ' Deep' } });
    expect(config).toMatchObject({ provider: 'openai', model: 'gpt', logOnly: false, review: { mode: 'deep' } });
  });

  test("another provider gets none of the file's model names", async () => {
    const { config } = await load(file, { overrides: { provider: 'anthropic' } });
    expect([config.model, config.index.embeddingModel]).toEqual([undefined, undefined]);
    expect(config.fallbackModels).toEqual([{ provider: 'anthropic', model: 'haiku' }]);
  });

  test('a model stays when the file names no provider', async () => {
    const { config } = await load({ '.ai-review.yml': 'model: gpt' }, { overrides: { provider: 'openai' } });
    expect(config.model).toBe('gpt');
  });

  test('a bad one is named', async () => {
    await expect(load({}, { overrides: { failOnCoverage: 'parcial' } })).rejects.toThrow(
      'fail-on-coverage must be one of failed, partial, never, not "parcial"; did you mean "partial"?',
    );
  });
});

describe('rule settings', () => {
  const settingOf = ruleSettings(
    makeConfig({
      rules: { secret: 'major', 'secret/npm': 'off', ESLint: 'info', 'no-undef': 'major', aws: 'off' },
      overrides: [
        { paths: ['test/'], rules: { secret: 'minor', eslint: 'off' } },
        { paths: ['test/live/'], rules: { secret: 'critical' } },
      ],
    }),
  );

  test.each([
    ['secret/aws', 'a.js', 'major'],
    ['secret/npm', 'a.js', 'off'],
    ['eslint/semi', 'a.js', 'info'],
    ['eslint/no-undef', 'a.js', 'major'],
    ['eslint/no-undef', 'test/a.js', 'off'],
    ['secret/npm', 'test/a.js', 'minor'],
    ['secret/aws', 'test/live/a.js', 'critical'],
    ['no-eval', 'a.js', undefined],
    ['constructor', 'a.js', undefined],
  ])('%s in %s is %s', (rule, path, setting) => expect(settingOf(rule, path)).toBe(setting));
});
