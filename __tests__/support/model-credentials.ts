import { createHash, createHmac } from 'node:crypto';
import type { ModelRequest } from './model-server.js';

/** What aws-actions/configure-aws-credentials exports. */
export const AWS_ROLE = {
  AWS_ACCESS_KEY_ID: ['ASIA', 'Q7TESTONLY', '3K9ZP2'].join(''),
  AWS_SECRET_ACCESS_KEY: ['standin', 'secret', 'of', 'the', 'role'].join('-'),
  AWS_SESSION_TOKEN: ['standin', 'session', 'of', 'the', 'role'].join('-'),
};

/** Names a region and a project, and keeps the clouds' SDKs from looking for a metadata server. */
export const CLOUDS = {
  AWS_REGION: 'eu-west-1',
  AWS_EC2_METADATA_DISABLED: 'true',
  GOOGLE_CLOUD_PROJECT: 'shop-ci',
  METADATA_SERVER_DETECTION: 'none',
};

/** Why the real service would not know who is asking. A compatible server needs no key. */
export function credentialFault(request: ModelRequest, raw: string): string | undefined {
  const { protocol, headers, url } = request;
  const hasBearer = /^Bearer \S+$/.test(headers.authorization ?? '');
  if (protocol === 'chat' || protocol === 'embeddings') return undefined;
  if (url.includes('/projects/'))
    return hasBearer || headers['x-goog-api-key'] ? undefined : 'Expected OAuth 2 access token.';
  if (protocol === 'generate')
    return headers['x-goog-api-key'] ? undefined : "Method doesn't allow unregistered callers.";
  if (hasBearer) return undefined;
  return protocol === 'converse' ? signatureFault(request, raw) : 'No key was given.';
}

/** Signature Version 4, checked against the one role that exists. */
function signatureFault({ headers, url }: ModelRequest, raw: string): string | undefined {
  const [, id, scope, names, signature] =
    /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+\/bedrock\/aws4_request), SignedHeaders=(\S+), Signature=(\w+)$/.exec(
      headers.authorization ?? '',
    ) ?? [];
  if (id !== AWS_ROLE.AWS_ACCESS_KEY_ID || headers['x-amz-security-token'] !== AWS_ROLE.AWS_SESSION_TOKEN) {
    return 'The security token included in the request is invalid.';
  }
  const hash = (text: string) => createHash('sha256').update(text).digest('hex');
  const signed = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const canonical = [
    'POST',
    url.split('/').map(encodeURIComponent).join('/'),
    '',
    signed.join(''),
    names,
    hash(raw),
  ].join('\n');
  const steps = [...scope.split('/'), ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash(canonical)].join('\n')];
  const expected = steps.reduce(
    (key, step) => createHmac('sha256', key).update(step).digest(),
    Buffer.from(`AWS4${AWS_ROLE.AWS_SECRET_ACCESS_KEY}`),
  );
  return expected.toString('hex') === signature
    ? undefined
    : `The request signature we calculated does not match. Token: ${headers['x-amz-security-token']}`;
}
