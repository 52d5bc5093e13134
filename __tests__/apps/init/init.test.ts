import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { initProject } from '../../../src/apps/init/init.js';
import { parseConfig } from '../../config/read.js';
import { makeConfig } from '../../support/builders.js';
import { createRepository } from '../../support/repository.js';
import { projectRoot } from '../../support/run.js';

const REVIEW = '.github/workflows/ai-review.yml';
const COMMANDS = '.github/workflows/ai-review-commands.yml';
const example = (name) => readFileSync(join(projectRoot, 'examples/workflows', name), 'utf8');

async function init(options = {}, files = {}) {
  const repository = createRepository(files);
  const said = await initProject({ root: repository.dir, comments: false, commands: false, ...options });
  const changed = repository.git('status', '--porcelain', '--untracked-files=all').split('\n').filter(Boolean);
  return { said, changed, read: (path) => readFileSync(join(repository.dir, path), 'utf8') };
}

describe('init', () => {
  test('starts a project log-only, and says what remains', async () => {
    const { said, changed, read } = await init();
    expect(changed).toEqual(['?? .ai-review.yml', `?? ${REVIEW}`]);
    expect(load(read(REVIEW)).jobs['ai-review'].steps[0].with['log-only']).toBe(true);
    expect(await parseConfig(read('.ai-review.yml'), 'c', [])).toEqual(makeConfig());
    for (const step of ['gh secret set', 'turn comments on', 'required check', 'Replace OWNER']) {
      expect(said).toContain(step);
    }
  });

  test('with comments and commands, writes the example workflows', async () => {
    const { said, read } = await init({ comments: true, commands: true });
    expect([read(REVIEW), read(COMMANDS)]).toEqual([example('review.yml'), example('commands.yml')]);
    expect(said).not.toContain('log-only');
  });

  test('names the Action that it is given', async () => {
    const { said, read } = await init({ action: 'acme/reviewer@v2' });
    expect(read(REVIEW)).toContain('uses: acme/reviewer@v2\n');
    expect(read('.ai-review.yml')).toContain('/acme/reviewer/v2/ai-review.schema.json\n');
    expect(said).not.toContain('OWNER');
    await expect(init({ action: 'acme/reviewer' })).rejects.toThrow('OWNER/REPO@REF');
  });

  test('overwrites nothing, and adds no second config', async () => {
    const { said, changed } = await init({}, { [REVIEW]: 'mine', '.ai-review.yaml': '' });
    expect(changed).toEqual([]);
    expect(said).toContain('Kept .ai-review.yaml');
  });

  test('commands added later post as the existing workflow does', async () => {
    const { read } = await init({ commands: true }, { [REVIEW]: example('review.yml') });
    expect(read(COMMANDS)).toBe(example('commands.yml'));
  });

  test('names a file that it cannot write', async () => {
    await expect(init({}, { '.github': 'a file' })).rejects.toThrow(`Could not write ${REVIEW}`);
  });
});

test.each(readdirSync(join(projectRoot, 'examples/workflows')))('%s cannot pass the check without a review', (name) => {
  const { on, jobs } = load(example(name));
  const trigger = on.pull_request ?? on.pull_request_target;
  expect(Object.keys(jobs).includes('ai-review')).toBe(Boolean(trigger));
  if (!trigger) return;
  // Gitea has no merge queue or draft event.
  const isGitea = name === 'gitea.yml';
  expect(Object.keys(on).slice(1)).toEqual(isGitea ? [] : ['merge_group']);
  expect(trigger).toEqual({
    types: ['opened', 'synchronize', 'reopened', ...(isGitea ? [] : ['ready_for_review']), 'edited'],
  });
  expect(jobs['ai-review'].if).toBeUndefined();
  expect(JSON.stringify(jobs)).not.toMatch(/continue-on-error|actions\/checkout/);
});

describe('init --provider', () => {
  test('writes everything for a first model review, and names the steps that are left', async () => {
    const { said, changed, read } = await init({ provider: 'Anthropic' });
    expect(changed).toEqual(['?? .ai-review.yml', `?? ${COMMANDS}`, `?? ${REVIEW}`]);
    expect(await parseConfig(read('.ai-review.yml'), 'c', [])).toMatchObject({
      extends: ['recommended'],
      provider: 'anthropic',
    });
    for (const path of [REVIEW, COMMANDS]) {
      const [{ steps }] = Object.values(load(read(path)).jobs);
      expect(steps[0].with).toEqual({ 'api-key': '${{ secrets.AI_REVIEW_API_KEY }}', config: 'provider: anthropic\n' });
    }
    expect(said).toMatch(/1\. Store your key: gh secret set AI_REVIEW_API_KEY/);
  });

  test.each([
    [{ provider: 'bedrock' }, /id-token: write.*configure-aws-credentials/s, 'gh variable set AI_REVIEW_AWS_ROLE'],
    [{ provider: 'vertex' }, /id-token: write.*google-github-actions/s, 'gh variable set AI_REVIEW_GCP_PROJECT'],
    [{ provider: 'openai-compatible' }, /base-url: .*vars.AI_REVIEW_BASE_URL/, 'model: NAME'],
    [
      { provider: 'openai-compatible', model: 'qwen', baseUrl: 'http://llm/v1' },
      /llm\/v1.*model: "qwen"/s,
      'if the server needs one',
    ],
  ])('%j', async (options, workflow, step) => {
    const { said, read } = await init(options);
    for (const path of [REVIEW, COMMANDS]) expect(load(read(path)).jobs && read(path)).toMatch(workflow);
    expect(said).toContain(step);
  });

  test('refuses a provider that does not exist', async () => {
    await expect(init({ provider: 'antropic' })).rejects.toThrow('did you mean "anthropic"');
  });
});
