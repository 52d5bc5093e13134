import { createVerify, generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import { contendersFor } from '../../src/apps/eval/contenders.js';
import { loadProviders, PROVIDER_NAMES } from '../../src/providers/registry.js';
import { secretsOf } from '../../src/review/setup.js';
import { makeConfig } from '../support/builders.js';
import { AWS_ROLE, CLOUDS } from '../support/model-credentials.js';
import { temporaryFolder } from '../support/repository.js';
import { runCli } from '../support/run.js';
import { FOUND, fileOf, httpError, KEY, useModel } from './harness.js';

const model = useModel();
const diff =
  'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-const total = sum(items);\n+const total = items[0].price;\n';
const ARN = 'arn:aws:bedrock:eu-west-1:111122223333:application-inference-profile/abc123';

function fileWith(content: object | string, name = 'credentials.json') {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** A service that hands out tokens. */
async function serve(type: string, answer: (body: string) => string) {
  const server = createServer(async (request, response) => {
    response.writeHead(200, { 'content-type': type }).end(answer(await text(request)));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}

/** The bundle, in a process of its own, since the clouds' SDKs read the environment for themselves. */
async function review(provider: string, env: object, ...flags: string[]) {
  const args = [
    'review',
    '--diff',
    '-',
    '--format',
    'json',
    '--provider',
    provider,
    '--base-url',
    model.server.url,
    ...flags,
  ];
  const result = await runCli(args, { input: diff, env: { ...CLOUDS, ...env } });
  return {
    ...result,
    coverage: result.stdout && JSON.parse(result.stdout).coverage,
    request: model.server.requests[0],
  };
}

describe('review, with the usual credentials of', () => {
  const passed = { code: 0, coverage: 'complete', stderr: '' };

  test('gemini', async () => {
    const request = {
      url: '/v1/models/gemini-3.8-flash:streamGenerateContent?alt=sse',
      headers: { 'x-goog-api-key': KEY },
    };
    const body = { generationConfig: { thinkingConfig: { thinkingLevel: 'LOW' } } };
    expect(await review('gemini', { GEMINI_API_KEY: KEY }, '--effort', 'low')).toMatchObject({
      ...passed,
      request: { ...request, body },
    });
  });

  test('an AWS role', async () => {
    const authorization = expect.stringContaining('/eu-west-1/bedrock/aws4_request');
    expect(await review('bedrock', AWS_ROLE, '--model', ARN)).toMatchObject({
      ...passed,
      request: { model: ARN, headers: { authorization } },
    });
  });

  test('an AWS profile', async () => {
    const lines = Object.entries(AWS_ROLE).map(([name, value]) => `${name.toLowerCase()} = ${value}`);
    const env = {
      AWS_REGION: undefined,
      AWS_PROFILE: 'work',
      AWS_CONFIG_FILE: fileWith(['[profile work]', 'region = us-west-2', ...lines].join('\n')),
    };
    const authorization = expect.stringContaining('/us-west-2/bedrock/');
    expect(await review('bedrock', env)).toMatchObject({ ...passed, request: { headers: { authorization } } });
  });

  test('an AWS web identity', async () => {
    const [id, secret, session] = Object.values(AWS_ROLE);
    const role = `<AccessKeyId>${id}</AccessKeyId><SecretAccessKey>${secret}</SecretAccessKey><SessionToken>${session}</SessionToken>`;
    const call = 'AssumeRoleWithWebIdentity';
    const granted = `<${call}Response><${call}Result><Credentials>${role}</Credentials></${call}Result></${call}Response>`;
    const { url, close } = await serve('text/xml', (body) => (body.includes('of-the-pod') ? granted : ''));
    const env = {
      AWS_ENDPOINT_URL_STS: url,
      AWS_ROLE_ARN: 'arn:aws:iam::111122223333:role/ci',
      AWS_WEB_IDENTITY_TOKEN_FILE: fileWith('of-the-pod'),
    };
    expect(await review('bedrock', env).finally(close)).toMatchObject(passed);
  });

  test("a Google service account's key, for Claude", async () => {
    const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const private_key = privateKey.export({ type: 'pkcs8', format: 'pem' });
    const key = fileWith({ type: 'service_account', client_email: 'ci@shop.test', private_key });
    const env = { GOOGLE_APPLICATION_CREDENTIALS: key, GOOGLE_CLOUD_LOCATION: 'europe-west1' };
    const result = await review('vertex', env, '--model', 'claude-sonnet-5-5');
    const url =
      '/v1/projects/shop-ci/locations/europe-west1/publishers/anthropic/models/claude-sonnet-5-5:streamRawPredict';
    expect(result).toMatchObject({ ...passed, request: { url } });
    const [head, claims, signature] = result.request.headers.authorization.replace('Bearer ', '').split('.');
    expect(createVerify('RSA-SHA256').update(`${head}.${claims}`).verify(publicKey, signature, 'base64url')).toBe(true);
  });

  test("Google's workload identity federation", async () => {
    const { url, close } = await serve('application/json', (body) =>
      JSON.stringify(
        body.includes('subject_token=of-the-workflow')
          ? { access_token: 'federated-token', expires_in: 3600 }
          : { value: 'of-the-workflow' },
      ),
    );
    const credentials = fileWith({
      type: 'external_account',
      audience: 'pool',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: `${url}/token`,
      credential_source: { url, format: { type: 'json', subject_token_field_name: 'value' } },
    });
    const result = await review('vertex', { GOOGLE_APPLICATION_CREDENTIALS: credentials }).finally(close);
    expect(result).toMatchObject({ ...passed, request: { headers: { authorization: 'Bearer federated-token' } } });
  });
});

test('credentials that cannot be read are named, and not quoted', async () => {
  const result = await review('vertex', { GOOGLE_APPLICATION_CREDENTIALS: fileWith('{"private_key": sesame}') });
  expect(result).toMatchObject({
    code: 2,
    coverage: 'failed',
    stderr: expect.stringContaining('no credentials'),
    request: undefined,
  });
  expect(result.stdout + result.stderr).not.toContain('sesame');
});

test('a signature that is refused does not bring the session token into the report', async () => {
  const env = { ...AWS_ROLE, AWS_SECRET_ACCESS_KEY: 'another' };
  const { advice } = await model.review({ provider: 'bedrock' }, {}, { apiKey: undefined, env });
  expect(advice).toEqual([expect.stringMatching(/key was rejected.*Token: \*\*\*/)]);
});

test('a role that may not stream is asked without', async () => {
  const denial = {
    status: 403,
    body: { Message: 'User is not authorized to perform: bedrock:InvokeModelWithResponseStream' },
  };
  model.server.script = ({ streams }) => (streams ? denial : FOUND);
  const pass = await model.review(
    { provider: 'bedrock' },
    { files: [fileOf('a.js', 100)] },
    { apiKey: undefined, env: AWS_ROLE },
  );
  expect(pass.covered).toEqual(['a.js']);
});

test('a key that needs a workspace says so, and works with one', async () => {
  const refusal = httpError(400, { message: 'The anthropic-workspace-id header is required for this key.' });
  model.server.script = ({ headers }) => (headers['anthropic-workspace-id'] === 'wrkspc_1' ? FOUND : refusal);
  expect((await model.review({ provider: 'anthropic' })).advice).toEqual([
    expect.stringContaining('Set ANTHROPIC_WORKSPACE_ID'),
  ]);
  const env = { ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' };
  expect((await model.review({ provider: 'anthropic' }, {}, { env })).covered).toHaveLength(1);
});

test("every provider's credentials are among the run's known secrets", async () => {
  const names = [
    ...Object.values(await loadProviders(PROVIDER_NAMES)).flatMap((provider) => provider.keyVariables),
    ...Object.keys(AWS_ROLE),
  ];
  const env = Object.fromEntries(names.map((name) => [name, `value-of-${name}`]));
  expect(secretsOf({ env: { ...env, GOOGLE_CLOUD_PROJECT: 'a-long-project-name' } })).toEqual(Object.values(env));
});

const PATH = 'projects/theirs/locations/us/endpoints/1';
const showConfig = (yaml: string, ...flags: string[]) =>
  runCli(['config', '--format', 'json', '--config', fileWith(yaml, 'config.yml'), ...flags]);

test.each([
  [`model: ${ARN}\nprovider: bedrock`, []],
  [`model: ${ARN}`, ['--provider', 'bedrock']],
  [`model: ${PATH}\nprovider: vertex`, []],
  ['model: tunedModels/theirs\nprovider: gemini', []],
  [`fallbackModels: ["${ARN}"]`, ['--provider', 'Bedrock']],
  [`fallbackModels: [{provider: vertex, model: ${PATH}}]\nprovider: openai`, []],
  ['region: us-east-1', []],
  ['project: theirs', []],
])('%j is refused in the config file, with %j', async (yaml, flags) => {
  const stderr = expect.stringMatching(/:1:\d+.*does not belong in this file/);
  expect(await showConfig(yaml, ...flags)).toMatchObject({ code: 2, stderr });
});

test.each(['openai', 'anthropic', 'openai-compatible'])(
  '%s takes an ARN or a path from the config, as a name',
  async (provider) => {
    const { code, stdout } = await showConfig(`provider: ${provider}\nmodel: ${ARN}\nfallbackModels: [${PATH}]`);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { model: ARN, fallbackModels: [PATH] }]);
    await model.review({ provider, model: PATH });
    expect(model.server.requests).toMatchObject([
      { url: expect.not.stringContaining('theirs'), body: { model: PATH } },
    ]);
  },
);

test("a gateway's ARN does not follow a flag to the cloud", async () => {
  const { stdout } = await showConfig(`provider: openai-compatible\nmodel: ${ARN}`, '--provider', 'bedrock');
  expect(JSON.parse(stdout).provider).toBe('bedrock');
  expect(stdout).not.toContain(ARN);
});

test('nor does a name without a provider, when eval chooses the cloud', () => {
  const choices = { models: ['bedrock'], modes: [], prices: [] };
  expect(() => contendersFor(makeConfig({ model: ARN }), undefined, choices)).toThrow('is an ARN');
});
