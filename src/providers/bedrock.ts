import { Readable } from 'node:stream';
import type { BedrockRuntimeClientConfig } from '@aws-sdk/client-bedrock-runtime';
import { apiRoot, type Delivery, firstSet, type ModelApi, type Provider } from './provider.js';
import { type BedrockBody, bedrockConverse } from './wire/bedrock-converse.js';
import { signIn } from './wire/transport.js';

const REGION = ['AWS_REGION', 'AWS_DEFAULT_REGION'];
/** An error inside a stream has a name and no status. */
const STATUS_BY_NAME: Record<string, number> = { ThrottlingException: 429, ValidationException: 400 };

const converseApi: ModelApi<BedrockBody> = {
  protocol: bedrockConverse,
  async send(delivery) {
    const sdk = await import('./bedrock-sdk.js');
    const client = new sdk.BedrockRuntimeClient({
      ...(await signIn(() => identity(delivery))),
      endpoint: delivery.baseUrl ? apiRoot(delivery.baseUrl) : undefined,
      requestHandler: handlerFor(delivery.fetch),
      maxAttempts: 1,
    });
    const input = { ...delivery.body, modelId: delivery.model };
    if (!delivery.streams) return void (await client.send(new sdk.ConverseCommand(input)));
    const events: unknown[] = [];
    try {
      const { stream = [] } = await client.send(new sdk.ConverseStreamCommand(input));
      for await (const event of stream) events.push(event);
    } catch (error) {
      if (
        !(error instanceof sdk.BedrockRuntimeServiceException && !error.$metadata?.httpStatusCode) &&
        events.length === 0
      )
        throw error;
      const { name, message } = error as Error;
      events.push({ error: { type: name, message, code: STATUS_BY_NAME[name] } });
    }
    return events;
  },
};

/** Any model on Amazon Bedrock. Without a Bedrock API key, it uses the AWS SDK's own search for credentials. */
export const bedrock: Provider = {
  keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
  urlVariables: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'AWS_ENDPOINT_URL'],
  defaultModel: 'global.anthropic.claude-sonnet-5-5',
  signIn: {
    variables: ['AI_REVIEW_AWS_ROLE', 'AI_REVIEW_AWS_REGION'],
    steps: `      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: \${{ vars.AI_REVIEW_AWS_ROLE }}
          aws-region: \${{ vars.AI_REVIEW_AWS_REGION }}
`,
  },
  loadSdk: () => import('./bedrock-sdk.js'),
  setupGap: ({ env }) =>
    firstSet(env, [...REGION, 'AWS_PROFILE'])
      ? undefined
      : 'No AWS region for bedrock. Run aws-actions/configure-aws-credentials first, or set AWS_REGION or AWS_PROFILE.',
  apiFor: () => converseApi,
};

/** Resolved before the request, so that missing credentials are not taken for a server that cannot be reached. */
async function identity({
  env,
  apiKey,
  once,
  fetchCredentials,
}: Delivery<unknown>): Promise<BedrockRuntimeClientConfig> {
  const [accessKeyId, secretAccessKey] = [
    firstSet(env, ['AWS_ACCESS_KEY_ID']),
    firstSet(env, ['AWS_SECRET_ACCESS_KEY']),
  ];
  const sessionToken = firstSet(env, ['AWS_SESSION_TOKEN']) || undefined;
  const { config } = await once('aws', async () => {
    const { BedrockRuntimeClient } = await import('./bedrock-sdk.js');
    return new BedrockRuntimeClient({
      region: firstSet(env, REGION) || undefined,
      credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
      requestHandler: handlerFor(fetchCredentials),
    });
  });
  const region = await config.region();
  return apiKey
    ? { region, token: { token: apiKey }, authSchemePreference: ['httpBearerAuth'] }
    : { region, credentials: await config.credentials(), authSchemePreference: ['sigv4'] };
}

interface SignedRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
}

/** The SDK's own handler speaks HTTP/2 and knows no proxy. */
function handlerFor(send: typeof fetch) {
  return {
    async handle({ method, protocol, hostname, port, path, query, headers, body }: SignedRequest) {
      const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}${path}`);
      url.search = new URLSearchParams(query).toString();
      const response = await send(url.href, { method, headers, body });
      const bytes = Buffer.from(await response.arrayBuffer());
      const received = Object.fromEntries(response.headers);
      return { response: { statusCode: response.status, headers: received, body: Readable.from([bytes]) } };
    },
  };
}
