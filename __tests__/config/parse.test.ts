import { describe, expect, test } from '@jest/globals';
import { ConfigError } from '../../src/config/error.js';
import { makeConfig } from '../support/builders.js';
import { parseConfig } from './read.js';

const ruleIds = ['secret', 'no-eval', 'sql-concat', 'debug-output'];
const parse = (text) => parseConfig(text, 'c.yml', ruleIds);
const faultOf = async (text) => {
  const error = await parse(text).catch((error) => error);
  expect(error).toBeInstanceOf(ConfigError);
  expect(error.message).not.toContain('\n');
  return error.message;
};

test('a value that is not UTF-8 is refused by that name, and a comment is let through', async () => {
  const asLatin1 = (text) => Buffer.from(text, 'latin1').toString();
  const rule = 'customRules:\n  - {id: a, pattern: größe, message: m}';
  expect(await faultOf(asLatin1(rule))).toMatch(/^c\.yml:2:24: .*Latin-1.*save the file as UTF-8/);
  expect(await parse(asLatin1('# größe\nlogOnly: true'))).toMatchObject({ logOnly: true });
});

test.each([
  ["skip: ['private/{keys,notes/**']", '1:8'],
  ["lanes:\n  protected:\n    - a/\n    - 'b,c}/'", '4:7'],
  ["overrides: [{paths: ['{a,{b,c}'], rules: {}}]", '1:22'],
])('%j has an unpaired brace at %s', async (text, position) => {
  expect(await faultOf(text)).toMatch(new RegExp(`^c\\.yml:${position}: .*brace`));
});

describe('a file as people write it', () => {
  test.each([
    ['empty', '', {}],
    ['comments only', '# nothing yet\n', {}],
    ['document markers', '---\nlogOnly: true\n---\n', { logOnly: true }],
    ['BOM and CRLF', '\ufefflogOnly: true\r\nskip:\r\n  - a/\r\n', { logOnly: true, skip: ['a/'] }],
    ['empty keys', 'model:\nskip:\nbudget:\n  priceIn:\nrules:\n  no-eval:\nlanguage: ""', {}],
    ['an empty item', 'skip:\n  - a\n  -\n', { skip: ['a'] }],
    ['an empty list', 'policyFiles: []', { policyFiles: [] }],
    ['snake_case', 'auto_approve: {min_score: 9}', { autoApprove: { minScore: 9 } }],
    [
      "an input's spelling",
      'log-only: true\nbudget: {maxTokensPerPR: 5}',
      { logOnly: true, budget: { maxTokensPerPr: 5 } },
    ],
    ['ignore', 'ignore: [a]', { skip: ['a'] }],
    ['ignore beside skip', 'skip: [a]\nignore: b', { skip: ['a', 'b'] }],
    ['letter case', 'provider: OpenAI\nminSeverity: MAJOR', { provider: 'openai', minSeverity: 'major' }],
    ['an underscore in a value', 'review: {forks: on_command}', { review: { forks: 'on-command' } }],
    [
      'severity aliases',
      'minSeverity: High\nrules: {no-eval: low}',
      { minSeverity: 'major', rules: { 'no-eval': 'info' } },
    ],
    [
      'one string for a list',
      'skip: "*.{png,svg}"\nfallbackModels: m',
      { skip: ['*.{png,svg}'], fallbackModels: ['m'] },
    ],
    ['a block of text for a list', 'skip: |\n  a/\n  *.snap\n', { skip: ['a/', '*.snap'] }],
    [
      'one mapping for a list',
      'overrides: {paths: t/, rules: {no-eval: Off}}',
      { overrides: [{ paths: ['t/'], rules: { 'no-eval': 'off' } }] },
    ],
    [
      'a fallback at another provider',
      'fallback_models: [a, {provider: Anthropic, model: b}]',
      { fallbackModels: ['a', { provider: 'anthropic', model: 'b' }] },
    ],
    [
      'yes and no',
      'logOnly: yes\nreview: {drafts: No, verify: "true"}',
      { logOnly: true, review: { drafts: false, verify: true } },
    ],
    ['false for off', 'rules: {no-eval: false, secret: no}', { rules: { 'no-eval': 'off', secret: 'off' } }],
    ['false for never', 'failOnCoverage: false', { failOnCoverage: 'never' }],
    [
      'numbers as text',
      'maxInlineComments: "5"\nbudget: {maxTokensPerPr: 50_000}',
      { maxInlineComments: 5, budget: { maxTokensPerPr: 50000 } },
    ],
    [
      'text that looks like something else',
      'model: 4.10\nlanguage: no\nskip: [007]',
      { model: '4.10', language: 'no', skip: ['007'] },
    ],
    [
      'spaces in a pattern',
      'customRules: [{id: a, pattern: " $", message: m}]',
      { customRules: [{ id: 'a', pattern: ' $', message: 'm' }] },
    ],
    [
      'merge keys',
      'rules: &base {no-eval: off}\noverrides:\n  - paths: t\n    rules: {<<: *base, secret: info}',
      { rules: { 'no-eval': 'off' }, overrides: [{ paths: ['t'], rules: { 'no-eval': 'off', secret: 'info' } }] },
    ],
  ])('%s', async (_, text, settings) => {
    expect(await parse(text)).toEqual(makeConfig(settings));
  });

  test.each(['eslint', 'eslint/no-undef', 'no-undef', 'no-var', 'S608', 'secret/aws', 'snake_case_rule', 'no-secrets'])(
    'the rule id %s stays as it is',
    async (id) => expect((await parse(`rules: {${id}: major}`)).rules).toEqual({ [id]: 'major' }),
  );
});

