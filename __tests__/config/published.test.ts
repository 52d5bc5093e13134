import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { defaultConfig } from '../../src/config/defaults.js';
import { configSchema } from '../../src/config/schema.js';
import { renderConfig } from '../../src/render/config.js';
import { projectRoot } from '../support/run.js';
import { parseConfig } from './read.js';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const example = read('.ai-review.yml.example');
const editorAccepts = new Ajv().compile(JSON.parse(read('ai-review.schema.json')));
const parse = (text) => parseConfig(text, 'c.yml', []);

test.each([
  [example, true],
  ['min_severity: High\nlog-only: yes\nignore: "*.snap"\nmodel:', true],
  ['auto_approve: {min_score: "8"}\nrules: {no-eval: false}\nreview: {forks: On_Command}', true],
  ['overrides: {paths: a, rules: {x: off}}\nfallback_models: [a, {provider: openai, model: b}]', true],
  ['minSeverty: major', false],
  ['provider: opnai', false],
  ['auto_approve: {min_score: 11}', false],
  ['rubrics: [{id: a}]', false],
  ['rules: {no-eval: true}', false],
  ['apiKey: x', false],
])('the JSON Schema and the reader agree on case %#', async (text, isValid) => {
  expect(editorAccepts(load(text))).toBe(isValid);
  expect(await parse(text).then(Boolean, () => false)).toBe(isValid);
});

test('the printed settings read back as the same settings', async () => {
  const config = await parse(example);
  expect(await parse(renderConfig(config))).toEqual(config);
});

test('a run without settings has the defaults of the schema, in their order', () => {
  expect(JSON.stringify(defaultConfig(), null, 1)).toBe(JSON.stringify(configSchema.parse({}), null, 1));
});
