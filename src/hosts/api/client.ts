import { Octokit } from '@octokit/rest';
import { UserError } from '../../core/errors.js';
import { type Environment, proxyAwareFetch } from '../../core/fetch.js';
import type { HostErrorKind } from '../errors.js';
import type { HostOptions, Patience } from '../host.js';

const PATIENCE: Patience = { answer: 20_000, retry: 500, rateLimit: 180_000, runningJob: 30_000 };

export type PostKind = 'comment' | 'review' | 'review-comment';

/** What sets one host's API apart from another's. */
export interface ApiDialect {
  name: string;
  baseUrl: string;
  /** The parameter that asks for as long a page as there is. */
  fullPage: Record<string, number>;
  /** The ways to ask for this name so that only a branch or a tag answers to it. */
  branchOrTag(name: string): string[];
  /** What a token needs to read the code. */
  readPermission: string;
  /** Refusals that only their wording tells apart, each with its way out. */
  refusals: [wording: RegExp, kind: HostErrorKind, advice: string][];
}

/** A client for an API in the style of GitHub's. */
export interface Api extends ApiDialect {
  octokit: Octokit;
  owner: string;
  repo: string;
  token?: string;
  patience: Patience;
  warnings: Set<string>;
  /** Posts read or made so far. A write whose answer was lost is never one of these, however alike they look. */
  seen: Record<PostKind, Set<number>>;
}

export async function openApi(dialect: ApiDialect, options: HostOptions): Promise<Api> {
  const [owner = '', repo = ''] = options.repository.split('/');
  const token = checkedToken(dialect.name, options.token);
  const patience = { ...PATIENCE, ...options.patience };
  // Octokit would print every failed request, including those that are expected or retried.
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const request = { fetch: withDeadline(await proxyAwareFetch(options.env), patience.answer), log };
  const octokit = new Octokit({ auth: token, baseUrl: dialect.baseUrl, userAgent: 'ai-review', log, request });
  const seen: Api['seen'] = { comment: new Set(), review: new Set(), 'review-comment': new Set() };
  return { ...dialect, octokit, owner, repo, token, patience, seen, warnings: new Set() };
}

/** Checked here because `fetch` would quote an invalid header, token included, in its error. */
function checkedToken(host: string, written = ''): string | undefined {
  const token = written.trim();
  if (/[^!-~]/.test(token)) {
    throw new UserError(`The ${host} token holds a space, a line break or a non-ASCII character. Copy it again.`);
  }
  return token || undefined;
}

export function urlFrom(env: Environment, name: string): string | undefined {
  const url = env[name]?.trim();
  if (!url) return undefined;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new UserError(`${name} must be an http or https URL without credentials.`);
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
