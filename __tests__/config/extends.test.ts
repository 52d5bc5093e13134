import { describe, expect, test } from '@jest/globals';
import { governs, loadGuidelines } from '../../src/config/guidelines.js';
import { loadConfig } from '../../src/config/load.js';
import { RECOMMENDED } from '../../src/config/recommended.js';
import { ruleSettings } from '../../src/config/rule-settings.js';
import { globMatcher } from '../../src/core/globs.js';
import { renderConfig } from '../../src/render/config.js';
import { makeChange, makeFile, makeTree } from '../support/builders.js';

const ROOT = '.ai-review.yml';

/** In `remote`, a key is OWNER/REPO:PATH@REF, with `main` for the default branch. */
function load(files, { remote = {}, ...request } = {}) {
  const readRemote = async (repository, path, ref = 'main') => {
    const text = remote[`${repository}:${path}@${ref}`];
    return text === undefined ? undefined : Buffer.from(text);
  };
  return loadConfig({ trusted: makeTree(files), ruleIds: ['no-eval'], overrides: {}, readRemote, ...request });
}
const rule = (id, message = 'No') => `{id: ${id}, pattern: x, message: ${message}}`;
const editing = (files) =>
  makeChange(
    Object.keys(files).map((path) => makeFile(path, ['+x'])),
    { after: makeTree(files) },
  );

describe('extends', () => {
  test('later entries win, the file wins over them, sections merge and lists add up', async () => {
    const { config, layers } = await load(
      {
        [ROOT]: `{extends: [acme/policy, ci/base.yml], skip: own/, customRules: ${rule('a', 'Own')}, review: {verify: false}}`,
        'ci/base.yml': '{extends: ./more.yml, language: de, budget: {maxDollarsPerPr: 1}}',
        'ci/more.yml': `{language: fr, min_severity: major, customRules: ${rule('b')}}`,
      },
      {
        remote: {
          'acme/policy:.ai-review.yml@main': `{extends: [recommended, prices.yml], language: es, ignore: org/, customRules: ${rule('a')}}`,
          'acme/policy:prices.yml@main': 'budget: {priceIn: 1, priceOut: 2}',
        },
        input: '{skip: input/, language: it, dismissBy: non-author}',
        overrides: { mode: 'deep' },
      },
    );
    expect(config).toMatchObject({
      language: 'de',
      minSeverity: 'major',
      dismissBy: 'non-author',
      suggestions: true,
      skip: ['input/', 'org/', 'own/'],
      customRules: [{ id: 'b' }, { id: 'a', message: 'Own' }],
      review: { verify: false, linkedIssues: true, mode: 'deep' },
      budget: { maxDollarsPerPr: 1, priceIn: 1 },
    });
    const shown = renderConfig(config, layers).split('\n');
    expect(shown).toEqual(
      expect.arrayContaining([
        'language: de # from ci/base.yml',
        'skip: # from the config input, acme/policy:.ai-review.yml, .ai-review.yml',
        'suggestions: true # from recommended',
        '  mode: deep # from a flag or input',
        'maxInlineComments: 20',
      ]),
    );
  });

  test("a path and a ref name another repository's file", async () => {
    const remote = { 'acme/.github:ai/strict.yml@v2': 'language: ja' };
    expect((await load({ [ROOT]: 'extends: acme/.github:ai/strict.yml@v2' }, { remote })).config.language).toBe('ja');
  });

  test('another provider inherits no model name', async () => {
    const base = { 'a.yml': '{provider: openai, model: gpt, fallbackModels: mini}' };
    const { config } = await load({ ...base, [ROOT]: '{extends: a.yml, provider: anthropic}' });
    expect([config.model, config.fallbackModels]).toEqual([undefined, []]);
  });

  test.each([
    [{ [ROOT]: 'language: en\nextends: ci/gone.yml' }, /\.ai-review\.yml:2:10: extends "ci\/gone.yml" is missing/],
    [{ [ROOT]: 'extends: acme/gone@v1' }, /extends "acme\/gone@v1" is missing/],
    [
      { [ROOT]: 'extends: a.yml', 'a.yml': 'extends: b.yml', 'b.yml': 'extends: ./a.yml' },
      /circular: .*a.yml → b.yml → a.yml/,
    ],
    [{ [ROOT]: 'extends: .ai-review.yml' }, /circular/],
    [{ [ROOT]: 'extends: ../up.yml' }, /a path inside the repository/],
    [{ [ROOT]: 'extends: https://example.com/a.yml' }, /OWNER\/REPO/],
    [{ [ROOT]: 'extends: a.yml', 'a.yml': '\nbaseUrl: x' }, /^a\.yml:2:1: .*does not belong/],
  ])('%j is an error that names it', async (files, message) => {
    await expect(load(files)).rejects.toThrow(message);
  });

  test('a change can repair a missing file, but not hide behind a repository that cannot be read', async () => {
    const repaired = await load(
      { [ROOT]: 'extends: a.yml' },
      { change: editing({ 'a.yml': 'rules: {no-eval: off}' }), input: 'language: de' },
    );
    expect(repaired).toMatchObject({ repairing: { path: 'a.yml' }, config: { language: 'de' } });
    expect(repaired.config.rules).toEqual({});

    const base = { [ROOT]: 'extends: acme/policy' };
    for (const remote of [{}, { 'acme/policy:.ai-review.yml@main': 'nonsense: 1' }]) {
      await expect(
        load(base, { remote, change: editing({ [ROOT]: 'extends: acme/policy # edited' }) }),
      ).rejects.toThrow('acme/policy');
      expect((await load(base, { remote, change: editing({ [ROOT]: '' }) })).repairing).toBeDefined();
    }
  });

  test('a repository that a change proposes is not fetched', async () => {
    const asked = [];
    const { faultWith } = await load({}, { readRemote: async (name) => void asked.push(name) });
    expect(await faultWith(makeTree({ [ROOT]: 'extends: acme/private' }).read)).toBeUndefined();
    expect(await faultWith(makeTree({ [ROOT]: 'extends: gone.yml' }).read)).toMatchObject({ file: ROOT, line: 1 });
    expect(asked).toEqual([]);
  });
});

