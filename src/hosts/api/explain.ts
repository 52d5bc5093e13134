import { count } from '../../core/text.js';
import { HostError, type HostErrorKind, type RequestFailure } from '../errors.js';
import type { Api } from './client.js';
import { rateLimitWait } from './failure.js';

export interface ApiOperation {
  /** Completes "Could not …". */
  action: string;
  /** As the host spells it. */
  permission: string;
  /** The way out of any refusal, where the permission is not the only cause. */
  whenRefused?: string;
}

export function explain(api: Api, operation: ApiOperation, failure: RequestFailure): HostError {
  const [kind, advice] = diagnose(api, operation, failure);
  const cause = failure.how === 'refused' ? `${failure.status} ${failure.detail}`.trim() : failure.detail;
  const message = `Could not ${operation.action} in ${api.owner}/${api.repo} (${api.name}: ${cause}). ${advice}`;
  return new HostError(kind, message, failure);
}

function diagnose(
  api: Api,
  { permission, whenRefused }: ApiOperation,
  failure: RequestFailure,
): [HostErrorKind, string] {
  const wait = rateLimitWait(failure);
  const withToken = (advice: string) =>
    api.token ? advice : 'Give a token: the github-token input, or GITHUB_TOKEN on the command line.';
  if (wait !== undefined) {
    return ['rate-limited', withToken(`Run again in ${count(Math.max(1, Math.ceil(wait / 60_000)), 'minute')}.`)];
  }
  if (failure.how === 'unreachable' || failure.how === 'garbled') {
    return ['unavailable', 'Check the network, the proxy settings and GITHUB_API_URL.'];
  }
  if (failure.how !== 'refused' || failure.status >= 500) return ['unavailable', `Run again when ${api.name} is back.`];

  const { status, detail } = failure;
  if (status === 401) return ['unauthorized', withToken('Replace the token: it is wrong or expired.')];
  if (whenRefused) return ['forbidden', whenRefused];
  const isAboutAccess = [403, 404, 410].includes(status);
  const known = api.refusals.find(
    ([wording, kind]) => wording.test(detail) && (kind === 'forbidden' || !isAboutAccess),
  );
  if (known) return [known[1], known[2]];
  if (status === 403) return ['forbidden', withToken(`Give the token \`${permission}\`.`)];
  if (!isAboutAccess) return ['invalid', 'Run again, and report it as a bug if it stays.'];
  const access = api.token ? `the token has \`${permission}\` there` : 'is public, or give a token';
  return ['not-found', `Check that it exists and ${access}.`];
}
