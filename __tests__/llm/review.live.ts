// `npm run test:live`: the bundled command against a real endpoint. It checks the product, not the model's skill.
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { projectRoot, runCli } from '../support/run.js';

const { LIVE_PROVIDER = 'openai-compatible', LIVE_MODEL, LIVE_BASE_URL } = process.env;
const PASSED_ON = /^(OPENAI_|ANTHROPIC_|AI_REVIEW_TIMEOUT_SECONDS$|NODE_EXTRA_CA_CERTS$|(HTTPS?|NO)_PROXY$)/i;
const FIXTURE = join(projectRoot, '__tests__/llm/fixtures/live.diff');

test(`${LIVE_PROVIDER} reviews a loop that reads past the end of its list`, async () => {
  const args = ['review', '--diff', FIXTURE, '--format', 'json', '--provider', LIVE_PROVIDER];
  if (LIVE_MODEL) args.push('--model', LIVE_MODEL);
  if (LIVE_BASE_URL) args.push('--base-url', LIVE_BASE_URL);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const { code, stdout, stderr } = await runCli(args, { env });
  expect(stderr).not.toMatch(/^\s+at /m);

  const { decision, coverage, findings, dropped, demoted, gaps, usage } = JSON.parse(stdout);
  process.stdout.write(`${JSON.stringify({ decision, coverage, findings, dropped, demoted, gaps, usage }, null, 2)}\n`);
  if (usage.outputTokens === 0) {
    throw new Error(`No model answered. Set LIVE_PROVIDER, LIVE_MODEL and LIVE_BASE_URL. ${gaps.join(' ')}`);
  }
  // A weak model's nonsense has to end as dropped findings or as failed coverage.
  const verdictCode = decision === 'REQUEST_CHANGES' ? 1 : 0;
  expect({ coverage, code }).toEqual(
    coverage === 'failed' ? { coverage, code: 2 } : { coverage: 'complete', code: verdictCode },
  );
  for (const { path, line } of findings) {
    expect(path).toBe('src/cart.js');
    expect(line).toBeLessThanOrEqual(8);
  }
}, 1_500_000);