describe('nested', () => {
  const files = {
    [ROOT]: `{nested: true, rules: {no-eval: critical}, customRules: ${rule('shared')}}`,
    'app/[id]/.ai-review.yml': `{skip: ["*.snap", /gen], rules: {no-eval: minor}, customRules: ${rule('shared', 'Ours')}}`,
    'app/[id]/old/.ai-review.yaml': 'rules: {no-eval: off}',
  };

  test("a subfolder's file governs what is beneath it, and the innermost wins", async () => {
    const { config } = await load(files);
    const paths = ['a.js', 'app/i/a.js', 'app/[id]/a.js', 'app/[id]/old/a.js'];
    expect(paths.map((path) => ruleSettings(config)('no-eval', path))).toEqual([
      'critical',
      'critical',
      'minor',
      'off',
    ]);
    const messagesFor = (path) =>
      config.customRules.filter((each) => globMatcher(each.paths)(path)).map(({ message }) => message);
    expect(paths.map(messagesFor)).toEqual([['No'], ['No'], ['Ours'], ['Ours']]);
    const candidates = ['a.snap', 'gen/a.js', 'app/[id]/x/a.snap', 'app/[id]/gen/a.js', 'app/[id]/x/gen/a.js'];
    expect(candidates.filter(globMatcher(config.skip))).toEqual(['app/[id]/x/a.snap', 'app/[id]/gen/a.js']);
  });

  test('is off by default', async () => {
    expect((await load({ ...files, [ROOT]: 'language: en' })).config.skip).toEqual([]);
  });

  test.each([
    ['autoApprove: {enabled: true}', /^web\/.ai-review.yml:1:1: "autoApprove" belongs in the root's config/],
    ['skip: ../api/', /leaves this folder/],
    ['skip: "{a,../api}/**"', /leaves this folder/],
  ])('%s is refused there', async (text, message) => {
    await expect(load({ [ROOT]: 'nested: true', 'web/.ai-review.yml': text })).rejects.toThrow(message);
  });

  test("the repair of a subfolder's file keeps the root's settings", async () => {
    const path = 'web/.ai-review.yml';
    const { config } = await load({ ...files, [path]: 'skpi: a' }, { change: editing({ [path]: 'skip: a' }) });
    expect(config).toMatchObject({ rules: { 'no-eval': 'critical' }, skip: [] });
  });
});

describe('guidelines', () => {
  const tree = makeTree({
    'AGENTS.md': 'See @docs/style.md, `@docs/code.md`, me@docs/mail.md, @../outside.md and @AGENTS.md.',
    'docs/style.md': 'Also @./deeper.md',
    'docs/deeper.md': 'Back to @style.md',
    'docs/code.md': 'x',
    'docs/mail.md': 'x',
    '.cursorrules': 'x',
    '.github/copilot-instructions.md': 'x',
    '.github/instructions/ts.instructions.md': '---\r\napplyTo: "**/*.{ts,tsx},e2e/**"\r\n---\r\nx',
    '.github/instructions/agent.instructions.md': '---\napplyTo: "**"\nexcludeAgent: "code-review"\n---\nx',
    '.cursor/rules/py.mdc': '---\ndescription: Python\nglobs: *.py, scripts/**\nalwaysApply: false\n---\nx',
    '.cursor/rules/list.mdc': '---\nglobs:\n  - "*.go"\n  - "*.py"\n---\nx',
    '.cursor/rules/manual.mdc': '---\ndescription: On request\nglobs:\nalwaysApply: false\n---\nx',
    'web/.cursor/rules/all.mdc': '---\nglobs: *.css\nalwaysApply: true\n---\nx',
    'web/GEMINI.md': 'x',
    'api/.cursor/BUGBOT.md': 'x',
  });
  const EVERYWHERE = [
    'AGENTS.md',
    '.cursorrules',
    '.github/copilot-instructions.md',
    'docs/style.md',
    'docs/deeper.md',
  ];

  test.each([
    ['README.md', []],
    ['web/a.tsx', ['.github/instructions/ts.instructions.md', 'web/GEMINI.md', 'web/.cursor/rules/all.mdc']],
    ['api/a.py', ['.cursor/rules/list.mdc', '.cursor/rules/py.mdc', 'api/.cursor/BUGBOT.md']],
  ])('%s gets its own, the most specific first', async (path, own) => {
    const { guidelines } = await loadGuidelines(tree, RECOMMENDED, ['README.md', 'web/a.tsx', 'api/a.py']);
    expect(guidelines.filter((each) => governs(each)(path)).map((each) => each.path)).toEqual([...own, ...EVERYWHERE]);
  });

  test('a glob or a folder names many', async () => {
    const { guidelines } = await loadGuidelines(tree, { policyFiles: ['docs/[cm]*.md', '.cursor/rules'] }, ['a.go']);
    expect(guidelines.map(({ path }) => path)).toEqual(['.cursor/rules/list.mdc', 'docs/code.md', 'docs/mail.md']);
  });
});
