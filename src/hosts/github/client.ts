import { Octokit } from '@octokit/rest';
import { UserError } from '../../core/errors.js';
import { type Environment, proxyAwareFetch } from '../../core/fetch.js';

/** How long to wait for GitHub, in milliseconds. */
export interface Patience {
  /** For the whole answer to one request. */
  answer: number;
  /** Before the first retry; it doubles with each further one. */
  retry: number;
  /** For rate limits, summed over one operation. */
  rateLimit: number;
  /** For a review job that is still running. */
  runningJob: number;
}

const PATIENCE: Patience = { answer: 20_000, retry: 500, rateLimit: 180_000, runningJob: 30_000 };

export type PostKind = 'comment' | 'review' | 'review-comment';

export interface GitHub {
  octokit: Octokit;
  owner: string;
  repo: string;
  graphqlUrl: string;
  hasToken: boolean;
  patience: Patience;
  /** Posts read or made so far. A write whose answer was lost is never one of these, however alike they look. */
  seen: Record<PostKind, Set<number>>;
}

interface Connection {
  env: Environment;
  token?: string;
  owner: string;
  repo: string;
  patience?: Partial<Patience>;
}

/** Makes no request. */
export async function connectGitHub({ env, owner, repo, ...connection }: Connection): Promise<GitHub> {
  const token = checkedToken(connection.token);
  const patience = { ...PATIENCE, ...connection.patience };
  const baseUrl = urlFrom(env, 'GITHUB_API_URL') ?? 'https://api.github.com';
  const graphqlUrl = urlFrom(env, 'GITHUB_GRAPHQL_URL') ?? `${baseUrl.replace(/\/api\/v3$/, '/api')}/graphql`;
  // Octokit would print every failed request, including those that are expected or retried.
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const request = { fetch: withDeadline(await proxyAwareFetch(env), patience.answer), log };
  return {
    octokit: new Octokit({ auth: token, baseUrl, userAgent: 'ai-review', log, request }),
    owner,
    repo,
    graphqlUrl,
    hasToken: token !== undefined,
    patience,
    seen: { comment: new Set(), review: new Set(), 'review-comment': new Set() },
  };
}

/** Checked here because `fetch` would quote an invalid header, token included, in its error. */
function checkedToken(written = ''): string | undefined {
  const token = written.trim();
  if (/[^!-~]/.test(token)) {
    throw new UserError('The GitHub token holds a space, a line break or a non-ASCII character. Copy it again.');
  }
  return token || undefined;
}

function urlFrom(env: Environment, name: string): string | undefined {
  const url = env[name]?.trim();
  if (!url) return undefined;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new UserError(`${name} must be an http or https URL without credentials, such as https://HOST/api/v3.`);
  }
  return parsed.href.replace(/\/+$/, '');
}

/** Reads and checks the body here, since Octokit takes one that is cut off or missing for an empty list. */
function withDeadline(send: typeof fetch, milliseconds: number): typeof fetch {
  return async (url, init) => {
    const response = await send(url, { ...init, signal: AbortSignal.timeout(milliseconds) });
    const body = await response.text();
    if (response.status === 200 && init?.method === 'GET') JSON.parse(body);
    return Object.assign(response, { text: async () => body });
  };
}
