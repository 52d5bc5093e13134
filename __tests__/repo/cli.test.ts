import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { fakePassword, fakeTokens } from '../support/credentials.js';
import { inTurn, type ModelServer, startModelServer } from '../support/model-server.js';
import { createRepository, temporaryFolder } from '../support/repository.js';
import { runCli } from '../support/run.js';

const BASE = {
  'src/price.ts': 'export function priceOf(item) {\n  return item.cents;\n}\n',
  'src/cart.ts': "import { priceOf } from './price';\nexport const shown = (item) => priceOf(item) / 100;\n",
  'src/client.ts': `export const token = '${fakeTokens.github()}';\n`,
  'deploy/pod.yml': `- name: DB_PASSWORD\n  value: ${fakePassword()}\n`,
};
const IN_DOLLARS = { 'src/price.ts': BASE['src/price.ts'].replace('cents', 'dollars') };
const EMBEDDINGS = { '.ai-review.yml': 'index: {embeddingModel: small}\n' };

let server: ModelServer;
beforeEach(async () => {
  server = await startModelServer();
});
afterEach(() => server.close());

function project(edits, base = {}) {
  const repository = createRepository({ ...BASE, ...base });
  repository.commit(edits);
  const cache = temporaryFolder();
  const cli = (line: string, { env = {}, input = '' } = {}) =>
    runCli(line.replace('MODEL', `--provider openai-compatible --model any --base-url ${server.url}`).split(' '), {
      cwd: repository.dir,
      env: { AI_REVIEW_CACHE_DIR: cache, ...env },
      input,
    });
  return { ...repository, cache, cli };
}

describe('review', () => {
  test('context mode is one call that holds the caller, and checks the evidence cited from it', async () => {
    const claim = (quote) => ({
      path: 'src/price.ts',
      line: 2,
      severity: 'major',
      title: 'The cart divides dollars by 100',
      quote: 'return item.dollars;',
      failure: 'An item of 5 dollars is shown as 0.05 in the cart.',
      evidence: [{ path: 'src/cart.ts', line: 2, quote }],
    });
    const { cli } = project(IN_DOLLARS);
    const reviewCiting = async (quote) => {
      server.script = () => ({ answer: { findings: [claim(quote)] } });
      return JSON.parse((await cli('review --base HEAD~1 --mode context --format json MODEL')).stdout);
    };
    expect(await reviewCiting('priceOf(item) / 100')).toMatchObject({
      mode: { used: 'context' },
      usage: { calls: 1 },
      findings: [{ blocking: true, evidence: [{ path: 'src/cart.ts', line: 2 }] }],
    });
    expect(server.requests[0]).toMatchObject({ mayCallTools: false, prompt: expect.stringContaining(') / 100;') });
    expect((await reviewCiting('priceOf(item) * 7')).findings).toMatchObject([{ blocking: false }]);
  });

  test('deep mode answers tool calls from the repository, redacted, and counts them in the footer', async () => {
    const toolCalls = [
      { name: 'find_callers', input: { symbol: 'priceOf' } },
      { name: 'read_file', input: { path: 'deploy/pod.yml', start: 2 } },
      { name: 'search_symbols', input: { query: 'token' } },
    ];
    server.script = inTurn({ toolCalls }, { answer: { findings: [] } });
    const { code, stdout } = await project(IN_DOLLARS).cli('review --base HEAD~1 --mode deep MODEL');
    expect(code).toBe(0);
    expect(stdout).toMatch(/deep mode.*3 tool calls \(\d+ tokens\)/s);
    const { prompt } = server.requests[1];
    expect(prompt).toContain('src/cart.ts:2: export const shown');
    expect(prompt).toContain('2:   value: [REDACTED]');
    expect(prompt).toContain("export const token = '[REDACTED]'");
  });

  test('what falls short is in the report', async () => {
    server.script = ({ protocol }) => (protocol === 'embeddings' ? { status: 404 } : { answer: { findings: [] } });
    const { stdout } = await project(IN_DOLLARS, EMBEDDINGS).cli('review --base HEAD~1 --mode deep MODEL');
    expect(stdout).toContain('semantic_search ranks by keywords');
  });

  test('a diff file falls back to diff mode, and says why', async () => {
    const { cli, git } = project(IN_DOLLARS);
    const { stdout } = await cli('review --diff - --mode deep', { input: `${git('diff', 'HEAD~1')}\n` });
    expect(stdout).toContain('diff mode (a diff file comes without the code around it)');
  });

  test('uncommitted work is searched as it is on disk', async () => {
    const { cli, write } = project({});
    write({ 'src/price.ts': BASE['src/price.ts'].replace('priceOf', 'costOf') });
    const broken = await cli('review --working-tree --mode context');
    expect(broken).toMatchObject({ code: 1, stdout: expect.stringContaining('src/cart.ts:1') });
    write({ 'src/cart.ts': BASE['src/cart.ts'].replaceAll('priceOf', 'costOf') });
    expect((await cli('review --working-tree --mode context')).code).toBe(0);
  });
});

test('context prints the related code and the tools, and sends nothing, not even to be embedded', async () => {
  const { cli } = project(IN_DOLLARS, EMBEDDINGS);
  expect((await cli('context --base HEAD~1 --mode context MODEL')).stdout).toContain(
    '### src/cart.ts (mentions priceOf)',
  );
  const { stdout } = await cli('context --base HEAD~1 --mode deep MODEL');
  expect(stdout.match(/----- tool -----/g)).toHaveLength(4);
  expect(server.requests).toEqual([]);
});

describe('index', () => {
  test('it parses what changed, and leaves the repository alone', async () => {
    const { cli, git, cache } = project(IN_DOLLARS);
    expect((await cli('index --head HEAD~1')).stdout).toMatch(/^Indexed 4 files at \w{12} \(4 parsed\)\.\n$/);
    expect(await cli('index')).toMatchObject({ code: 0, stderr: '', stdout: expect.stringContaining('(1 parsed)') });
    expect(readdirSync(cache, { recursive: true }).filter((name) => name.endsWith('.gz'))).toHaveLength(2);
    expect(git('status', '--porcelain', '--ignored')).toBe('');
  });

  test('it embeds redacted code once, and only through a named provider', async () => {
    const { cli } = project({}, EMBEDDINGS);
    expect((await cli('index')).stderr).toContain('Nothing was embedded: no provider is named.');
    expect((await cli('index MODEL')).stdout).toContain('3 chunks embedded');
    await cli('index MODEL');
    expect(server.requests).toMatchObject([
      { model: 'small', prompt: expect.stringContaining("token = '[REDACTED]'") },
    ]);
  });

  test('a cache folder that cannot be written is an error with the way out', async () => {
    const { cli, dir } = project({});
    const result = await cli('index', { env: { AI_REVIEW_CACHE_DIR: join(dir, 'src/cart.ts') } });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Set AI_REVIEW_CACHE_DIR') });
  });
});