describe('a fault names its place and the way out', () => {
  const custom = (id, pattern) => `  - {id: ${id}, message: m, pattern: ${pattern}}\n`;
  test.each([
    ['\ufeffminSeverty: major', 'c.yml:1:1: unknown key "minSeverty"; did you mean "minSeverity"?'],
    ['# a\r\nreview:\r\n  verfy: true', 'c.yml:3:3: unknown key "verfy" in review; did you mean "verify"?'],
    ['mode: deep', '"mode" indented under "review:"'],
    ['review.verify: true', '"verify" indented under "review:"'],
    ['review:\n  logOnly: true', '2:3: unknown key "logOnly" in review; did you mean "logOnly" at the top level?'],
    ['memory: {colour: red}', 'the keys are enabled, muteAfter'],
    ['__proto__: {logOnly: true}', 'unknown key "__proto__"'],
    [
      'provider: "opnai"',
      '1:11: provider must be one of none, openai, anthropic, openai-compatible, gemini, bedrock, vertex, not "opnai"; did you mean "openai"?',
    ],
    ['rules:\n  no-eval: warn', '2:12: rules["no-eval"] must be one of off, critical, major, minor, info, not "warn"'],
    ['min_severity: constructor', '1:15: minSeverity must be one of'],
    ['max_inline_comments: -1', '1:22: maxInlineComments must be at least 0, not -1'],
    ['maxInlineComments: 1.5', 'must be a whole number, not 1.5'],
    ['autoApprove: {minScore: 70}', 'must be at most 10, not 70'],
    ['autoApprove: true', 'autoApprove must be a mapping'],
    ['- a', '1:1: the file must be a mapping'],
    ['rubrics:\n  -\n  - id: a', '3:5: rubrics[0].question is missing'],
    ['fallbackModels: [{provider: opnai, model: m}]', '1:29: fallbackModels[0].provider must be one of'],
    ['overrides: [{paths: [], rules: {}}]', 'overrides[0].paths is empty'],
    ['logOnly: true\nlog_only: false', '2:1: "logOnly" is set twice'],
    ['logOnly: true\nlogOnly: false', '2:1: not valid YAML: duplicated mapping key'],
    ['logOnly: true\n---\nskip: a', '3:1: a second YAML document'],
    ['skip:\n  - *.snap', 'put quotes around a value that starts with *'],
    ['skip:\n  - !keep.js', 'put quotes around'],
    ['skip: a/, b/', '1:7: skip holds a comma but is not a list'],
    ['skip: [src\\legacy]', 'separate folders with /'],
    ['skip: [“docs”]', 'typographic quote'],
    [
      'review:\n\tmode: deep',
      '2:1: not valid YAML: tab characters must not be used in indentation; indent with spaces',
    ],
    ['```yaml\nlogOnly: true\n```', 'remove the ``` lines'],
    ['skip: a\nlogOnly:\u00a0true\nmodel: m', 'no-break spaces'],
    ['review:\n\u00a0\u00a0mode: deep', '2:1: indented with no-break spaces'],
    ['api_key: x', 'give credentials through the api-key'],
    ['baseUrl: http://localhost', 'give the endpoint through the base-url input'],
    ['fallbackModels: [{provider: openai, model: m, base_url: x}]', 'give the endpoint through'],
    ['rules:\n  no-evla: off', '2:3: unknown rule "no-evla"; did you mean "no-eval"?'],
    ['rules: {no_eval: off}', 'did you mean "no-eval"?'],
    [
      'overrides: [{paths: a, rules: {secrets/aws: off}}]',
      '1:32: unknown rule "secrets/aws"; did you mean "secret/aws"?',
    ],
    [`rules: {no-momnet: off}\ncustomRules:\n${custom('no-moment', 'a')}`, 'did you mean "no-moment"?'],
    [`customRules:\n${custom('a', 'a')}${custom('a', 'b')}`, '3:10: the id "a" is used twice'],
    [`customRules:\n${custom('no-eval', 'a')}`, "is a built-in rule's"],
    [`customRules:\n${custom('a', '"foo(?=bar)"')}`, '2:34: the pattern of "a" does not compile'],
    [`customRules:\n${custom('a', '"\\d"')}`, 'use single quotes'],
    [`customRules:\n${custom('a', '/console\\.log/')}`, 'stands between slashes'],
    ['rubrics: [{id: a, question: q}, {id: a, question: r}]', 'used twice in rubrics'],
    [
      'budget:\n  maxDollarsPerPr: 1\n  priceIn: 3',
      '2:3: budget.maxDollarsPerPr needs budget.priceIn and budget.priceOut',
    ],
    ['review: &a {mode: *a}', 'review.mode must be one of'],
  ])('%j', async (text, message) => expect(await faultOf(text)).toContain(message));

  test('a long value, which may be a key, is not repeated', async () => {
    expect(await faultOf(`provider: ${'q7'.repeat(20)}`)).not.toContain('q7');
  });

  test('an alias bomb', async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `  - &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
    expect(await faultOf(['skip:', '  - &a0 x', ...levels].join('\n'))).toContain('aliases expand');
  });

  test('deep nesting', async () => {
    expect(await faultOf(`skip: ${'['.repeat(50_000)}`)).toContain('not valid YAML');
  });

  test('more than 1 MB', async () => {
    expect(await faultOf('#'.repeat(1024 * 1024 + 1))).toContain('limit of 1 MB');
    expect(await parse('#'.repeat(1024 * 1024))).toEqual(makeConfig());
  });
});
