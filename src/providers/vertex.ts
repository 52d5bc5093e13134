import { readFile } from 'node:fs/promises';
import type { GoogleAuth } from 'google-auth-library';
import { decodeText } from '../core/text.js';
import { GEMINI_MODEL, generateMethod, postJson, resourceUrl } from './gemini.js';
import { type Delivery, type Endpoint, firstSet, type ModelApi, type Provider } from './provider.js';
import { generateContent } from './wire/generate-content.js';
import { type MessagesBody, messages } from './wire/messages.js';
import { signIn } from './wire/transport.js';

const PROJECT = ['GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT', 'CLOUDSDK_CORE_PROJECT', 'ANTHROPIC_VERTEX_PROJECT_ID'];
const LOCATION = ['GOOGLE_CLOUD_LOCATION', 'CLOUD_ML_REGION'];
const ANTHROPIC_VERSION = '2026-10-21';
const API_KEY = /^(AIza|AQ\.)/;

const geminiApi: ModelApi = {
  protocol: generateContent,
  send: (delivery) => post(delivery, 'google', generateMethod(delivery)),
};

const claudeApi: ModelApi<MessagesBody> = {
  protocol: messages,
  send(delivery) {
    const body = { ...delivery.body, model: undefined, anthropic_version: ANTHROPIC_VERSION };
    return post({ ...delivery, body }, 'anthropic', delivery.streams ? 'streamRawPredict' : 'rawPredict');
  },
};

/** Gemini and Claude on Google Cloud. Without a key, it uses Application Default Credentials. */
export const vertex: Provider = {
  keyVariables: ['CLOUDSDK_AUTH_ACCESS_TOKEN', 'GOOGLE_OAUTH_ACCESS_TOKEN'],
  urlVariables: ['GOOGLE_VERTEX_BASE_URL'],
  defaultModel: GEMINI_MODEL,
  signIn: {
    variables: ['AI_REVIEW_GCP_PROJECT', 'AI_REVIEW_GCP_IDENTITY_PROVIDER'],
    steps: `      - uses: actions/checkout@v7 # the next step writes its credentials into the workspace
      - uses: google-github-actions/auth@v3
        with:
          project_id: \${{ vars.AI_REVIEW_GCP_PROJECT }}
          workload_identity_provider: \${{ vars.AI_REVIEW_GCP_IDENTITY_PROVIDER }}
`,
  },
  setupGap(endpoint) {
    if (!/^[a-z\d-]+$/.test(locationOf(endpoint))) {
      return 'GOOGLE_CLOUD_LOCATION must name a location, such as global or europe-west1.';
    }
    return firstSet(endpoint.env, [...PROJECT, 'GOOGLE_APPLICATION_CREDENTIALS'])
      ? undefined
      : 'No Google Cloud project for vertex. Run google-github-actions/auth first, or set GOOGLE_CLOUD_PROJECT.';
  },
  apiFor: (model) => (/(^|\/)claude-/.test(model) ? claudeApi : geminiApi),
};

async function post(delivery: Delivery<unknown>, publisher: string, method: string): Promise<undefined> {
  const { model, env } = delivery;
  const location = /^projects\/[^/]+\/locations\/([a-z\d-]+)\//.exec(model)?.[1] ?? locationOf(delivery);
  let resource = model.includes('/') ? model : `publishers/${publisher}/models/${model}`;
  if (!model.startsWith('projects/')) {
    const project = firstSet(env, PROJECT) || (await signIn(async () => (await authFor(delivery)).getProjectId()));
    resource = `projects/${project}/locations/${location}/${resource}`;
  }
  const url = `${resourceUrl(delivery.baseUrl || hostIn(location), 'v1', resource)}:${method}`;
  return postJson(delivery, url, await credentialHeaders(delivery));
}

function locationOf({ env }: Endpoint): string {
  return firstSet(env, LOCATION) || 'global';
}

function hostIn(location: string): string {
  if (location === 'global') return 'https://aiplatform.googleapis.com';
  if (location === 'us' || location === 'eu') return `https://aiplatform.${location}.rep.googleapis.com`;
  return `https://${location}-aiplatform.googleapis.com`;
}

async function credentialHeaders(delivery: Delivery<unknown>): Promise<Record<string, string>> {
  const { apiKey } = delivery;
  if (apiKey) return API_KEY.test(apiKey) ? { 'x-goog-api-key': apiKey } : { authorization: `Bearer ${apiKey}` };
  return signIn(async () => Object.fromEntries(await (await authFor(delivery)).getRequestHeaders()));
}

function authFor({ env, once, fetchCredentials }: Delivery<unknown>): Promise<GoogleAuth> {
  return once('google', async () => {
    const { GoogleAuth } = (await import('google-auth-library')).default;
    const file = firstSet(env, ['GOOGLE_APPLICATION_CREDENTIALS']);
    const auth = new GoogleAuth({
      scopes: 'https://www.googleapis.com/auth/cloud-platform',
      // Read here, since the library takes a broken file for a bare key and then signs nothing.
      credentials: file ? JSON.parse(decodeText(await readFile(file))) : undefined,
      // Given, so that the library does not go looking for one on a metadata server.
      projectId: firstSet(env, PROJECT) || undefined,
      // Our fetch knows the proxy, so the library is kept from reading the variables in its own way.
      clientOptions: { transporterOptions: { fetchImplementation: fetchCredentials, noProxy: [/./] } },
    });
    // A service account's key then signs its own token, as in Google's Vertex clients, which saves a request.
    auth.useJWTAccessWithScope = true;
    return auth;
  });
}
