import { apiRoot, type Delivery, type ModelApi, type Provider } from './provider.js';
import { generateContent } from './wire/generate-content.js';

export const GEMINI_MODEL = 'gemini-3.8-flash';

const geminiApi: ModelApi = {
  protocol: generateContent,
  send(delivery) {
    const resource = delivery.model.includes('/') ? delivery.model : `models/${delivery.model}`;
    const url = `${resourceUrl(delivery.baseUrl, 'v1beta', resource)}:${generateMethod(delivery)}`;
    return postJson(delivery, url, { 'x-goog-api-key': delivery.apiKey });
  },
};

export const gemini: Provider = {
  keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  urlVariables: ['GOOGLE_GEMINI_BASE_URL'],
  defaultUrl: 'https://generativelanguage.googleapis.com',
  defaultModel: GEMINI_MODEL,
  needsKey: true,
  apiFor: () => geminiApi,
};

export function generateMethod({ streams }: Delivery<unknown>): string {
  return streams ? 'streamGenerateContent?alt=sse' : 'generateContent';
}

/** The base URL may name the API's version or leave it out. */
export function resourceUrl(baseUrl: string, version: string, resource: string): string {
  const root = apiRoot(baseUrl);
  const path = resource.replace(/[^\w./@-]/gu, encodeURIComponent);
  return /\/v\d\w*$/.test(root) ? `${root}/${path}` : `${root}/${version}/${path}`;
}

/** Google's own SDK would add a tenth to the bundle for this one request. */
export async function postJson(
  { fetch, body }: Delivery<unknown>,
  url: string,
  headers: Record<string, string>,
): Promise<undefined> {
  await fetch(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
}
